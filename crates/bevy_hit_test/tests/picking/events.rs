//! Click, hover and drag follow the true shape.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::compat::{ClickEvent, DragEvent, OutEvent, OverEvent};
use crate::stage::{NOTHING, Stage, square};

/// Covers (50, 50), but not (50, -50), which is in its upright box.
fn diagonal_bar() -> impl Bundle {
    (OrientedRect::new(200.0, 20.0), Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_4)))
}

#[test]
fn a_turned_bar_is_clicked_on_its_shape_and_not_in_its_upright_box() {
    let mut stage = Stage::new();
    let bar = stage.spawn(diagonal_bar());
    assert_eq!(stage.click(50.0, 50.0), [bar]);
    assert_eq!(stage.click(50.0, -50.0), NOTHING);
}

#[test]
fn points_are_clicked_on_their_circles_and_not_between_them() {
    let mut stage = Stage::new();
    let dumbbell = stage.spawn(HitPoints::new([Vec2::X * -40.0, Vec2::X * 40.0], 20.0));
    assert_eq!(stage.click(-59.0, 0.0), [dumbbell]);
    assert_eq!(stage.click(40.0, 19.0), [dumbbell]);
    assert_eq!(stage.click(0.0, 0.0), NOTHING);
    assert_eq!(stage.click(55.0, 15.0), NOTHING);
}

#[test]
fn a_click_tells_the_camera_and_the_place_in_the_world() {
    let mut stage = Stage::new();
    stage.spawn(square(7.0));
    let (_, hit) = stage.click_hits(10.0, -20.0).remove(0);
    assert_eq!(hit.camera, stage.camera);
    assert!(hit.position.unwrap().abs_diff_eq(Vec3::new(10.0, -20.0, 7.0), 1e-3), "{hit:?}");
    assert_eq!(hit.normal, Some(Vec3::Z));
}

#[test]
fn hovering_begins_and_ends_at_the_outline() {
    let mut stage = Stage::new();
    let bar = stage.spawn(diagonal_bar());
    let mut overs_and_outs_at = |x, y| {
        stage.move_to(x, y);
        let overs: Vec<_> = stage.take::<OverEvent>().iter().map(|over| over.entity).collect();
        let outs: Vec<_> = stage.take::<OutEvent>().iter().map(|out| out.entity).collect();
        (overs, outs)
    };
    assert_eq!(overs_and_outs_at(15.0, 0.0), (vec![], vec![]));
    assert_eq!(overs_and_outs_at(14.0, 0.0), (vec![bar], vec![]));
    assert_eq!(overs_and_outs_at(-14.0, 0.0), (vec![], vec![]));
    assert_eq!(overs_and_outs_at(-15.0, 0.0), (vec![], vec![bar]));
}

#[test]
fn a_shape_that_moves_under_a_still_pointer_is_hovered() {
    let mut stage = Stage::new();
    let shape = stage.spawn(square(0.0));
    stage.move_to(200.0, 0.0);
    assert_eq!(stage.hovered(), NOTHING);
    stage.get_mut::<Transform>(shape).translation.x = 200.0;
    stage.app.update();
    stage.app.update();
    assert_eq!(stage.hovered(), [shape]);
}

#[test]
fn a_drag_begins_only_on_the_shape_and_goes_on_beyond_it() {
    let mut stage = Stage::new();
    let bar = stage.spawn(diagonal_bar());
    let mut drags_from = |x: f32, y| {
        stage.move_to(x, y);
        stage.press();
        stage.move_to(x + 200.0, y);
        stage.release();
        let drags = stage.take::<DragEvent>();
        drags.iter().map(|drag| (drag.entity, drag.distance)).collect::<Vec<_>>()
    };
    assert_eq!(drags_from(50.0, -50.0), []);
    assert_eq!(drags_from(50.0, 50.0), [(bar, Vec2::X * 200.0)]);
}

#[test]
fn a_shape_despawned_since_the_last_step_blocks_nothing() {
    let mut stage = Stage::new();
    let [lower, upper] = [0.0, 1.0].map(|z| stage.spawn(square(z)));
    stage.move_to(0.0, 0.0);
    stage.app.world_mut().despawn(upper);
    stage.app.update();
    assert_eq!(stage.hovered(), [lower]);
}

#[test]
fn a_thin_shape_is_clicked_through_a_larger_child_that_collides_with_nothing() {
    #[derive(Component)]
    struct Clicked;

    let mut stage = Stage::new();
    let wall = stage.spawn(OrientedRect::new(0.0, 100.0));
    stage.app.world_mut().entity_mut(wall).observe(
        move |_: On<ClickEvent>, mut commands: Commands| {
            commands.entity(wall).insert(Clicked);
        },
    );
    let handle = stage.spawn((square(0.0), HitLayers::new(1, HitLayers::NONE), ChildOf(wall)));
    assert_eq!(stage.click(20.0, 0.0), [handle]);
    assert!(stage.app.world().entity(wall).contains::<Clicked>());
    assert!(stage.app.world().resource::<Messages<Collision>>().is_empty());
}

#[test]
fn a_member_of_no_layer_is_not_picked() {
    let mut stage = Stage::new();
    let lower = stage.spawn(square(0.0));
    stage.spawn((square(1.0), HitLayers::new(HitLayers::NONE, HitLayers::ALL)));
    assert_eq!(stage.click(0.0, 0.0), [lower]);
}
