#![doc = include_str!("../README.md")]
//!
//! ## Where to look
//!
//! | To | Use |
//! |---|---|
//! | Give an entity a shape | [`OrientedRect`], [`HitPoints`], [`HitCapsule`], [`HitPolygon`], [`HitPolyline`], [`HitGrid`], [`HitMask`], or [`FitSprite`] to take it from a sprite |
//! | Give each frame of an animation a shape | [`HitFrames`] |
//! | Choose what hits what | [`HitLayers`], [`HitGroup`], [`HitSpace`] |
//! | Switch a shape off and on | [`HitDisabled`] |
//! | Make several shapes act as one | [`HitBody`] |
//! | Keep fast things from passing through | [`Swept`] |
//! | Keep something out of walls | [`HitMover`], [`Touching`], [`OneWay`] |
//! | Push, slip past corners, bounce, or keep a crowd apart | [`Pushes`], [`CornerSlip`], [`HitBounce`], [`HitCrowd`] |
//! | Hear of hits | [`CollisionStart`], [`Collision`], [`CollisionEnd`] |
//! | Ask what an entity overlaps | [`Collisions`] |
//! | Ask what is at a place, along a ray or in view | [`HitQuery`] |
//! | Roll back, or get the same results on every machine | [`HitSnapshot`], [`HitOrder`] |
//! | See shapes and costs | [`HitTestDebugPlugin`], [`HitTestDiagnosticsPlugin`] |

#![cfg_attr(docsrs, feature(doc_cfg))]

mod affine;
#[cfg_attr(bevy_next, path = "compat_next.rs")]
mod compat;
mod components;
#[cfg(feature = "debug")]
mod debug;
mod diagnostics;
mod events;
mod hierarchy;
mod label;
mod mover;
#[cfg(feature = "picking")]
mod picking;
mod plugin;
mod query;
mod scan;
mod settings;
mod shapes;
mod snapshot;
#[cfg(feature = "sprite")]
mod sprite;
mod state;
mod step;
mod sync;

/// The geometry underneath, for tests that need no ECS.
pub mod geometry {
    pub use hit_test_2d::{
        Bounds, Cell, Contact, Corner, Corners, Geometry, Grid, Invalid, MAX_CELL_VERTICES,
        MAX_CELLS_A_SIDE, MAX_COORDINATE, MAX_CROSSINGS, MAX_VERTICES, Mask, Part, PointSet, Quad,
        ROUNDING, Shape, Stroke, contact, convex_hull, distance, fit, glam, overlaps,
        points_in_reach,
    };
}

#[cfg(feature = "sprite")]
pub use hit_test_2d::fit::FitQuality;
pub use hit_test_2d::{Cell as HitCell, Corner, Corners, Part};

pub use affine::affine_2d;
pub use components::{
    HitBody, HitDisabled, HitGroup, HitLayer, HitLayers, HitOrder, HitSpace, Swept,
};
#[cfg(feature = "debug")]
pub use debug::{HitTestDebug, HitTestDebugPlugin};
pub use diagnostics::HitTestDiagnosticsPlugin;
pub use events::{
    Collision, CollisionEnd, CollisionStart, Contact, DroppedKind, EndCause, HitTestOverload,
    MessagesDropped, Side,
};
pub use hit_test_2d::slide::Surface;
pub use mover::{CornerSlip, HitBounce, HitCrowd, HitMover, OneWay, Pushes, Touch, Touching};
#[cfg(feature = "picking")]
pub use picking::HitPickingSettings;
pub use plugin::HitTestPlugin;
pub use query::{
    CastHit, CellHit, Collisions, HitFilter, HitGroups, HitQuery, NearestHit, OverlapHit, PointHit,
    SlideResult, SnapshotQuery,
};
pub use settings::{HitTestSettings, HitTestSystems};
pub use shapes::components::*;
pub use shapes::{HitPoint, HitShape};
pub use snapshot::HitSnapshot;
#[cfg(feature = "sprite")]
pub use sprite::{FitError, FitMode, FitSprite, SpriteFit};

/// What most apps need.
pub mod prelude {
    pub use crate::shapes::components::*;
    pub use crate::{
        Collision, CollisionEnd, CollisionStart, Collisions, Contact, CornerSlip, EndCause,
        HitBody, HitBounce, HitCell, HitCrowd, HitDisabled, HitFilter, HitGroup, HitGroups,
        HitLayer, HitLayers, HitMover, HitOrder, HitPoint, HitQuery, HitSnapshot, HitSpace,
        HitTestPlugin, HitTestSystems, OneWay, Pushes, Swept, Touching,
    };
    #[cfg(feature = "sprite")]
    pub use crate::{FitSprite, SpriteFit};
    #[cfg(feature = "debug")]
    pub use crate::{HitTestDebug, HitTestDebugPlugin};
}
