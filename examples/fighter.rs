//! Hit, hurt and push boxes that are drawn in Aseprite, and follow each frame and flip.
//!
//! The arrows walk, J punches, K kicks and H shows or hides the boxes. Save `assets/fighter.aseprite`
//! while it runs, and the boxes change with the picture.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_aseprite_ultra::prelude::*;
use bevy_hit_test::prelude::*;
use bevy_hit_test_editors::prelude::*;

const PUSH: u32 = 0b001;
const HURT: u32 = 0b010;
const HIT: u32 = 0b100;

/// In pixels a second.
const PACE: f32 = 70.0;
const KNOCKBACK: f32 = 60.0;

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Hitbox;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), HitTestDebugPlugin, game))
        .insert_resource(ClearColor(Color::srgb(0.11, 0.13, 0.22)))
        .add_systems(Startup, |mut commands: Commands, mut debug: ResMut<HitTestDebug>| {
            commands.spawn((
                Camera2d,
                Transform::from_xyz(0.0, 30.0, 0.0).with_scale(vec3(0.16, 0.16, 1.0)),
            ));
            debug.mark_size = 3.0;
        })
        .add_systems(Update, |keys: Res<ButtonInput<KeyCode>>, mut debug: ResMut<HitTestDebug>| {
            debug.enabled ^= keys.just_pressed(KeyCode::KeyH);
        })
        .run()
}

fn game(app: &mut App) {
    app.add_plugins((HitTestPlugin::default(), AsepriteUltraPlugin, AsepriteShapesPlugin))
        .add_systems(Startup, spawn)
        .add_systems(Update, (recover, control, face, land_hits, reel).chain());
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let fighter = |x: f32, color: Color| {
        (
            AseAnimation {
                aseprite: assets.load("fighter.aseprite"),
                animation: Animation::tag("idle"),
            },
            (
                Sprite { color, ..default() },
                Anchor::BOTTOM_CENTER,
                Transform::from_xyz(x, 0.0, 0.0),
            ),
            // A slice. Walls and the other fighter stop this alone.
            (
                AsepriteShape::new("push"),
                HitMover::new(PUSH),
                HitLayers::new(PUSH, HitLayers::NONE),
            ),
            // Two hidden layers. The group keeps a fighter from striking itself.
            HitGroup,
            children![
                (AsepriteShape::new("hurt"), HitLayers::new(HURT, HIT)),
                (AsepriteShape::new("hit"), HitLayers::new(HIT, HURT), Hitbox),
            ],
        )
    };
    commands.spawn((Player, fighter(-14.0, Color::WHITE)));
    commands.spawn(fighter(14.0, Color::srgb(0.7, 0.85, 1.0)));
    for (x, y, size) in [
        (0.0, -11.0, vec2(220.0, 20.0)),
        (-105.0, 49.0, vec2(20.0, 100.0)),
        (105.0, 49.0, vec2(20.0, 100.0)),
    ] {
        let sprite = Sprite::from_color(Color::srgb(0.2, 0.26, 0.49), size);
        commands.spawn((
            sprite,
            OrientedRect::from_size(size),
            HitLayers::new(PUSH, HitLayers::NONE),
            Transform::from_xyz(x, y, -1.0),
        ));
    }
}

fn is_playing(animation: &AseAnimation, tag: &str) -> bool {
    animation.animation.tag.as_deref() == Some(tag)
}

fn play_once(animation: &mut AseAnimation, state: &mut AnimationState, tag: &str) {
    animation.animation.play(tag, AnimationRepeat::Count(0));
    state.elapsed = default();
}

fn control(
    player: Single<(&mut AseAnimation, &mut AnimationState, &mut Transform), With<Player>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (mut animation, mut state, mut transform) = player.into_inner();
    if !is_playing(&animation, "idle") {
        return;
    }
    let way =
        f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    transform.translation.x += way * PACE * time.delta_secs();
    for (key, tag) in [(KeyCode::KeyJ, "punch"), (KeyCode::KeyK, "kick")] {
        if keys.just_pressed(key) {
            play_once(&mut animation, &mut state, tag);
        }
    }
}

fn face(mut fighters: Query<(&mut Sprite, &Transform), With<AseAnimation>>) {
    let middle = fighters.iter().map(|(_, it)| it.translation.x / 2.0).sum();
    fighters.iter_mut().for_each(|(mut sprite, it)| sprite.flip_x = it.translation.x > middle);
}

/// A strike lasts two frames and is one pair, so it lands once.
fn land_hits(
    mut starts: MessageReader<CollisionStart>,
    hitboxes: Query<&Hitbox>,
    groups: HitGroups,
    mut fighters: Query<(&mut AseAnimation, &mut AnimationState)>,
) {
    for hit in starts.read().filter_map(|hit| hit.seen_from(&hitboxes)) {
        if let Some((mut animation, mut state)) =
            groups.of(hit.other).and_then(|it| fighters.get_mut(it).ok())
        {
            play_once(&mut animation, &mut state, "reel");
        }
    }
}

fn reel(mut fighters: Query<(&AseAnimation, &Sprite, &mut Transform)>, time: Res<Time>) {
    for (_, sprite, mut transform) in fighters.iter_mut().filter(|it| is_playing(it.0, "reel")) {
        transform.translation.x +=
            if sprite.flip_x { KNOCKBACK } else { -KNOCKBACK } * time.delta_secs();
    }
}

fn recover(mut events: MessageReader<AnimationEvents>, mut fighters: Query<&mut AseAnimation>) {
    for event in events.read() {
        if let &AnimationEvents::Finished(fighter) = event
            && let Ok(mut animation) = fighters.get_mut(fighter)
        {
            animation.animation.play_loop("idle");
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use bevy::time::TimeUpdateStrategy;
    use bevy_hit_test_editors::NoRendererPlugin;

    use super::*;

    fn hold(app: &mut App, key: KeyCode, frames: usize) -> [f32; 2] {
        app.insert_resource(ButtonInput::<KeyCode>::default())
            .world_mut()
            .resource_mut::<ButtonInput<KeyCode>>()
            .press(key);
        (0..frames).for_each(|_| app.update());
        let mut fighters =
            app.world_mut().query_filtered::<(&Transform, Has<Player>), With<HitMover>>();
        [true, false]
            .map(|who| fighters.iter(app.world()).find(|it| it.1 == who).unwrap().0.translation.x)
    }

    #[test]
    fn a_punch_knocks_back_and_push_boxes_keep_the_fighters_apart() {
        let mut app = App::new();
        // These are also built from `crates/bevy_0_20/examples`.
        let file_path = if cfg!(bevy_next) { "../../../assets" } else { "assets" }.into();
        let assets =
            AssetPlugin { file_path, watch_for_changes_override: Some(false), ..default() };
        app.add_plugins((MinimalPlugins, TransformPlugin, assets, NoRendererPlugin, game))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(16)));
        let (start, mut frames) = (Instant::now(), app.world_mut().query::<&HitFrames>());
        while !frames.iter(app.world()).any(|it| it.shown().is_some()) {
            assert!(start.elapsed().as_secs() < 60, "the fighter did not load");
            hold(&mut app, KeyCode::F1, 1);
        }
        assert_eq!(hold(&mut app, KeyCode::F1, 30), [-14.0, 14.0]);
        hold(&mut app, KeyCode::KeyJ, 2);
        let [_, knocked] = hold(&mut app, KeyCode::F1, 60);
        assert!((20.0..40.0).contains(&knocked), "{knocked}");
        let [player, other] = hold(&mut app, KeyCode::ArrowRight, 90);
        assert!(other == knocked && (other - player - 14.0).abs() < 0.1, "{player} {other}");
    }
}
