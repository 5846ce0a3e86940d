//! Where a mover starts from when its parent, its walls or the app have done something to it.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hit_test::prelude::*;

use crate::movers::*;
use crate::rig::*;

fn cabin(half: f32) -> impl Bundle {
    let ring = |half: f32| {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|it| Vec2::from(it) * half)
    };
    (HitPolygon::new(ring(half + 2.0)).with_hole(ring(half)), HitLayers::new(WALLS, HitLayers::ALL))
}

fn ball() -> impl Bundle {
    (HitPoints::circle(6.0), HitMover::new(WALLS))
}

#[test]
fn a_parent_does_not_take_it_out_through_a_corner() {
    for mut rig in Rig::in_each_schedule() {
        rig.spawn(cabin(40.0));
        let parent = rig.spawn(Transform::IDENTITY);
        let ball = rig.spawn((ball(), at(-34.0, -34.0), ChildOf(parent)));
        rig.step();
        for _ in 0..3 {
            go(&mut rig, parent, -10.0, -10.0);
            assert_drawn_at(&rig, ball, -34.0, -34.0);
        }
    }
}

#[test]
fn the_crew_stays_aboard_a_ship_that_teleports_turns_or_flips() {
    let ways: [fn(&mut Rig, Entity); 2] = [
        |rig, ship| rig.entity(ship).get_mut::<Swept>().unwrap().teleport(),
        |rig, ship| rig.entity(ship).get_mut::<HitMover>().unwrap().teleport(),
    ];
    for teleport in ways {
        for mut rig in Rig::in_each_schedule() {
            rig.spawn((wall(10.0, 900.0), at(300.0, 0.0)));
            let ship = rig.spawn((Swept::default(), HitMover::new(0)));
            rig.spawn((cabin(40.0), ChildOf(ship)));
            let crew = rig.spawn((ball(), at(34.0, -34.0), ChildOf(ship)));
            rig.step();
            teleport(&mut rig, ship);
            shift(&mut rig, crew, -4.0, 0.0);
            go(&mut rig, ship, 600.0, 0.0);
            assert_drawn_at(&rig, crew, 630.0, -34.0);
            for pose in
                [turned(620.0, 9.0, 170.0), scaled(-1.0, 1.0).with_translation(Vec3::X * 700.0)]
            {
                rig.set(ship, pose);
                rig.step();
                let seat = pose.transform_point(vec3(30.0, -34.0, 0.0));
                assert_drawn_at(&rig, crew, seat.x, seat.y);
            }
        }
    }
}

#[test]
fn a_clone_starts_where_it_is_put() {
    let mut rig = Rig::new();
    rig.spawn((wall(10.0, 500.0), at(50.0, 0.0)));
    let mover = rig.spawn(walker());
    rig.step();
    let clone = rig.entity(mover).clone_and_spawn();
    go(&mut rig, clone, 200.0, 0.0);
    assert_drawn_at(&rig, clone, 200.0, 0.0);
}

#[test]
fn a_wall_with_a_new_shape_pushes_it_from_the_side_that_it_was_on() {
    for offset in [0.0, 1.0] {
        for mut rig in Rig::in_each_schedule() {
            let pillar =
                |top: f32| OrientedRect::new(14.0, 2.0 * top).with_offset(Vec2::X * offset);
            let (wall, mover) = (rig.spawn(wall(1.0, 1.0)), rig.spawn((walker(), at(0.0, 16.0))));
            rig.set(wall, pillar(10.0));
            for top in [10.0, 11.0, 12.0, 60.0, 200.0] {
                rig.set(wall, pillar(top));
                go(&mut rig, mover, 0.0, -0.44);
                assert_drawn_at(&rig, mover, 0.0, top + 6.0);
            }
        }
    }
    for mut rig in Rig::in_each_schedule() {
        let earth = |columns: u32| {
            HitGrid::from_fn(uvec2(40, 20), Vec2::splat(4.0), |at| {
                at.y % 19 == 0 || at.x <= columns
            })
        };
        let ground = rig.spawn((earth(0), HitLayers::new(WALLS, 0)));
        let ball = rig.spawn((ball(), at(-70.0, 0.0)));
        rig.step();
        rig.set(ground, earth(14));
        rig.step();
        assert_drawn_at(&rig, ball, -14.0, 0.0);
    }
}

#[test]
fn a_move_that_awaits_a_fixed_step_is_not_drawn_in_a_wall() {
    let mut rig = Rig::with(HitTestPlugin::new(FixedPostUpdate));
    rig.spawn((wall(10.0, 500.0), at(50.0, 0.0)));
    let mover = rig.spawn((square(12.0), HitMover::new(WALLS)));
    let hat = rig.spawn((at(0.0, 10.0), ChildOf(mover)));
    rig.step();
    rig.insert_resource(TimeUpdateStrategy::ManualDuration(FIXED_STEP / 3));
    rig.add_systems(Update, move |mut all: Query<&mut Transform>| {
        let mut transform = all.get_mut(mover).unwrap();
        transform.translation += vec3(15.0, 1.0, 0.0);
        transform.scale.x += 0.1;
    });
    for frame in (1..20_u8).map(f32::from) {
        rig.step();
        let x = (15.0 * frame).min(39.0 - 0.6 * frame);
        assert_drawn_at(&rig, mover, x, frame);
        assert_drawn_at(&rig, hat, x, frame + 10.0);
    }
}

#[test]
fn poses_that_are_eased_between_fixed_steps_are_drawn_as_they_are() {
    let mut rig = Rig::with(HitTestPlugin::new(FixedPostUpdate));
    let (lift, rider) =
        (rig.spawn((wall(64.0, 8.0), at(0.0, -4.0))), rig.spawn((walker(), at(0.0, 6.0))));
    rig.step();
    go(&mut rig, lift, 0.0, 4.0);
    rig.insert_resource(TimeUpdateStrategy::ManualDuration(FIXED_STEP / 3));
    shift(&mut rig, lift, 0.0, -2.0);
    go(&mut rig, rider, 0.0, -2.0);
    assert_drawn_at(&rig, rider, 0.0, 8.0);
}
