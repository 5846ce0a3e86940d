//! Turns any closed rings into sides that never cross and have the inside on their left.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{DVec2, Vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::IntOverlayOptions;
use i_overlay::core::simplify::Simplify;
use i_overlay::i_float::int::point::IntPoint;

use super::chain::{Chain, Segment, add_run};
use crate::{Bounds, Invalid, Quad, ROUNDING};

/// The most pairs of one polygon's sides that may cross or touch.
pub const MAX_CROSSINGS: usize = 100_000;

/// Sides that crowd without crossing are as much work. These bound the pairs of boxes to try.
const MOST_TRIES: usize = 8_000_000;
const TRIES_PER_SIDE: usize = 32;

/// Half the width of the grid on which crossings are worked out. It is far finer than `f32`.
const GRID: f64 = (1 << 29) as f64;

pub(super) fn untangle(
    mut sides: Vec<Segment>,
    mut rings: Vec<Range<usize>>,
) -> Result<Chain, Invalid> {
    rings.retain(|ring| !ring.is_empty());
    if rings.len() == 1 && is_clockwise(&sides) {
        reverse(&mut sides);
    }
    let given = Chain::new(sides, rings.clone(), 0.0);
    let mut tangles = Tangles {
        chain: &given,
        meetings: Vec::new(),
        tries_left: MOST_TRIES + TRIES_PER_SIDE * given.segments().len(),
    };
    if !rings.is_empty() {
        tangles.within(0)?;
    }
    let meetings = tangles.meetings;
    Ok(if meetings.is_empty() && rings.len() <= 1 {
        given
    } else {
        resolve(&given, &rings, &meetings)
    })
}

fn is_clockwise(ring: &[Segment]) -> bool {
    let from_first = |vertex: Vec2| vertex.as_dvec2() - ring[0].ends[0].as_dvec2();
    ring.iter().map(|side| from_first(side.ends[0]).perp_dot(from_first(side.ends[1]))).sum::<f64>()
        < 0.0
}

fn reverse(ring: &mut [Segment]) {
    let last = ring.len() as u32 - 1;
    ring.reverse();
    for side in ring {
        side.ends.reverse();
        side.neighbours = [1, 0].map(|end| side.neighbours[end].map(|index| last - index));
    }
}

/// Finds the pairs of sides that meet, other than neighbours at their joint.
struct Tangles<'a> {
    chain: &'a Chain,
    meetings: Vec<[u32; 2]>,
    tries_left: usize,
}

type Cover = (Quad, Result<[u32; 2], u32>);

impl Tangles<'_> {
    fn within(&mut self, node: u32) -> Result<(), Invalid> {
        let (_, Ok([first, second])) = self.chain.cover(node) else { return Ok(()) };
        self.within(first)?;
        self.within(second)?;
        self.between(self.chain.cover(first), self.chain.cover(second))
    }

    fn between(&mut self, a: Cover, b: Cover) -> Result<(), Invalid> {
        self.tries_left = self.tries_left.checked_sub(1).ok_or(Invalid::TooTangled)?;
        let size = |(quad, _): &Cover| quad.extents().element_sum();
        let (halves, other) = match (a.1, b.1) {
            (Err(first), Err(second)) => {
                self.meetings
                    .extend(meet(self.chain.segments(), first, second).then_some([first, second]));
                return if self.meetings.len() > MAX_CROSSINGS {
                    Err(Invalid::TooTangled)
                } else {
                    Ok(())
                };
            }
            _ if are_apart(&a.0, &b.0) => return Ok(()),
            (Ok(halves), Err(_)) => (halves, b),
            (Ok(halves), Ok(_)) if size(&a) > size(&b) => (halves, b),
            (_, Ok(halves)) => (halves, a),
        };
        halves.into_iter().try_for_each(|half| self.between(self.chain.cover(half), other))
    }
}

fn are_apart(a: &Quad, b: &Quad) -> bool {
    let offset = b.center.as_dvec2() - a.center.as_dvec2();
    let axes = [a.half_x, a.half_y, b.half_x, b.half_y].map(DVec2::from);
    let reach = |along: DVec2| axes.iter().map(|axis| along.perp_dot(*axis).abs()).sum::<f64>();
    axes.iter().any(|&along| along.perp_dot(offset).abs() > reach(along))
}

fn meet(sides: &[Segment], first: u32, second: u32) -> bool {
    let [a, b] = [first, second].map(|index| sides[index as usize]);
    let [[a0, a1], [b0, b1]] = [a, b].map(|side| side.ends.map(DVec2::from));
    if a.neighbours.contains(&Some(second)) {
        // One may fold back along the other.
        return (a1 - a0).perp_dot(b1 - b0) == 0.0 && (a1 - a0).dot(b1 - b0) < 0.0;
    }
    let straddles = |from: DVec2, to: DVec2, p: DVec2, q: DVec2| {
        (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) <= 0.0
    };
    let boxes_meet = a0.min(a1).cmple(b0.max(b1)).all() && b0.min(b1).cmple(a0.max(a1)).all();
    boxes_meet && straddles(a0, a1, b0, b1) && straddles(b0, b1, a0, a1)
}

/// `i_overlay` does the hard part, on whole numbers. The given vertices come back as they were.
fn resolve(given: &Chain, rings: &[Range<usize>], meetings: &[[u32; 2]]) -> Chain {
    let vertices = || given.segments().iter().map(|side| side.ends[0]);
    let Bounds { min, max } = Bounds::of(vertices());
    let center = min.as_dvec2().midpoint(max.as_dvec2());
    let cell = libm::scalbn(2.0, libm::ilogb((max.as_dvec2() - center).max_element())) / GRID;
    let on_grid = |vertex: Vec2| {
        ((vertex.as_dvec2() - center) / cell).to_array().map(|it| libm::round(it) as i32)
    };
    let mut known: Vec<_> = vertices().map(|vertex| (on_grid(vertex), vertex)).collect();
    known.sort_by_key(|&(point, _)| point);
    let off_grid = |&IntPoint { x, y }: &IntPoint<i32>| {
        let first = known.get(known.partition_point(|&(point, _)| point < [x, y]));
        let crossing = (center + DVec2::new(x.into(), y.into()) * cell).as_vec2();
        first.filter(|(point, _)| *point == [x, y]).map_or(crossing, |&(_, vertex)| vertex)
    };

    let contour = |ring: &Range<usize>| {
        let points = given.segments()[ring.clone()].iter().map(|side| on_grid(side.ends[0]));
        points.map(|[x, y]| IntPoint::new(x, y)).collect::<Vec<_>>()
    };
    let contours: Vec<_> = rings.iter().map(contour).collect();
    let shapes = contours.simplify(FillRule::EvenOdd, IntOverlayOptions::keep_all_points());

    let (mut sides, mut runs) = (Vec::new(), Vec::new());
    let crossings = Crossings::new(given.segments(), meetings);
    for contour in shapes.iter().flatten() {
        let ring: Vec<_> = contour.iter().map(off_grid).collect();
        let with_part = |(i, &vertex): (usize, &Vec2)| {
            let (start, next) = (
                center + DVec2::new(contour[i].x.into(), contour[i].y.into()) * cell,
                ring[(i + 1) % ring.len()],
            );
            let middle = vertex.as_dvec2().midpoint(next.as_dvec2());
            let margin = 64.0 * cell
                + f64::from(2.0 * ROUNDING)
                    * (middle.abs().max_element() + f64::from(vertex.abs().max_element()));
            let mut nearest =
                NearestSide { point: middle, best: (f64::INFINITY, given.segments()[0]) };
            crossings
                .near(start, 64.0 * cell)
                .for_each(|side| nearest.offer(&given.segments()[side as usize]));
            if nearest.best.0 > margin * margin {
                given.for_each_near(0, middle, margin, &mut |_, side| {
                    nearest.offer(side);
                    true
                });
            }
            (vertex, nearest.best.1.part)
        };
        runs.push(add_run(&mut sides, ring.iter().enumerate().map(with_part), true));
    }
    rejoin_at_pinches(&mut sides);
    Chain::new(sides, runs, 0.0)
}

/// Which given sides cross where, from left to right. In a scribble, every box of the tree is near
/// every point, so that is no quick way to the side that a piece came from.
struct Crossings(Vec<(DVec2, [u32; 2])>);

impl Crossings {
    fn new(sides: &[Segment], meetings: &[[u32; 2]]) -> Self {
        let crossing = |&pair: &[u32; 2]| {
            let [[a0, a1], [b0, b1]] = pair.map(|it| sides[it as usize].ends.map(DVec2::from));
            let along = (b0 - a0).perp_dot(b1 - b0) / (a1 - a0).perp_dot(b1 - b0);
            along.is_finite().then(|| (a0.lerp(a1, along), pair))
        };
        let mut all: Vec<_> = meetings.iter().filter_map(crossing).collect();
        all.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x).then(a.1.cmp(&b.1)));
        Self(all)
    }

    /// Some of the sides that cross near a point.
    fn near(&self, point: DVec2, margin: f64) -> impl Iterator<Item = u32> {
        let first = self.0.partition_point(|it| it.0.x < point.x - margin);
        let column =
            self.0[first..].iter().take(8).take_while(move |it| it.0.x <= point.x + margin);
        column.filter(move |it| (it.0.y - point.y).abs() <= margin).flat_map(|it| it.1)
    }
}

struct NearestSide {
    point: DVec2,
    /// With the square of its distance.
    best: (f64, Segment),
}

impl NearestSide {
    fn offer(&mut self, side: &Segment) {
        let [from, to] = side.ends.map(DVec2::from);
        let along =
            ((self.point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
        let distance = from.lerp(to, along).distance_squared(self.point);
        if distance < self.best.0 {
            self.best = (distance, *side);
        }
    }
}

/// In radians, from one way to the next.
pub(super) fn left_turn(before: DVec2, after: DVec2) -> f64 {
    libm::atan2(before.perp_dot(after), before.dot(after))
}

/// Where several corners share a vertex, joins the two sides of each filled one. Each joint then
/// tells truly what is inside near it.
fn rejoin_at_pinches(sides: &mut [Segment]) {
    // Adding zero makes a negative zero positive.
    let key = |vertex: Vec2| (vertex + 0.0).to_array().map(f32::to_bits);
    let way = |side: &Segment| side.ends[1].as_dvec2() - side.ends[0].as_dvec2();
    let mut starts: Vec<_> =
        (0..).zip(&*sides).map(|(index, side)| (key(side.ends[0]), index)).collect();
    starts.sort_unstable();
    for pinch in starts.chunk_by(|a, b| a.0 == b.0).filter(|pinch| pinch.len() > 1) {
        let arriving: Vec<_> =
            pinch.iter().filter_map(|&(_, it)| sides[it as usize].neighbours[0]).collect();
        for from in arriving {
            let turn =
                |index: u32| left_turn(way(&sides[from as usize]), way(&sides[index as usize]));
            let leaving = pinch.iter().map(|&(_, index)| index);
            let Some(to) = leaving.max_by(|&a, &b| turn(a).total_cmp(&turn(b))) else {
                continue;
            };
            sides[from as usize].neighbours[1] = Some(to);
            sides[to as usize].neighbours[0] = Some(from);
        }
    }
}
