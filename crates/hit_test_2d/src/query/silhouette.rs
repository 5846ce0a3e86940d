//! The sides of a shape that face an eye.

use alloc::vec::Vec;

use glam::{DAffine2, DVec2};

use super::convex::separation::separation;
use super::convex::{Convex, Form};
use super::outline::{Outline, Walk};
use super::placed::Placed;
use super::tree::Branch;
use crate::shape::Lattice;
use crate::shape::lattice::Area;
use crate::{Bounds, Corner, Quad};

/// A curve is followed to this share of its distance. Its shadow's edge is then as exact at any range.
const FINENESS: f64 = 9e-4;

/// How often a quarter of a curve may be halved.
const MOST_HALVINGS: u32 = 12;

/// A line that hides what is behind it. Its ends are measured from the eye, and run anticlockwise about that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    pub ends: [DVec2; 2],
    /// Its dot product with each point of the line is 1.
    pub line: DVec2,
    /// The square of the distance to the nearer end.
    pub remoteness: f32,
}

struct Viewer<'a> {
    eye: DVec2,
    range: f64,
    tolerance: f64,
    screens: &'a mut Vec<Screen>,
}

impl Placed<'_> {
    /// Adds at least the screens within range and within a region, for an eye that is not inside.
    pub fn add_screens(&self, eye: DVec2, range: f64, region: Bounds, screens: &mut Vec<Screen>) {
        let mut viewer = Viewer { eye, range, tolerance: self.obb.tolerance.into(), screens };
        let region = Convex::quad(&Quad::filling(region.grown(self.obb.tolerance)));
        self.for_each_tree(|tree| {
            let polygon = Outline::of(tree).filter(|it| it.has_inside());
            if let Some((kind, frame)) = tree.source.filter(|_| polygon.is_some())
                && let Some(lattice) = kind.lattice()
            {
                return viewer.add_cells(lattice, &frame.transform, &region);
            }
            let may_show =
                |it: &Branch| !it.is_group() || separation(&it.piece.convex, &region).depth >= 0.0;
            tree.for_each_piece(may_show, |piece| match &polygon {
                Some(polygon) => viewer.add_side(polygon.side(piece.number).ends),
                None => viewer.add_convex(&piece.convex),
            });
        });
    }
}

impl Viewer<'_> {
    /// It has the inside on its left.
    #[inline]
    fn add_side(&mut self, [from, to]: [DVec2; 2]) {
        let (from, to) = (from - self.eye, to - self.eye);
        // Half of all sides plainly face away.
        if to.perp_dot(from) < -self.tolerance * (to - from).abs().element_sum() {
            return;
        }
        let remoteness = from.length_squared().min(to.length_squared());
        if remoteness > self.range * self.range + from.distance_squared(to) {
            return;
        }
        let Some(way) = (to - from).try_normalize() else { return };
        let (inward, distance) = (way.perp(), from.dot(way.perp()));
        // An eye on the outline sees what is outside, and a side that only points at it hides nothing.
        let is_beside = || from.dot(way) < self.tolerance && to.dot(way) > -self.tolerance;
        if distance > self.tolerance || distance > -self.tolerance && is_beside() {
            let back = inward * (self.tolerance - distance).max(0.0);
            // Longer by the tolerance, so that nothing is seen between flush shapes.
            let more = way * 2.0 * self.tolerance;
            let ends = [to + more + back, from - more + back];
            self.screens.push(Screen {
                ends,
                line: inward * distance.max(self.tolerance).recip(),
                remoteness: remoteness as f32,
            });
        }
    }

    fn add_cells(&mut self, lattice: &Lattice, to_world: &DAffine2, region: &Convex) {
        let [min, max] = region.bounds_in(&to_world.inverse());
        let area = Area::under(min, max).within(lattice.cells.bounds());
        lattice.cells.for_each_run(area, !lattice.is_mask, |run| {
            let ends =
                run.ends.map(|it| to_world.transform_point2(it.as_dvec2() + area.min.as_dvec2()));
            self.add_side(mirrored_if(to_world.matrix2.determinant() < 0.0, ends));
        });
    }

    fn add_convex(&mut self, piece: &Convex) {
        if let Some(ends @ [from, to]) = piece.spine(self.tolerance) {
            // A bare line has no inside, so an eye on it sees both ways.
            let height = (self.eye - from).perp_dot((to - from).normalize_or_zero());
            if height.abs() > self.tolerance {
                self.add_side(mirrored_if(height < 0.0, ends));
            }
            return;
        }
        match piece.form {
            Form::Quad(_) => {
                let [a, b, c, d] = Corner::ALL.map(|it| piece.corner(it));
                let is_mirrored = (b - a).perp_dot(c - b) < 0.0;
                for side in [[a, b], [b, c], [c, d], [d, a]] {
                    self.add_side(mirrored_if(is_mirrored, side));
                }
            }
            Form::Polygon { ring, axes } => ring.sides().for_each(|(ends, _)| {
                let ends = ends.map(|end| piece.center + axes * end);
                self.add_side(mirrored_if(axes.determinant() < 0.0, ends));
            }),
            _ => {
                let distance = -separation(piece, &Convex::point(self.eye)).depth;
                let error = (FINENESS * distance).max(self.tolerance);
                let toward = (self.eye - piece.center).normalize_or(DVec2::X);
                let tips = [toward, toward.perp(), -toward, -toward.perp()]
                    .map(|normal| (normal, piece.center + piece.support(normal)));
                (0..4)
                    .for_each(|it| self.add_curve(piece, [tips[it], tips[(it + 1) % 4]], error, 0));
            }
        }
    }

    /// Between two points, each with its normal.
    fn add_curve(&mut self, piece: &Convex, ends: [(DVec2, DVec2); 2], error: f64, halvings: u32) {
        let [(_, from), (_, to)] = ends;
        let Some(normal) = (from - to).perp().try_normalize() else { return };
        let faces =
            |(normal, point): (DVec2, DVec2)| normal.dot(self.eye - point) > -self.tolerance;
        if !(faces(ends[0]) || faces(ends[1]) || faces((normal, from))) {
            return;
        }
        let middle = (normal, piece.center + piece.support(normal));
        if normal.dot(middle.1 - from) <= error || halvings == MOST_HALVINGS {
            return self.add_side([from, to]);
        }
        self.add_curve(piece, [ends[0], middle], error, halvings + 1);
        self.add_curve(piece, [middle, ends[1]], error, halvings + 1);
    }
}

fn mirrored_if(is_mirrored: bool, [from, to]: [DVec2; 2]) -> [DVec2; 2] {
    if is_mirrored { [to, from] } else { [from, to] }
}
