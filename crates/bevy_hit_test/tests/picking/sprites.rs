//! Living beside Bevy's sprite backend.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::RenderLayers;
use bevy::picking::PickingSystems;
use bevy::picking::backend::PointerHits;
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

#[test]
fn a_sprite_is_clicked_by_its_shape_while_hit_testing_is_paused() {
    #[derive(Resource)]
    struct Paused;
    let mut stage = stage_with_sprites();
    let playing = not(resource_exists::<Paused>);
    stage.app.configure_sets(PostUpdate, HitTestSystems::All.run_if(playing));
    let moved = stage.spawn(round_sprite(0.0));
    stage.app.update();
    stage.app.insert_resource(Paused);

    stage.insert(moved, Transform::from_xyz(-200.0, 0.0, 0.0));
    let spawned = stage.spawn(round_sprite(0.0));
    let body = stage.spawn((plain_sprite(0.0), HitBody, children![HitPoints::circle(50.0)]));
    for (entity, x) in [(moved, -200.0), (spawned, 200.0), (body, 400.0)] {
        stage.insert(entity, Transform::from_xyz(x, 0.0, 0.0));
        assert_eq!(stage.click(x + 45.0, 0.0), [entity]);
        assert_eq!(stage.click(x + 45.0, 45.0), NOTHING);
    }
}

#[test]
fn a_sprite_without_a_usable_shape_is_left_to_the_sprite_backend() {
    let mut stage = stage_with_sprites();
    let sprite = stage.spawn((plain_sprite(0.0), HitBody));
    assert_eq!(stage.click(45.0, 45.0), [sprite]);
    stage.insert(sprite, HitPoints::circle(-1.0));
    assert_eq!(stage.click(45.0, 45.0), [sprite]);
}

#[test]
fn what_the_app_writes_to_a_pickable_among_the_backends_stays() {
    for x in [0.0, 45.0] {
        let mut stage = stage_with_sprites();
        let sprite = stage.spawn(round_sprite(0.0));
        stage.move_to(x, x);
        let ignore = move |mut pickables: Query<&mut Pickable>| {
            *pickables.get_mut(sprite).unwrap() = Pickable::IGNORE;
        };
        stage.app.add_systems(PreUpdate, ignore.in_set(PickingSystems::Backend)).update();
        assert_eq!(*stage.get_mut::<Pickable>(sprite), Pickable::IGNORE);
    }
}

#[test]
fn a_pickable_reads_as_it_was_set_unless_the_pointer_is_on_an_empty_corner() {
    let mut stage = stage_with_sprites();
    let sprite =
        stage.spawn((round_sprite(0.0), Aabb::from_min_max(Vec3::splat(-50.0), Vec3::splat(50.0))));
    stage.move_to(0.0, 0.0);
    let check =
        move |pickables: Query<&Pickable>| assert_eq!(pickables.get(sprite), Ok(&default()));
    stage.app.add_systems(PreUpdate, check.in_set(PickingSystems::Backend));
    assert_eq!(stage.click(10.0, 0.0), [sprite]);
    assert_eq!(stage.click(200.0, 0.0), NOTHING);
}

/// Once this fails, blocking need not be suspended for the backends.
#[test]
fn bevys_sprite_backend_still_stops_at_the_first_sprite_that_blocks() {
    let mut stage = stage_with_sprites();
    let [_, top] = [0.0, 1.0].map(|z| stage.spawn(plain_sprite(z)));
    stage.move_to(0.0, 0.0);
    let hits = stage.app.world().resource::<Messages<PointerHits>>();
    let last = hits.iter_current_update_messages().last().unwrap();
    assert!(last.picks.iter().map(|(entity, _)| *entity).eq([top]));
}
