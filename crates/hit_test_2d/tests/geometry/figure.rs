//! Capsules, polygons, polylines, grids and masks as plain numbers, and random ones.

use std::f32::consts::TAU;

use fastrand::Rng;
use hit_test_2d::glam::{DAffine2, DVec2, Vec2};
use hit_test_2d::{Geometry, convex_hull};

use crate::plan::Plan;
use crate::random::{between, within};
use crate::reference::Outline;

#[derive(Clone, Debug)]
pub enum Figure {
    Capsule([Vec2; 2], f32),
    Convex(Vec<Vec2>),
    Polygon(Vec<Vec<Vec2>>),
    Polyline(Vec<Vec2>, f32),
    Grid(Plan),
    Mask(Plan),
}

impl Figure {
    pub const KINDS: usize = 12;
    pub const ON_GRID: usize = 5;
    pub const MASK: usize = 11;

    /// One of the [`Self::KINDS`], up to about 40 units across.
    pub fn random(rng: &mut Rng, kind: usize) -> Self {
        let scatter = |rng: &mut Rng, most| {
            (0..rng.usize(3..most)).map(|_| within(rng, 18.0)).collect::<Vec<_>>()
        };
        // On a coarse grid, vertices repeat and sides run along and through each other.
        let on_grid = |rng: &mut Rng| {
            scatter(rng, 10).into_iter().map(|it| (it / 9.0).round() * 9.0).collect()
        };
        let figure = match kind {
            0 => {
                let from = within(rng, 15.0);
                let to = if rng.u8(..8) == 0 { from } else { within(rng, 15.0) };
                Self::Capsule(
                    [from, to],
                    if rng.u8(..8) == 0 { 0.0 } else { between(rng, 0.5, 8.0) },
                )
            }
            1 => Self::Convex(convex_hull(scatter(rng, 20))),
            2 => Self::Polygon(vec![star(rng, 14, 4.0..20.0)]),
            3 => Self::Polygon(vec![star(rng, 9, 14.0..22.0), star(rng, 5, 3.0..8.0)]),
            4 => Self::Polygon(vec![scatter(rng, 8)]),
            Self::ON_GRID => Self::Polygon((0..rng.u8(1..3)).map(|_| on_grid(rng)).collect()),
            // Too many sides to try them all.
            6 => Self::Polygon(vec![star(rng, 70, 14.0..16.0)]),
            7 => Self::Polyline(if rng.bool() { scatter(rng, 7) } else { on_grid(rng) }, 0.0),
            8 => Self::Polyline(scatter(rng, 7), between(rng, 0.5, 4.0)),
            9 => Self::Grid(Plan::tiles(rng, false)),
            10 => Self::Grid(Plan::tiles(rng, true)),
            Self::MASK => Self::Mask(Plan::pixels(rng)),
            _ => panic!("there is no kind {kind}"),
        };
        if figure.geometry().is_empty() { Self::random(rng, kind) } else { figure }
    }

    pub fn is_convex(&self) -> bool {
        matches!(self, Self::Capsule(..) | Self::Convex(_))
    }

    pub fn geometry(&self) -> Geometry {
        match self {
            Self::Capsule([from, to], radius) => Geometry::capsule(*from, *to, *radius),
            Self::Convex(ring) => Geometry::polygon([ring]),
            Self::Polygon(rings) => Geometry::polygon(rings),
            Self::Polyline(vertices, radius) => Geometry::polyline(vertices, *radius),
            Self::Grid(plan) => Ok(Geometry::from(&plan.grid())),
            Self::Mask(plan) => Ok(Geometry::from(&plan.mask())),
        }
        .unwrap()
    }

    pub fn outlines(&self, transform: DAffine2) -> Vec<Outline> {
        let capsule = |from: Vec2, to: Vec2, radius: f32| {
            Outline::capsule([from.into(), to.into()], radius.into(), transform)
        };
        let widened =
            |ring: &Vec<Vec2>| ring.iter().map(|&vertex| DVec2::from(vertex)).collect::<Vec<_>>();
        match self {
            Self::Capsule([from, to], radius) => vec![capsule(*from, *to, *radius)],
            Self::Convex(ring) => vec![Outline::convex(&widened(ring), transform)],
            Self::Polygon(rings) => {
                Outline::even_odd(&rings.iter().map(widened).collect::<Vec<_>>(), transform)
            }
            Self::Grid(plan) | Self::Mask(plan) => plan.outlines(transform),
            Self::Polyline(vertices, radius) => {
                vertices.windows(2).map(|ends| capsule(ends[0], ends[1], *radius)).collect()
            }
        }
    }
}

/// Vertices in order around the origin, in either winding.
pub fn star(rng: &mut Rng, count: u16, reach: std::ops::Range<f32>) -> Vec<Vec2> {
    let turn = if rng.bool() { TAU } else { -TAU } / f32::from(count);
    let vertex = |i| {
        Vec2::from_angle(turn * (f32::from(i) + 0.8 * rng.f32()))
            * between(rng, reach.start, reach.end)
    };
    (0..count).map(vertex).collect()
}
