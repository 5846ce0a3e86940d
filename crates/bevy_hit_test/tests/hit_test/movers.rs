//! `HitMover` in an app. Its maths is tested in `hit_test_2d`.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::log::logged;
use crate::rig::*;
use crate::test_seeds::seeded;

pub const WALLS: u32 = 0b10;

pub fn wall(width: f32, height: f32) -> impl Bundle {
    (OrientedRect::new(width, height), HitLayers::new(WALLS, HitLayers::ALL))
}

pub fn walker() -> impl Bundle {
    (square(12.0), HitMover::new(WALLS).with_up(Dir2::Y))
}

pub fn shift(rig: &mut Rig, entity: Entity, x: f32, y: f32) {
    rig.entity(entity).get_mut::<Transform>().unwrap().translation += vec3(x, y, 0.0);
}

/// Moves an entity and runs a frame.
pub fn go(rig: &mut Rig, entity: Entity, x: f32, y: f32) -> Frame {
    shift(rig, entity, x, y);
    rig.step()
}

pub fn touching(rig: &Rig, entity: Entity) -> &Touching {
    rig.world().get(entity).unwrap()
}

pub fn drawn(rig: &Rig, entity: Entity) -> Vec2 {
    rig.world().get::<GlobalTransform>(entity).unwrap().translation().xy()
}

#[track_caller]
pub fn assert_drawn_at(rig: &Rig, entity: Entity, x: f32, y: f32) {
    assert!(
        drawn(rig, entity).abs_diff_eq(vec2(x, y), 0.025),
        "{} is not {x}, {y}",
        drawn(rig, entity)
    );
}

#[test]
fn the_corrected_pose_is_drawn_and_detected_in_the_same_frame() {
    for mut rig in Rig::in_each_schedule() {
        let barrier = rig.spawn((wall(1.0, 500.0), at(50.0, 0.0)));
        let [near, _beyond] = [44.0, 300.0].map(|x| rig.spawn((square(2.0), at(x, 30.0))));
        let mover = rig.spawn((square(12.0), HitMover::new(WALLS)));
        let hat = rig.spawn((at(0.0, 10.0), ChildOf(mover)));
        rig.step();
        let frame = go(&mut rig, mover, 300.0, 30.0);
        assert_drawn_at(&rig, mover, 43.5, 30.0);
        assert_drawn_at(&rig, hat, 43.5, 40.0);
        assert!(frame.counts() == [1, 1, 0] && frame.contact(mover, near).is_some());
        let touch = touching(&rig, mover).wall().unwrap();
        assert_eq!((touch.entity, touch.normal), (barrier, Vec2::NEG_X));

        rig.entity(near).despawn();
        assert_eq!(rig.step().counts(), [0, 0, 1]);
        assert_eq!(touching(&rig, mover).iter().count(), 0);
    }
}

#[test]
fn a_body_slides_as_one_and_a_mere_child_does_not_count() {
    for (is_body, x) in [(true, 25.0), (false, 39.0)] {
        for mut rig in Rig::in_each_schedule() {
            rig.spawn((wall(10.0, 500.0), at(50.0, 0.0)));
            let mover = rig.spawn((square(12.0), HitMover::default()));
            if is_body {
                rig.set(mover, HitBody);
            }
            let arm = rig.spawn((OrientedRect::new(20.0, 2.0), at(10.0, 0.0), ChildOf(mover)));
            rig.step();
            for step in 1..=3_u8 {
                go(&mut rig, mover, 100.0, 5.0);
                assert_drawn_at(&rig, arm, x + 10.0, 5.0 * f32::from(step));
            }
        }
    }
}

#[test]
fn under_a_parent_walls_hold_against_its_move_and_its_own_walls_go_along() {
    for mut rig in Rig::in_each_schedule() {
        let ship = rig.spawn(turned(0.0, 0.0, 90.0).with_scale(Vec3::splat(2.0)));
        rig.spawn((wall(4.0, 20.0), at(20.0, 0.0), ChildOf(ship)));
        let mover = rig.spawn((square(6.0), HitMover::new(WALLS), ChildOf(ship)));
        rig.spawn((wall(2.0, 900.0), at(507.0, 0.0)));
        rig.step();
        go(&mut rig, mover, 100.0, 0.0);
        assert_drawn_at(&rig, mover, 0.0, 30.0);
        for (way, x, y) in [
            ((0.0, -200.0), 0.0, -170.0),
            ((300.0, 200.0), 300.0, 30.0),
            ((300.0, 0.0), 500.0, 30.0),
        ] {
            go(&mut rig, ship, way.0, way.1);
            assert_drawn_at(&rig, mover, x, y);
        }
    }
}

#[test]
fn a_lift_carries_and_a_wall_pushes_in_the_same_step() {
    for mut rig in Rig::in_each_schedule() {
        let lift = rig.spawn((wall(64.0, 8.0), OneWay::default(), at(0.0, -4.0)));
        let (mover, ram) =
            (rig.spawn((walker(), at(0.0, 6.0))), rig.spawn((wall(2.0, 40.0), at(-30.0, 20.0))));
        // Long enough for all to be static.
        (0..20).for_each(|_| _ = rig.step());
        shift(&mut rig, lift, 3.0, 5.0);
        assert_eq!(go(&mut rig, mover, 0.0, -0.5).counts(), [0; 3]);
        assert_drawn_at(&rig, mover, 3.0, 11.0);
        go(&mut rig, lift, 0.0, -9.0);
        assert_drawn_at(&rig, mover, 3.0, 2.0);
        go(&mut rig, ram, 38.0, 0.0);
        assert_drawn_at(&rig, mover, 15.0, 2.0);
        assert_eq!(touching(&rig, mover).floor().map(|it| it.entity), Some(lift));

        rig.entity(mover).get_mut::<HitMover>().unwrap().drop_through();
        (0..10).for_each(|_| _ = go(&mut rig, mover, 0.0, -1.0));
        assert!(drawn(&rig, mover).y < -7.9);
    }
}

#[test]
fn all_that_it_stands_on_is_listed() {
    let mut rig = Rig::new();
    let plates = [-8.0, 8.0].map(|x| rig.spawn((wall(16.0, 16.0), at(x, -8.0))));
    let mover = rig.spawn((walker(), at(2.0, 30.0)));
    rig.step();
    go(&mut rig, mover, 0.0, -50.0);
    assert!(plates.iter().all(|&plate| touching(&rig, mover).iter().any(|it| it.entity == plate)));
    assert_eq!(touching(&rig, mover).clip_velocity(vec2(3.0, -50.0)), vec2(3.0, 0.0));
    plates.into_iter().for_each(|plate| rig.entity(plate).despawn());
    go(&mut rig, mover, 0.0, -1.0);
    assert_eq!(touching(&rig, mover).floor(), None);
    rig.entity(mover).remove::<HitMover>();
    assert!(!rig.entity(mover).contains::<Touching>());
}

#[test]
fn a_teleport_or_coming_out_of_a_pool_passes_walls() {
    let ways: [fn(&mut Rig, Entity); 3] = [
        |rig, mover| rig.entity(mover).get_mut::<HitMover>().unwrap().teleport(),
        |rig, mover| rig.entity(mover).get_mut::<Swept>().unwrap().teleport(),
        |rig, mover| {
            rig.set(mover, Disabled);
            rig.step();
            rig.entity(mover).remove::<Disabled>();
        },
    ];
    for way in ways {
        let mut rig = Rig::new();
        rig.spawn((wall(10.0, 500.0), at(50.0, 0.0)));
        let mover = rig.spawn((walker(), Swept::default()));
        rig.step();
        way(&mut rig, mover);
        assert_eq!(go(&mut rig, mover, 100.0, 0.0).counts(), [0; 3]);
        assert_drawn_at(&rig, mover, 100.0, 0.0);
        assert_eq!(go(&mut rig, mover, -100.0, 0.0).counts(), [0; 3]);
        assert_drawn_at(&rig, mover, 61.0, 0.0);
    }
}

#[test]
fn a_swept_mover_hits_thin_triggers_only_as_far_as_it_gets() {
    for mut rig in Rig::in_each_schedule() {
        rig.spawn((wall(10.0, 500.0), at(50.0, 0.0)));
        let [line, _beyond_the_wall] =
            [20.0, 80.0].map(|x| rig.spawn((OrientedRect::new(1.0, 50.0), at(x, 0.0))));
        let mover = rig.spawn((walker(), Swept::default()));
        rig.step();
        let frame = go(&mut rig, mover, 100.0, 0.0);
        assert_eq!(frame.counts(), [1, 1, 0]);
        assert_eq!(frame.starts[0].seen_from(mover).unwrap().other, line);
    }
}

#[test]
fn nan_leaves_it_where_it_was_with_one_warning() {
    for (index, mut rig) in Rig::in_each_schedule().into_iter().enumerate() {
        let name = format!("lost mover {index}");
        let mover = rig.spawn((walker(), at(3.0, 4.0), Name::new(name.clone())));
        rig.spawn(square(20.0));
        rig.spawn((wall(1.0, 500.0), at(50.5, 0.0)));
        rig.step();
        for bad in [f32::NAN, f32::INFINITY, f32::NAN] {
            assert_eq!(go(&mut rig, mover, bad, 1.0).counts(), [0, 1, 0]);
            assert_drawn_at(&rig, mover, 3.0, 4.0);
        }
        assert!(matches!(&logged(&name)[..], [line] if line.contains("NaN")));
        go(&mut rig, mover, 1e30, 0.0);
        assert_drawn_at(&rig, mover, 44.0, 4.0);
    }
}

#[test]
fn movers_that_are_walls_to_each_other_never_meet_or_swap() {
    let (mut rig, mut rng, mut touches) = (Rig::new(), seeded(1), 0);
    let place = |index: u8| at(f32::from(index % 8) * 20.0, f32::from(index / 8) * 20.0);
    let crowd: Vec<_> = (0..64)
        .map(|it| rig.spawn((HitPoints::circle(6.0), HitMover::default(), place(it))))
        .collect();
    rig.step();
    for _ in 0..60 {
        for &mover in &crowd {
            let way = (vec2(70.0, 70.0) - drawn(&rig, mover)) * rng.f32().powi(4) * 2.0;
            shift(&mut rig, mover, way.x + rng.f32(), way.y - rng.f32());
        }
        assert_eq!(rig.step().counts(), [0; 3]);
        touches += crowd.iter().filter(|&&it| touching(&rig, it).wall().is_some()).count();
    }
    assert!(touches > 1500, "{touches}");

    let [left, right] =
        [-500.0, -400.0].map(|x| rig.spawn((square(10.0), HitMover::default(), at(x, 900.0))));
    rig.step();
    shift(&mut rig, left, 80.0, 0.0);
    go(&mut rig, right, -80.0, 0.0);
    assert!((drawn(&rig, right).x - drawn(&rig, left).x - 10.0).abs() < 0.03);
}

#[test]
fn many_movers_on_threads_end_as_one_that_asks_first_does() {
    let (mut rig, mut rng) = (Rig::new(), seeded(2));
    let cell = |at: UVec2| {
        if at.y == 4 {
            HitCell::slope(0.0, 0.5).oriented(at.x as u8 * 4)
        } else {
            (at.y < 4).into()
        }
    };
    rig.spawn((HitGrid::from_fn(uvec2(60, 10), Vec2::splat(16.0), cell), HitLayers::new(WALLS, 0)));
    let settings = HitMover::new(WALLS).with_up(Dir2::Y);
    let wishes: Vec<_> = (0..400)
        .map(|_| (at(rng.f32() * 800.0 - 400.0, 20.0), vec2(rng.f32() * 40.0 - 20.0, -60.0)))
        .collect();
    let movers: Vec<_> =
        wishes.iter().map(|&(from, _)| rig.spawn((square(12.0), settings, from))).collect();
    rig.step();
    movers.iter().zip(&wishes).for_each(|(&mover, (_, way))| shift(&mut rig, mover, way.x, way.y));
    rig.step();
    let asked = rig.ask(move |hits, _| {
        let slide = |&(from, way): &(Transform, Vec2)| {
            (from, hits.slide(&square(12.0), from, way, &settings, HitFilter::default()))
        };
        wishes.iter().map(slide).collect::<Vec<_>>()
    });
    for (mover, (from, slid)) in movers.into_iter().zip(asked) {
        assert!(drawn(&rig, mover).abs_diff_eq(from.translation.xy() + slid.offset, 1e-3));
        assert!(slid.touching.floor().is_some() && touching(&rig, mover).floor().is_some());
    }
}
