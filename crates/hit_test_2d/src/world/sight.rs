//! All that can be seen from a point.
//!
//! The view is cut into wedges. Within one, a direction is a slope, and one over the depth of any line is
//! linear in that. So what is seen is the highest of some straight pieces.

use alloc::vec::Vec;
use core::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, Vec2};

use super::query::{FARTHEST, Filter, Space, in_range};
use crate::bvh::Area;
use crate::math::heading;
use crate::query::Screen;
use crate::{Bounds, ROUNDING};

/// A chord of this angle strays from the rim by less than 1/1,000 of the range.
const RIM_ANGLE: f64 = TAU / 80.0;

const USUAL_SCREENS: usize = 256;

impl Space<'_> {
    /// The outline of all that is seen from `eye`, anticlockwise. `opening` is the whole angle about
    /// `facing`. Unless that is a full turn, the outline begins with the eye. From inside a shape it is empty.
    pub fn field_of_view(
        &self,
        eye: Vec2,
        facing: Vec2,
        opening: f32,
        range: f32,
        filter: Filter<impl Fn(u32) -> bool>,
    ) -> Vec<Vec2> {
        let facing = facing.as_dvec2().try_normalize();
        let Some(facing) = facing.filter(|_| in_range(eye) && opening > 0.0 && range > 0.0) else {
            return Vec::new();
        };
        let mut is_blind = false;
        self.at_point(eye, Filter { layers: filter.layers, accept: &filter.accept }, |_, _| {
            is_blind = true
        });
        if is_blind {
            return Vec::new();
        }
        let opening = f64::from(opening).min(TAU);
        let wedges = libm::ceil(opening / FRAC_PI_2);
        let chords = libm::ceil(opening / wedges / RIM_ANGLE) as usize;
        let turn = heading(opening / wedges / chords as f64);
        let first = heading(-0.5 * opening).rotate(facing) * f64::from(range.min(FARTHEST));
        let rim = core::iter::successors(Some(first), |&it| Some(turn.rotate(it)));
        let rim: Vec<_> = rim.take(wedges as usize * chords + 1).collect();

        let region = Bounds::of(rim.iter().map(|it| eye + it.as_vec2()).chain([eye]));
        let (screens, tolerance) = self.screens(eye, range, region, &filter);

        let is_full = opening == TAU;
        let mut ring = Ring { points: Vec::new(), tolerance: 4.0 * f64::from(tolerance) };
        let (mut wedge, mut chosen) = (Wedge::default(), alloc::vec![0; screens.len()]);
        for start in (0..rim.len() - 1).step_by(chords) {
            wedge.begin(&rim[start..=start + chords]);
            // Without a branch, as none could be predicted.
            let mut count = 0;
            for (index, screen) in screens.iter().enumerate() {
                chosen[count] = index;
                count += usize::from(wedge.holds_some_of(screen));
            }
            chosen[..count].iter().for_each(|&it| wedge.add(&screens[it]));
            wedge.for_each_point(|point| ring.push(point));
        }
        if is_full {
            ring.close();
        }
        let points = ring.points.into_iter().map(|it| (it + eye.as_dvec2()).as_vec2());
        (!is_full).then_some(eye).into_iter().chain(points).collect()
    }

    /// The nearest first, as those hide most of the others at once. With the largest tolerance of any.
    fn screens(
        &self,
        eye: Vec2,
        range: f32,
        region: Bounds,
        filter: &Filter<impl Fn(u32) -> bool>,
    ) -> (Vec<Screen>, f32) {
        let (mut found, mut shapes) = (Vec::with_capacity(USUAL_SCREENS), Vec::new());
        let mut tolerance = ROUNDING * eye.abs().max_element();
        self.search(&Area(region), filter, 0.0, |id, placed, _| {
            let first = found.len();
            placed.add_screens(eye.into(), range.into(), region, &mut found);
            shapes.push((self.world.rank(id), first..found.len()));
            tolerance = tolerance.max(placed.obb.tolerance);
        });
        // Ties go by rank, so that the order in the index plays no part.
        shapes.sort_unstable_by_key(|it| it.0);
        let ranked: Vec<_> = shapes.into_iter().flat_map(|it| it.1).collect();
        let key =
            |(&index, nth): (&usize, u64)| u64::from(found[index].remoteness.to_bits()) << 32 | nth;
        let mut keys: Vec<_> = ranked.iter().zip(0..).map(key).collect();
        keys.sort_unstable();
        (keys.into_iter().map(|key| found[ranked[key as u32 as usize]]).collect(), tolerance)
    }
}

/// What is seen from a slope on, up to that of the next.
#[derive(Clone, Copy)]
struct Stretch {
    slope: f64,
    /// That of a [`Screen`], along the wedge and across it.
    line: DVec2,
}

fn nearness(line: DVec2, slope: f64) -> f64 {
    line.x + line.y * slope
}

/// No wider than a right angle.
#[derive(Default)]
struct Wedge {
    ahead: DVec2,
    /// The slope of its left edge.
    edge: f64,
    /// From right to left. The last only marks that edge.
    stretches: Vec<Stretch>,
    spare: Vec<Stretch>,
}

impl Wedge {
    fn begin(&mut self, rim: &[DVec2]) {
        let last = rim[rim.len() - 1];
        self.ahead = (rim[0] + last).normalize();
        let ahead = self.ahead;
        let slope = |point: DVec2| ahead.perp_dot(point) / ahead.dot(point);
        self.edge = slope(last);
        let chord = |ends: &[DVec2]| {
            let middle = within(ahead, ends[0].midpoint(ends[1]));
            Stretch { slope: slope(ends[0]), line: middle / middle.length_squared() }
        };
        self.stretches.clear();
        self.stretches.extend(rim.windows(2).map(chord));
        self.stretches[0].slope = -self.edge;
        self.stretches.push(Stretch { slope: self.edge, line: DVec2::ZERO });
    }

    /// Whether a point is to the left of its right edge, and of its left one.
    #[inline]
    fn is_past(&self, point: DVec2) -> [bool; 2] {
        let DVec2 { x, y } = within(self.ahead, point);
        [y > -self.edge * x, y >= self.edge * x]
    }

    #[inline]
    fn holds_some_of(&self, screen: &Screen) -> bool {
        let [from, to] = screen.ends.map(|it| self.is_past(it));
        from[0] & !from[1] | !from[0] & to[0]
    }

    /// It must hold some of that.
    #[inline]
    fn add(&mut self, screen: &Screen) {
        let [a, b] = screen.ends;
        let slope = |it: DVec2| {
            (self.ahead.perp_dot(it) / self.ahead.dot(it)).max(-self.edge).min(self.edge)
        };
        let from = if self.is_past(a)[0] { slope(a) } else { -self.edge };
        let to = if self.is_past(b)[1] { self.edge } else { slope(b) };
        if from >= to {
            return;
        }
        let line = within(self.ahead, screen.line);
        let first = self.stretches.partition_point(|it| it.slope <= from).saturating_sub(1);
        let leads = |old: &[Stretch]| {
            [old[0].slope.max(from), old[1].slope.min(to)]
                .map(|slope| nearness(line - old[0].line, slope))
        };
        let mut behind = self.stretches[first..].windows(2).take_while(|it| it[0].slope < to);
        if !behind.any(|it| leads(it).iter().any(|&it| it > 0.0)) {
            return;
        }
        let mut end = first;
        self.spare.clear();
        while let Some(&[old, next]) =
            self.stretches.get(end..end + 2).filter(|it| it[0].slope < to)
        {
            let (left, right) = (next.slope.min(to), old.slope.max(from));
            let leads = leads(&[old, next]);
            let crossing = || right + (left - right) * leads[0] / (leads[0] - leads[1]);
            let [start, stop] = match leads.map(|it| it > 0.0) {
                [true, true] => [right, left],
                [true, false] => [right, crossing()],
                [false, true] => [crossing(), left],
                [false, false] => [next.slope; 2],
            };
            let parts =
                [(old.slope, start, old.line), (start, stop, line), (stop, next.slope, old.line)];
            for (slope, until, line) in parts {
                if slope < until && self.spare.last().is_none_or(|it| it.line != line) {
                    self.spare.push(Stretch { slope, line });
                }
            }
            end += 1;
        }
        self.stretches.splice(first..end, self.spare.iter().copied());
    }

    fn for_each_point(&self, mut visit: impl FnMut(DVec2)) {
        for pair in self.stretches.windows(2) {
            for slope in [pair[0].slope, pair[1].slope] {
                visit((self.ahead + self.ahead.perp() * slope) / nearness(pair[0].line, slope));
            }
        }
    }
}

/// Along a unit vector, and to its left.
#[inline]
fn within(ahead: DVec2, point: DVec2) -> DVec2 {
    DVec2::new(ahead.dot(point), ahead.perp_dot(point))
}

/// An outline with no point that lies on the way between its neighbours.
struct Ring {
    points: Vec<DVec2>,
    tolerance: f64,
}

impl Ring {
    fn push(&mut self, point: DVec2) {
        if self.points.last().is_some_and(|&last| self.is_between([last, point, last])) {
            return;
        }
        while let [.., before, last] = self.points[..]
            && self.is_between([before, last, point])
        {
            self.points.pop();
        }
        self.points.push(point);
    }

    fn close(&mut self) {
        while let [first, .., before, last] = self.points[..]
            && self.is_between([before, last, first])
        {
            self.points.pop();
        }
        while let [first, second, .., last] = self.points[..]
            && self.is_between([last, first, second])
        {
            self.points.remove(0);
        }
    }

    #[inline]
    fn is_between(&self, [before, point, after]: [DVec2; 3]) -> bool {
        let (way, offset) = (after - before, point - before);
        let tolerance = self.tolerance + 1e-9 * point.abs().max_element();
        let (most, along, aside) = (tolerance * tolerance, offset.dot(way), offset.perp_dot(way));
        if along <= 0.0 || along >= way.length_squared() {
            return offset.length_squared().min(point.distance_squared(after)) <= most;
        }
        aside * aside <= most * way.length_squared()
    }
}
