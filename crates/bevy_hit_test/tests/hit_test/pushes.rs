//! `Pushes`, and the velocity of what a mover touches.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::kinds::every_kind;
use crate::movers::*;
use crate::rig::*;

const CRATES: u32 = 0b100;

fn falling() -> HitMover {
    HitMover::new(WALLS | CRATES).with_up(Dir2::Y)
}

fn crate_at(x: f32, y: f32) -> impl Bundle {
    (square(16.0), falling(), HitLayers::new(CRATES, HitLayers::ALL), at(x, y))
}

/// The hero walks, and all fall.
fn walk(rig: &mut Rig, hero: Entity, crates: &[Entity], x: f32) -> f32 {
    let before = drawn(rig, hero).x;
    crates.iter().for_each(|&it| shift(rig, it, 0.0, -3.0));
    assert_eq!(go(rig, hero, x, -3.0).counts(), [0; 3]);
    drawn(rig, hero).x - before
}

#[test]
fn a_row_gives_way_at_full_pace_until_all_are_flush() {
    for (mut rig, is_hero_first) in Rig::in_each_schedule().into_iter().zip([true, false, true]) {
        let room = rig.spawn((HitSpace(3), at(0.0, 0.0)));
        rig.spawn((wall(400.0, 10.0), at(0.0, -13.0), ChildOf(room)));
        rig.spawn((wall(10.0, 100.0), at(105.0, 42.0), ChildOf(room)));
        let mut all = [0; 3].map(|_| rig.spawn(ChildOf(room)));
        all.rotate_left(usize::from(!is_hero_first));
        let [hero, crates @ ..] = all;
        rig.set(hero, (square(16.0), falling(), Pushes::new(CRATES)));
        crates.into_iter().zip([21.0, 40.0]).for_each(|(it, x)| rig.set(it, crate_at(x, 0.0)));
        rig.step();
        for step in 0..40 {
            let pace = walk(&mut rig, hero, &crates, 2.0);
            let (expected, slack) =
                [(2.0, 1e-4), (2.0, 0.06), (0.0, 0.06)][(step.clamp(28, 30) - 28) as usize];
            assert!((pace - expected).abs() < slack, "{pace} in step {step}");
            let (touching, is_free) = (touching(&rig, hero), step < 29);
            assert_eq!(touching.wall().map(|it| it.entity), (step >= 2).then_some(crates[0]));
            assert!(step == 29 || touching.clip_velocity(Vec2::X) == Vec2::X * f32::from(is_free));
        }
        for (entity, x) in all.into_iter().zip([60.0, 76.0, 92.0]) {
            assert!(drawn(&rig, entity).abs_diff_eq(vec2(x, 0.0), 0.06), "{}", drawn(&rig, entity));
        }
    }
}

#[test]
fn a_stack_goes_as_one_and_what_is_stood_on_stays() {
    let mut rig = Rig::new();
    rig.spawn((wall(900.0, 10.0), at(0.0, -13.0)));
    let hero =
        rig.spawn((OrientedRect::new(16.0, 40.0), falling(), Pushes::new(CRATES), at(0.0, 12.0)));
    let crates = [(20.0, 0.0), (19.0, 16.0), (21.0, 32.0), (20.0, 48.0)]
        .map(|(x, y)| rig.spawn(crate_at(x, y)));
    (0..3).for_each(|_| _ = walk(&mut rig, hero, &crates, 0.0));
    for step in 0..30 {
        assert!((walk(&mut rig, hero, &crates, 2.0) - 2.0).abs() < 1e-3, "step {step}");
    }
    let places = crates.map(|it| drawn(&rig, it));
    assert!(
        places.iter().all(|it| (75.9..78.1).contains(&it.x)) && places[3].y > 47.9,
        "{places:?}"
    );

    rig.set(hero, at(places[3].x, 80.0));
    rig.entity(hero).get_mut::<HitMover>().unwrap().teleport();
    (0..4).for_each(|_| _ = walk(&mut rig, hero, &crates, 0.0));
    (0..3).for_each(|_| _ = walk(&mut rig, hero, &crates, 2.0));
    assert!(touching(&rig, hero).floor().is_some_and(|it| it.entity == crates[3]));
    assert_eq!(crates.map(|it| drawn(&rig, it).x), places.map(|it| it.x));
}

#[test]
fn a_crate_goes_up_a_slope_and_falls_off_its_end() {
    let mut rig = Rig::new();
    let hill =
        [(-50.0, -40.0), (120.0, -40.0), (120.0, 12.0), (80.0, 12.0), (40.0, -8.0), (-50.0, -8.0)];
    rig.spawn((HitPolygon::new(hill.map(Vec2::from)), HitLayers::new(WALLS, HitLayers::ALL)));
    let hero = rig.spawn((square(16.0), falling(), Pushes::new(CRATES)));
    let crates = [rig.spawn(crate_at(17.0, 0.0))];
    rig.step();
    for step in 0..56 {
        assert!((walk(&mut rig, hero, &crates, 2.0) - 2.0).abs() < 0.05, "step {step}");
    }
    (0..30).for_each(|step| _ = walk(&mut rig, hero, &crates, if step < 2 { 2.0 } else { 0.0 }));
    assert!(drawn(&rig, crates[0]).y < -40.0, "{}", drawn(&rig, crates[0]));
}

#[test]
fn every_kind_pushes_every_kind_from_above_and_none_without_the_component() {
    let kinds = every_kind();
    for (own, shape) in kinds.iter().enumerate() {
        for (other, load) in kinds.iter().enumerate() {
            let mut rig = Rig::new();
            let hero = rig.spawn_shaped(shape, (HitMover::new(WALLS), Pushes::new(CRATES)));
            let layers = HitLayers::new(CRATES, HitLayers::ALL);
            let load = rig.spawn_shaped(load, (HitMover::new(WALLS), layers, at(18.0, 0.0)));
            rig.step();
            for _ in 0..3 {
                assert_eq!(go(&mut rig, hero, 2.0, 0.0).counts(), [0; 3], "{own} and {other}");
            }
            let (end, pushed) = (drawn(&rig, hero), drawn(&rig, load));
            assert!(
                end.abs_diff_eq(Vec2::X * 6.0, 0.1) && pushed.x > 21.0,
                "{own} and {other}: {end}, {pushed}"
            );

            rig.entity(hero).remove::<Pushes>().insert(HitMover::new(CRATES));
            go(&mut rig, hero, 2.0, 0.0);
            assert_eq!(drawn(&rig, load), pushed);
        }
    }
}

#[test]
fn a_touch_has_the_velocity_of_that_point_of_the_wall() {
    for mut rig in Rig::in_each_schedule() {
        let ferry = rig.spawn((wall(200.0, 10.0), at(0.0, -11.0)));
        let hero = rig.spawn((
            HitPoints::circle(6.0),
            HitMover::new(WALLS).with_up(Dir2::Y),
            at(50.0, 0.0),
        ));
        let velocity = |rig: &mut Rig| {
            go(rig, hero, 0.0, -1.0);
            touching(rig, hero).floor().unwrap().velocity * FIXED_STEP.as_secs_f32()
        };
        rig.step();
        assert_eq!(velocity(&mut rig), Vec2::ZERO);
        shift(&mut rig, ferry, 3.0, 0.5);
        assert!(velocity(&mut rig).abs_diff_eq(vec2(3.0, 0.5), 1e-4));
        rig.entity(ferry).get_mut::<Transform>().unwrap().rotate_z(0.1);
        let found = velocity(&mut rig);
        let arm = touching(&rig, hero).floor().unwrap().point - drawn(&rig, ferry);
        assert!(found.abs_diff_eq(arm.perp() * 0.1, 1e-3), "{found}");
    }
}
