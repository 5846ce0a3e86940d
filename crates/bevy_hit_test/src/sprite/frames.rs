//! The system that keeps [`HitFrames`] in step with sprites.

use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::sprite::Anchor;

use super::Look;
use super::compat::AnySprite;
use super::drawn::Drawn;
use super::update::Library;
use crate::hierarchy::Unfiltered;
use crate::label::label;
use crate::{HitFrames, affine_2d};

/// Bevy does not forbid a cycle of parents.
const MOST_ANCESTORS: usize = 4096;

type Member =
    (AnySprite, Option<&'static Anchor>, Option<&'static Transform>, Option<&'static ChildOf>);

pub(super) fn follow_frames(
    mut animated: Query<(NameOrEntity, &mut HitFrames)>,
    family: Unfiltered<Query<'static, 'static, Member>>,
    library: Library,
) {
    // `None` without a sprite.
    let wanted = |mut entity: Entity| {
        let mut to_sprite = Affine2::IDENTITY;
        for _ in 0..MOST_ANCESTORS {
            let (sprite, anchor, transform, parent) = family.get(entity).ok()?;
            if let Some(sprite) = sprite.look() {
                let index = sprite.texture_atlas.as_ref().map_or(0, |atlas| atlas.index);
                let anchor = anchor.map_or(Vec2::ZERO, Anchor::as_vec);
                return Some(mirror(&sprite, anchor, to_sprite, &library).map(|it| (index, it)));
            }
            to_sprite = affine_2d(&transform.copied().unwrap_or_default().into()) * to_sprite;
            entity = parent?.parent();
        }
        None
    };
    for (name, mut frames) in &mut animated {
        let (wanted, unwatched) = (wanted(name.entity), frames.bypass_change_detection());
        let lacks_sprite = wanted.is_none() && unwatched.indices().len() > 0;
        if !std::mem::replace(&mut unwatched.has_warned, lacks_sprite) && lacks_sprite {
            let label = label(name.entity, name.name);
            warn!(
                "{label} has `HitFrames`, and hits nothing until it or an ancestor has a `Sprite`."
            );
        }
        if unwatched.show(wanted.flatten()) {
            frames.set_changed();
        }
    }
}

/// What the sprite's flips do in a shape's own space. A picture flips about its middle, so with an
/// anchor beside that, this is unknown until its size has loaded.
fn mirror(sprite: &Look, anchor: Vec2, to_sprite: Affine2, library: &Library) -> Option<Affine2> {
    let flips = BVec2::new(sprite.flip_x, sprite.flip_y);
    if !flips.any() {
        return Some(Affine2::IDENTITY);
    }
    let mut mirror = Affine2::from_scale(Vec2::select(flips, Vec2::NEG_ONE, Vec2::ONE));
    if Vec2::select(flips, anchor, Vec2::ZERO) != Vec2::ZERO {
        let size = library.image(sprite.image.id()).ok().map(Image::size_f32);
        let layout =
            sprite.texture_atlas.as_ref().and_then(|it| library.layout(it.layout.id()).ok());
        let middle = Drawn::new(sprite, anchor, size, layout)?.center;
        mirror.translation = Vec2::select(flips, 2.0 * middle, Vec2::ZERO);
    }
    let is_flat = !to_sprite.matrix2.determinant().is_normal();
    Some(if is_flat { mirror } else { to_sprite.inverse() * mirror * to_sprite })
}
