use bevy::prelude::*;
use bevy_hit_test::HitTestSettings;
use bevy_hit_test::prelude::*;

use crate::log::logged;
use crate::rig::*;

#[test]
fn a_bad_entity_sits_out_with_one_warning_and_rejoins() {
    type Spoil = fn(&mut EntityWorldMut);
    let cases: [(&str, Spoil); 9] = [
        ("transform holds NaN", |e| _ = e.insert(at(f32::NAN, 0.0))),
        ("transform holds NaN", |e| _ = e.insert(Transform::from_xyz(400.0, 0.0, f32::NAN))),
        ("transform holds NaN or infinity", |e| _ = e.insert(scaled(1.0, f32::INFINITY))),
        ("transform holds NaN", |e| _ = e.insert(Transform::from_rotation(Quat::NAN))),
        ("shape holds NaN", |e| _ = e.insert(square(10.0).with_angle(f32::NAN))),
        ("shape holds NaN or infinity", |e| _ = e.insert(HitPoints::circle(f32::INFINITY))),
        ("shape holds NaN", |e| _ = e.insert((HitPoints::circle(1.0), square(f32::NAN)))),
        ("negative radius", |e| _ = e.insert(HitPoints::circle(-1.0))),
        ("from the origin", |e| _ = e.insert(at(1e30, 0.0))),
    ];
    let mut rig = Rig::new();
    let row: Vec<_> =
        (0..100_u8).map(|i| rig.spawn((square(10.0), at(f32::from(i) * 8.0, 0.0)))).collect();
    let mut others = rig.step().hits;
    others.retain(|hit| hit.seen_from(row[50]).is_none());

    for (case, (cause, spoil)) in cases.into_iter().enumerate() {
        let name = format!("spoiled {case}");
        spoil(rig.entity(row[50]).insert(Name::new(name.clone())));
        assert_eq!(rig.step().causes(), [EndCause::Invalid; 2], "{name}");
        for _ in 0..5 {
            rig.entity(row[50]).get_mut::<Transform>().unwrap().translation.y += 0.1;
            assert_eq!(rig.step().hits, others);
        }
        let warnings = logged(&name);
        assert!(
            matches!(&warnings[..], [line] if line.contains("WARN") && line.contains(cause) && line.contains(&row[50].to_string())),
            "{warnings:?}"
        );

        rig.entity(row[50]).remove::<HitPoints>().insert((square(10.0), at(400.0, 0.0)));
        assert_eq!(rig.step().counts(), [2, 99, 0]);
    }
}

#[test]
fn a_negative_size_is_its_magnitude() {
    let mut rig = Rig::new();
    let negative = rig.spawn(OrientedRect::new(-10.0, -10.0));
    let other = rig.spawn((square(10.0), at(8.0, 8.0)));
    let hit = rig.step().contact(negative, other).unwrap();
    assert_eq!(
        (hit.depth, hit.part.corners().first()),
        (2.0, Some(bevy_hit_test::Corner::TopRight))
    );
}

#[test]
fn zero_size_or_scale_leaves_a_segment_or_a_point() {
    for (scale, y, expected) in [
        (scaled(1.0, 0.0), 4.0, 2),
        (scaled(1.0, 0.0), 5.0, 0),
        (scaled(0.0, 0.0), 4.0, 2),
        (scaled(0.0, 0.0), 5.0, 0),
    ] {
        let mut rig = Rig::new();
        rig.spawn((square(10.0), at(0.0, y)));
        rig.spawn((square(100.0), scale));
        rig.spawn((HitPoints::circle(50.0), scale));
        assert_eq!(rig.step().hits.len(), expected);
    }
}

#[test]
fn empty_points_hit_nothing() {
    let mut rig = Rig::new();
    rig.spawn(square(10.0));
    rig.spawn(HitPoints::new([], 5.0));
    assert_eq!(rig.step().counts(), [0; 3]);
}

#[test]
fn too_many_pairs_give_up_the_step_and_keep_the_last_good_state() {
    let mut rig = Rig::new();
    rig.world_mut().resource_mut::<HitTestSettings>().pair_limit = 777;
    let [a, b, c] = [0.0, 8.0, 16.0].map(|x| rig.spawn((square(10.0), at(x, 0.0))));
    rig.step();

    let pool: Vec<_> = (0..50).map(|_| rig.spawn((square(4.0), at(-3000.0, 250.0)))).collect();
    rig.set(c, at(100.0, 0.0));
    for _ in 0..3 {
        let frame = rig.step();
        assert_eq!(frame.counts(), [0; 3]);
        assert!(
            frame
                .overloads
                .iter()
                .map(|overload| (overload.limit, overload.place))
                .eq([(777, Vec2::new(-3000.0, 250.0))])
        );
        assert!(rig.ask(move |_, now| now.contains(a, b) && now.contains(b, c)));
    }
    let errors = logged("777 pairs");
    assert!(
        matches!(&errors[..], [line] if line.contains("ERROR") && line.contains("(-3000, 250)") && line.contains("HitLayers")),
        "{errors:?}"
    );

    rig.entity(a).despawn();
    assert_eq!(rig.step().causes(), [EndCause::Despawned]);

    pool[2..].iter().for_each(|&entity| rig.entity(entity).despawn());
    let frame = rig.step();
    assert_eq!(
        (frame.counts(), frame.causes(), frame.overloads.len()),
        ([1, 1, 1], vec![EndCause::Separated], 0)
    );
}

#[test]
fn a_loop_in_the_hierarchy_does_not_hang() {
    let mut rig = Rig::with(HitTestPlugin::new(Update));
    let [a, b] = [(); 2].map(|()| rig.spawn(square(10.0)));
    rig.set(a, ChildOf(b));
    rig.set(b, ChildOf(a));
    // Only the plugin's own schedule, since Bevy's systems are not ready for this.
    rig.world_mut().run_schedule(Update);
    assert!(
        rig.ask(move |query, now| now.contains(a, b) && query.fits(a, at(0.0, 0.0), default()))
    );
}
