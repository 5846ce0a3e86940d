//! What a piece looks like.

use std::sync::Arc;

use bevy::prelude::*;
use fastrand::Rng;

use super::{between, hills::Hills, map::Map};

#[derive(Component, Clone, PartialEq)]
pub enum Shape {
    Rectangle {
        size: Vec2,
    },
    Circles {
        centers: Arc<[Vec2]>,
        radius: f32,
    },
    /// Along the y axis.
    Capsule {
        half_length: f32,
        radius: f32,
    },
    /// Anticlockwise, and all in plain view of the origin.
    Polygon {
        vertices: Arc<[Vec2]>,
    },
    /// Such a polygon, which we get as the pixels whose centres it holds.
    Picture {
        vertices: Arc<[Vec2]>,
    },
    Polyline {
        vertices: Arc<[Vec2]>,
        radius: f32,
    },
    /// A map of this many cells a side.
    Level {
        side: u32,
    },
    Hills(Hills),
    Map(Arc<Map>),
}

impl Shape {
    pub fn rectangle(width: f32, height: f32) -> Self {
        let size = Vec2::new(width, height);
        Self::Rectangle { size }
    }

    pub fn circle(radius: f32) -> Self {
        Self::Circles { centers: Arc::new([Vec2::ZERO]), radius }
    }

    /// With left and right swapped, if it is a polygon.
    pub fn mirrored(&self) -> Option<Self> {
        let Self::Polygon { vertices } = self else { return None };
        Some(Self::Polygon {
            vertices: vertices.iter().rev().map(|it| vec2(-it.x, it.y)).collect(),
        })
    }

    pub fn with_sides_between(min: f32, max: f32, rng: &mut Rng) -> Self {
        Self::rectangle(between(min, max, rng), between(min, max, rng))
    }

    /// The radius, if it is one circle on its origin.
    pub fn as_circle(&self) -> Option<f32> {
        match self {
            Self::Circles { centers, radius } if **centers == [Vec2::ZERO] => Some(*radius),
            _ => None,
        }
    }

    pub fn small(rng: &mut Rng) -> Self {
        Self::with_sides_between(8.0, 32.0, rng)
    }
}

/// Cuts a [`Shape::Polygon`] into few convex ones, along lines from the origin.
pub fn convex_parts(vertices: &[Vec2]) -> Vec<Vec<Vec2>> {
    let vertex = |index: usize| vertices[index % vertices.len()];
    let is_dent =
        |&i: &usize| (vertex(i) - vertex(i - 1)).perp_dot(vertex(i + 1) - vertex(i)) < 0.0;
    let Some(first) = (1..=vertices.len()).find(is_dent) else { return vec![vertices.to_vec()] };
    let mut parts = vec![vec![Vec2::ZERO, vertex(first)]];
    for index in first + 1..=first + vertices.len() {
        let part = parts.last_mut().expect("there is one from the start");
        part.push(vertex(index));
        let would_pass_half_turn = part[1].perp_dot(vertex(index + 1)) <= 0.0;
        if index < first + vertices.len() && (is_dent(&index) || would_pass_half_turn) {
            parts.push(vec![Vec2::ZERO, vertex(index)]);
        }
    }
    parts
}
