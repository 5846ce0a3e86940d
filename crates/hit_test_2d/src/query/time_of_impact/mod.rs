//! When shapes that move first touch.

mod advance;
pub(crate) mod body;
pub(crate) mod cast;
pub(crate) mod motion;
pub(crate) mod mover_cast;
pub(crate) mod seam;
pub(crate) mod sweep;
pub(crate) mod swept_pair;
