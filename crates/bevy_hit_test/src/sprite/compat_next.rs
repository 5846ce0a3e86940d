//! The components that `FitSprite` can follow, for 0.20. `compat.rs` is its twin for 0.19.

use std::borrow::Cow;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::sprite::SpriteAlphaMode;

use super::look::{Look, Renderer};

/// There is only the one.
pub(crate) type OtherSprite = Sprite;

#[derive(QueryData)]
pub(crate) struct AnySprite {
    sprite: Option<Ref<'static, Sprite>>,
}

impl AnySpriteItem<'_, '_> {
    pub fn last_changed(&self) -> Option<Tick> {
        self.sprite.as_ref().map(Ref::last_changed)
    }

    pub fn look(&self) -> Option<Look<'_>> {
        self.sprite.as_deref().map(|sprite| Look {
            sprite: Cow::Borrowed(sprite),
            renderer: Renderer::Meshes { is_sprite_mesh: false },
            is_opaque: sprite.alpha_mode == SpriteAlphaMode::Opaque,
        })
    }
}
