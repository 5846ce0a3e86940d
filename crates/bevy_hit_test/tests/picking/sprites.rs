//! Living beside Bevy's sprite backend.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy::sprite::SpritePickingPlugin;
use bevy_hit_test::prelude::*;

use crate::stage::{NOTHING, SEE_THROUGH, SHIELD, Stage, square};

pub fn sprite_backend(app: &mut App) {
    app.init_asset::<Image>().init_asset::<TextureAtlasLayout>().add_plugins(SpritePickingPlugin);
}

fn stage_with_sprites() -> Stage {
    let mut stage = Stage::new();
    stage.app.add_plugins(sprite_backend);
    stage
}

/// An opaque square of side 100, which the sprite backend picks all over.
fn plain_sprite(z: f32) -> impl Bundle {
    let sprite = Sprite::from_color(Color::WHITE, Vec2::splat(100.0));
    (sprite, Pickable::default(), Transform::from_xyz(0.0, 0.0, z))
}

/// Its shape leaves (45, 45) empty.
fn round_sprite(z: f32) -> impl Bundle {
    (plain_sprite(z), HitPoints::circle(50.0))
}

#[test]
fn shapes_and_plain_sprites_sort_together_by_z() {
    for camera in [
        Transform::IDENTITY,
        Transform::from_xyz(0.0, 0.0, 500.0),
        Transform::from_scale(Vec3::splat(2.0)),
        Transform::from_scale(Vec3::splat(0.5)),
    ] {
        let mut stage = stage_with_sprites();
        stage.insert(stage.camera, camera);
        let sprite = stage.spawn(plain_sprite(5.0));
        let shape = stage.spawn(square(4.9));
        assert_eq!(stage.click(0.0, 0.0), [sprite], "{camera:?}");
        stage.get_mut::<Transform>(shape).translation.z = 5.1;
        assert_eq!(stage.click(0.0, 0.0), [shape], "{camera:?}");
    }
}

#[test]
fn a_sprite_with_points_is_not_picked_by_its_empty_corners() {
    let mut stage = stage_with_sprites();
    let sprite = stage.spawn(round_sprite(0.0));
    assert_eq!(stage.click(45.0, 0.0), [sprite]);
    assert_eq!(stage.click(45.0, 45.0), NOTHING);
}

#[test]
fn nor_is_the_sprite_of_a_body() {
    let mut stage = stage_with_sprites();
    let body = stage.spawn((plain_sprite(0.0), HitBody, children![HitPoints::circle(50.0)]));
    assert_eq!(stage.click(45.0, 0.0), [body]);
    assert_eq!(stage.click(45.0, 45.0), NOTHING);
}

#[test]
fn a_plain_sprite_is_picked_through_the_empty_corners_above_it() {
    let mut stage = stage_with_sprites();
    let plain = stage.spawn(plain_sprite(0.0));
    let [_, top] = [1.0, 2.0].map(|z| stage.spawn(round_sprite(z)));
    assert_eq!(stage.click(45.0, 45.0), [plain]);
    assert_eq!(stage.click(45.0, 0.0), [top]);
}

#[test]
fn a_sprite_with_a_shape_blocks_as_its_pickable_says() {
    let mut stage = stage_with_sprites();
    let plain = stage.spawn(plain_sprite(0.0));
    let round = stage.spawn(round_sprite(1.0));
    for (pickable, clicked) in
        [(SEE_THROUGH, vec![round, plain]), (SHIELD, vec![]), (Pickable::IGNORE, vec![plain])]
    {
        stage.insert(round, pickable);
        assert_eq!(stage.click(0.0, 0.0), clicked, "{pickable:?}");
    }
}

#[test]
fn the_app_never_sees_its_pickable_change() {
    let mut stage = stage_with_sprites();
    let sprite = stage.spawn(round_sprite(0.0));
    let pickable = |stage: &Stage| {
        let pickable = stage.app.world().entity(sprite).get_ref::<Pickable>().unwrap();
        (*pickable, pickable.last_changed())
    };
    let before = pickable(&stage);
    assert_eq!(stage.click(0.0, 0.0), [sprite]);
    assert_eq!(pickable(&stage), before);
}

#[test]
fn a_sprite_with_a_shape_needs_no_pickable() {
    let mut stage = stage_with_sprites();
    let sprite = stage.spawn(Sprite::from_color(Color::WHITE, Vec2::splat(100.0)));
    assert_eq!(stage.click(0.0, 0.0), NOTHING);
    stage.insert(sprite, HitPoints::circle(50.0));
    assert_eq!(stage.click(0.0, 0.0), [sprite]);
}

#[test]
fn a_sprite_keeps_the_render_layer_that_it_is_drawn_on() {
    let mut stage = stage_with_sprites();
    let parent = stage.spawn((Transform::default(), Visibility::Visible, RenderLayers::layer(1)));
    let sprite = stage.spawn((round_sprite(0.0), ChildOf(parent)));
    assert_eq!(stage.click(0.0, 0.0), [sprite]);
}

#[test]
fn with_the_backend_off_the_sprite_backend_has_its_way() {
    let mut stage = stage_with_sprites();
    stage.settings().enabled = false;
    let sprite = stage.spawn(round_sprite(0.0));
    assert_eq!(stage.click(45.0, 45.0), [sprite]);
}
