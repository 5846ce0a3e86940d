//! Two masks.
//!
//! The outward normals of the edge pixels that overlap add up to the way in which the shared area
//! shrinks fastest. The depth is how thick the overlap is, that way, where it reaches farthest.

use core::hint::select_unpredictable;

use fearless_simd::{Level, dispatch};
use glam::{DVec2, IVec2};

use super::PlacedCells;
use super::view::{Run, Runs, View};
use crate::query::convex::common_point::common_point;
use crate::query::convex::piece::{Overlap, Verdict};
use crate::query::convex::separation::separation;
use crate::query::convex::{Separation, reach};
use crate::shape::lattice::{Area, SMOOTHING};

/// An edge pixel, and a pixel of the other mask that it overlaps.
type PixelPair = [IVec2; 2];

pub(super) fn test(a: &PlacedCells, b: &PlacedCells, level: Level) -> Verdict {
    let is_flipped = b.pixel_area() < a.pixel_area();
    let [fine, coarse] = if is_flipped { [b, a] } else { [a, b] };
    // Not for vectors, but for the instructions that count and find bits.
    let verdict = dispatch!(level, _ => test_in_order(fine, coarse));
    if is_flipped { verdict.flipped() } else { verdict }
}

#[inline(always)]
fn test_in_order(a: &PlacedCells, b: &PlacedCells) -> Verdict {
    let Some(views) = View::both(a, b) else { return Verdict::Unclear };
    let mut mine = Runs::new();
    let mut yours = Runs::new();
    // Most hits show in the centres alone.
    views[0].centred_inside(&mut mine);
    if mine.is_empty() {
        views[0].overlapping(&mut mine);
    }
    if mine.is_empty() {
        return if views[1].has_island_inside(&mut yours) {
            Verdict::Unclear
        } else {
            Verdict::Miss
        };
    }
    views[1].centred_inside(&mut yours);
    overlap(&views, [&mine, &yours]).map_or(Verdict::Unclear, Verdict::Hit)
}

#[inline(always)]
fn overlap(views: &[View; 2], runs: [&[Run]; 2]) -> Option<Overlap> {
    let (normal, [a, b]) = (normal(views, runs)?, [views[0].own, views[1].own]);
    let touch @ [mine, yours] = views[0].farthest(runs[0], normal)?;
    let other_depth =
        views[1].farthest(runs[1], -normal).map(|touch| views[1].thickness(touch, -normal));
    let depth = views[0].thickness(touch, normal).max(other_depth.unwrap_or(0.0)).max(a.tolerance);

    let squares = [a.convex(Area::square(mine, 1)), b.convex(Area::square(yours, 1))];
    let point = if b.cell_at(squares[0].center) == yours {
        squares[0].center
    } else {
        common_point(&squares[0], &squares[1], separation(&squares[0], &squares[1]))
    };
    let parts = [a.lattice.part(mine), b.lattice.part(yours)];
    Some(Overlap { push: Separation { normal, depth }, point, parts })
}

/// From the first mask toward the other. `None` if one lies within the other.
#[inline(always)]
fn normal(views: &[View; 2], runs: [&[Run]; 2]) -> Option<DVec2> {
    let sum = views[0].outward(runs[0]) - views[1].outward(runs[1]);
    let pixel = libm::sqrt(views[1].own.pixel_area());
    let (guess, length) = sum.normalize_and_length();
    if length > 2.0 * f64::from(SMOOTHING) * pixel {
        return Some(square_normal(views, runs, guess).unwrap_or(guess));
    }
    // So short an overlap says little, and the surfaces around it are asked.
    let middles = || views.each_ref().map(|it| it.own.convex(it.own.lattice.cells.bounds()).center);
    let guess = if length > 0.1 * pixel {
        guess
    } else if runs[1].is_empty() && runs[0].len() > 2 {
        return None;
    } else {
        (middles()[1] - middles()[0]).normalize_or(DVec2::X)
    };
    let [mine, yours] = views[0].farthest(runs[0], guess)?;
    let smooth = views[0].own.smooth_normal(mine, guess).unwrap_or_default()
        - views[1].own.smooth_normal(yours, -guess).unwrap_or_default();
    Some(smooth.normalize_or(guess))
}

/// Upright square art overlaps in a box, whose short way out is along the rows or the columns.
fn square_normal(views: &[View; 2], runs: [&[Run]; 2], guess: DVec2) -> Option<DVec2> {
    let [mine, yours] = views.each_ref().map(|it| it.own.to_world);
    if mine.x_axis.perp_dot(yours.x_axis) * mine.x_axis.dot(yours.x_axis) != 0.0 {
        return None;
    }
    let extent = |way: DVec2| {
        let [from, to] = [views[0].farthest(runs[0], way)?, views[1].farthest(runs[1], -way)?];
        let [from, to] = [(mine, from), (yours, to)]
            .map(|(it, [pixel, _])| it.transform_point2(pixel.as_dvec2() + 0.5));
        Some(way.dot(from - to))
    };
    let axes = DVec2::AXES.map(|axis| views[0].own.normal_in_world(axis).normalize());
    let axis = axes[usize::from(axes[1].dot(guess).abs() > axes[0].dot(guess).abs())];
    let axis = axis * axis.dot(guess).signum();
    (extent(axis)? < extent(guess)? - yours.x_axis.length()).then_some(axis)
}

impl View<'_, '_> {
    /// The sum of the normals of some pixels' exposed sides, each as long as its side.
    #[inline(always)]
    fn outward(&self, runs: &[Run]) -> DVec2 {
        let cells = &self.own.lattice.cells;
        let mut sum = IVec2::ZERO;
        for &Run { first, bits } in runs {
            let [left, right, before, after] = cells.solid_beside(first);
            let count = |solid: u64| (bits & solid).count_ones() as i32;
            sum += IVec2::new(count(left) - count(right), count(before) - count(after));
        }
        self.own.normal_in_world(sum.as_dvec2()) * self.own.pixel_area()
    }

    #[inline(always)]
    fn farthest(&self, runs: &[Run], way: DVec2) -> Option<PixelPair> {
        let way = self.own.to_world.matrix2.transpose() * way;
        let mut best = (f64::NEG_INFINITY, runs.first()?.first);
        for run in runs {
            let x = if way.x > 0.0 { run.bits.ilog2() } else { run.bits.trailing_zeros() };
            let end = run.first + IVec2::X * x as i32;
            let height = way.dot(end.as_dvec2());
            best = select_unpredictable(height > best.0, (height, end), best);
        }
        let pixel = best.1;
        let under = self.other.cell_at(self.own.to_world.transform_point2(pixel.as_dvec2() + 0.5));
        let other = Some(under).filter(|&it| self.other.lattice.cells.is_solid(it));
        Some([pixel, other.or_else(|| self.overlapped_by(pixel))?])
    }

    /// How far the other mask must move one way, for all of it that is behind a pixel to pass.
    fn thickness(&self, [pixel, first]: PixelPair, way: DVec2) -> f64 {
        let Self { own, other, .. } = self;
        let back = other.to_cells.matrix2 * -way;
        let step = back / back.abs().max_element();
        let behind =
            (1..).map(|steps| Area::cell_at(first.as_dvec2() + 0.5 + step * f64::from(steps)));
        let last =
            behind.take_while(|&it| other.lattice.cells.is_solid(it)).last().unwrap_or(first);
        let height = |cells: &PlacedCells, pixel: IVec2| {
            way.dot(cells.to_world.transform_point2(pixel.as_dvec2() + 0.5))
        };
        let halves = 0.5 * (reach(own.to_world.matrix2, way) + reach(other.to_world.matrix2, way));
        height(own, pixel) - height(other, last) + halves
    }
}
