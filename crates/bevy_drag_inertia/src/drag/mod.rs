//! Bodies in hand. In `Update`, `run` has each grip `hold` its body.

mod front;
mod hold;
pub(crate) mod run;
