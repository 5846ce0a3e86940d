//! The grabbed spot stays under the pointer, whatever shows it.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::{backend::Card, table::*};

#[test]
fn zoom_scales_the_drag_and_the_throw_at_any_dpi() {
    for scale_factor in [1.0, 1.5, 2.0] {
        let mut table = Table::new();
        *table.edit(table.camera) = orthographic(WINDOW_SIZE, 0.5, scale_factor);
        let body = table.card(());
        table.press(CENTRE);
        table.drag(vec2(10.0, 4.0), 10);
        assert_near(table.position(body), vec2(50.0, -20.0));
        table.release();
        assert_within(table.only_release().velocity, vec2(300.0, -120.0), 1.0);
    }
}

#[test]
fn a_turned_camera_turns_the_drag_and_the_throw() {
    let mut table = Table::new();
    let mut camera = table.edit::<Transform>(table.camera);
    camera.rotate_z(90f32.to_radians());
    let body = table.card(());
    table.press(CENTRE);
    table.drag(vec2(10.0, 0.0), 10);
    assert_near(table.position(body), vec2(0.0, 100.0));
    table.release();
    assert_within(table.only_release().velocity, vec2(0.0, 600.0), 1.0);
}

#[test]
fn a_pan_under_a_still_pointer_carries_the_body_at_once_and_throws_nothing() {
    let mut table = Table::new();
    let rig = table.spawn(Transform::default());
    table.entity(table.camera).insert(ChildOf(rig));
    let body = table.card(());
    table.press(CENTRE);
    table.edit::<Transform>(table.camera).translation.x = 30.0;
    table.step();
    assert_near(table.position(body), vec2(30.0, 0.0));
    table.edit::<Transform>(rig).translation.y = 20.0;
    table.release();
    assert_near(table.position(body), vec2(30.0, 20.0));
    assert_eq!(table.only_release().velocity, Vec2::ZERO);
}

#[test]
fn zooming_mid_drag_keeps_the_spot_under_the_pointer() {
    let mut table = Table::new();
    let body = table.card(());
    table.press(CENTRE + vec2(40.0, 0.0));
    table.drag(vec2(60.0, 0.0), 1);
    *table.edit(table.camera) = orthographic(WINDOW_SIZE, 3.0, 1.0);
    table.step();
    assert_near(table.spot(body, vec2(40.0, 0.0)), vec2(300.0, 0.0));
}

#[test]
fn the_camera_that_was_pressed_keeps_the_drag_outside_its_viewport() {
    let mut table = Table::new();
    let mut inset = orthographic(vec2(200.0, 200.0), 4.0, 2.0);
    inset.order = 1;
    inset.viewport = Some(bevy::camera::Viewport {
        physical_position: uvec2(1200, 0),
        physical_size: uvec2(400, 400),
        ..default()
    });
    table.spawn((inset, at(1000.0, 0.0)));
    let body = table.card(at(1000.0, 0.0));
    table.press(vec2(700.0, 100.0));
    table.drag(vec2(-100.0, 50.0), 3);
    assert_near(table.position(body), vec2(-200.0, -600.0));
}

#[test]
fn a_tilted_perspective_camera_drags_in_the_bodys_plane() {
    let mut table = Table::new();
    let lens = camera(PerspectiveProjection::default(), WINDOW_SIZE, 1.0);
    let eye = Transform::from_xyz(0.0, -600.0, 300.0).looking_at(Vec3::ZERO, Vec3::Z);
    table.entity(table.camera).insert((lens.clone(), eye));
    let body = table.card(Transform::from_xyz(0.0, 0.0, 20.0));
    let pixel_of = |point| lens.world_to_viewport(&eye.into(), point).unwrap();
    table.press(pixel_of(vec3(30.0, 10.0, 20.0)));
    table.send_move_to(MOUSE, pixel_of(vec3(230.0, 410.0, 20.0)));
    table.step();
    assert_within(table.position(body), vec2(200.0, 400.0), 0.1);

    table.drag(vec2(0.0, -2000.0), 1);
    assert!(table.is_held(body), "the sky is no reason to let go");
    assert_within(table.position(body), vec2(200.0, 400.0), 0.1);
}

#[test]
fn a_million_units_from_the_origin_works_as_at_the_origin() {
    let mut table = Table::new();
    *table.edit(table.camera) = at(1e6, -1e6);
    let body = table.card(at(1e6, -1e6));
    table.press(CENTRE);
    table.drag(vec2(10.0, 0.0), 10);
    assert_within(table.position(body), vec2(1e6 + 100.0, -1e6), 0.13);
    table.release();
    assert_within(table.only_release().velocity, vec2(600.0, 0.0), 6.0);
}

#[test]
fn a_spot_above_the_origin_stays_under_a_perspective_pointer() {
    let mut table = Table::new();
    let lens = camera(PerspectiveProjection::default(), WINDOW_SIZE, 1.0);
    let eye = Transform::from_xyz(0.0, 0.0, 600.0);
    table.entity(table.camera).insert((lens.clone(), eye));
    let body = table.spawn(Draggable::default());
    let lid = Transform::from_xyz(0.0, 0.0, 300.0);
    table.spawn((Card(Vec2::splat(100.0)), lid, ChildOf(body)));
    let pixel_of = |point| lens.world_to_viewport(&eye.into(), point).unwrap();
    table.press(pixel_of(vec3(10.0, 0.0, 300.0)));
    table.send_move_to(MOUSE, pixel_of(vec3(90.0, 0.0, 300.0)));
    table.step();
    assert_within(table.position(body), vec2(80.0, 0.0), 0.1);
}
