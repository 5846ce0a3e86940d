//! The one account of the hierarchy, for detection, `fits`, picking and drawing alike.
//!
//! [`Tree`] walks it, [`Inherited`] is what an entity takes from its ancestors, and [`Poses`] keeps
//! where things are. Something new to inherit goes into `inherited.rs`.

mod dense;
mod inherited;
mod kept;
mod pose;
mod propagation;
mod restarts;
mod tree;
mod unfiltered;

pub(crate) use inherited::{Inheritance, Inherited};
pub(crate) use kept::{Poses, Restored, SavedPoses};
pub(crate) use pose::{Pose, PoseSource, compose};
pub(crate) use propagation::{LatestPoses, Node, Placer, PosePropagation};
pub(crate) use tree::{Memo, Tree};
pub(crate) use unfiltered::{SpareFilters, Unfiltered, all_with};
