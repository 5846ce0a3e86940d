//! The components that `FitSprite` can follow, for 0.19. `compat_next.rs` is its twin for 0.20.

use std::borrow::Cow;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::sprite::SpriteAlphaMode;

use super::look::{Look, Renderer};

/// The one that is not [`Sprite`].
pub(crate) type OtherSprite = SpriteMesh;

#[derive(QueryData)]
pub(crate) struct AnySprite {
    plain: Option<Ref<'static, Sprite>>,
    mesh: Option<Ref<'static, SpriteMesh>>,
}

impl AnySpriteItem<'_, '_> {
    pub fn last_changed(&self) -> Option<Tick> {
        self.plain.as_ref().map(Ref::last_changed).or(self.mesh.as_ref().map(Ref::last_changed))
    }

    pub fn look(&self) -> Option<Look<'_>> {
        if let Some(sprite) = self.plain.as_deref() {
            let sprite = Cow::Borrowed(sprite);
            return Some(Look { sprite, renderer: Renderer::Batches, is_opaque: false });
        }
        let SpriteMesh {
            image,
            texture_atlas,
            color,
            flip_x,
            flip_y,
            custom_size,
            rect,
            image_mode,
            alpha_mode,
        } = self.mesh.as_deref()?.clone();
        let sprite =
            Sprite { image, texture_atlas, color, flip_x, flip_y, custom_size, rect, image_mode };
        Some(Look {
            sprite: Cow::Owned(sprite),
            renderer: Renderer::Meshes { is_sprite_mesh: true },
            is_opaque: alpha_mode == SpriteAlphaMode::Opaque,
        })
    }
}
