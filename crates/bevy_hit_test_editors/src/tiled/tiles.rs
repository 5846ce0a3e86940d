//! The shapes of a tile layer.

use bevy::platform::collections::HashMap;
use bevy_ecs_tiled::prelude::tiled::{Layer, LayerTile};

use super::figures::{self, Piece};
use super::layout::Layout;
use crate::level::{Fact, Rules, StampId, TileShapes};

/// Other kinds of layer have none.
pub(super) fn shapes_of(
    layer: &Layer,
    around: &[Fact],
    layout: &mut Layout,
    rules: &Rules,
) -> TileShapes {
    let (mut shapes, mut known) = (TileShapes::new(layout.lattice), HashMap::new());
    let Some(tiles) = layer.as_tile_layer() else { return shapes };
    layout.file.for_each_tile(&tiles, |tile, data, position, _| {
        let key = (data.tileset_index() as u32, data.id(), [data.flip_d, data.flip_h, data.flip_v]);
        let stamps = known
            .entry(key)
            .or_insert_with(|| stamps(&tile, &layer.name, around, layout, rules, &mut shapes));
        stamps.iter().for_each(|&stamp| shapes.put(stamp, layout.cell(position)));
        layout.uses[data.tileset_index()] += 1;
    });
    shapes
}

fn stamps(
    placed: &LayerTile,
    layer: &str,
    around: &[Fact],
    layout: &Layout,
    rules: &Rules,
    shapes: &mut TileShapes,
) -> Vec<StampId> {
    let Some(tile) = placed.get_tile() else { return Vec::new() };
    let orientation = figures::orientation(placed.flip_d, placed.flip_h, placed.flip_v);
    let size = figures::size_of(&tile);
    let center = layout.picture_center(tile.tileset(), size);
    let stamp = |Piece { figure, verdict, label }| {
        let name = if label.is_empty() { layer } else { &format!("{layer}/{label}") };
        shapes.stamp(name, &verdict.role, figure.then(orientation).on_tile(size, center))
    };
    figures::of_tile(&tile, None, around, rules).into_iter().map(stamp).collect()
}
