//! When shapes that move first touch.

pub(crate) mod approach;
pub(crate) mod body;
pub(crate) mod cast;
pub(crate) mod motion;
pub(crate) mod path;
pub(crate) mod seam;
pub(crate) mod sweep;
