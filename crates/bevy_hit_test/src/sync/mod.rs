//! From the ECS to the collision world. [`watch`] and [`gather`] find what has changed. What has only
//! moved is placed at once, and the rest goes through [`define`].

mod define;
mod edited;
mod gather;
mod parking;
mod watch;

pub(crate) use define::Definer;
pub(crate) use gather::Gather;
pub(crate) use parking::resume_the_unmoved;
pub(crate) use watch::Watchers;
