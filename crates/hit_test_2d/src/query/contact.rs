use glam::Vec2;

use crate::Part;

/// How two shapes overlap, seen from the first of them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// Unit length, from the first shape toward the other.
    pub normal: Vec2,
    /// Moving the other shape by `normal * depth` separates the two parts that hit. A convex shape
    /// is taken out of a polygon, polyline, grid or mask as a whole.
    pub depth: f32,
    /// A point that lies in both parts.
    pub point: Vec2,
    /// The moment that this contact describes, as a fraction of the step.
    ///
    /// It is 1, the end of the step, unless a swept shape met the other on its way. Then the
    /// contact is that of the first touch, and its depth is 0. Only a new pair
    /// that began its way inside and ended outside has time 0, with the depth that it had then.
    pub time_of_impact: f32,
    /// What was hit on the first shape.
    pub part: Part,
    /// What was hit on the other shape.
    pub other_part: Part,
}

impl Contact {
    /// Whether a sweep found the two overlapping before either had moved.
    #[inline(always)]
    pub(crate) fn is_at_start(&self) -> bool {
        self.time_of_impact == 0.0
    }

    /// The same contact, seen from the other shape.
    #[inline]
    #[must_use]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, part: self.other_part, other_part: self.part, ..self }
    }
}
