//! What users put on entities.
//!
//! Their fields and type paths are the stored form. So fields are only ever added, with defaults,
//! and the paths leave out these modules.

mod body;
mod layers;
mod points;
mod rect;
mod swept;

pub use body::HitBody;
pub use layers::{HitLayer, HitLayers};
pub use points::{HitPoint, HitPoints};
pub use rect::OrientedRect;
pub(crate) use swept::Restart;
pub use swept::Swept;
