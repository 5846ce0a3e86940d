use core::f32::consts::PI;

use glam::{Affine2, Mat2, Vec2, Vec4, Vec4Swizzles};

use crate::bvh::SweptBounds;
use crate::math::obb::Obb;
use crate::query::Sweep;
use crate::{Bounds, Quad, ROUNDING};

/// It covers the whole valid range, and keeps boxes finite whatever a pivot is.
const MOST_MARGIN: f32 = 1e30;

/// To a mover, a wall that moves and turns goes along an arc. That strays from the line by no more than
/// this share of the move, for each radian.
const ARC: f32 = 0.25;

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
        let turn = if is_mirrored(&before, &now) {
            Vec2::X
        } else {
            let Vec2 { x: cos, y: sin } = turn_between(a, b);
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

    /// Whether [`Self::pose_of`] holds for this rectangle, given in its shape's own space.
    #[inline(always)]
    pub fn shows_pose(local: &Quad) -> bool {
        let is_upright = local.half_x.y == 0.0 && local.half_y.x == 0.0;
        is_upright && local.center == Vec2::ZERO && local.half_x.x >= 0.0 && local.half_y.y >= 0.0
    }

    /// The transform of a rectangle that is upright and centred in its own space, but for scale.
    /// So most rectangles need not keep theirs.
    pub fn pose_of(quad: &Quad) -> Affine2 {
        Affine2::from_mat2_translation(Mat2::from_cols(quad.half_x, quad.half_y), quad.center)
    }

    /// With all of it at an offset.
    pub fn moved(self, offset: Vec2) -> Self {
        Self { from: self.from + offset, to: self.to + offset, ..self }
    }

    /// How far the middle of the shape that is now `obb` has come.
    #[inline]
    pub fn stride(&self, obb: &Quad) -> Vec2 {
        obb.center - self.at_start(obb).center
    }

    /// The same for the motion [between](Self::between) two frames.
    #[inline]
    pub fn stride_between(before: Affine2, now: Affine2, obb: &Quad) -> Vec2 {
        if obb.center == now.translation {
            return now.translation - before.translation;
        }
        Self::between(before, now, now.translation).map_or(Vec2::ZERO, |it| it.stride(obb))
    }

    /// No point of the shape that is now `obb` has come farther than this along either axis.
    pub fn drift(&self, obb: &Obb) -> f32 {
        let (shift, angle) = ((self.to - self.from).abs().max_element(), angle(self.turn));
        rounded_up(shift + angle * (lever(&obb.quad, self.to) + ARC * shift), obb)
    }

    /// The same for the motion [between](Self::between) two frames, at a share of the cost of
    /// working that out. It holds only for a shape that is not swept, and whose pace allows no move
    /// beyond the `longest`.
    #[inline(always)]
    pub fn drift_between(
        [before, now]: [Affine2; 2],
        pivot: Vec2,
        obb: &Obb,
        longest: impl FnOnce() -> f32,
    ) -> f32 {
        let (angle, swing) = if before.matrix2 == now.matrix2 {
            (0.0, 0.0)
        } else {
            let off_origin = (pivot - now.translation).abs().element_sum();
            let angle = angle(turn_between(before.matrix2, now.matrix2));
            (angle, angle * (lever(&obb.quad, pivot) + off_origin))
        };
        let shift = (now.translation - before.translation).abs().max_element();
        let own = length(&obb.quad);
        let shift = if shift < own + swing { shift } else { shift.min(own.max(longest()) + swing) };
        rounded_up(shift + swing + angle * ARC * shift, obb)
    }

    /// A box around the whole way of the shape that is now `obb`.
    #[inline]
    pub fn bounds(&self, obb: &Quad) -> Bounds {
        obb.bounds().union(self.at_start(obb).bounds()).grown(self.sagitta(obb))
    }

    #[inline]
    pub fn swept_bounds(&self, obb: &Obb) -> SweptBounds {
        let rounding = 4.0 * (obb.tolerance + ROUNDING * self.from.abs().max_element());
        let margin = (self.sagitta(&obb.quad) + rounding).min(MOST_MARGIN);
        let [start, end] = [self.at_start(&obb.quad), obb.quad].map(|it| it.bounds().grown(margin));
        SweptBounds { start, end }
    }

    /// An arc strays from its chord by at most radius × angle² / 8, and this is no less.
    #[inline]
    fn sagitta(&self, obb: &Quad) -> f32 {
        let radius = self.radius(obb);
        let chord = (self.turn - Vec2::X).length();
        chord * (radius * 0.31 * chord + ARC * self.to.distance(self.from))
    }

    /// How far its pivot has come.
    #[inline]
    pub fn shift(&self) -> Vec2 {
        self.to - self.from
    }

    /// No point of the shape that is now `obb` has come farther than this through turning.
    #[inline]
    pub fn swing(&self, obb: &Quad) -> f32 {
        angle(self.turn) * self.radius(obb)
    }

    #[inline]
    fn radius(&self, obb: &Quad) -> f32 {
        ((obb.center - self.to).abs() + obb.extents()).length()
    }

    /// Takes a shape from where it is to where it was.
    pub fn undone(&self) -> Affine2 {
        let back = undo(self.turn);
        let translation = self.from.as_dvec2() - back.as_dvec2().rotate(self.to.into());
        Affine2::from_cols(back, back.perp(), translation.as_vec2())
    }

    pub fn sweep(&self) -> Sweep {
        let pivot = self.to.as_dvec2();
        let spin = if self.turn == Vec2::X {
            0.0
        } else {
            libm::atan2(self.turn.y.into(), self.turn.x.into())
        };
        Sweep { now: 1.0, pivot, velocity: pivot - self.from.as_dvec2(), spin }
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

/// Its cosine and sine, but for scale.
#[inline(always)]
fn turn_between(a: Mat2, b: Mat2) -> Vec2 {
    let (a, b) = (Vec4::from(a.to_cols_array()), Vec4::from(b.to_cols_array()));
    let (along, across) = (a * b, a * b.yxwz());
    let (cos, sin) = (along + along.yxwz(), across - across.yxwz());
    Vec2::new(cos.x + cos.z, sin.x + sin.z)
}

/// No less than a turn's angle.
#[inline(always)]
fn angle(turn: Vec2) -> f32 {
    // An angle is no more than its tangent.
    if turn.y.abs() < turn.x && turn.x < f32::MAX { turn.y.abs() / turn.x } else { PI }
}

/// No point of `obb` is farther from the pivot.
#[inline(always)]
fn lever(obb: &Quad, pivot: Vec2) -> f32 {
    ((obb.center - pivot).abs() + obb.extents()).element_sum()
}

#[inline(always)]
pub(crate) fn length(obb: &Quad) -> f32 {
    2.0 * obb.extents().max_element()
}

/// It is above 0 and finite, whatever the pivot was.
#[inline(always)]
fn rounded_up(drift: f32, obb: &Obb) -> f32 {
    if drift < MOST_MARGIN { drift * 1.001 + 4.0 * obb.tolerance } else { MOST_MARGIN }
}

fn undo(turn: Vec2) -> Vec2 {
    Vec2::new(turn.x, -turn.y)
}

/// How much farther one box may reach than another, if their origins are laid on each other and either
/// is turned. Each comes with its origin.
pub(crate) fn excess(before: (&Quad, Vec2), now: (&Quad, Vec2)) -> f32 {
    let [(old, old_offset), (new, new_offset)] =
        [before, now].map(|(it, origin)| (it, it.center - origin));
    let sides = |it: &Quad| Vec2::new(it.half_x.length(), it.half_y.length());
    let is_mirrored = old.half_x.perp_dot(old.half_y) * new.half_x.perp_dot(new.half_y) < 0.0;
    let own = |it: &Quad, offset: Vec2| {
        Vec2::new(
            offset.dot(it.half_x.normalize_or_zero()),
            offset.dot(it.half_y.normalize_or_zero()),
        )
    };
    if is_mirrored {
        old_offset.distance(new_offset) + sides(old).element_sum()
    } else {
        (sides(old) - sides(new) + (own(old, old_offset) - own(new, new_offset)).abs())
            .max(Vec2::ZERO)
            .element_sum()
    }
}

/// Whether a pose has been mirrored, or has changed its size by more than rounding does.
#[inline(always)]
pub(crate) fn is_stretched(before: &Affine2, now: &Affine2) -> bool {
    let lengths = |it: &Affine2| Vec2::new(it.x_axis.length_squared(), it.y_axis.length_squared());
    (lengths(before) - lengths(now)).abs().cmpgt(lengths(now) * 2e-6).any()
        || is_mirrored(before, now)
}

#[inline(always)]
pub(crate) fn is_mirrored(before: &Affine2, now: &Affine2) -> bool {
    before.matrix2.determinant() * now.matrix2.determinant() < 0.0
}
