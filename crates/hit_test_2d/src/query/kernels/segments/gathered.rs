//! The segments near one test, in `f32` and measured from a point close by.

use arrayvec::ArrayVec;
use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};
use glam::{DAffine2, DVec2, Mat2, Vec2};

use super::LARGEST;
use super::lanes::{Vec2x8, lane};
use super::source::Source;
use crate::Bounds;
use crate::shape::lattice::Area;
use crate::shape::{EightSegments, FourPoints, Layout, SPARE};

/// A test with more segments around it is left to the trees.
pub(super) const MOST_EIGHTS: usize = 64;

/// So is one that spans more cells.
const WIDEST: i32 = 512;

#[derive(Clone, Copy)]
pub(super) struct Eight {
    pub segments: EightSegments,
    /// The unit normal on the right of each, where the outside is.
    pub outward: [[f32; 8]; 2],
}

/// An [`Eight`] in registers.
#[derive(Clone, Copy)]
pub(super) struct Loaded<S: Simd> {
    pub from: Vec2x8<S>,
    pub to: Vec2x8<S>,
    pub radius: f32x8<S>,
    pub outward: Vec2x8<S>,
}

impl Eight {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Loaded<S> {
        Loaded {
            from: Vec2x8::load(simd, &self.segments.ends[0]),
            to: Vec2x8::load(simd, &self.segments.ends[1]),
            radius: f32x8::load_array_ref(simd, &self.segments.radius),
            outward: Vec2x8::load(simd, &self.outward),
        }
    }
}

pub(super) struct Gathered<'a> {
    pub source: &'a Source<'a>,
    pub level: Level,
    /// In the world.
    pub origin: DVec2,
    /// From there to the kind's own space. It is only worked out for a kind that is not small.
    pub to_local: DAffine2,
    pub eights: ArrayVec<Eight, MOST_EIGHTS>,
    /// How many there are. For points it may count spare lanes.
    pub len: usize,
    /// For each segment of a long chain its index, and of a lattice its first and last cell.
    pub tags: ArrayVec<[u32; 2], { 8 * MOST_EIGHTS }>,
    /// Whether they are all that the kind has.
    pub are_all: bool,
    /// The largest coordinate, which rounding goes by.
    pub size: f32,
}

impl<'a> Gathered<'a> {
    #[inline(always)]
    pub fn new(source: &'a Source<'a>, origin: DVec2, level: Level) -> Self {
        let to_local = if source.is_small() {
            DAffine2::IDENTITY
        } else {
            let DAffine2 { matrix2, translation } = source.frame.transform;
            DAffine2 { matrix2, translation: translation - origin }.inverse()
        };
        let (eights, tags) = (ArrayVec::new(), ArrayVec::new());
        Self {
            source,
            level,
            origin,
            to_local,
            eights,
            len: 0,
            tags,
            are_all: source.is_small(),
            size: 0.0,
        }
    }

    /// Replaces them with all that come into a box, and maybe more. `None` if they are too many.
    #[inline]
    pub fn gather(&mut self, region: Bounds) -> Option<()> {
        self.eights.clear();
        self.tags.clear();
        dispatch!(self.level, simd => self.gather_with(simd, region))
    }

    #[inline(always)]
    fn gather_with<S: Simd>(&mut self, simd: S, region: Bounds) -> Option<()> {
        let unplaced = |segments| Eight { segments, outward: [[0.0; 8]; 2] };
        let base = match self.source.layout {
            Layout::Points(fours) => {
                self.eights.extend(fours.chunks(2).map(eight_points).map(unplaced));
                self.len = 4 * fours.len();
                DVec2::ZERO
            }
            Layout::Few(few) => {
                few.eights.iter().for_each(|&eight| self.eights.push(unplaced(eight)));
                self.len = few.parts.len();
                few.center.into()
            }
            Layout::Chain(chain) => {
                let (center, half) = self.local_box(region);
                if !center.abs().cmplt(DVec2::splat(LARGEST.into())).all() {
                    return None;
                }
                self.len = 0;
                chain.for_each_near(0, center, half.length(), &mut |index, segment| {
                    let ends = segment.ends.map(|end| (end.as_dvec2() - center).as_vec2());
                    self.push(ends, chain.radius(), [index; 2])
                });
                center
            }
            Layout::Cells(lattice) => {
                let (center, half) = self.local_box(region);
                let all = lattice.cells.bounds();
                let area = Area::under(center - half, center + half).within(all);
                // Then the rest costs less than a second round would.
                self.are_all = (3 * area.size()).cmpge(2 * all.size()).all();
                let area = if self.are_all { all } else { area };
                if area.size().max_element() > WIDEST {
                    return None;
                }
                self.len = 0;
                lattice.cells.for_each_run(
                    area,
                    !lattice.is_mask,
                    #[inline(always)]
                    |run| {
                        let tag = run.cells.map(|cell| (cell.x | cell.y << 16) as u32);
                        self.push(run.ends, 0.0, tag);
                    },
                );
                area.min.as_dvec2()
            }
        };
        self.place(simd, base);
        (self.len <= 8 * MOST_EIGHTS && self.size < 0.1 * LARGEST).then_some(())
    }

    #[inline(always)]
    fn local_box(&self, region: Bounds) -> (DVec2, DVec2) {
        let half = self.to_local.matrix2.abs() * (region.size() * 0.5).as_dvec2();
        (self.to_local.transform_point2(region.center().into()), half)
    }

    /// Returns whether there was room.
    #[inline(always)]
    fn push(&mut self, ends: [Vec2; 2], radius: f32, tag: [u32; 2]) -> bool {
        let (lane, has_room) = (self.len % 8, self.tags.try_push(tag).is_ok());
        self.len += 1;
        if has_room && lane == 0 {
            self.eights.push(Eight { segments: EightSegments::NONE, outward: [[0.0; 8]; 2] });
        }
        if let Some(eight) = self.eights.last_mut() {
            eight.segments.set(lane, ends, radius);
        }
        has_room
    }

    /// Brings segments that are measured from a point of the kind's own space to the world.
    #[inline(always)]
    fn place<S: Simd>(&mut self, simd: S, base: DVec2) {
        let frame = self.source.frame;
        let axes: Mat2 = frame.transform.matrix2.as_mat2();
        let offset = (frame.transform.transform_point2(base) - self.origin).as_vec2();
        let (first, mut size) = (usize::from(self.is_mirrored()), f32x8::splat(simd, 0.0));
        for Eight { segments: EightSegments { ends, radius }, outward } in &mut self.eights {
            let from = Vec2x8::load(simd, &ends[first]).transformed(axes, offset);
            let to = Vec2x8::load(simd, &ends[1 - first]).transformed(axes, offset);
            let own = f32x8::load_array_ref(simd, radius);
            let scaled = own.simd_gt(0.0).select(own * frame.scale as f32, own);
            size = size.max(from.x.abs().max(from.y.abs())).max(to.x.abs().max(to.y.abs()));
            size = size.max(scaled);
            *ends = [from.to_arrays(), to.to_arrays()];
            *radius = scaled.to_array();
            *outward = Vec2x8 { x: to.y - from.y, y: from.x - to.x }.direction().to_arrays();
        }
        self.size = size.reduce_max().max(offset.abs().max_element());
    }

    #[inline(always)]
    pub fn is_mirrored(&self) -> bool {
        self.source.frame.transform.matrix2.determinant() < 0.0
    }

    #[inline(always)]
    pub fn ends(&self, index: usize) -> [Vec2; 2] {
        let [from, to] = &self.eights[index / 8].segments.ends;
        [lane(from, index), lane(to, index)]
    }

    /// Negative for a spare lane.
    #[inline(always)]
    pub fn radius(&self, index: usize) -> f32 {
        self.eights[index / 8].segments.radius[index % 8]
    }

    #[inline(always)]
    pub fn outward(&self, index: usize) -> Vec2 {
        lane(&self.eights[index / 8].outward, index)
    }

    /// Around them all.
    pub fn bounds(&self) -> Bounds {
        dispatch!(self.level, simd => self.bounds_with(simd))
    }

    #[inline(always)]
    fn bounds_with<S: Simd>(&self, simd: S) -> Bounds {
        let mut highest = [f32x8::splat(simd, SPARE); 4];
        for eight in &self.eights {
            let Loaded { from, to, radius, .. } = eight.load(simd);
            let (left, down) = (-from.x.min(to.x), -from.y.min(to.y));
            for (all, own) in
                highest.iter_mut().zip([left, down, from.x.max(to.x), from.y.max(to.y)])
            {
                *all = all.max(own + radius);
            }
        }
        let [left, down, right, up] = highest;
        Bounds {
            min: -Vec2::new(left.reduce_max(), down.reduce_max()),
            max: Vec2::new(right.reduce_max(), up.reduce_max()),
        }
    }

    /// Whether a ray to the right from a point crosses an odd number of them.
    #[inline]
    pub fn is_crossed_oddly(&self, point: Vec2) -> bool {
        dispatch!(self.level, simd => self.is_crossed_oddly_with(simd, point))
    }

    #[inline(always)]
    fn is_crossed_oddly_with<S: Simd>(&self, simd: S, point: Vec2) -> bool {
        let (point, mut crossed) = (Vec2x8::splat(simd, point), 0);
        for eight in &self.eights {
            let Loaded { from, to, outward, .. } = eight.load(simd);
            let (starts_above, ends_above) = (from.y.simd_gt(point.y), to.y.simd_gt(point.y));
            let is_on_left = outward.dot(point - from).simd_lt(0.0);
            crossed ^= ((starts_above ^ ends_above) & !(is_on_left ^ ends_above)).to_bitmask();
        }
        crossed.count_ones() % 2 == 1
    }
}

#[inline(always)]
fn eight_points(fours: &[FourPoints]) -> EightSegments {
    let (low, high) = (fours[0], fours.get(1).copied().unwrap_or(FourPoints::NONE));
    let row = |low: glam::Vec4, high: glam::Vec4| {
        [low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w]
    };
    let centers = [row(low.x, high.x), row(low.y, high.y)];
    let spare = glam::Vec4::splat(SPARE);
    EightSegments { ends: [centers; 2], radius: row(low.radius.max(spare), high.radius.max(spare)) }
}
