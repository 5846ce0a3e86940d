//! `FitSprite` takes a shape from a sprite, once its picture has loaded.
//!
//! The rows show the sprite's whole rectangle, the smallest rectangle around its opaque pixels, a
//! few points that cover those, their outline, and the pixels themselves.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

const PICTURES: [&str; 5] = ["ship", "star", "crescent", "block_l", "wave"];

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, HitTestPlugin::default(), HitTestDebugPlugin))
        .add_systems(Startup, spawn)
        .add_systems(Update, turn)
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    for (column, name) in PICTURES.into_iter().enumerate() {
        let sprite = Sprite::from_image(assets.load(format!("shapes/{name}.png")));
        let x = (column as f32 - 2.0) * 250.0;
        // The fitted shape follows the transform, like any other.
        let at = |y| Transform::from_xyz(x, y, 0.0).with_scale(Vec3::splat(0.85));
        commands.spawn((sprite.clone(), FitSprite::default(), at(280.0)));
        commands.spawn((sprite.clone(), FitSprite::trimmed(), at(140.0)));
        commands.spawn((sprite.clone(), FitSprite::points(12), at(0.0)));
        commands.spawn((sprite.clone(), FitSprite::outline(24), at(-140.0)));
        commands.spawn((sprite, FitSprite::pixels(), at(-280.0)));
    }
}

fn turn(mut sprites: Query<&mut Transform, With<Sprite>>, time: Res<Time>) {
    for mut transform in &mut sprites {
        transform.rotate_z(0.3 * time.delta_secs());
    }
}
