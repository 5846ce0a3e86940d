//! The shapes of an IntGrid, auto or tile layer.

use bevy::math::Affine2;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_ecs_ldtk::ldtk::{
    Definitions, LayerDefinition, LayerInstance, TileInstance, TilesetDefinition,
};

use super::facts;
use crate::level::{Fact, Figure, Lattice, Rules, StampId, TileShapes};

/// A layer, with what the project defines for it.
struct Layer<'a> {
    instance: &'a LayerInstance,
    definition: &'a LayerDefinition,
    /// The classes of the tiles that have any.
    classes: HashMap<i32, Vec<&'a str>>,
    tile_size: f32,
}

impl<'a> Layer<'a> {
    fn new(instance: &'a LayerInstance, definitions: &'a Definitions) -> Option<Self> {
        let definition = definitions.layers.iter().find(|it| it.uid == instance.layer_def_uid)?;
        let is_own = |it: &&TilesetDefinition| Some(it.uid) == instance.tileset_def_uid;
        let tileset = definitions.tilesets.iter().find(is_own);
        let mut classes = HashMap::<_, Vec<_>>::new();
        for (tile, class) in tileset.into_iter().flat_map(facts::classes_of_tiles) {
            classes.entry(tile).or_default().push(class);
        }
        let tile_size = tileset.map_or(instance.grid_size, |it| it.tile_grid_size) as f32;
        Some(Self { instance, definition, classes, tile_size })
    }

    /// Whether its tiles picture the values of that layer.
    fn pictures(&self, other: &LayerInstance) -> bool {
        let source = self.definition.auto_source_layer_def_uid.unwrap_or(self.definition.uid);
        source == other.layer_def_uid && self.instance.grid_size == other.grid_size
    }

    /// Each with the index of its cell, counted as the values are.
    fn tiles(&self) -> impl Iterator<Item = (usize, &'a TileInstance)> {
        let LayerInstance { c_wid, c_hei, grid_size, grid_tiles, auto_layer_tiles, .. } =
            self.instance;
        grid_tiles.iter().chain(auto_layer_tiles).filter_map(|tile| {
            let cell = tile.px.div_euclid(IVec2::splat(1.max(*grid_size)));
            let is_within = (0..*c_wid).contains(&cell.x) && (0..*c_hei).contains(&cell.y);
            is_within.then(|| (cell.y as usize * *c_wid as usize + cell.x as usize, tile))
        })
    }

    fn facts_of(&self, tile: i32) -> impl Iterator<Item = Fact> {
        self.classes.get(&tile).into_iter().flatten().map(|&class| Fact::Class(class.into()))
    }

    /// The middle of a tile's picture, measured from the bottom left of its cell.
    fn tile_center(&self) -> Vec2 {
        let pivot = vec2(self.definition.tile_pivot_x, 1.0 - self.definition.tile_pivot_y);
        self.tile_size / 2.0 + (self.instance.grid_size as f32 - self.tile_size) * pivot
    }
}

/// A tile with a class: its layer among the level's, its id and its flips.
type Tagged = (usize, i32, i32);

/// The shapes are in the space of the layer's entity, which is on the picture of the bottom left tile.
pub(super) fn shapes_of(
    instance: &LayerInstance,
    all: &[LayerInstance],
    definitions: &Definitions,
    rules: &Rules,
) -> TileShapes {
    let all: Vec<_> = all.iter().filter_map(|it| Layer::new(it, definitions)).collect();
    let own = all.iter().find(|it| it.instance.layer_def_uid == instance.layer_def_uid);
    let (size, cell) = (
        ivec2(instance.c_wid, instance.c_hei).max(IVec2::ONE),
        Vec2::splat(instance.grid_size as f32),
    );
    let corner = -own.map_or(Vec2::ZERO, Layer::tile_center);
    let mut shapes = TileShapes::new(Lattice { size: size.as_uvec2(), cell, corner });
    let Some(own) = own else { return shapes };
    let at = |index: usize| ivec2(index as i32 % size.x, size.y - 1 - index as i32 / size.x);

    let mut tagged = HashMap::<usize, Vec<Tagged>>::new();
    for (place, layer) in all.iter().enumerate().rev().filter(|(_, it)| it.pictures(instance)) {
        for (index, tile) in layer.tiles().filter(|(_, it)| layer.classes.contains_key(&it.t)) {
            tagged.entry(index).or_default().push((place, tile.t, tile.f));
        }
    }
    let mut known = HashMap::new();
    for (index, &value) in instance.int_grid_csv.iter().enumerate().filter(|it| *it.1 != 0) {
        let tiles = tagged.get(&index).map_or(&[][..], Vec::as_slice);
        let stamp = known
            .entry((value, tiles))
            .or_insert_with(|| stamp_of_value(own, value, tiles, &all, rules, &mut shapes));
        stamp.iter().for_each(|&stamp| shapes.put(stamp, at(index)));
    }

    let values = all
        .iter()
        .find(|it| own.pictures(it.instance))
        .map_or(&[][..], |it| &it.instance.int_grid_csv);
    let mut known = HashMap::new();
    for (index, tile) in
        own.tiles().filter(|&(index, _)| values.get(index).is_none_or(|&it| it == 0))
    {
        let stamp = known
            .entry((tile.t, tile.f))
            .or_insert_with(|| stamp_of_tile(own, tile, rules, &mut shapes));
        stamp.iter().for_each(|&stamp| shapes.put(stamp, at(index)));
    }
    shapes
}

/// The classes of the tiles that picture a value count as the value's, so that a slope replaces its square.
fn stamp_of_value(
    layer: &Layer,
    value: i32,
    tiles: &[Tagged],
    all: &[Layer],
    rules: &Rules,
    shapes: &mut TileShapes,
) -> Option<StampId> {
    let mut said = facts::of_value(layer.definition, value);
    said.extend(tiles.iter().flat_map(|&(place, tile, _)| all[place].facts_of(tile)));
    let verdict = rules.judge(&said, &[Fact::Name(layer.instance.identifier.clone())], true)?;
    let gives_cell = |&&(place, tile, _): &&Tagged| {
        let said: Vec<_> = all[place].facts_of(tile).collect();
        rules
            .judge(&said, &[], false)
            .is_some_and(|it| it.cell.is_some() && it.cell == verdict.cell)
    };
    let flips = tiles.iter().rfind(gives_cell).map_or(0, |it| it.2);
    let size = Vec2::splat(layer.instance.grid_size as f32);
    let figure =
        Figure::of_cell(verdict.cell.as_ref()).then(flipped(flips)).on_tile(size, size / 2.0);
    Some(shapes.stamp(&facts::name_of_value(layer.definition, value), &verdict.role, figure))
}

/// It is named by its first class, or else by its layer.
fn stamp_of_tile(
    layer: &Layer,
    tile: &TileInstance,
    rules: &Rules,
    shapes: &mut TileShapes,
) -> Option<StampId> {
    let (said, name): (Vec<_>, _) = (layer.facts_of(tile.t).collect(), &layer.instance.identifier);
    let verdict = rules.judge(&said, &[Fact::Name(name.clone())], false)?;
    let figure = Figure::of_cell(verdict.cell.as_ref()).then(flipped(tile.f));
    let name = layer.classes.get(&tile.t).and_then(|it| it.first().copied()).unwrap_or(name);
    Some(shapes.stamp(
        name,
        &verdict.role,
        figure.on_tile(Vec2::splat(layer.tile_size), layer.tile_center()),
    ))
}

fn flipped(flips: i32) -> Affine2 {
    Affine2::from_scale(Vec2::select(
        BVec2::new(flips & 1 != 0, flips & 2 != 0),
        Vec2::NEG_ONE,
        Vec2::ONE,
    ))
}
