//! What differs between the loader's versions, for Bevy 0.19.

use std::fmt::Debug;

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::TiledEvent;

/// Whether the loader puts a picture at the bottom left of its place on an isometric map, as the editor does.
pub(super) const ALIGNS_ISOMETRIC_TILES: bool = false;

pub(super) fn map_of<E: Debug + Copy + Reflect>(event: &TiledEvent<E>) -> Option<Entity> {
    event.get_map_entity()
}
