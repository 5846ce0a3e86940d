//! Observers and layers. A player walks to and fro, takes the coins and lights the lamp. A ghost
//! walks the same way, and only the lamp notices it.

use bevy::color::palettes::tailwind::{AMBER_300, SKY_400, SLATE_300, SLATE_600, YELLOW_100};
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

enum Layer {
    Player,
    Ghost,
    Coin,
    Lamp,
}

impl HitLayer for Layer {
    fn bits(self) -> u32 {
        1 << self as u32
    }
}

#[derive(Component)]
struct Walker {
    pace: f32,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, HitTestPlugin::default()))
        .add_systems(Startup, spawn)
        .add_systems(Update, walk)
        .run();
}

fn block(color: Srgba, width: f32, height: f32) -> impl Bundle {
    (Sprite::from_color(color, Vec2::new(width, height)), OrientedRect::new(width, height))
}

fn spawn(mut commands: Commands) {
    commands.spawn(Camera2d);

    // Two entities pair only if each accepts a layer that the other is in.
    commands.spawn((
        Walker { pace: 0.4 },
        block(SKY_400, 50.0, 80.0),
        HitLayers::new(Layer::Player, [Layer::Coin, Layer::Lamp]),
    ));
    commands.spawn((
        Walker { pace: 0.9 },
        block(SLATE_300.with_alpha(0.4), 50.0, 80.0),
        HitLayers::new(Layer::Ghost, Layer::Lamp),
    ));

    for x in [-400.0, -300.0, -200.0, -100.0, 100.0, 200.0] {
        let layers = HitLayers::new(Layer::Coin, Layer::Player);
        let coin = (block(AMBER_300, 24.0, 24.0), layers, Transform::from_xyz(x, 0.0, -1.0));
        commands.spawn(coin).observe(take_coin);
    }

    let layers = HitLayers::new(Layer::Lamp, [Layer::Player, Layer::Ghost]);
    let lamp = (block(SLATE_600, 160.0, 200.0), layers, Transform::from_xyz(420.0, 0.0, -1.0));
    commands.spawn(lamp).observe(light_lamp).observe(dim_lamp);
}

fn walk(mut walkers: Query<(&mut Transform, &Walker)>, time: Res<Time>) {
    for (mut transform, walker) in &mut walkers {
        transform.translation.x = 480.0 * ops::sin(time.elapsed_secs() * walker.pace);
    }
}

/// `entity` is the observed one. The layers ensure that `other` is the player.
fn take_coin(start: On<CollisionStart>, mut commands: Commands) {
    info!("{} took coin {}", start.other, start.entity);
    commands.entity(start.entity).despawn();
}

fn light_lamp(start: On<CollisionStart>, mut sprites: Query<&mut Sprite>) -> Result {
    sprites.get_mut(start.entity)?.color = YELLOW_100.into();
    Ok(())
}

/// One visitor has left, but the other may still be there.
fn dim_lamp(
    end: On<CollisionEnd>,
    collisions: Collisions,
    mut sprites: Query<&mut Sprite>,
) -> Result {
    if !collisions.is_hit(end.entity) {
        sprites.get_mut(end.entity)?.color = SLATE_600.into();
    }
    Ok(())
}
