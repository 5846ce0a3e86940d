//! Every kind of shape against every other. A kind that is added to [`KINDS`] joins all the tables.

use std::iter::repeat_with;

use bevy::prelude::*;
use fastrand::Rng;

use super::hills::Hills;
use super::outlines::{DESIGNS, around};
use super::{Piece, Role, Scene, Shape, between, centered_square, point_in};

/// Each shape then overlaps about one of the other team.
const SPACING: f32 = 33.0;

pub struct Kind {
    pub name: &'static str,
    team: Team,
}

enum Team {
    /// Moving and turning copies of a few designs, each about 30 across.
    Copies(fn(&mut Rng) -> Shape),
    /// One resting shape that fills the arena.
    Ground { is_mask: bool },
}

pub const KINDS: &[Kind] = &[
    Kind::copies("rectangle", |rng| Shape::with_sides_between(16.0, 32.0, rng)),
    Kind::copies("circle", |rng| Shape::Circles {
        centers: [Vec2::ZERO].into(),
        radius: between(12.0, 16.0, rng),
    }),
    Kind::copies("capsule", |rng| Shape::Capsule {
        half_length: between(6.0, 12.0, rng),
        radius: between(6.0, 10.0, rng),
    }),
    Kind::copies("convex", |rng| {
        let half_size = vec2(between(13.0, 17.0, rng), between(13.0, 17.0, rng));
        Shape::Polygon { vertices: around(7, rng, |way, _| way * half_size) }
    }),
    Kind::copies("concave", |rng| Shape::Polygon { vertices: around(20, rng, jagged) }),
    Kind::copies("points", |rng| Shape::Circles {
        centers: (0..16).map(|_| point_in(Rect::new(-11.0, -11.0, 11.0, 11.0), rng)).collect(),
        radius: 4.0,
    }),
    Kind::copies("polyline", |rng| Shape::Polyline {
        vertices: (-3..=3_i8).map(|x| vec2(5.0 * f32::from(x), between(-8.0, 8.0, rng))).collect(),
        radius: 2.0,
    }),
    Kind::copies("mask", |rng| Shape::Picture { vertices: around(20, rng, jagged) }),
    Kind { name: "hills", team: Team::Ground { is_mask: false } },
    Kind { name: "terrain", team: Team::Ground { is_mask: true } },
];

fn jagged(way: Vec2, rng: &mut Rng) -> Vec2 {
    way * between(9.0, 18.0, rng)
}

impl Kind {
    const fn copies(name: &'static str, design: fn(&mut Rng) -> Shape) -> Self {
        Self { name, team: Team::Copies(design) }
    }

    pub fn is_ground(&self) -> bool {
        matches!(self.team, Team::Ground { .. })
    }

    /// Two teams with `size` shapes between them, that hit only the other team.
    pub fn against(&self, other: &Self, size: usize) -> Scene {
        let (arena, mut rng) = (centered_square(SPACING, size), Rng::with_seed(1));
        let mut team = |kind: &Self, role| {
            kind.pieces(size / 2, arena, &mut rng).into_iter().map(move |it| it.with_role(role))
        };
        team(self, Role::Bullet).chain(team(other, Role::Target)).collect()
    }

    /// One team, with room between its shapes for rays. Also returns its arena.
    pub fn alone(&self, size: usize) -> (Scene, Rect) {
        let arena = centered_square(2.0 * SPACING, size / 2);
        let pieces = self.pieces(size / 2, arena, &mut Rng::with_seed(1));
        (pieces.into_iter().map(|it| it.with_role(Role::Target)).collect(), arena)
    }

    fn pieces(&self, count: usize, arena: Rect, rng: &mut Rng) -> Vec<Piece> {
        match self.team {
            Team::Copies(design) => {
                let designs: Vec<_> = repeat_with(|| design(rng)).take(DESIGNS).collect();
                let copies = designs.into_iter().cycle().take(count);
                copies.map(|shape| Piece::moving(shape, arena, rng)).collect()
            }
            Team::Ground { is_mask } => {
                vec![Piece::at(Vec2::ZERO, Shape::Hills(Hills::filling(arena, is_mask)))]
            }
        }
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Scene {
    /// With the first team swept.
    pub fn half_swept(mut self) -> Self {
        self.pieces.iter_mut().for_each(|piece| piece.is_swept = piece.role == Role::Bullet);
        self
    }
}
