//! What users put on entities.
//!
//! Their fields and type paths are the stored form, and formats such as postcard store fields by
//! position. So a released component keeps exactly its fields, an enum gains variants only at its
//! end, and anything new is a new component. The paths leave out these modules.

mod body;
mod layers;
mod points;
mod rect;
mod swept;

use bevy::prelude::*;

pub use body::HitBody;
pub use layers::{HitLayer, HitLayers};
pub use points::{HitPoint, HitPoints};
pub use rect::OrientedRect;
pub(crate) use swept::Restart;
pub use swept::Swept;

/// The entities that have a shape of their own.
pub(crate) type HasShape = Or<(With<OrientedRect>, With<HitPoints>)>;
