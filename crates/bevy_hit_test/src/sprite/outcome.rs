//! How an entity's fit went, and what it was made from.

use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;
use hit_test_2d::Mask;
use hit_test_2d::fit::FitQuality;

use super::FitError;
use super::assets::Watch;

/// How an entity's [`FitSprite`](super::FitSprite) went. It comes and goes with that component.
///
/// It counts as changed only when one of its answers does, and is never saved with the world.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(opaque, Clone, Debug, Default)]
#[type_path = "bevy_hit_test"]
pub struct SpriteFit {
    pub(super) outcome: Outcome,
    /// When `FitSprite`, the sprite and `Anchor` had last changed, as of the last fit. Unlike a
    /// `Changed` filter, this also catches what changed while the entity was disabled.
    pub(super) ticks: [Option<Tick>; 3],
    /// The image and the atlas layout.
    pub(super) watches: [Option<Watch>; 2],
    /// Which shape components are the fit's to remove. Others are the user's own.
    pub(super) owned: Owned,
    /// The last mask as it was fitted, before any edits.
    pub(super) pixels: Option<Box<Mask>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Owned {
    pub rect: bool,
    pub points: bool,
    pub polygon: bool,
    pub mask: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Outcome {
    pub is_ready: bool,
    pub quality: Option<FitQuality>,
    pub error: Option<FitError>,
}

impl SpriteFit {
    /// Whether the shape is settled. It is not while the image or the atlas layout is awaited, or
    /// while an [`error`](Self::error) leaves the entity without a shape.
    pub fn is_ready(&self) -> bool {
        self.outcome.is_ready
    }

    /// How well fitted points, an outline or pixels match the picture.
    pub fn quality(&self) -> Option<FitQuality> {
        self.outcome.quality
    }

    /// Why the entity hits nothing or fell back to its quad, if something is wrong.
    pub fn error(&self) -> Option<FitError> {
        self.outcome.error
    }
}
