//! The component that asks for a fit.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use hit_test_2d::fit::PointSettings;

use super::{FitError, SpriteFit};
#[cfg(doc)]
use crate::{FitQuality, HitMask, HitPoints, HitPolygon, OrientedRect};

/// Gives an entity the shape of its [`Sprite`], and keeps it so.
///
/// It writes the shape component of its [`FitMode`], following the sprite's size, region, atlas
/// cell, image mode, flips and anchor, and its image as that loads and reloads. Until what it needs
/// has loaded, the entity hits nothing. [`SpriteFit`] tells how it went.
///
/// Removing `FitSprite` leaves the last shape in place, for you to keep or edit.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((Sprite::from_image(assets.load("crate.png")), FitSprite::default()));
///     commands.spawn((Sprite::from_image(assets.load("sword.png")), FitSprite::trimmed()));
///     commands.spawn((Sprite::from_image(assets.load("ship.png")), FitSprite::points(16)));
///     commands.spawn((Sprite::from_image(assets.load("ladder.png")), FitSprite::outline(64)));
///     commands.spawn((Sprite::from_image(assets.load("island.png")), FitSprite::pixels()));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[require(Transform, SpriteFit)]
#[component(on_remove = remove_outcome)]
#[non_exhaustive]
pub struct FitSprite {
    /// Which shape to fit.
    pub mode: FitMode,
    /// A pixel counts as opaque from this alpha up, and never at alpha 0. From 0 to 1, and 0.5 by
    /// default. [`Sprite::color`] plays no part.
    pub alpha_threshold: f32,
    /// The most points that [`FitMode::Points`] places: at least 1, and 16 by default. No fit
    /// places more than 256. For [`FitMode::Outline`] it is the most vertices, and at least 3.
    pub max_points: u32,
    /// [`FitMode::Points`] adds no more points once [`FitQuality::iou`] is within this of 1.
    /// From 0 to 1, and 0.05 by default.
    pub tolerance: f32,
}

/// Which shape [`FitSprite`] fits.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[reflect(Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum FitMode {
    /// An [`OrientedRect`] equal to the quad that is drawn. It reads no pixels.
    #[default]
    Quad,
    /// The smallest [`OrientedRect`], at any angle, around the opaque pixels.
    Trimmed,
    /// [`HitPoints`] that cover the opaque pixels.
    Points,
    /// A [`HitPolygon`] traced around the opaque pixels, with holes and islands.
    Outline,
    /// A [`HitMask`] of the opaque pixels themselves. Edits to it last until the sprite shows other
    /// pixels.
    Pixels,
}

impl Default for FitSprite {
    fn default() -> Self {
        Self::quad()
    }
}

impl FitSprite {
    /// A rectangle equal to the quad that is drawn. This is the default.
    pub const fn quad() -> Self {
        Self { mode: FitMode::Quad, alpha_threshold: 0.5, max_points: 16, tolerance: 0.05 }
    }

    /// The smallest rectangle, at any angle, around the opaque pixels.
    pub const fn trimmed() -> Self {
        Self { mode: FitMode::Trimmed, ..Self::quad() }
    }

    /// Up to `max_points` points that cover the opaque pixels.
    pub const fn points(max_points: u32) -> Self {
        Self { mode: FitMode::Points, max_points, ..Self::quad() }
    }

    /// A polygon of up to `max_vertices` vertices around the opaque pixels.
    pub const fn outline(max_vertices: u32) -> Self {
        Self { mode: FitMode::Outline, max_points: max_vertices, ..Self::quad() }
    }

    /// Exactly the opaque pixels.
    pub const fn pixels() -> Self {
        Self { mode: FitMode::Pixels, ..Self::quad() }
    }

    /// With this [`tolerance`](Self::tolerance).
    #[must_use]
    pub const fn with_tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// With this [`alpha_threshold`](Self::alpha_threshold).
    #[must_use]
    pub const fn with_alpha_threshold(self, alpha_threshold: f32) -> Self {
        Self { alpha_threshold, ..self }
    }

    /// Runs at each use, so edited and loaded values are checked like constructed ones.
    pub(super) fn check(&self) -> Result<(), FitError> {
        if !(0.0..=1.0).contains(&self.alpha_threshold) {
            Err(FitError::InvalidAlphaThreshold)
        } else if !(0.0..=1.0).contains(&self.tolerance) {
            Err(FitError::InvalidTolerance)
        } else if self.mode == FitMode::Outline && self.max_points < 3 {
            Err(FitError::TooFewVertices)
        } else if self.max_points == 0 {
            Err(FitError::InvalidMaxPoints)
        } else {
            Ok(())
        }
    }

    pub(super) fn min_alpha(&self) -> u8 {
        ((self.alpha_threshold * 255.0).ceil() as u8).max(1)
    }

    pub(super) fn point_settings(&self) -> PointSettings {
        PointSettings::new(self.max_points as usize).with_tolerance(self.tolerance)
    }
}

fn remove_outcome(mut world: DeferredWorld, context: HookContext) {
    world.commands().entity(context.entity).try_remove::<SpriteFit>();
}
