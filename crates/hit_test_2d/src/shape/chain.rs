//! Runs of joined segments, in a tree of oriented boxes.
//!
//! A group is a stretch of one run, or several whole runs. Neighbours along a run are near each
//! other and point much the same way, so a box turned to fit them is thin however jagged the run.

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

use glam::{DVec2, Vec2};

use super::{FewSegments, Holds, Layout, Node, NodeId, Primitive, fingerprint};
use crate::{Bounds, Part, Quad, ROUNDING};

/// The most vertices that one polygon or polyline may have.
pub const MAX_VERTICES: usize = 1 << 20;

/// Set in the number of a node that is a single segment.
const LEAF: u32 = 1 << 31;

/// The node of the segment with an index.
pub(crate) fn leaf(index: u32) -> NodeId {
    (LEAF | index).into()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment {
    pub ends: [Vec2; 2],
    /// The indices of the segments that are joined to those.
    pub neighbours: [Option<u32>; 2],
    pub part: Part,
}

#[derive(Debug, PartialEq)]
struct Group {
    cover: Quad,
    halves: [u32; 2],
    /// Where its stretch of a run begins and ends. `None` for several whole runs.
    chord: Option<[Vec2; 2]>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Chain {
    few: Option<FewSegments>,
    segments: Box<[Segment]>,
    groups: Box<[Group]>,
    radius: f32,
}

/// Adds the segments between a run of vertices, each of which comes with the part that follows it.
/// A vertex that only rounding tells from the one before it is left out.
pub(super) fn add_run(
    segments: &mut Vec<Segment>,
    vertices: impl Iterator<Item = (Vec2, Part)>,
    is_closed: bool,
) -> Range<usize> {
    let is_same = |a: Vec2, b: Vec2| {
        (a - b).abs().max_element() <= ROUNDING * a.abs().max(b.abs()).max_element()
    };
    let mut run: Vec<(Vec2, Part)> = Vec::new();
    for (vertex, part) in vertices {
        match run.last_mut() {
            Some(last) if is_same(last.0, vertex) => last.1 = part,
            _ => run.push((vertex, part)),
        }
    }
    while is_closed && run.len() > 1 && is_same(run[0].0, run[run.len() - 1].0) {
        run.pop();
    }
    let len = if is_closed && run.len() > 2 {
        run.len()
    } else if is_closed {
        0
    } else {
        run.len().saturating_sub(1)
    };
    let first = segments.len();
    segments.extend((0..len).map(|i| {
        let before = (is_closed || i > 0).then(|| (i + len - 1) % len);
        let after = (is_closed || i + 1 < len).then(|| (i + 1) % len);
        Segment {
            ends: [run[i].0, run[(i + 1) % run.len()].0],
            neighbours: [before, after].map(|it| it.map(|it| (first + it) as u32)),
            part: run[i].1,
        }
    }));
    first..segments.len()
}

impl Chain {
    /// `runs` are the ranges that [`add_run`] gave.
    pub(super) fn new(segments: Vec<Segment>, mut runs: Vec<Range<usize>>, radius: f32) -> Self {
        runs.retain(|run| !run.is_empty());
        let mut builder =
            Builder { segments: &segments, groups: Vec::with_capacity(segments.len()), radius };
        if !runs.is_empty() {
            builder.add(&mut runs);
        }
        Self {
            few: FewSegments::new(&segments, radius),
            groups: builder.groups.into(),
            segments: segments.into(),
            radius,
        }
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    pub fn layout(&self) -> Layout<'_> {
        self.few.as_ref().map_or(Layout::Chain(self), Layout::Few)
    }

    pub fn radius(&self) -> f32 {
        self.radius
    }

    pub fn bounds(&self) -> Option<Bounds> {
        let bounds = Bounds::of(self.segments.iter().flat_map(|segment| segment.ends));
        (!self.segments.is_empty()).then(|| bounds.grown(self.radius))
    }

    pub fn fingerprint(&self) -> u64 {
        let ends = self.segments.iter().flat_map(|segment| segment.ends);
        fingerprint(ends.flat_map(|end| end.to_array()).chain([self.radius]))
    }

    /// A lone segment is its own root.
    #[inline]
    pub fn node(&self, index: NodeId) -> Node<'_> {
        match self.groups.get(index as usize) {
            Some(group) => Node {
                primitive: Primitive::Quad(group.cover),
                holds: Holds::Group(group.halves).widened(),
            },
            None => {
                let Segment { ends, part, .. } = *self.segment(index as u32);
                Node {
                    primitive: Primitive::Capsule { ends, radius: self.radius },
                    holds: Holds::Piece(part),
                }
            }
        }
    }

    #[inline]
    pub fn joint(&self, piece: NodeId, end: usize) -> Option<(NodeId, DVec2)> {
        let index = self.segment(piece as u32).neighbours[end]?;
        Some((leaf(index), self.segment(index).ends[end].into()))
    }

    /// Whether a ray from `point` crosses the runs, which are closed, an odd number of times.
    pub fn encloses(&self, point: DVec2) -> bool {
        self.crosses_oddly(0, point)
    }

    fn crosses_oddly(&self, node: u32, point: DVec2) -> bool {
        let crosses = |ends| crosses(ends, point);
        match self.groups.get(node as usize) {
            None => crosses(self.segment(node).ends),
            // The stretch and its chord make a loop within the cover, which the point is outside of.
            Some(group) if !covers(&group.cover, point, 0.0) => group.chord.is_some_and(crosses),
            Some(group) => {
                group.halves.into_iter().fold(false, |odd, it| odd ^ self.crosses_oddly(it, point))
            }
        }
    }

    pub fn for_each_run(&self, node: u32, region: Bounds, visit: &mut dyn FnMut(NodeId)) {
        match self.groups.get(node as usize) {
            None => visit((node | LEAF).into()),
            Some(group) if !group.cover.bounds().overlaps(region) => {}
            Some(Group { chord: Some(_), halves, .. }) => {
                let mut first = halves[0];
                while let Some(group) = self.groups.get(first as usize) {
                    first = group.halves[0];
                }
                visit(first.into());
            }
            Some(group) => {
                group.halves.into_iter().for_each(|it| self.for_each_run(it, region, visit))
            }
        }
    }

    /// Visits at least the segments that are within `margin` of a point, each with its index, for as
    /// long as that returns `true`.
    pub fn for_each_near(
        &self,
        node: u32,
        point: DVec2,
        margin: f64,
        visit: &mut impl FnMut(u32, &Segment) -> bool,
    ) -> bool {
        match self.groups.get(node as usize) {
            None => visit(node & !LEAF, self.segment(node)),
            Some(group) if covers(&group.cover, point, margin) => {
                group.halves.into_iter().all(|half| self.for_each_near(half, point, margin, visit))
            }
            Some(_) => true,
        }
    }

    /// A box around a node, and its halves or else its segment's index.
    pub fn cover(&self, node: u32) -> (Quad, Result<[u32; 2], u32>) {
        match self.groups.get(node as usize) {
            Some(group) => (group.cover, Ok(group.halves)),
            None => {
                let [from, to] = self.segment(node).ends;
                (fit(&[from, to], to - from, 0.0), Err(node & !LEAF))
            }
        }
    }

    #[inline]
    fn segment(&self, node: u32) -> &Segment {
        &self.segments[(node & !LEAF) as usize]
    }
}

/// Whether a ray to the right from `point` crosses a segment. It is the same in either direction, so a
/// line that is drawn there and back changes nothing, even for a point on it.
#[inline]
pub(super) fn crosses(ends: [Vec2; 2], point: DVec2) -> bool {
    let [from, to] = ends.map(|end| end.as_dvec2() - point);
    (from.y > 0.0) != (to.y > 0.0) && from.perp_dot(to) * if to.y > 0.0 { 1.0 } else { -1.0 } > 0.0
}

fn covers(cover: &Quad, point: DVec2, margin: f64) -> bool {
    let offset = point - cover.center.as_dvec2();
    let [x, y] = [cover.half_x, cover.half_y].map(DVec2::from);
    let is_within = |along: DVec2| {
        offset.perp_dot(along).abs() <= x.perp_dot(y).abs() + margin * along.abs().element_sum()
    };
    is_within(x) && is_within(y)
}

struct Builder<'a> {
    segments: &'a [Segment],
    groups: Vec<Group>,
    radius: f32,
}

impl Builder<'_> {
    /// Returns the number of the node that holds these runs, or this stretch of one.
    fn add(&mut self, runs: &mut [Range<usize>]) -> u32 {
        let segments = self.segments;
        let index = self.groups.len();
        let (cover, chord) = match &*runs {
            [run] if run.len() == 1 => return LEAF | run.start as u32,
            [run] => {
                let chord = [segments[run.start].ends[0], segments[run.end - 1].ends[1]];
                (self.cover(runs, chord[1] - chord[0]), Some(chord))
            }
            _ => (self.cover(runs, Vec2::Y), None),
        };
        self.groups.push(Group { cover, halves: [0; 2], chord });
        self.groups[index].halves = if let [run] = &*runs {
            let middle = run.start.midpoint(run.end);
            [run.start..middle, middle..run.end].map(|half| self.add(&mut [half]))
        } else {
            let start = |run: &Range<usize>| segments[run.start].ends[0];
            let (axis, middle) =
                (Bounds::of(runs.iter().map(start)).size().max_position(), runs.len() / 2);
            runs.select_nth_unstable_by(middle, |a, b| {
                start(a)[axis].total_cmp(&start(b)[axis]).then(a.start.cmp(&b.start))
            });
            let (first, second) = runs.split_at_mut(middle);
            [self.add(first), self.add(second)]
        };
        index as u32
    }

    /// The smallest of the boxes that are upright, along a given way, and along the longest segment.
    fn cover(&self, runs: &[Range<usize>], way: Vec2) -> Quad {
        let (mut vertices, mut longest) = (Vec::new(), Vec2::ZERO);
        for run in runs {
            vertices.push(self.segments[run.start].ends[0]);
            for &Segment { ends: [from, to], .. } in &self.segments[run.clone()] {
                vertices.push(to);
                if from.distance_squared(to) > longest.length_squared() {
                    longest = to - from;
                }
            }
        }
        let area = |quad: &Quad| quad.half_x.perp_dot(quad.half_y);
        let [upright, others @ ..] =
            [Vec2::X, way, longest].map(|way| fit(&vertices, way, self.radius));
        others.into_iter().fold(upright, |best, it| if area(&it) < area(&best) { it } else { best })
    }
}

/// A box around rounded vertices that lies along a way. It has an area, and holds them for certain.
fn fit(vertices: &[Vec2], way: Vec2, radius: f32) -> Quad {
    let along = way.as_dvec2().normalize_or(DVec2::X);
    let (mut min, mut max) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
    for vertex in vertices.iter().map(|vertex| vertex.as_dvec2()) {
        let at = DVec2::new(along.dot(vertex), along.perp_dot(vertex));
        (min, max) = (min.min(at), max.max(at));
    }
    let radius = f64::from(radius);
    let rounding = f64::from(ROUNDING) * (min.abs().max(max.abs()).element_sum() + radius);
    let half = (max - min) * 0.5 + radius + rounding + 1e-18;
    Quad {
        center: along.rotate(min.midpoint(max)).as_vec2(),
        half_x: (along * half.x).as_vec2(),
        half_y: (along.perp() * half.y).as_vec2(),
    }
}
