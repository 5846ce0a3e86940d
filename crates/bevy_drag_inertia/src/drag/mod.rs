//! Bodies in hand. In `Update`, `run` has each grip `hold` its body.

pub(crate) mod bodies;
pub(crate) mod commands;
pub(crate) mod draggable;
pub(crate) mod follow;
pub(crate) mod front;
pub(crate) mod hold;
pub(crate) mod holdup;
pub(crate) mod pinch;
pub(crate) mod run;
pub(crate) mod start;
pub(crate) mod swing;
pub(crate) mod twist;
