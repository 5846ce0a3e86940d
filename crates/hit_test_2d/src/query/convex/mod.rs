//! Convex pieces in the world, and how two of them overlap.

pub(crate) mod any_convex;
pub(crate) mod common_point;
pub(crate) mod ovals;
pub(crate) mod piece;
pub(crate) mod separation;
pub(crate) mod span;

use glam::{DAffine2, DMat2, DVec2};

use crate::shape::ConvexPolygon;
use crate::{Corner, Quad};

/// One piece of a shape, in world space. `f64` keeps the slower paths free of rounding trouble.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex<'a> {
    pub center: DVec2,
    pub form: Form<'a>,
}

/// Each is a *core* of vertices, grown by a [`Rounding`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form<'a> {
    Circle(f64),
    /// The square from -1 to 1, under this matrix. A bare segment is one too.
    Quad(DMat2),
    /// The unit circle, under this matrix, which has an inverse.
    Ellipse(DMat2),
    /// Around the segment from `-half` to `half`.
    Capsule {
        half: DVec2,
        radius: f64,
    },
    /// A stretched capsule: the segment grown by an ellipse.
    Stadium {
        half: DVec2,
        axes: DMat2,
    },
    /// Under a matrix that has an inverse.
    Polygon {
        ring: &'a ConvexPolygon,
        axes: DMat2,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Rounding {
    Radius(f64),
    Ellipse(DMat2),
}

/// Moving the second piece by `normal * depth` leaves it touching the first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    pub normal: DVec2,
    /// Negative for a gap. Between two unrounded pieces, that may be less than their true distance.
    pub depth: f64,
}

/// A matrix whose area is less than this share of its columns' lengths counts as a line.
pub(crate) const FLATNESS: f64 = 1e-9;

impl Separation {
    /// How far `b` must move along a unit vector to be wholly beyond `a`.
    #[inline]
    pub fn along(normal: DVec2, a: &Convex, b: &Convex) -> Self {
        let between = a.center - b.center + a.support(normal) - b.support(-normal);
        Self { normal, depth: normal.dot(between) }
    }

    #[inline]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }

    /// The move to where two planes meet.
    #[inline]
    pub fn beyond_both(self, other: Self) -> Option<Self> {
        let shift = (self.normal.perp() * other.depth - other.normal.perp() * self.depth)
            / self.normal.perp_dot(other.normal);
        shift.try_normalize().map(|normal| Self { normal, depth: shift.length() })
    }

    /// Of equals, this one.
    #[inline]
    pub fn or_shallower(self, other: Self) -> Self {
        if other.depth < self.depth { other } else { self }
    }
}

impl Convex<'_> {
    #[inline]
    pub fn point(center: DVec2) -> Self {
        Self { center, form: Form::Circle(0.0) }
    }

    #[inline]
    pub fn quad(quad: &Quad) -> Self {
        Self::parallelogram(quad.center.into(), quad.half_x.into(), quad.half_y.into())
    }

    #[inline]
    pub fn parallelogram(center: DVec2, mut x: DVec2, mut y: DVec2) -> Self {
        // Squashed onto a line, it is one segment with no second side.
        let along = x.dot(y);
        if x.perp_dot(y).abs() < FLATNESS * along.abs() {
            (x, y) = (x + y * along.signum(), DVec2::ZERO);
        }
        Self { center, form: Form::Quad(DMat2::from_cols(x, y)) }
    }

    /// Turned about the origin.
    #[inline]
    pub fn turned(&self, turn: DMat2) -> Self {
        let form = match self.form {
            Form::Circle(radius) => Form::Circle(radius),
            Form::Quad(axes) => Form::Quad(turn * axes),
            Form::Ellipse(axes) => Form::Ellipse(turn * axes),
            Form::Capsule { half, radius } => Form::Capsule { half: turn * half, radius },
            Form::Stadium { half, axes } => Form::Stadium { half: turn * half, axes: turn * axes },
            Form::Polygon { ring, axes } => Form::Polygon { ring, axes: turn * axes },
        };
        Self { center: turn * self.center, form }
    }

    /// Under a transform that has an inverse.
    pub fn transformed(&self, by: &DAffine2) -> Self {
        let matrix @ DMat2 { x_axis: x, y_axis: y } = by.matrix2;
        let scale = x.length();
        let keeps_circles = (x.perp() - y).length() <= FLATNESS * scale;
        let form = match self.form {
            Form::Circle(radius) if keeps_circles || radius == 0.0 => Form::Circle(radius * scale),
            Form::Circle(radius) => Form::Ellipse(matrix * radius),
            Form::Capsule { half, radius } if keeps_circles => {
                Form::Capsule { half: matrix * half, radius: radius * scale }
            }
            Form::Capsule { half, radius } => {
                Form::Stadium { half: matrix * half, axes: matrix * radius }
            }
            _ => self.turned(matrix).form,
        };
        Self { center: by.transform_point2(self.center), form }
    }

    #[inline]
    pub fn moved(&self, offset: DVec2) -> Self {
        Self { center: self.center + offset, form: self.form }
    }

    /// The core's vertex that lies farthest one way, measured from the centre.
    #[inline(always)]
    pub fn vertex(&self, way: DVec2) -> DVec2 {
        match self.form {
            Form::Circle(_) | Form::Ellipse(_) => DVec2::ZERO,
            Form::Quad(axes) => axes * (axes.transpose() * way).signum(),
            Form::Capsule { half, .. } | Form::Stadium { half, .. } => {
                half * half.dot(way).signum()
            }
            Form::Polygon { ring, axes } => axes * ring.support(axes.transpose() * way),
        }
    }

    #[inline(always)]
    pub fn rounding(&self) -> Rounding {
        match self.form {
            Form::Circle(radius) | Form::Capsule { radius, .. } => Rounding::Radius(radius),
            Form::Ellipse(axes) | Form::Stadium { axes, .. } => Rounding::Ellipse(axes),
            Form::Quad(_) | Form::Polygon { .. } => Rounding::Radius(0.0),
        }
    }

    /// The point that lies farthest along a unit vector, measured from the centre.
    #[inline(always)]
    pub fn support(&self, direction: DVec2) -> DVec2 {
        self.vertex(direction) + self.rounding().tip(direction).0
    }

    /// How far it reaches from its centre along any vector, times that's length.
    #[inline(always)]
    pub fn extent(&self, way: DVec2) -> f64 {
        match self.form {
            Form::Quad(axes) => reach(axes, way),
            _ => {
                way.dot(self.vertex(way))
                    + match self.rounding() {
                        Rounding::Radius(radius) => radius * way.length(),
                        Rounding::Ellipse(axes) => (axes.transpose() * way).length(),
                    }
            }
        }
    }

    /// The corners of the upright box around it in another space.
    #[inline(always)]
    pub fn bounds_in(&self, to_local: &DAffine2) -> [DVec2; 2] {
        let (rows, center) = (to_local.matrix2.transpose(), to_local.transform_point2(self.center));
        let extents = |sign: f64| {
            DVec2::new(self.extent(rows.x_axis * sign), self.extent(rows.y_axis * sign))
        };
        let above = extents(1.0);
        let below = if let Form::Polygon { .. } = self.form { extents(-1.0) } else { above };
        [center - below, center + above]
    }

    /// The outward unit normals of its sides, if it has corners between them.
    #[inline]
    pub fn for_each_face(&self, mut visit: impl FnMut(DVec2)) {
        match self.form {
            Form::Quad(axes) => {
                let [x, y] = side_normals(axes);
                for face in [x, -x, y, -y] {
                    visit(face);
                }
            }
            Form::Polygon { ring, axes } => {
                let handedness = axes.determinant().signum();
                let ways =
                    ring.sides().filter_map(|([from, to], _)| (axes * (from - to)).try_normalize());
                ways.for_each(|way| visit(way.perp() * handedness));
            }
            _ => {}
        }
    }

    /// The ends of the line or point that it is, if it reaches no farther from that than `margin`.
    pub fn spine(&self, margin: f64) -> Option<[DVec2; 2]> {
        let (half, width) = match self.form {
            Form::Circle(radius) => (DVec2::ZERO, radius),
            Form::Capsule { half, radius } => (half, radius),
            Form::Quad(axes @ DMat2 { x_axis: x, y_axis: y }) => {
                let half = x + y * x.dot(y).signum();
                (half, reach(axes, half.perp().normalize_or_zero()))
            }
            Form::Ellipse(axes) | Form::Stadium { axes, .. } | Form::Polygon { axes, .. } => {
                // These are thin only if squashed, and then lie along their axes.
                let DMat2 { x_axis: x, y_axis: y } = axes;
                let way = if x.length_squared() > y.length_squared() { x } else { y };
                if x.perp_dot(y).abs() > 1e-3 * way.length_squared() {
                    return None;
                }
                let way = way.normalize_or_zero();
                (way * self.extent(way).max(self.extent(-way)), self.extent(way.perp()))
            }
        };
        (width <= margin).then(|| [self.center - half, self.center + half])
    }

    /// How fast any of its outline advances, at most, when it turns about `pivot` at unit speed.
    pub fn lever(&self, pivot: DVec2) -> f64 {
        let diagonal = |DMat2 { x_axis: x, y_axis: y }| (x + y).length().max((x - y).length());
        let own = match self.form {
            // A circle that spins on the spot stays where it is.
            Form::Circle(_) => 0.0,
            Form::Quad(axes) | Form::Ellipse(axes) => diagonal(axes),
            Form::Capsule { half, .. } => half.length(),
            Form::Stadium { half, axes } => half.length() + diagonal(axes),
            Form::Polygon { ring, axes } => ring.reach * diagonal(axes),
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

impl Rounding {
    /// Its farthest point along a unit vector, and its radius of curvature there.
    #[inline(always)]
    pub fn tip(self, direction: DVec2) -> (DVec2, f64) {
        match self {
            Self::Radius(radius) => (direction * radius, radius),
            Self::Ellipse(axes) => {
                let local = axes.transpose() * direction;
                let per_length = 1.0 / local.length().max(f64::MIN_POSITIVE);
                let across = axes.determinant() * per_length;
                (axes * (local * per_length), across * across * per_length)
            }
        }
    }

    /// How far it reaches from its centre, at least.
    pub fn least(self) -> f64 {
        match self {
            Self::Radius(radius) => radius,
            Self::Ellipse(DMat2 { x_axis: x, y_axis: y }) => {
                0.5 * ((x - y.perp()).length() - (x + y.perp()).length()).abs()
            }
        }
    }

    /// Its least radius of curvature. A circle of that size rolls freely inside.
    #[inline(always)]
    pub fn tightest(self) -> f64 {
        match self {
            Self::Radius(radius) => radius,
            Self::Ellipse(axes @ DMat2 { x_axis: x, y_axis: y }) => {
                let major = 0.5 * ((x - y.perp()).length() + (x + y.perp()).length());
                let minor = axes.determinant() / major;
                minor * minor / major
            }
        }
    }
}

/// The unit normals of a quad's sides. A segment gets one across and one along it.
#[inline]
pub(crate) fn side_normals(axes: DMat2) -> [DVec2; 2] {
    let squares = DVec2::new(axes.y_axis.length_squared(), axes.x_axis.length_squared());
    if squares.min_element() >= f64::MIN_POSITIVE {
        let shares = squares.map(libm::sqrt).recip();
        return [-axes.y_axis.perp() * shares.x, axes.x_axis.perp() * shares.y];
    }
    match ((-axes.y_axis.perp()).try_normalize(), axes.x_axis.perp().try_normalize()) {
        (Some(x), Some(y)) => [x, y],
        (Some(x), None) => [x, x.perp()],
        (None, Some(y)) => [-y.perp(), y],
        (None, None) => [DVec2::X, DVec2::Y],
    }
}

/// How far a quad reaches from its centre along a unit vector.
#[inline]
pub(crate) fn reach(axes: DMat2, direction: DVec2) -> f64 {
    direction.dot(axes.x_axis).abs() + direction.dot(axes.y_axis).abs()
}

/// The point nearest to `target` on the segment `middle ± half`.
#[inline]
pub(crate) fn nearest_on_segment(middle: DVec2, half: DVec2, target: DVec2) -> DVec2 {
    let along = (target - middle).dot(half) / (half.length_squared() + f64::MIN_POSITIVE);
    middle + half * along.clamp(-1.0, 1.0)
}
