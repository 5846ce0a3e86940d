//! Brings the pieces of a shape into the world.

use glam::{Affine2, DAffine2, DMat2, DVec2};

use super::convex::{Convex, FLATNESS, Form};
use crate::math::obb::Obb;
use crate::shape::{Lattice, Primitive};

/// How uneven a dozen turns of a quaternion can leave a matrix through rounding, at most.
pub(crate) const DRIFT: f32 = 32.0 * f32::EPSILON;

/// What a transform makes of a circle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stretch {
    Circle,
    Ellipse,
    Segment,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub transform: DAffine2,
    pub stretch: Stretch,
    /// The most that the transform lengthens anything.
    pub scale: f64,
    /// Whether the whole shape is no thicker than its tolerance.
    pub is_thin: bool,
}

impl Frame {
    #[inline(always)]
    pub fn new(transform: Affine2, obb: &Obb) -> Self {
        let transform = transform.as_daffine2();
        let (stretch, scale) = Self::stretch(transform.matrix2, obb);
        Self { transform, stretch, scale, is_thin: Self::is_thin(obb) }
    }

    #[inline(always)]
    pub fn is_thin(obb: &Obb) -> bool {
        let area = obb.quad.half_x.perp_dot(obb.quad.half_y).abs();
        area <= obb.tolerance * obb.quad.extents().max_element()
    }

    #[inline(always)]
    fn stretch(DMat2 { x_axis, y_axis }: DMat2, obb: &Obb) -> (Stretch, f64) {
        // Any matrix is a scaled turn plus a scaled reflection. It keeps circles if one is absent.
        let (turn, reflection) =
            ((x_axis - y_axis.perp()).length_squared(), (x_axis + y_axis.perp()).length_squared());
        let (major, minor) =
            if turn > reflection { (turn, reflection) } else { (reflection, turn) };
        let is_even = minor <= major * f64::from(f32::EPSILON * f32::EPSILON);
        let major = libm::sqrt(major) * 0.5;
        if is_even {
            return (Stretch::Circle, major);
        }
        let minor = libm::sqrt(minor) * 0.5;
        let negligible = (obb.tolerance / obb.quad.extents().element_sum()).clamp(DRIFT, 1e-3);
        if minor <= major * f64::from(negligible) {
            // The circle within the ellipse, so that touching stays no hit.
            (Stretch::Circle, major - minor)
        } else if major - minor <= major * FLATNESS {
            (Stretch::Segment, major + minor)
        } else {
            (Stretch::Ellipse, major + minor)
        }
    }

    /// That of a lattice's cells, where nothing is round.
    #[inline]
    pub fn of_cells(&self, lattice: &Lattice) -> Self {
        let scale = self.scale * f64::from(lattice.step.abs().max_element());
        Self { transform: self.transform * lattice.placement(), scale, ..*self }
    }

    /// Whether it leaves nothing with an area.
    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        self.stretch == Stretch::Segment || self.scale == 0.0
    }

    #[inline(always)]
    pub fn place<'a>(&self, primitive: Primitive<'a>) -> Convex<'a> {
        let (transform, axes) = (self.transform, self.transform.matrix2);
        match primitive {
            Primitive::Disc { center, radius } => self.disc(center.into(), radius.into()),
            Primitive::Quad(quad) => {
                let center = transform.transform_point2(quad.center.into());
                Convex::parallelogram(
                    center,
                    axes * quad.half_x.as_dvec2(),
                    axes * quad.half_y.as_dvec2(),
                )
            }
            Primitive::Capsule { ends, radius } => {
                let [from, to] = ends.map(DVec2::from);
                let (end, half) =
                    (self.disc(from.midpoint(to), radius.into()), axes * (to - from) * 0.5);
                let form = match end.form {
                    Form::Circle(0.0) => Form::Quad(DMat2::from_cols(half, DVec2::ZERO)),
                    Form::Circle(radius) => Form::Capsule { half, radius },
                    Form::Ellipse(axes) => Form::Stadium { half, axes },
                    _ => {
                        return Convex::parallelogram(
                            end.center,
                            half,
                            self.line() * self.scale * f64::from(radius),
                        );
                    }
                };
                Convex { form, ..end }
            }
            Primitive::Segment([from, to]) => Convex {
                center: transform.transform_point2(from.midpoint(to)),
                form: Form::Quad(DMat2::from_cols(axes * (to - from) * 0.5, DVec2::ZERO)),
            },
            Primitive::Polygon(ring) => {
                let center = transform.transform_point2(ring.center);
                let polygon = Convex { center, form: Form::Polygon { ring, axes } };
                if !self.is_flat() {
                    return polygon;
                }
                let [from, to] = [-self.line(), self.line()].map(|way| polygon.vertex(way));
                Convex::parallelogram(center + from.midpoint(to), (to - from) * 0.5, DVec2::ZERO)
            }
        }
    }

    #[inline(always)]
    fn disc(&self, center: DVec2, radius: f64) -> Convex<'static> {
        let form = match self.stretch {
            Stretch::Ellipse if radius > 0.0 => Form::Ellipse(self.transform.matrix2 * radius),
            Stretch::Segment if radius > 0.0 => {
                Form::Quad(DMat2::from_cols(self.line() * self.scale * radius, DVec2::ZERO))
            }
            _ => Form::Circle(radius * self.scale),
        };
        Convex { center: self.transform.transform_point2(center), form }
    }

    /// The direction of the line that a flat transform leaves.
    fn line(&self) -> DVec2 {
        let DMat2 { x_axis: x, y_axis: y } = self.transform.matrix2;
        (x + y * x.dot(y).signum()).normalize_or_zero()
    }
}
