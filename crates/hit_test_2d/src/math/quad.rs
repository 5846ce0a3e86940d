use glam::{Affine2, Vec2};

use crate::{Bounds, Corner};

/// A rectangle under any affine transform: a centre, and the vectors to the middles of two sides.
///
/// This form needs no trigonometry, and mirroring and shear come free. A zero vector leaves a
/// segment, and two leave a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Quad {
    /// The middle.
    pub center: Vec2,
    /// From the middle to the middle of the right side.
    pub half_x: Vec2,
    /// From the middle to the middle of the top side.
    pub half_y: Vec2,
}

impl Quad {
    /// An upright rectangle of this full width and height, centred on the origin.
    ///
    /// A negative size counts as its magnitude.
    #[inline]
    pub fn new(size: Vec2) -> Self {
        let half = size.abs() * 0.5;
        Self { center: Vec2::ZERO, half_x: Vec2::new(half.x, 0.0), half_y: Vec2::new(0.0, half.y) }
    }

    /// Turned anticlockwise about its own centre, in radians.
    #[inline(always)]
    #[must_use]
    pub fn turned(self, angle: f32) -> Self {
        if angle == 0.0 {
            return self;
        }
        let (sin, cos) = libm::sincosf(angle);
        let turn = Vec2::new(cos, sin);
        Self { half_x: turn.rotate(self.half_x), half_y: turn.rotate(self.half_y), ..self }
    }

    /// Moved by `offset`.
    #[inline]
    #[must_use]
    pub fn moved(self, offset: Vec2) -> Self {
        Self { center: self.center + offset, ..self }
    }

    /// With `transform` applied.
    #[inline(always)]
    #[must_use]
    pub fn transformed(self, transform: Affine2) -> Self {
        Self {
            center: transform.transform_point2(self.center),
            half_x: transform.transform_vector2(self.half_x),
            half_y: transform.transform_vector2(self.half_y),
        }
    }

    /// Where one corner is.
    pub fn corner(&self, corner: Corner) -> Vec2 {
        let [x, y] = corner.signs();
        self.center + (self.half_x * x + self.half_y * y)
    }

    /// Where the corners are, in the order of [`Corner::ALL`].
    pub fn corners(&self) -> [Vec2; 4] {
        Corner::ALL.map(|corner| self.corner(corner))
    }

    /// The upright box around it.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.center, self.extents())
    }

    /// Half the width and height of the upright box.
    #[inline]
    pub(crate) fn extents(&self) -> Vec2 {
        self.half_x.abs() + self.half_y.abs()
    }

    pub(crate) fn filling(bounds: Bounds) -> Self {
        Self::new(bounds.size()).moved(bounds.center())
    }
}
