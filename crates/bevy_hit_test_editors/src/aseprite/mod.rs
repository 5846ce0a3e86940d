//! `HitFrames` from the files that bevy_aseprite_ultra animates.

mod areas;
mod file;
mod picture;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_aseprite_ultra::prelude::*;
use bevy_hit_test::prelude::*;

use areas::Placing;
use file::{AsepriteBytes, BytesLoader, Files};

/// Keeps each [`AsepriteShape`] in step with its file and its animation. Add it beside
/// `AsepriteUltraPlugin` and `HitTestPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct AsepriteShapesPlugin;

/// Gives an entity the [`HitFrames`] of a layer, a group of layers or a slice, by its name in Aseprite.
///
/// The file is that of the `AseAnimation` on the entity, or on its nearest ancestor that has one. A layer's
/// shape is every pixel that is not fully transparent. It may be hidden, and is then not drawn.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_aseprite_ultra::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// # use bevy_hit_test_editors::prelude::*;
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     let animation = AseAnimation { aseprite: assets.load("fighter.aseprite"), ..default() };
///     let boxes = children![AsepriteShape::new("hit"), AsepriteShape::new("hurt")];
///     commands.spawn((animation, Sprite::default(), HitGroup, boxes));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test_editors"]
#[require(HitFrames, MadeFrom)]
pub struct AsepriteShape(pub String);

impl AsepriteShape {
    /// For all layers and slices of this name.
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }
}

impl Plugin for AsepriteShapesPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<AsepriteShape>()
            .init_asset::<AsepriteBytes>()
            .register_asset_loader(BytesLoader)
            .add_systems(
                PostUpdate,
                file::follow_files
                    .run_if(resource_exists::<Assets<Aseprite>>.and_then(resource_exists::<Files>))
                    .after(AssetEventSystems)
                    .before(make_frames),
            );
        join_hit_testing(app);
    }

    fn finish(&self, app: &mut App) {
        if !join_hit_testing(app) || !app.is_plugin_added::<AsepriteUltraPlugin>() {
            error!("`AsepriteShapesPlugin` needs both `HitTestPlugin` and `AsepriteUltraPlugin`.");
        }
    }
}

/// Tells whether hit testing is there, which may be added before this plugin or after it.
fn join_hit_testing(app: &mut App) -> bool {
    let schedule = app.get_added_plugins::<HitTestPlugin>().first().map(|it| it.schedule());
    if let Some(schedule) = schedule.filter(|_| !app.world().contains_resource::<Files>()) {
        let systems =
            (show_current_frames, make_frames).chain().run_if(resource_exists::<Assets<Aseprite>>);
        app.init_resource::<Files>().add_systems(schedule, systems.before(HitTestSystems::Fit));
    }
    schedule.is_some()
}

/// The animation does this too, but in no order with hit testing, and too late for a fixed step.
fn show_current_frames(
    mut sprites: Query<(&AseAnimation, &AnimationState, &mut Sprite)>,
    files: Res<Assets<Aseprite>>,
) {
    for (animation, state, mut sprite) in &mut sprites {
        if let Some(file) = files.get(&animation.aseprite) {
            sprite.render_animation(file, state, &mut ());
        }
    }
}

/// The file, how often it had changed, and where the sprite had it.
#[derive(Component, Default, PartialEq)]
enum MadeFrom {
    #[default]
    Nothing,
    NoAnimation,
    File(AssetId<Aseprite>, u32, Placing),
}

fn make_frames(
    mut shapes: Query<(NameOrEntity, Ref<AsepriteShape>, &mut HitFrames, &mut MadeFrom)>,
    animations: Query<(&AseAnimation, Option<&Sprite>, Option<&Anchor>)>,
    parents: Query<&ChildOf>,
    mut reader: file::Reader,
) {
    for (name, shape, mut frames, mut made_from) in &mut shapes {
        let mut family = [name.entity].into_iter().chain(parents.iter_ancestors(name.entity));
        let Some((animation, sprite, anchor)) = family.find_map(|it| animations.get(it).ok())
        else {
            if made_from.set_if_neq(MadeFrom::NoAnimation) {
                warn!(
                    "Entity {name} has an `AsepriteShape`, but no `AseAnimation` on it or above it."
                );
                *frames = default();
            }
            continue;
        };
        let placing = Placing {
            anchor: anchor.map_or(Vec2::ZERO, Anchor::as_vec),
            size: sprite.and_then(|it| it.custom_size),
        };
        let file = animation.aseprite.id();
        let source = MadeFrom::File(file, reader.version(file), placing);
        if (shape.is_changed() || *made_from != source)
            && let Some(made) = reader.frames(file, &shape.0, placing)
        {
            (*frames, *made_from) = (made, source);
        }
    }
}
