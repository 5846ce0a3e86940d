//! The one account of the hierarchy, for detection, `fits`, picking and drawing alike.
//!
//! [`Tree`] walks it, [`Inherited`] is what an entity takes from its ancestors, and [`Poses`] keeps
//! where things are. Something new to inherit goes into `inherited.rs`.

mod inherited;
mod pose;
mod poses;
mod tree;
mod unfiltered;

pub(crate) use inherited::{Heredity, Inherited};
pub use pose::affine_2d;
pub(crate) use pose::{Pose, PoseSource};
pub(crate) use poses::{LatestPoses, Poser, Poses};
pub(crate) use tree::{Memo, Tree, Visited};
pub(crate) use unfiltered::{SpareFilters, Unfiltered};
