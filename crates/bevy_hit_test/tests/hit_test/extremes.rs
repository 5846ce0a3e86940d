//! Every constructor and query, fed the worst that `f32` has, beside one ordinary pair.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;
use fastrand::Rng;

use crate::rig::*;
use crate::test_seeds::seeded;

fn number(rng: &mut Rng) -> f32 {
    const EXTREMES: [f32; 9] =
        [0.0, 1e-45, 1e-20, 1e7, 1e14, 1e25, f32::MAX, f32::INFINITY, f32::NAN];
    let size =
        if rng.u8(..8) == 0 { EXTREMES[rng.usize(..EXTREMES.len())] } else { rng.f32() * 4.0 };
    if rng.u8(..4) == 0 { -size } else { size }
}

fn vector(rng: &mut Rng) -> Vec2 {
    Vec2::new(number(rng), number(rng))
}

fn pose(rng: &mut Rng) -> Transform {
    turned(number(rng), number(rng), number(rng) * 90.0).with_scale(vector(rng).extend(1.0))
}

fn rect(rng: &mut Rng) -> OrientedRect {
    OrientedRect::from_size(vector(rng)).with_offset(vector(rng)).with_angle(number(rng))
}

fn points(rng: &mut Rng) -> HitPoints {
    HitPoints::from_fractions(vector(rng), [vector(rng), vector(rng)], number(rng))
}

#[test]
fn nothing_panics_or_answers_with_nan() {
    let mut rng = seeded(1);
    for mut rig in Rig::in_each_schedule() {
        let [a, b] = [0.0, 8.0].map(|x| rig.spawn((square(10.0), at(x, 0.0))));
        let roots = [(); 6].map(|()| rig.spawn(Swept::default()));
        let children = roots.map(|root| rig.spawn((Swept::default(), ChildOf(root))));
        let mut hits = 0;
        for _ in 0..800 {
            let entity = rng.choice([roots, children].concat()).unwrap();
            match rng.u8(..4) {
                0 => rig.set(entity, rect(&mut rng)),
                1 => rig.set(entity, points(&mut rng)),
                2 => rig.set(entity, (pose(&mut rng), Swept::starting_at(pose(&mut rng)))),
                _ => rig.set(entity, pose(&mut rng)),
            }
            let frame = rig.step();
            assert_eq!(frame.contact(a, b).map(|contact| contact.depth), Some(2.0));
            for Collision { contact, .. } in &frame.hits {
                assert!(
                    contact.normal.is_normalized()
                        && contact.point.is_finite()
                        && contact.depth.is_finite(),
                    "{contact:?}"
                );
            }
            hits += frame.hits.len() - 1;

            let (point, reach, pose) = (vector(&mut rng), number(&mut rng), pose(&mut rng));
            let (rect, points) = (rect(&mut rng), points(&mut rng));
            rig.ask(move |query, _| {
                let mut casts = query.cast_ray_all(Ray2d::new(point, Dir2::X), reach, default());
                casts.extend(query.cast_shape(&rect, pose, Dir2::Y, reach, default()));
                assert!(
                    casts.iter().all(|hit| hit.distance <= reach
                        && hit.point.is_finite()
                        && hit.normal.is_normalized()),
                    "{casts:?}"
                );
                assert!(
                    query
                        .overlapping(&points, pose, default())
                        .iter()
                        .all(|hit| hit.depth.is_finite())
                );
                assert!(query.nearest(point, default()).is_none_or(|hit| hit.distance.is_finite()));
                assert!(point.is_finite() || query.at_point(point, default()).is_empty());
                assert!(pose.is_finite() || !query.fits(entity, pose, default()));
            });
        }
        assert!(hits > 1000);
    }
}
