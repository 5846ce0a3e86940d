use glam::DMat2;

use super::convex::FLATNESS;

/// What a transform makes of a circle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stretch {
    Circle,
    Ellipse,
    Segment,
}

impl Stretch {
    /// Also returns the most that the matrix lengthens anything.
    #[inline(always)]
    pub fn of(DMat2 { x_axis, y_axis }: DMat2) -> (Self, f64) {
        // Any matrix is a scaled turn plus a scaled reflection. It keeps circles if one is absent.
        let (turn, reflection) =
            ((x_axis - y_axis.perp()).length_squared(), (x_axis + y_axis.perp()).length_squared());
        let (major, minor) =
            if turn > reflection { (turn, reflection) } else { (reflection, turn) };
        let is_even = minor <= major * f64::from(f32::EPSILON * f32::EPSILON);
        let major = libm::sqrt(major) * 0.5;
        if is_even {
            return (Self::Circle, major);
        }
        let minor = libm::sqrt(minor) * 0.5;
        let is_flat = major - minor <= major * FLATNESS;
        (if is_flat { Self::Segment } else { Self::Ellipse }, major + minor)
    }
}
