//! Picking through cameras of every kind.

use std::f32::consts::FRAC_PI_2;

use bevy::camera::Viewport;
use bevy::camera::visibility::RenderLayers;
use bevy::picking::backend::{HitData, PointerHits};
use bevy::picking::pointer::PointerId;
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::stage::{NOTHING, Stage, square};

fn spawn_dot(stage: &mut Stage, x: f32, y: f32, z: f32) -> Entity {
    stage.spawn((HitPoints::circle(5.0), Transform::from_xyz(x, y, z)))
}

/// With this lens, a unit at a distance of 256 is a pixel.
fn use_perspective(stage: &mut Stage, transform: Transform) {
    let projection = PerspectiveProjection { fov: FRAC_PI_2, ..default() };
    stage.set_projection(stage.camera, Projection::Perspective(projection));
    stage.insert(stage.camera, transform);
}

#[test]
fn a_zoomed_and_moved_camera() {
    let mut stage = Stage::new();
    let projection = OrthographicProjection { scale: 0.5, ..OrthographicProjection::default_2d() };
    stage.set_projection(stage.camera, Projection::Orthographic(projection));
    stage.insert(stage.camera, Transform::from_xyz(1000.0, 0.0, 0.0));
    let dot = spawn_dot(&mut stage, 1050.0, 20.0, 0.0);
    assert_eq!(stage.click(109.0, 40.0), [dot]);
    assert_eq!(stage.click(111.0, 40.0), NOTHING);
}

#[test]
fn a_rotated_camera() {
    let mut stage = Stage::new();
    stage.insert(stage.camera, Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_2)));
    let dot = spawn_dot(&mut stage, 0.0, 100.0, 0.0);
    assert_eq!(stage.click(100.0, 0.0), [dot]);
    assert_eq!(stage.click(0.0, 100.0), NOTHING);
}

#[test]
fn a_camera_behind_the_scene_sees_the_lowest_z_first() {
    let mut stage = Stage::new();
    stage.insert(stage.camera, Transform::default().looking_to(Vec3::Z, Vec3::Y));
    let [lower, _] = [0.0, 1.0].map(|z| spawn_dot(&mut stage, 100.0, 0.0, z));
    assert_eq!(stage.click(-100.0, 0.0), [lower]);
}

#[test]
fn nothing_is_picked_beyond_the_near_and_far_planes() {
    for scale in [1.0, 2.0] {
        let mut stage = Stage::new();
        stage.insert(stage.camera, Transform::from_scale(Vec3::splat(scale)));
        let shape = stage.spawn(square(0.0));
        for (z, picked) in [(1001.0, false), (999.0, true), (-999.0, true), (-1001.0, false)] {
            stage.get_mut::<Transform>(shape).translation.z = z * scale;
            assert_eq!(stage.click(0.0, 0.0) == [shape], picked, "z {z}, scale {scale}");
        }
    }
}

#[test]
fn in_perspective_each_shape_is_met_at_its_own_z() {
    let mut stage = Stage::new();
    use_perspective(&mut stage, Transform::from_xyz(0.0, 0.0, 256.0));
    let [far, near] = [0.0, 128.0].map(|z| spawn_dot(&mut stage, 100.0, 0.0, z));
    assert_eq!(stage.click(100.0, 0.0), [far]);
    assert_eq!(stage.click(200.0, 0.0), [near]);
    assert_eq!(stage.click(150.0, 0.0), NOTHING);
}

#[test]
fn in_perspective_nothing_is_picked_behind_the_camera() {
    let mut stage = Stage::new();
    use_perspective(&mut stage, Transform::from_xyz(0.0, 0.0, 256.0));
    let [ahead, _] = [0.0, 300.0].map(|z| stage.spawn(square(z)));
    assert_eq!(stage.click(0.0, 0.0), [ahead]);
    assert_eq!(stage.click(10.0, 10.0), [ahead]);
}

#[test]
fn a_tilted_camera() {
    let mut stage = Stage::new();
    let target = Vec3::new(30.0, 40.0, 0.0);
    use_perspective(
        &mut stage,
        Transform::from_xyz(0.0, -300.0, 200.0).looking_at(target, Vec3::Z),
    );
    let dot = spawn_dot(&mut stage, target.x, target.y, 0.0);
    spawn_dot(&mut stage, target.x, target.y, 50.0);
    let (entity, hit) = stage.click_hits(0.0, 0.0).remove(0);
    assert_eq!(entity, dot);
    assert!(hit.position.unwrap().abs_diff_eq(target, 0.01), "{hit:?}");
}

#[test]
fn a_later_camera_is_on_top_within_its_viewport() {
    let mut stage = Stage::new();
    let floor =
        stage.spawn((OrientedRect::new(2000.0, 2000.0), Transform::from_xyz(0.0, 0.0, 9.0)));
    let overlay = stage.spawn_camera(1);
    stage.insert(overlay, RenderLayers::layer(1));
    stage.get_mut::<Camera>(overlay).viewport =
        Some(Viewport { physical_size: UVec2::splat(512), ..default() });
    let sheet = stage.spawn((OrientedRect::new(9000.0, 9000.0), RenderLayers::layer(1)));
    assert_eq!(stage.click(-10.0, 0.0), [sheet]);
    assert_eq!(stage.click(10.0, 0.0), [floor]);
}

#[test]
fn in_perspective_a_tilted_card_is_picked_where_it_is_drawn() {
    let mut stage = Stage::new();
    use_perspective(&mut stage, Transform::from_xyz(0.0, 0.0, 256.0));
    for tilt in [Quat::from_rotation_y(1.0), Quat::from_rotation_x(1.0), Quat::from_rotation_y(2.2)]
    {
        let pose = Transform::from_xyz(120.0, 60.0, 0.0).with_rotation(tilt);
        let card = stage.spawn((OrientedRect::new(100.0, 100.0), pose));
        for side in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
            for (reach, picked) in [(48.0, true), (52.0, false)] {
                let spot = pose.transform_point(side * reach);
                let pixel = spot.xy() * 256.0 / (256.0 - spot.z);
                let hits = stage.click_hits(pixel.x, pixel.y);
                assert_eq!(hits.len(), usize::from(picked), "{tilt} at {}", side * reach);
                assert!(hits.iter().all(|(_, hit)| hit.position.unwrap().abs_diff_eq(spot, 0.1)));
            }
        }
        stage.app.world_mut().despawn(card);
    }
}

/// As bevy_egui does: it names the camera, in the frame before.
#[test]
fn an_overlay_blocks_even_if_its_camera_has_a_shape() {
    let mut stage = Stage::new();
    stage.spawn(square(0.0));
    let camera = stage.camera;
    stage.insert(camera, OrientedRect::new(10.0, 10.0));
    stage.app.add_systems(PostUpdate, move |mut hits: MessageWriter<PointerHits>| {
        let picks = vec![(camera, HitData::new(camera, 0.0, None, None))];
        hits.write(PointerHits::new(PointerId::Mouse, picks, 0.6));
    });
    assert_eq!(stage.click(30.0, 0.0), [camera]);
}

#[test]
fn a_camera_picks_in_its_own_space() {
    let mut stage = Stage::new();
    let [first, second] = [0, 5].map(|space| stage.spawn((square(0.0), HitSpace(space))));
    assert_eq!(stage.click(0.0, 0.0), [first]);
    let room = stage.spawn((HitSpace(5), Transform::IDENTITY, Visibility::default()));
    stage.insert(stage.camera, ChildOf(room));
    assert_eq!(stage.click(0.0, 0.0), [second]);
    stage.insert(second, HitDisabled);
    assert_eq!(stage.click(0.0, 0.0), NOTHING);
}
