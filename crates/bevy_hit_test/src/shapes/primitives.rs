//! Shapes from Bevy's 2D primitives. Each lies where the primitive's mesh is drawn.

use std::f32::consts::TAU;

use bevy::math::{Vec2, vec2};
use hit_test_2d::MAX_VERTICES;

use crate::compat::primitives::*;
use crate::{HitCapsule, HitPoints, HitPolygon, HitPolyline, OrientedRect};

/// A curve gets this many sides to a full turn, which keeps it within 0.13% of its radius.
const SIDES_PER_TURN: u32 = 64;

/// The same on every machine, unlike the platform's trigonometry.
fn turned(vector: Vec2, angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    vec2(cos, sin).rotate(vector)
}

/// Anticlockwise from the top.
fn ring(half_size: Vec2, sides: u32) -> impl Iterator<Item = Vec2> {
    // One too many is enough to have it refused.
    let vertices = (0..sides).take(MAX_VERTICES + 1);
    vertices.map(move |i| turned(Vec2::Y, TAU * i as f32 / sides as f32) * half_size)
}

/// Anticlockwise, with its middle at `middle`.
fn arc(middle: Vec2, angle: f32) -> impl Iterator<Item = Vec2> {
    let angle = angle.clamp(-TAU, TAU).abs();
    let sides = ((angle / TAU * SIDES_PER_TURN as f32).ceil() as u32).max(1);
    (0..=sides).map(move |i| turned(middle, angle * (i as f32 / sides as f32 - 0.5)))
}

pub(super) fn sector(direction: Vec2, angle: f32, radius: f32) -> Vec<Vec2> {
    if angle.abs() >= TAU {
        return ring(Vec2::splat(radius), SIDES_PER_TURN).collect();
    }
    [Vec2::ZERO].into_iter().chain(arc(direction * radius, angle)).collect()
}

macro_rules! conversions {
    ($($primitive:ty => $shape:ty: |$it:ident| $body:expr;)*) => {$(
        impl From<$primitive> for $shape {
            fn from($it: $primitive) -> Self {
                $body
            }
        }
    )*};
}

conversions! {
    Rectangle => OrientedRect: |it| Self::from_size(it.size());
    Circle => HitPoints: |it| Self::circle(it.radius);
    Capsule2d => HitCapsule: |it| Self::upright(it.radius, 2.0 * it.half_length);
    Segment2d => HitCapsule: |it| Self::between(it.vertices[0], it.vertices[1], 0.0);
    Segment2d => HitPolyline: |it| Self::new(it.vertices);
    Polyline2d => HitPolyline: |it| Self::new(it.vertices);
    Arc2d => HitPolyline: |it| Self::new(arc(Vec2::Y * it.radius, it.angle()));
    Triangle2d => HitPolygon: |it| Self::new(it.vertices);
    Polygon => HitPolygon: |it| Self::new(it.vertices);
    ConvexPolygon => HitPolygon: |it| Self::new(it.vertices().iter().copied());
    Rectangle => HitPolygon: |it| Self::new(OrientedRect::from(it).quad().corners());
    Rhombus => HitPolygon: |it| {
        Self::new([Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X].map(|way| way * it.half_diagonals))
    };
    RegularPolygon => HitPolygon: |it| Self::new(ring(Vec2::splat(it.circumradius()), it.sides));
    Ellipse => HitPolygon: |it| Self::new(ring(it.half_size, SIDES_PER_TURN));
    Annulus => HitPolygon: |it| {
        let radii = [it.outer_circle.radius, it.inner_circle.radius];
        Self::from_rings(radii.map(|radius| ring(Vec2::splat(radius), SIDES_PER_TURN)))
    };
    CircularSector => HitPolygon: |it| Self::new(sector(Vec2::Y, it.angle(), it.radius()));
    CircularSegment => HitPolygon: |it| Self::new(arc(Vec2::Y * it.radius(), it.angle()));
}
