//! A sprite, whichever component and version of Bevy it comes from.

use std::borrow::Cow;
use std::ops::Deref;

use bevy::prelude::*;

pub(crate) struct Look<'a> {
    pub sprite: Cow<'a, Sprite>,
    pub renderer: Renderer,
    /// Whether it is drawn without regard to alpha.
    pub is_opaque: bool,
}

/// Bevy has two ways to draw a sprite, which place a few kinds differently.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Renderer {
    /// Bevy 0.19's `Sprite`.
    Batches,
    /// Bevy 0.19's `SpriteMesh`, or 0.20's `Sprite`. They differ in `FitStart`, and in the corners of slices.
    Meshes { is_sprite_mesh: bool },
}

impl Look<'_> {
    pub fn is_mesh(&self) -> bool {
        self.renderer != Renderer::Batches
    }
}

impl Deref for Look<'_> {
    type Target = Sprite;

    fn deref(&self) -> &Sprite {
        &self.sprite
    }
}
