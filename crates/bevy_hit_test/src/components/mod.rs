//! What users put on entities, beside their [shapes](crate::shapes).
//!
//! Their fields and type paths are the stored form, and formats such as postcard store fields by
//! position. So a released component keeps exactly its fields, an enum gains variants only at its
//! end, and anything new is a new component. The paths leave out these modules.

mod body;
mod disabled;
mod group;
mod layers;
mod order;
mod space;
mod swept;

pub use body::HitBody;
pub use disabled::HitDisabled;
pub use group::HitGroup;
pub use layers::{HitLayer, HitLayers};
pub use order::HitOrder;
pub use space::HitSpace;
pub(crate) use swept::Restart;
pub use swept::Swept;
