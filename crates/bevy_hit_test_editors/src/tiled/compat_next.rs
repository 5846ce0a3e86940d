//! The names that differ between the loader's versions, for Bevy 0.20.

use std::fmt::Debug;

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::TiledEvent;

pub(super) fn map_of<E: Debug + Copy + Reflect>(event: &TiledEvent<E>) -> Option<Entity> {
    event.map_entity()
}
