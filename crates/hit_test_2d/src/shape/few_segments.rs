//! A few segments again, laid out for trying eight at a time.

use alloc::boxed::Box;

use glam::Vec2;

use super::chain::Segment;
use crate::{Bounds, Part};

/// With more, it is quicker to look for those that are near.
pub(crate) const FEW_SEGMENTS: usize = 32;

/// The radius in a lane that has no segment. It is farther from everything than shapes can be.
pub(crate) const SPARE: f32 = -1e25;

/// Each end has a row of x and one of y. Joined segments have the very same numbers at their joint.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(32))]
pub(crate) struct EightSegments {
    pub ends: [[[f32; 8]; 2]; 2],
    pub radius: [f32; 8],
}

impl EightSegments {
    pub const NONE: Self = Self { ends: [[[0.0; 8]; 2]; 2], radius: [SPARE; 8] };

    #[inline(always)]
    pub fn set(&mut self, lane: usize, ends: [Vec2; 2], radius: f32) {
        for ([x, y], end) in self.ends.iter_mut().zip(ends) {
            (x[lane], y[lane]) = (end.x, end.y);
        }
        self.radius[lane] = radius;
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct FewSegments {
    /// They are measured from here.
    pub center: Vec2,
    pub eights: Box<[EightSegments]>,
    /// One for each.
    pub parts: Box<[Part]>,
}

impl FewSegments {
    pub(super) fn new(segments: &[Segment], radius: f32) -> Option<Self> {
        (1..=FEW_SEGMENTS).contains(&segments.len()).then(|| {
            let center = Bounds::of(segments.iter().flat_map(|it| it.ends)).center();
            let eight = |segments: &[Segment]| {
                let mut eight = EightSegments::NONE;
                for (lane, segment) in segments.iter().enumerate() {
                    eight.set(lane, segment.ends.map(|end| end - center), radius);
                }
                eight
            };
            Self {
                center,
                eights: segments.chunks(8).map(eight).collect(),
                parts: segments.iter().map(|it| it.part).collect(),
            }
        })
    }
}
