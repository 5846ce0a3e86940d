//! Two masks. Each edge pixel of one is looked up in the other.
//!
//! The outward normals of the edge pixels that overlap add up to the way in which the shared area
//! shrinks fastest. The depth is how thick the overlap is, that way, where it reaches farthest.

use alloc::vec::Vec;

use glam::{DAffine2, DVec2, I64Vec2, IVec2};

use super::PlacedCells;
use crate::bits::set_bits;
use crate::geometry::lattice::{Area, PixelSide, SMOOTHING, WAYS, WINDOW};
use crate::narrow::common_point::common_point;
use crate::narrow::convex::Separation;
use crate::narrow::piece::{Overlap, Verdict};
use crate::narrow::separation::separation;

/// Places are in fixed point with this many bits of fraction, so that rounding down is a shift.
const FRACTION: u32 = 32;
const ONE: f64 = (1_u64 << FRACTION) as f64;

/// Pixels that are more unequal than this would overflow those places.
const MOST_RATIO: f64 = 1000.0;

/// An edge pixel, and a pixel of the other mask that it overlaps.
type Touch = [IVec2; 2];

/// One mask's pixels, as seen from the other.
struct View<'c, 'a> {
    own: &'c PlacedCells<'a>,
    other: &'c PlacedCells<'a>,
    to_other: DAffine2,
    /// Those near the other.
    area: Area,
}

pub(super) fn test(a: &PlacedCells, b: &PlacedCells) -> Verdict {
    let size = |it: &PlacedCells| it.to_world.matrix2.determinant().abs();
    if size(b) < size(a) { fine_and_coarse(b, a).flipped() } else { fine_and_coarse(a, b) }
}

fn fine_and_coarse(a: &PlacedCells, b: &PlacedCells) -> Verdict {
    let views = [View::new(a, b), View::new(b, a)];
    let [small, large] = views.each_ref().map(|it| it.half_pixel().max_element());
    if small > f64::from(WINDOW - 2) * 0.5 || large > MOST_RATIO {
        return Verdict::Unclear;
    }
    let mine = views[0].overlapping();
    let yours = views[1].centred_inside();
    if mine.is_empty() {
        // The other can only be wholly inside.
        return if yours.is_empty() { Verdict::Miss } else { Verdict::Unclear };
    }
    let touches = [&mine[..], &yours[..]];
    let Some(normal) = normal(&views, touches) else { return Verdict::Unclear };

    let [first, second] = [(0, normal), (1, -normal)].map(|(i, way)| {
        views[i].farthest(touches[i], way).map(|touch| (views[i].thickness(touch, way), touch))
    });
    let second = second.map(|(depth, [yours, mine])| (depth, [mine, yours]));
    let deepest =
        [first, second].into_iter().flatten().reduce(|a, b| if b.0 > a.0 { b } else { a });
    let Some((depth, [mine, yours])) = deepest else { return Verdict::Unclear };
    let squares = [a.convex(Area::square(mine, 1)), b.convex(Area::square(yours, 1))];
    Verdict::Hit(Overlap {
        push: Separation { normal, depth: depth.max(a.tolerance) },
        point: common_point(&squares[0], &squares[1], separation(&squares[0], &squares[1])),
        parts: [a.lattice.part(mine), b.lattice.part(yours)],
    })
}

/// From the first mask toward the other. `None` if one lies within the other.
fn normal(views: &[View; 2], touches: [&[Touch]; 2]) -> Option<DVec2> {
    let sum = views[0].outward(touches[0]) - views[1].outward(touches[1]);
    let pixel = libm::sqrt(views[1].own.to_world.matrix2.determinant().abs());
    let (guess, length) = sum.normalize_and_length();
    if length > 2.0 * f64::from(SMOOTHING) * pixel {
        return Some(guess);
    }
    // So short an overlap says little, and the surfaces around it are asked.
    let guess = if length > 0.1 * pixel {
        guess
    } else if touches[1].is_empty() {
        return None;
    } else {
        let [from, to] =
            views.each_ref().map(|it| it.own.convex(it.own.lattice.cells.bounds()).center);
        (to - from).normalize_or(DVec2::X)
    };
    let [mine, yours] = views[0].farthest(touches[0], guess)?;
    let smooth = views[0].smooth_normal(mine, guess) - views[1].smooth_normal(yours, -guess);
    Some(smooth.normalize_or(guess))
}

impl<'c, 'a> View<'c, 'a> {
    #[inline]
    fn new(own: &'c PlacedCells<'a>, other: &'c PlacedCells<'a>) -> Self {
        let area = own.area_under(&other.convex(other.lattice.cells.bounds()));
        Self { own, other, to_other: other.to_cells * own.to_world, area }
    }

    /// Of the upright box around one of its pixels, in the other's.
    fn half_pixel(&self) -> DVec2 {
        self.to_other.matrix2.abs() * DVec2::splat(0.5)
    }

    /// Visits the edge pixels near the other, each with where its centre is there.
    #[inline(always)]
    fn for_each_edge(&self, mut visit: impl FnMut(IVec2, I64Vec2)) {
        let (across, down) =
            (fixed(self.to_other.matrix2.x_axis), fixed(self.to_other.matrix2.y_axis));
        self.own.lattice.cells.for_each_chunk(self.area, |corner, chunk, own| {
            let (first, columns) =
                (fixed(self.to_other.transform_point2(corner.as_dvec2() + 0.5)), own.columns());
            for y in own.rows() {
                let start = first + down * y as i64;
                for x in set_bits(chunk.edges[y] & columns) {
                    visit(corner + IVec2::new(x as i32, y as i32), start + across * x as i64);
                }
            }
        });
    }

    /// The edge pixels that overlap any of the other's by more than the tolerance.
    #[inline(never)]
    fn overlapping(&self) -> Vec<Touch> {
        let cells = &self.other.lattice.cells;
        // The other's rows and columns are two of the four axes that can part two pixels.
        let (half, bounds) = (fixed(self.half_pixel() - self.other.margin), cells.bounds());
        let (from_other, mut found) = (self.own.to_cells * self.other.to_world, Vec::new());
        let limit = from_other.matrix2.abs() * DVec2::splat(0.5) + 0.5 - self.own.margin;
        self.for_each_edge(|pixel, center| {
            let near =
                Area { min: floor(center - half), max: floor(center + half) + 1 }.within(bounds);
            if near.is_empty() {
                return;
            }
            let solid = cells.window(near).unwrap_or(0);
            let mut candidates = set_bits(solid)
                .map(|bit| near.min + IVec2::new(bit as i32 % WINDOW, bit as i32 / WINDOW));
            let overlaps = |other: &IVec2| {
                let offset =
                    from_other.transform_point2(other.as_dvec2() + 0.5) - (pixel.as_dvec2() + 0.5);
                offset.abs().cmplt(limit).all()
            };
            found.extend(candidates.find(overlaps).map(|other| [pixel, other]));
        });
        found
    }

    /// The edge pixels whose centres are in the other.
    #[inline(never)]
    fn centred_inside(&self) -> Vec<Touch> {
        let (cells, mut found) = (&self.other.lattice.cells, Vec::new());
        self.for_each_edge(|pixel, center| {
            if cells.is_solid(floor(center)) {
                found.push([pixel, floor(center)]);
            }
        });
        found
    }

    /// The sum of the normals of some pixels' exposed sides, each as long as its side.
    fn outward(&self, touches: &[Touch]) -> DVec2 {
        let is_solid = |pixel| i32::from(self.own.lattice.cells.is_solid(pixel));
        let across = |pixel: IVec2, way: IVec2| is_solid(pixel - way) - is_solid(pixel + way);
        let sum: IVec2 = touches
            .iter()
            .map(|&[pixel, _]| IVec2::new(across(pixel, IVec2::X), across(pixel, IVec2::Y)))
            .sum();
        self.normal_in_world(sum.as_dvec2()) * self.own.to_world.matrix2.determinant().abs()
    }

    /// The surface's unit normal at a pixel, or zero where the `guess` is as good.
    fn smooth_normal(&self, pixel: IVec2, guess: DVec2) -> DVec2 {
        let is_solid = |pixel| self.own.lattice.cells.is_solid(pixel);
        let guess = self.own.to_world.matrix2.transpose() * guess;
        let facing = |way: &IVec2| guess.dot(-way.perp().as_dvec2());
        let exposed = WAYS.into_iter().filter(|way| !is_solid(pixel - way.perp()));
        let side = exposed.max_by(|a, b| facing(a).total_cmp(&facing(b)));
        let smooth = side.and_then(|way| PixelSide { pixel, way }.smooth_normal(guess, is_solid));
        smooth.map_or(DVec2::ZERO, |normal| self.normal_in_world(normal).normalize_or_zero())
    }

    fn normal_in_world(&self, normal: DVec2) -> DVec2 {
        self.own.to_cells.matrix2.transpose() * normal
    }

    fn farthest(&self, touches: &[Touch], way: DVec2) -> Option<Touch> {
        let way = self.own.to_world.matrix2.transpose() * way;
        let heights = touches.iter().map(|touch| (way.dot(touch[0].as_dvec2()), touch));
        heights.reduce(|a, b| if b.0 > a.0 { b } else { a }).map(|(_, &touch)| touch)
    }

    /// How far the other mask must move one way, for all of it that is behind a pixel to pass.
    fn thickness(&self, [pixel, mut last]: Touch, way: DVec2) -> f64 {
        let Self { own, other, .. } = self;
        let back = other.to_cells.matrix2 * -way;
        let (step, mut place) =
            (fixed(back / back.abs().max_element()), fixed(last.as_dvec2() + 0.5));
        while other.lattice.cells.is_solid(floor(place)) {
            (last, place) = (floor(place), place + step);
        }
        Separation::along(
            way,
            &own.convex(Area::square(pixel, 1)),
            &other.convex(Area::square(last, 1)),
        )
        .depth
    }
}

#[inline(always)]
fn fixed(vector: DVec2) -> I64Vec2 {
    (vector * ONE).as_i64vec2()
}

#[inline(always)]
fn floor(place: I64Vec2) -> IVec2 {
    (place >> FRACTION).as_ivec2()
}
