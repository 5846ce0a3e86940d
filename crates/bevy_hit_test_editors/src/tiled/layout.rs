//! Where a map's tiles are drawn, and how that relates to the editor's pixels.

use bevy::math::Affine2;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tiled::{Orientation, StaggerAxis, StaggerIndex, Tileset};
use bevy_ecs_tiled::prelude::*;

use super::{compat, file};
use crate::level::Lattice;

pub(super) struct Layout<'a> {
    pub file: &'a TiledMapAsset,
    pub anchor: TilemapAnchor,
    /// The size of the map's grid, which for isometric and hexagonal maps is more than one cell.
    pub grid: Vec2,
    pub lattice: Lattice,
    /// The cells of the tiles up to (1, 1). Every kind of map repeats after that, by `strides`.
    firsts: [[IVec2; 2]; 2],
    strides: [IVec2; 2],
    /// How many tiles each tileset has in the layers.
    pub uses: Vec<usize>,
}

impl<'a> Layout<'a> {
    pub fn new(file: &'a TiledMapAsset, anchor: TilemapAnchor) -> Self {
        let grid = Vec2::from(grid_size_from_map(&file.map));
        let cell = grid
            * match (file.map.orientation, file.map.stagger_axis) {
                (Orientation::Isometric, _) => vec2(0.5, 0.5),
                (Orientation::Hexagonal, StaggerAxis::X) => vec2(0.75, 0.5),
                (Orientation::Hexagonal, StaggerAxis::Y) => vec2(0.5, 0.75),
                _ => Vec2::ONE,
            };
        let center = |x, y| center(file, anchor, uvec2(x, y), grid);
        let cells = |x, y| ((center(x, y) - center(0, 0)) / cell).round().as_ivec2();
        let last = UVec2::from(file.tilemap_size).saturating_sub(UVec2::ONE);
        let corners = [cells(0, 0), cells(last.x, 0), cells(0, last.y), cells(last.x, last.y)];
        // On a square map the cells are the tiles, so that a contact's cell is a `TilePos`.
        let margin = match cell == grid {
            true => IVec2::ZERO,
            false => {
                (Vec2::from(file.largest_tile_size) / cell).ceil().min(Vec2::splat(64.0)).as_ivec2()
                    + 2
            }
        };
        let min = corners.into_iter().fold(IVec2::MAX, IVec2::min) - margin;
        let max = corners.into_iter().fold(IVec2::MIN, IVec2::max) + margin;
        let corner = center(0, 0) - grid / 2.0 + min.as_vec2() * cell;
        Self {
            file,
            anchor,
            grid,
            lattice: Lattice { size: (max - min + 1).as_uvec2(), cell, corner },
            firsts: [0, 1].map(|x| [0, 1].map(|y| cells(x, y) - min)),
            strides: [cells(2, 0), cells(0, 2)],
            uses: vec![0; file.map.tilesets().len()],
        }
    }

    /// The cell at the bottom left of a tile's place.
    #[inline]
    pub fn cell(&self, TilePos { x, y }: TilePos) -> IVec2 {
        self.firsts[x as usize % 2][y as usize % 2]
            + self.strides[0] * (x / 2) as i32
            + self.strides[1] * (y / 2) as i32
    }

    /// The middle of a tile's picture, measured from the bottom left of its place.
    pub fn picture_center(&self, tileset: &Tileset, size: Vec2) -> Vec2 {
        let offset = vec2(tileset.offset_x as f32, -tileset.offset_y as f32);
        if !is_drawn(tileset) {
            return offset + size / 2.0;
        }
        let [own, plain] = [size, self.grid].map(|it| self.drawn_center(UVec2::ZERO, it));
        offset + self.grid / 2.0 + own - plain
    }

    /// Where the loader draws the middle of a picture of this size.
    fn drawn_center(&self, tile: UVec2, size: Vec2) -> Vec2 {
        let is_aligned =
            compat::ALIGNS_ISOMETRIC_TILES && self.file.map.orientation == Orientation::Isometric;
        let shift = if is_aligned { (size - self.grid) / 2.0 } else { Vec2::ZERO };
        center(self.file, self.anchor, tile, size) + shift
    }

    /// The loader may centre a picture on its place, where the editor puts their bottom left corners together.
    /// So this goes by the tiles that the map has most of.
    pub fn editor_pixels(&self) -> Affine2 {
        let (map, Vec2 { x: width, y: height }) = (&self.file.map, self.grid);
        let used =
            map.tilesets().iter().zip(&self.uses).filter(|(it, uses)| **uses > 0 && is_drawn(it));
        let size = used.max_by_key(|it| it.1).map_or(self.grid, |(it, _)| tile_size_of(it));

        let first = file::first_tile(map).as_vec2();
        let shift = if map.stagger_index == StaggerIndex::Even { 0.5 } else { 0.0 };
        let top_left = match (map.orientation, map.stagger_axis) {
            (Orientation::Isometric, _) => self.projected(first * height) - vec2(width / 2.0, 0.0),
            (Orientation::Hexagonal, StaggerAxis::X) => (first + vec2(0.0, shift)) * self.pitch(),
            (Orientation::Hexagonal, StaggerAxis::Y) => (first + vec2(shift, 0.0)) * self.pitch(),
            _ => first * self.grid,
        };
        let in_editor = top_left + vec2(size.x / 2.0, height - size.y / 2.0);
        let top_row = self.file.tilemap_size.y.saturating_sub(1);
        Affine2::from_translation(self.drawn_center(uvec2(0, top_row), size))
            * Affine2::from_scale(self.stretch() * vec2(1.0, -1.0))
            * Affine2::from_translation(-in_editor)
    }

    /// From an object's position as it is saved to the editor's pixels.
    pub fn projected(&self, position: Vec2) -> Vec2 {
        let is_isometric = self.file.map.orientation == Orientation::Isometric;
        let origin =
            if is_isometric { self.file.map.height as f32 * self.grid.x / 2.0 } else { 0.0 };
        self.projection() * position + Vec2::X * origin
    }

    /// The same for a step, with y down.
    pub fn projection(&self) -> Mat2 {
        let across = self.grid.x / self.grid.y / 2.0;
        match self.file.map.orientation {
            Orientation::Isometric => Mat2::from_cols(vec2(across, 0.5), vec2(-across, 0.5)),
            _ => Mat2::IDENTITY,
        }
    }

    /// The loader takes the side of every hexagon to be half its size, and so stretches other maps.
    pub fn stretch(&self) -> Vec2 {
        let is_interlocked = self.pitch().cmpne(self.grid);
        Vec2::select(is_interlocked, 0.75 * self.grid / self.pitch(), Vec2::ONE)
    }

    /// How far apart the editor has columns and rows.
    fn pitch(&self) -> Vec2 {
        let map = &self.file.map;
        let interlocked = (self.grid + map.hex_side_length.unwrap_or(0) as f32) / 2.0;
        match (map.orientation, map.stagger_axis) {
            (Orientation::Hexagonal, StaggerAxis::X) => self.grid.with_x(interlocked.x),
            (Orientation::Hexagonal, StaggerAxis::Y) => self.grid.with_y(interlocked.y),
            _ => self.grid,
        }
    }
}

fn center(file: &TiledMapAsset, anchor: TilemapAnchor, tile: UVec2, size: Vec2) -> Vec2 {
    let (grid, kind) = (grid_size_from_map(&file.map), tilemap_type_from_map(&file.map));
    let tiles = UVec2::from(file.tilemap_size).max(UVec2::ONE).into();
    TilePos::from(tile).center_in_world(&tiles, &grid, &size.into(), &kind, &anchor)
}

fn tile_size_of(tileset: &Tileset) -> Vec2 {
    uvec2(tileset.tile_width, tileset.tile_height).as_vec2()
}

/// The loader leaves out of tile layers any tileset whose pictures differ in size.
fn is_drawn(tileset: &Tileset) -> bool {
    tileset.image.is_some()
        || tileset.tiles().all(|(_, tile)| Vec2::from(tile_size(&tile)) == tile_size_of(tileset))
}
