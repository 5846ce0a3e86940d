//! Characters in a level of rooms. They do not hit each other.

use bevy::prelude::*;
use bevy_hit_test::HitMover;
use fastrand::Rng;

use super::lattices::{CELL, is_solid, solid_cells};
use super::{Piece, Recipe, Role, Scene, Shape, Twist, point_in};

pub const RECIPES: &[Recipe] = &[
    Recipe { name: "walkers", summary: "Capsules that run and jump on one map", build: on_a_map },
    Recipe {
        name: "tile-walkers",
        summary: "The same, with an entity for each tile",
        build: |size, rng| walkers(solid_cells(SIDE).into_iter().map(tile), size, rng),
    },
];

/// In cells.
pub(super) const SIDE: u32 = 336;

/// It runs one way for a time and then the other, and jumps now and then.
#[derive(Component)]
pub struct Walker {
    frame: u32,
    /// This frame's move.
    pub wish: Vec2,
}

impl Walker {
    pub fn new(number: u32) -> Self {
        Self { frame: number.wrapping_mul(37), wish: Vec2::ZERO }
    }
}

pub fn choose_wishes(mut walkers: Query<&mut Walker>) {
    for mut walker in &mut walkers {
        walker.frame += 1;
        let run = if walker.frame % 160 < 80 { 2.5 } else { -2.5 };
        walker.wish = vec2(run, (6.0 - 0.4 * (walker.frame % 97) as f32).max(-6.0));
    }
}

/// For those who write the `Transform` and no more.
pub fn move_by_wish(mut walkers: Query<(&Walker, &mut Transform)>) {
    for (walker, mut transform) in &mut walkers {
        transform.translation += walker.wish.extend(0.0);
    }
}

#[derive(Component)]
pub struct SpawnPoint(pub Vec2);

pub fn respawn_movers(mut movers: Query<(&SpawnPoint, &mut HitMover, &mut Transform)>) {
    for (&SpawnPoint(at), mut mover, mut transform) in &mut movers {
        transform.translation = at.extend(0.0);
        mover.teleport();
    }
}

/// A few fall out of the map in the end.
pub fn is_in_a_wall(scene: &Scene, at: Vec2) -> bool {
    if let Shape::Map(map) = &scene.pieces[0].shape {
        return map.holds(at);
    }
    (at / CELL).abs().max_element() < SIDE as f32 / 2.0 && is_solid((at / CELL).floor().as_ivec2())
}

pub(super) fn on_a_map(size: usize, rng: &mut Rng) -> Scene {
    walkers([Piece::at(Vec2::ZERO, Shape::Level { side: SIDE })], size, rng)
}

fn tile(cell: IVec2) -> Piece {
    Piece::at((cell.as_vec2() + 0.5) * CELL, Shape::rectangle(CELL, CELL))
}

fn walkers(level: impl IntoIterator<Item = Piece>, size: usize, rng: &mut Rng) -> Scene {
    let arena = Rect::from_center_size(Vec2::ZERO, Vec2::splat(0.8 * CELL * SIDE as f32));
    let has_room = |at: &Vec2| {
        (0..9).all(|it| !is_solid((at / CELL).floor().as_ivec2() + ivec2(it % 3, it / 3) - 1))
    };
    let places = std::iter::repeat_with(|| point_in(arena, rng)).filter(has_room).take(size);
    let walkers = places.map(|at| {
        Piece::at(at, Shape::Capsule { half_length: 6.0, radius: 6.0 }).with_role(Role::Walker)
    });
    level
        .into_iter()
        .map(|it| it.with_role(Role::Tile))
        .chain(walkers)
        .collect::<Scene>()
        .with(Twist::Walkers)
}
