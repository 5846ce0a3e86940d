use glam::{DMat2, DVec2};

use crate::{Corner, Quad};

/// One part of a shape, in world space. `f64` keeps the slower paths free of rounding trouble.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex {
    pub center: DVec2,
    pub form: Form,
}

/// Each form is symmetric about the centre.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Circle(f64),
    /// The square from -1 to 1, under this matrix.
    Quad(DMat2),
    /// The unit circle, under this matrix, which has an inverse.
    Ellipse(DMat2),
}

/// Moving the second part by `normal * depth` leaves it touching the first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Separation {
    pub normal: DVec2,
    /// Negative for a gap. Between two quads, that may be less than their true distance.
    pub depth: f64,
}

/// A matrix whose area is less than this share of its columns' lengths counts as a line.
pub(super) const FLATNESS: f64 = 1e-9;

impl Convex {
    #[inline]
    pub fn point(center: DVec2) -> Self {
        Self { center, form: Form::Circle(0.0) }
    }

    #[inline]
    pub fn quad(quad: &Quad) -> Self {
        let (mut x, mut y) = (quad.half_x.as_dvec2(), quad.half_y.as_dvec2());
        // Squashed onto a line, it is one segment with no second side.
        let along = x.dot(y);
        if x.perp_dot(y).abs() < FLATNESS * along.abs() {
            (x, y) = (x + y * along.signum(), DVec2::ZERO);
        }
        Self { center: quad.center.as_dvec2(), form: Form::Quad(DMat2::from_cols(x, y)) }
    }

    /// With `matrix` applied about the origin. A circle only follows a rotation.
    #[inline]
    pub fn mapped(&self, matrix: DMat2) -> Self {
        let form = match self.form {
            Form::Circle(radius) => Form::Circle(radius),
            Form::Quad(axes) => Form::Quad(matrix * axes),
            Form::Ellipse(axes) => Form::Ellipse(matrix * axes),
        };
        Self { center: matrix * self.center, form }
    }

    #[inline]
    pub fn moved(&self, offset: DVec2) -> Self {
        Self { center: self.center + offset, form: self.form }
    }

    /// The point that lies farthest along a unit vector, measured from the centre.
    pub fn support(&self, direction: DVec2) -> DVec2 {
        match self.form {
            Form::Circle(radius) => direction * radius,
            Form::Quad(axes) => axes * (axes.transpose() * direction).signum(),
            Form::Ellipse(axes) => axes * (axes.transpose() * direction).normalize_or_zero(),
        }
    }

    /// How fast any of its outline advances, at most, when it turns about `pivot` at unit speed.
    pub fn lever(&self, pivot: DVec2) -> f64 {
        let own = match self.form {
            // A circle that spins on the spot stays where it is.
            Form::Circle(_) => 0.0,
            Form::Quad(axes) | Form::Ellipse(axes) => {
                (axes.x_axis + axes.y_axis).length().max((axes.x_axis - axes.y_axis).length())
            }
        };
        self.center.distance(pivot) + own
    }

    /// Where a corner of a quad is.
    pub fn corner(&self, corner: Corner) -> DVec2 {
        match self.form {
            Form::Quad(axes) => self.center + axes * DVec2::from(corner.signs().map(f64::from)),
            _ => self.center,
        }
    }
}

/// The unit normals of a quad's sides. A segment gets one across and one along it.
#[inline]
pub(super) fn side_normals(axes: DMat2) -> [DVec2; 2] {
    match ((-axes.y_axis.perp()).try_normalize(), axes.x_axis.perp().try_normalize()) {
        (Some(x), Some(y)) => [x, y],
        (Some(x), None) => [x, x.perp()],
        (None, Some(y)) => [-y.perp(), y],
        (None, None) => [DVec2::X, DVec2::Y],
    }
}

/// How far a quad reaches from its centre along a unit vector.
#[inline]
pub(super) fn reach(axes: DMat2, direction: DVec2) -> f64 {
    direction.dot(axes.x_axis).abs() + direction.dot(axes.y_axis).abs()
}

/// The point nearest to `target` on the segment `middle ± half`.
#[inline]
pub(super) fn nearest_on_segment(middle: DVec2, half: DVec2, target: DVec2) -> DVec2 {
    let along = (target - middle).dot(half) / half.length_squared().max(f64::MIN_POSITIVE);
    middle + half * along.clamp(-1.0, 1.0)
}
