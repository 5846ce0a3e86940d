//! Worlds written as games are. A size is a multiple of the usual one.

use std::{iter::repeat_with, sync::Arc};

use bevy::prelude::*;
use fastrand::Rng;

use super::lattices::CELL;
use super::map::{EMPTY, Heights, Map, SOLID};
use super::motion::Motion;
use super::outlines::{DESIGNS, capsule, concave, convex};
use super::script::{Asks, GIRTH, Habit, Script};
use super::{Piece, Recipe, Role, Scene, Shape, Twist, between, centered_square, point_in};
use crate::probe::Question;

pub const RECIPES: &[Recipe] = &[
    Recipe {
        name: "platformer",
        summary: "300 movers with hitboxes, on 400 × 100 cells with slopes, 2,000 coins and 20 lifts",
        build: platformer,
    },
    Recipe {
        name: "horde",
        summary: "5,000 packed circles whose contacts are read, 500 bullets, 3,000 pickups, 50 towers",
        build: |size, rng| horde(true, size, rng),
    },
    Recipe {
        name: "mob",
        summary: "The horde, with no contact read",
        build: |size, rng| horde(false, size, rng),
    },
    Recipe {
        name: "brawl",
        summary: "2,000 concave fighters that flip, each with a swinging weapon",
        build: brawl,
    },
    Recipe {
        name: "sight",
        summary: "200 guards in a dungeon of 256 × 256 cells, who cast 10,000 rays",
        build: sight,
    },
    Recipe { name: "small", summary: "150 shapes, a grid, a mover and 10 rays", build: small },
];

/// In cells, from the foot of one stretch of ground to that of the next.
const STOREY: u32 = 20;

fn played(pieces: Vec<Piece>, script: Script) -> Scene {
    Scene { pieces, twist: Twist::Played(script) }
}

fn level(map: &Arc<Map>) -> Piece {
    Piece::at(Vec2::ZERO, Shape::Map(map.clone())).with_role(Role::Tile)
}

/// Storeys of rolling ground with a step now and then, between two walls.
fn uplands(size: UVec2, rng: &mut Rng) -> Arc<Map> {
    let mut ground: Vec<Heights> = Vec::new();
    let mut height = 3.0_f32;
    for _ in 0..size.x * size.y.div_ceil(STOREY) {
        let next = (height + if rng.bool() { 1.0 } else { -1.0 }).clamp(1.0, 7.0);
        let column = match rng.u8(..20) {
            0..5 => [height, next],
            5 => [next; 2],
            _ => [height; 2],
        };
        height = column[1];
        ground.push(column);
    }
    Arc::new(Map::from_fn(size, |at| match at.x == 0 || at.x == size.x - 1 {
        true => SOLID,
        false => ground[(at.y / STOREY * size.x + at.x) as usize]
            .map(|height| (height - (at.y % STOREY) as f32).clamp(0.0, 1.0)),
    }))
}

/// A place with room, a few cells above the ground.
fn above_ground(map: &Map, rng: &mut Rng) -> Vec2 {
    let suits = |&at: &Vec2| map.has_room_at(at) && map.holds(at - Vec2::Y * 2.5 * CELL);
    repeat_with(|| point_in(map.area(), rng)).find(suits).unwrap_or_default()
}

fn walker(map: &Map, rng: &mut Rng) -> Piece {
    let shape = Shape::Capsule { half_length: 6.0, radius: 6.0 };
    Piece::at(above_ground(map, rng), shape).with_role(Role::Walker)
}

fn platformer(size: usize, rng: &mut Rng) -> Scene {
    let map = uplands(uvec2(400 * size as u32, 100), rng);
    let mut pieces = vec![level(&map)];
    for _ in 0..300 * size {
        let hitbox = Piece::at(vec2(0.0, 2.0), Shape::rectangle(16.0, 24.0));
        let hitbox = Piece { parent: Some(pieces.len()), ..hitbox.with_role(Role::Collector) };
        pieces.extend([walker(&map, rng), hitbox]);
    }
    let coin = |rng: &mut Rng| Piece::at(above_ground(&map, rng), Shape::circle(5.0));
    pieces.extend(repeat_with(|| coin(rng).with_role(Role::Pickup)).take(2000 * size));
    for _ in 0..20 * size {
        let at = above_ground(&map, rng) + Vec2::Y * 4.0 * CELL;
        let arena = Rect::from_center_size(at, Vec2::splat(3.0 * CELL));
        let lift = Piece::at(at, Shape::rectangle(48.0, 8.0)).with_role(Role::Tile);
        pieces.push(Piece { motion: Some(Motion { velocity: Vec2::Y, spin: 0.0, arena }), ..lift });
    }
    played(pieces, Script { is_fixed: true, has_walkers: true, ..default() })
}

/// Enemies jostle on a lattice that gives each about six neighbours, and march as one.
fn horde(reads_contacts: bool, size: usize, rng: &mut Rng) -> Scene {
    let (count, pitch) = (5000 * size, 1.75 * GIRTH);
    let (columns, crowd) = ((count as f32).sqrt() as usize, centered_square(pitch, count));
    let enemy = |nth: usize| {
        let (column, row) = ((nth % columns) as f32, (nth / columns) as f32);
        let at = crowd.min + pitch * vec2(column + row % 2.0 / 2.0, 0.87 * row);
        let (velocity, arena) = (point_in(Rect::new(-0.5, -0.5, 0.5, 0.5), rng), Rect::EMPTY);
        let arena = arena.union_point(at).inflate(2.0);
        Piece {
            motion: Some(Motion { velocity, spin: 0.0, arena }),
            habit: Some(Habit::Marches),
            ..Piece::at(at, Shape::circle(GIRTH)).with_role(Role::Enemy)
        }
    };
    let mut pieces: Vec<_> = (0..count).map(enemy).collect();
    // Those that are spawned together are not neighbours for long.
    rng.shuffle(&mut pieces);

    let arena = crowd.inflate(crowd.width() / 2.0);
    let pickup = |rng: &mut Rng| Piece::at(point_in(arena, rng), Shape::circle(4.0));
    pieces.extend(repeat_with(|| pickup(rng).with_role(Role::Pickup)).take(3000 * size));
    let tower = |rng: &mut Rng| Piece::moving(Shape::circle(12.0), arena, rng);
    let towers = repeat_with(|| tower(rng).with_role(Role::Collector).with_habit(Habit::Asks));
    pieces.extend(towers.take(50 * size));
    pieces.extend(repeat_with(|| dart(arena, rng)).take(500 * size));

    let asks = Asks { question: Question::Nearest, times: 1, range: 0.0, layers: Role::ENEMIES };
    let (darts, asks) = (Some(arena), Some(asks));
    played(pieces, Script { is_fixed: true, reads_contacts, darts, asks, ..default() })
}

/// It flies straight on for all its life.
pub fn dart(arena: Rect, rng: &mut Rng) -> Piece {
    let piece = Piece::resting(Shape::circle(3.0), arena, rng).with_role(Role::Dart);
    let velocity = Vec2::from_angle(piece.angle) * between(10.0, 20.0, rng);
    let motion = Motion { velocity, spin: 0.0, arena: arena.inflate(f32::INFINITY) };
    Piece { motion: Some(motion), is_swept: true, ..piece }
}

/// A weapon is held clear of its bearer, so that the peers need not be told whose it is.
fn brawl(size: usize, rng: &mut Rng) -> Scene {
    let (count, mut pieces) = (2000 * size, Vec::new());
    let arena = centered_square(45.0, count);
    let designs: Vec<_> = repeat_with(|| concave(rng)).take(DESIGNS).collect();
    let weapons = [Shape::rectangle(8.0, 24.0), Shape::Capsule { half_length: 8.0, radius: 4.0 }];
    for (design, weapon) in designs.iter().cycle().zip(weapons.iter().cycle()).take(count) {
        let motion = Motion { spin: 0.0, ..Motion::random(arena, rng) };
        let fighter = Piece::at(point_in(arena, rng), design.clone()).with_role(Role::Fighter);
        let weapon = Piece::at(Vec2::X * 29.0, weapon.clone()).with_role(Role::Weapon);
        let parent = Some(pieces.len());
        pieces.extend([
            Piece { motion: Some(motion), ..fighter.with_habit(Habit::Flips(rng.u32(..60))) },
            Piece { parent, ..weapon.with_habit(Habit::Swings(rng.u32(..60))) },
        ]);
    }
    played(pieces, Script { is_fixed: true, ..default() })
}

/// Rooms with a door in each wall, and pillars.
fn sight(size: usize, rng: &mut Rng) -> Scene {
    let side = (256.0 * (size as f32).sqrt()) as u32;
    let map = Arc::new(Map::from_fn(UVec2::splat(side), |at| {
        let UVec2 { x, y } = at % 16;
        let is_wall = x.min(y) == 0 && !(6..10).contains(&x.max(y));
        if is_wall || rng.u8(..50) == 0 { SOLID } else { EMPTY }
    }));
    let mut pieces = vec![level(&map)];
    while pieces.len() <= 200 * size {
        let arena = Rect::from_center_size(point_in(map.area(), rng), Vec2::splat(CELL));
        if map.has_room_at(arena.center()) {
            let guard = Piece::moving(Shape::circle(6.0), arena, rng);
            pieces.push(guard.with_role(Role::Fighter).with_habit(Habit::Asks));
        }
    }
    let asks = Asks { question: Question::Ray, times: 50, range: 20.0 * CELL, layers: u32::MAX };
    played(pieces, Script { asks: Some(asks), ..default() })
}

/// Shapes of four kinds hit each other and the level. A third of them rest.
fn small(size: usize, rng: &mut Rng) -> Scene {
    let map = uplands(uvec2(80 * size as u32, 2 * STOREY), rng);
    let kinds: [fn(&mut Rng) -> Shape; 4] =
        [Shape::small, |rng| Shape::circle(between(5.0, 14.0, rng)), capsule, convex];
    let mut pieces = vec![level(&map)];
    for nth in 0..150 * size {
        let arena = Rect::from_center_size(above_ground(&map, rng), Vec2::splat(4.0 * CELL));
        let shape = kinds[nth % kinds.len()](rng);
        pieces.push(match nth {
            _ if nth % 150 == 1 => Piece::moving(shape, arena, rng).with_habit(Habit::Asks),
            _ if nth % 3 == 0 => Piece::resting(shape, arena, rng),
            _ => Piece::moving(shape, arena, rng),
        });
    }
    pieces.extend(repeat_with(|| walker(&map, rng)).take(size));
    // The peers' walkers are no colliders.
    let layers = Role::TILES | Role::PLAIN.memberships;
    let asks = Asks { question: Question::Ray, times: 10, range: 20.0 * CELL, layers };
    played(pieces, Script { has_walkers: true, asks: Some(asks), ..default() })
}
