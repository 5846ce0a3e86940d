//! One entity of a scene, and the random choices that place it.

use std::f32::consts::PI;

use bevy::prelude::*;
use fastrand::Rng;

use super::{Shape, motion::Motion, script::Habit};

#[derive(Clone)]
pub struct Piece {
    pub shape: Shape,
    pub role: Role,
    pub position: Vec2,
    pub angle: f32,
    pub scale: Vec2,
    pub motion: Option<Motion>,
    pub habit: Option<Habit>,
    /// The index of an earlier piece, to which `position` and `angle` are then relative.
    pub parent: Option<usize>,
    /// Only we have spaces.
    pub space: Option<u32>,
    /// Only we sweep it. The others test it where it is, and are spared that work.
    pub is_swept: bool,
}

/// Decides what a piece can hit.
#[derive(Component, Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    /// Hits only targets.
    Bullet,
    /// Hits targets and tiles.
    Shot,
    /// Hits only bullets and shots.
    Target,
    /// Lies flush against other tiles, which is no hit.
    Tile,
    /// Hits nothing, and is stopped by tiles.
    Walker,
    /// Hits enemies and darts.
    Enemy,
    /// The peers get it as a capsule around its last move.
    Dart,
    /// Hits only pickups.
    Collector,
    Pickup,
    /// Hits only weapons.
    Fighter,
    Weapon,
}

#[derive(Clone, Copy)]
pub struct Layers {
    pub memberships: u32,
    pub filters: u32,
}

impl Piece {
    /// An upright piece at rest.
    pub fn at(position: Vec2, shape: Shape) -> Self {
        Self {
            shape,
            role: Role::Plain,
            position,
            angle: 0.0,
            scale: Vec2::ONE,
            motion: None,
            habit: None,
            parent: None,
            space: None,
            is_swept: false,
        }
    }

    /// A piece at rest at a random place and angle.
    pub fn resting(shape: Shape, arena: Rect, rng: &mut Rng) -> Self {
        Self { angle: between(-PI, PI, rng), ..Self::at(point_in(arena, rng), shape) }
    }

    /// A piece that starts at a random place and angle, and drifts and turns.
    pub fn moving(shape: Shape, arena: Rect, rng: &mut Rng) -> Self {
        Self { motion: Some(Motion::random(arena, rng)), ..Self::resting(shape, arena, rng) }
    }

    /// The piece that most scenes are made of: a small moving rectangle.
    pub fn swarming(arena: Rect, rng: &mut Rng) -> Self {
        Self::moving(Shape::small(rng), arena, rng)
    }

    /// A bullet that flies along its length at 40 to 80 units a frame.
    pub fn shot(arena: Rect, rng: &mut Rng) -> Self {
        let piece = Self::resting(Shape::rectangle(8.0, 3.0), arena, rng);
        let velocity = Vec2::from_angle(piece.angle) * between(40.0, 80.0, rng);
        Self { motion: Some(Motion { velocity, spin: 0.0, arena }), is_swept: true, ..piece }
    }

    pub fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub fn with_habit(self, habit: Habit) -> Self {
        Self { habit: Some(habit), ..self }
    }

    /// Whether it has a motion, or a parent to carry it along.
    pub fn moves(&self) -> bool {
        self.motion.is_some() || self.parent.is_some()
    }

    pub fn transform(&self) -> Transform {
        Transform::from_translation(self.position.extend(0.0))
            .with_rotation(Quat::from_rotation_z(self.angle))
            .with_scale(self.scale.extend(1.0))
    }
}

impl Role {
    pub const TILES: u32 = 0b1000;
    pub const ENEMIES: u32 = 1 << 5;
    pub const PLAIN: Layers = Layers { memberships: 1, filters: u32::MAX };

    /// `None` leaves a contender's default, which accepts all.
    pub fn layers(self) -> Option<Layers> {
        let (memberships, filters) = match self {
            Self::Plain => return None,
            Self::Bullet => (0b0010, 0b0100),
            Self::Shot => (0b0010, 0b0100 | Self::TILES),
            Self::Target => (0b0100, 0b0010),
            Self::Tile => (Self::TILES, 0b0011),
            Self::Walker => (0b1_0000, 0),
            Self::Enemy => (Self::ENEMIES, Self::ENEMIES | 1 << 6),
            Self::Dart => (1 << 6, Self::ENEMIES),
            Self::Collector => (1 << 7, 1 << 8),
            Self::Pickup => (1 << 8, 1 << 7),
            Self::Fighter => (1 << 9, 1 << 10),
            Self::Weapon => (1 << 10, 1 << 9),
        };
        Some(Layers { memberships, filters })
    }

    pub fn can_hit(self, other: Self) -> bool {
        let [mine, yours] = [self, other].map(|role| role.layers().unwrap_or(Self::PLAIN));
        mine.filters & yours.memberships != 0 && yours.filters & mine.memberships != 0
    }
}

/// The arena in which each of `count` pieces has a square of side `spacing` to itself.
pub fn centered_square(spacing: f32, count: usize) -> Rect {
    Rect::from_center_size(Vec2::ZERO, Vec2::splat(spacing * (count as f32).sqrt()))
}

pub fn point_in(area: Rect, rng: &mut Rng) -> Vec2 {
    area.min + area.size() * Vec2::new(rng.f32(), rng.f32())
}

pub fn between(min: f32, max: f32, rng: &mut Rng) -> f32 {
    min + (max - min) * rng.f32()
}
