//! Writes files as the editors do.

pub mod aseprite;
pub mod ldtk;
pub mod tmx;
