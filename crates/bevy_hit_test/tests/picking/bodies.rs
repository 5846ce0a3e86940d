//! A `HitBody` is picked as one.

use bevy::picking::backend::PointerHits;
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::stage::{NOTHING, SEE_THROUGH, Stage, square};

/// A body and its parts: a level bar at z = 1 and an upright one at z = 3.
fn spawn_cross(stage: &mut Stage) -> [Entity; 3] {
    let body = stage.spawn(HitBody);
    let mut bar = |width, height, z| {
        let transform = Transform::from_xyz(0.0, 0.0, z);
        stage.spawn((OrientedRect::new(width, height), transform, ChildOf(body)))
    };
    [body, bar(90.0, 10.0, 1.0), bar(10.0, 90.0, 3.0)]
}

#[test]
fn a_click_on_any_part_goes_to_the_body() {
    let mut stage = Stage::new();
    let [body, ..] = spawn_cross(&mut stage);
    assert_eq!(stage.click(40.0, 0.0), [body]);
    assert_eq!(stage.click(0.0, 40.0), [body]);
    assert_eq!(stage.click(40.0, 40.0), NOTHING);
}

#[test]
fn where_parts_overlap_the_body_is_reported_once_at_the_upper_one() {
    let mut stage = Stage::new();
    let [body, ..] = spawn_cross(&mut stage);
    stage.move_to(0.0, 0.0);
    let hits = stage.app.world().resource::<Messages<PointerHits>>();
    let picks = &hits.iter_current_update_messages().last().unwrap().picks;
    let heights: Vec<_> =
        picks.iter().map(|(body, hit)| (*body, hit.position.unwrap().z)).collect();
    assert_eq!(heights, [(body, 3.0)]);
}

#[test]
fn each_part_lies_at_its_own_z() {
    let mut stage = Stage::new();
    let [body, ..] = spawn_cross(&mut stage);
    let between = stage.spawn(square(2.0));
    assert_eq!(stage.click(40.0, 0.0), [between]);
    assert_eq!(stage.click(0.0, 40.0), [body]);
}

#[test]
fn a_part_can_be_ignored_or_hidden_alone() {
    let mut stage = Stage::new();
    let [body, level, upright] = spawn_cross(&mut stage);
    stage.insert(level, Pickable::IGNORE);
    assert_eq!(stage.click(40.0, 0.0), NOTHING);
    assert_eq!(stage.click(0.0, 40.0), [body]);
    stage.insert(upright, Visibility::Hidden);
    assert_eq!(stage.click(0.0, 40.0), NOTHING);
}

#[test]
fn the_parts_follow_the_pickable_and_visibility_of_the_body() {
    let mut stage = Stage::new();
    let [body, ..] = spawn_cross(&mut stage);
    let floor = stage.spawn(square(0.0));
    stage.insert(body, Pickable::IGNORE);
    assert_eq!(stage.click(0.0, 0.0), [floor]);
    stage.insert(body, SEE_THROUGH);
    assert_eq!(stage.click(0.0, 0.0), [body, floor]);
    stage.insert(body, Visibility::Hidden);
    assert_eq!(stage.click(0.0, 0.0), [floor]);
}
