use glam::{Affine2, Mat2, Vec2};

use crate::narrow::Path;
use crate::{Bounds, Quad};

/// How a shape came to be where it is: along a line, turning by the shorter arc about a pivot.
/// It has its present size all the way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    from: Vec2,
    to: Vec2,
    /// The cosine and sine of the turn. Only a sweep needs the angle itself.
    turn: Vec2,
}

impl Motion {
    /// `pivot` is where the pivot is now. `None` if the shape has not moved.
    pub fn between(before: Affine2, now: Affine2, pivot: Vec2) -> Option<Self> {
        let (a, b) = (before.matrix2, now.matrix2);
        // Mirroring is no turn.
        let turn = if a.determinant() * b.determinant() < 0.0 {
            Vec2::X
        } else {
            let cos = a.x_axis.dot(b.x_axis) + a.y_axis.dot(b.y_axis);
            let sin = a.x_axis.perp_dot(b.x_axis) + a.y_axis.perp_dot(b.y_axis);
            if sin == 0.0 && cos >= 0.0 {
                Vec2::X
            } else {
                Vec2::new(cos, sin).normalize_or(Vec2::X)
            }
        };
        let from = before.translation + undo(turn).rotate(pivot - now.translation);
        let moved = before.translation != now.translation || turn != Vec2::X;
        (moved && from.is_finite()).then_some(Self { from, to: pivot, turn })
    }

    /// This motion and a `later` one, as a single one from the first start to the last end.
    pub fn then(&self, later: &Self) -> Self {
        let from = self.from + undo(self.turn).rotate(later.from - self.to);
        Self { from, to: later.to, turn: self.turn.rotate(later.turn) }
    }

    /// Whether [`Self::frame_of`] holds for this rectangle, given in its shape's own space.
    #[inline(always)]
    pub fn shows_frame(local: &Quad) -> bool {
        let is_upright = local.half_x.y == 0.0 && local.half_y.x == 0.0;
        is_upright && local.center == Vec2::ZERO && local.half_x.x >= 0.0 && local.half_y.y >= 0.0
    }

    /// The transform of a rectangle that is upright and centred in its own space, but for scale.
    /// So most rectangles need not keep theirs.
    pub fn frame_of(quad: &Quad) -> Affine2 {
        Affine2::from_mat2_translation(Mat2::from_cols(quad.half_x, quad.half_y), quad.center)
    }

    /// How far the shape that is now `obb` has come.
    pub fn travel(&self, obb: &Quad) -> f32 {
        self.at_start(obb).center.distance(obb.center)
    }

    /// A box around the whole way of the shape that is now `obb`.
    #[inline]
    pub fn bounds(&self, obb: &Quad) -> Bounds {
        let ends = obb.bounds().union(self.at_start(obb).bounds());
        // An arc strays from its chord by at most radius × angle² / 8, and this is no less.
        let radius = ((obb.center - self.to).abs() + obb.extents()).length();
        ends.grown(radius * 0.31 * (self.turn - Vec2::X).length_squared())
    }

    pub fn path(&self) -> Path {
        let pivot = self.to.as_dvec2();
        let spin = if self.turn == Vec2::X {
            0.0
        } else {
            libm::atan2(self.turn.y.into(), self.turn.x.into())
        };
        Path { now: 1.0, pivot, velocity: pivot - self.from.as_dvec2(), spin }
    }

    fn at_start(&self, obb: &Quad) -> Quad {
        let back = undo(self.turn);
        Quad {
            center: self.from + back.rotate(obb.center - self.to),
            half_x: back.rotate(obb.half_x),
            half_y: back.rotate(obb.half_y),
        }
    }
}

fn undo(turn: Vec2) -> Vec2 {
    Vec2::new(turn.x, -turn.y)
}
