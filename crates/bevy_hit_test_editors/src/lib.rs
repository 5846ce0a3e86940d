//! Shapes for `bevy_hit_test` from LDtk, Tiled and Aseprite, each behind a feature of that name.
//!
#![cfg_attr(feature = "tiled", doc = include_str!("../README.md"))]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "aseprite")]
mod aseprite;
#[cfg(feature = "ldtk")]
mod ldtk;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
mod level;
#[cfg(any(feature = "aseprite", feature = "ldtk", feature = "tiled"))]
mod listing;
#[cfg(feature = "tiled")]
mod tiled;

#[cfg(feature = "aseprite")]
pub use aseprite::{AsepriteShape, AsepriteShapesPlugin};
#[cfg(feature = "ldtk")]
pub use ldtk::LdtkShapesPlugin;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub use level::{EditorPixels, LevelLoadFailed, LevelShapesSystems, NoRendererPlugin, ShapeRule};
#[cfg(feature = "tiled")]
pub use tiled::TiledShapesPlugin;

/// What most apps need.
pub mod prelude {
    #[cfg(feature = "ldtk")]
    pub use crate::LdtkShapesPlugin;
    #[cfg(feature = "tiled")]
    pub use crate::TiledShapesPlugin;
    #[cfg(feature = "aseprite")]
    pub use crate::{AsepriteShape, AsepriteShapesPlugin};
    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    pub use crate::{EditorPixels, LevelLoadFailed, NoRendererPlugin, ShapeRule};
}
