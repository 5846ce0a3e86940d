use alloc::vec::Vec;

use glam::{DVec2, Vec2};

use super::chain::{Chain, MAX_VERTICES, Segment, add_run};
use super::kind::check;
use super::{Geometry, Joining, Kind, Layout, Node, NodeId};
use crate::{Bounds, Invalid, Part};

#[derive(Debug, PartialEq)]
pub(super) struct Polyline(Chain);

impl Geometry {
    /// Everything within `radius` of the line through the vertices. Without a radius it is a bare
    /// line, which hits what it crosses. To close it, end with the first vertex again.
    ///
    /// # Errors
    ///
    /// If a number is not finite or out of range, the radius is negative, or there are more than
    /// [`MAX_VERTICES`].
    pub fn polyline(vertices: &[Vec2], radius: f32) -> Result<Self, Invalid> {
        if vertices.len() > MAX_VERTICES {
            return Err(Invalid::TooManyVertices);
        }
        vertices.iter().try_for_each(|&vertex| check(vertex, radius))?;
        let Some((&first, &last)) = vertices.first().zip(vertices.last()) else {
            return Ok(Self::default());
        };
        let mut segments = Vec::new();
        add_run(&mut segments, vertices.iter().copied().zip((0..).map(Part::of_segment)), false);
        let len = segments.len();
        if len == 0 {
            segments.push(Segment {
                ends: [first; 2],
                neighbours: [None; 2],
                part: Part::of_segment(0),
            });
        } else if len > 2 && first == last {
            segments[0].neighbours[0] = Some(len as u32 - 1);
            segments[len - 1].neighbours[1] = Some(0);
        }
        let runs = Vec::from_iter(core::iter::once(0..segments.len()));
        Ok(Polyline(Chain::new(segments, runs, radius)).into())
    }
}

impl Kind for Polyline {
    fn bounds(&self) -> Option<Bounds> {
        self.0.bounds()
    }

    fn node(&self, index: NodeId) -> Node<'_> {
        self.0.node(index)
    }

    fn fingerprint(&self) -> u64 {
        self.0.fingerprint()
    }

    fn layout(&self) -> Option<(Layout<'_>, Option<Joining>)> {
        Some((self.0.layout(), Some(self.joining()?)))
    }

    fn joining(&self) -> Option<Joining> {
        let joining = if self.0.radius() > 0.0 { Joining::ThickLine } else { Joining::BareLine };
        (self.0.segments().len() > 1).then_some(joining)
    }

    fn joint(&self, piece: NodeId, end: usize) -> Option<(NodeId, DVec2)> {
        self.0.joint(piece, end)
    }

    fn for_each_outline(&self, region: Bounds, visit: &mut dyn FnMut(NodeId)) {
        self.0.for_each_run(0, region, visit);
    }
}
