//! Sprites as pixel masks, and a tile map.

use std::iter::repeat_with;

use bevy::prelude::*;
use fastrand::Rng;

use super::outlines::{DESIGNS, around};
use super::standard::{SWARM_SPACING, swarm_in};
use super::{Piece, Recipe, Scene, Shape, Twist, between, centered_square};

/// The side of a cell.
pub const CELL: f32 = 16.0;
const CELLS_A_SIDE: u32 = 1000;
/// In cells.
const ROOM: IVec2 = ivec2(24, 14);

pub const MASKS: &[Recipe] = &[Recipe {
    name: "masks",
    summary: "Sprites of 32 to 64 pixels: masks for us, and convex pieces for the peers",
    build: sprites,
}];

pub const GRID: &[Recipe] = &[Recipe {
    name: "grid",
    summary: "The swarm's rectangles, drifting through a map of 1,000 × 1,000 cells",
    build: level,
}];

pub(super) fn pictures(rng: &mut Rng) -> Vec<Shape> {
    repeat_with(|| picture(rng)).take(DESIGNS).collect()
}

fn picture(rng: &mut Rng) -> Shape {
    let reach = between(16.0, 32.0, rng);
    Shape::Picture { vertices: around(20, rng, |way, rng| way * reach * between(0.5, 1.0, rng)) }
}

/// They cover as much of their arena as the concave polygons do.
fn sprites(size: usize, rng: &mut Rng) -> Scene {
    let designs = pictures(rng);
    let arena = centered_square(1.5 * SWARM_SPACING, size);
    designs.into_iter().cycle().take(size).map(|shape| Piece::moving(shape, arena, rng)).collect()
}

fn level(size: usize, rng: &mut Rng) -> Scene {
    let arena = Rect::from_center_size(Vec2::ZERO, Vec2::splat(CELL * CELLS_A_SIDE as f32));
    let mut scene = swarm_in(arena.inflate(-2.0 * CELL), size, rng);
    scene.pieces.push(Piece::at(Vec2::ZERO, Shape::Level { side: CELLS_A_SIDE }));
    scene
}

/// Rooms with a floor two cells thick, a wall with a door, and a ledge. Cells are counted from the
/// map's centre.
pub fn is_solid(cell: IVec2) -> bool {
    let (room, at) = (cell.div_euclid(ROOM), cell.rem_euclid(ROOM));
    let mut rng = Rng::with_seed((room.x * 7919 + room.y) as u64);
    let (shaft, ledge) = (rng.i32(3..20), ivec2(rng.i32(3..14), rng.i32(5..11)));
    let is_floor = at.y < 2 && !(shaft..shaft + 3).contains(&at.x);
    let is_wall = at.x == 0 && !(2..6).contains(&at.y);
    is_floor || is_wall || at.y == ledge.y && (ledge.x..ledge.x + 7).contains(&at.x)
}

pub fn solid_cells(side: u32) -> Vec<IVec2> {
    let range = || -(side as i32) / 2..side as i32 / 2;
    range().flat_map(|y| range().map(move |x| ivec2(x, y))).filter(|&cell| is_solid(cell)).collect()
}

impl Scene {
    /// The same pictures, fitted with 16 points each.
    pub fn with_points(self) -> Self {
        self.with(Twist::FittedPoints)
    }

    /// The same movers among the same cells, on a map of 16 times the area.
    pub fn on_a_larger_map(mut self) -> Self {
        for piece in &mut self.pieces {
            if let Shape::Level { side } = &mut piece.shape {
                *side *= 4;
            }
        }
        self
    }
}
