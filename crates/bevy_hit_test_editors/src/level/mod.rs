//! What LDtk and Tiled levels have in common. [`rules`] choose which things have a shape, and each is a
//! [`figure`]. [`tiles`] merges those of a layer into grids.

mod facts;
mod figure;
mod no_renderer;
mod retry;
mod rules;
mod stamp;
mod tiles;

use bevy::math::Affine2;
use bevy::prelude::*;

pub(crate) use facts::Fact;
pub(crate) use figure::{Figure, Outline};
pub use no_renderer::NoRendererPlugin;
pub use retry::LevelLoadFailed;
pub(crate) use retry::{LevelFile, add_retries};
pub(crate) use rules::Rules;
pub use rules::ShapeRule;
#[cfg(feature = "tiled")]
pub(crate) use rules::Verdict;
pub(crate) use tiles::{Lattice, StampId, TileShapes};

/// Gives shapes to the levels that have just been spawned, in `PreUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LevelShapesSystems;

/// Takes the editor's pixels, counted from the top left, to this entity's own space.
///
/// Each Tiled map and LDtk level gets one when it is spawned.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Deref)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hit_test_editors"]
pub struct EditorPixels(pub Affine2);
