//! How something gets from its pose in the last step to the present one.

use glam::{DAffine2, DMat2, DVec2};

use crate::Quad;

/// A steady turn about one point, or a steady move, while it stretches steadily. So things that have
/// changed alike stay together all the way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Course {
    center: DVec2,
    /// These three lead from the present back to the last step.
    shift: DVec2,
    pub angle: f64,
    stretch: DMat2,
}

impl Course {
    /// `back` takes it from where it is to where it was, and does not mirror. The course is the most
    /// precise near `center`.
    pub fn new(back: DAffine2, center: DVec2) -> Self {
        let DMat2 { x_axis: x, y_axis: y } = back.matrix2;
        let (sin, cos) = (x.y - y.x, x.x + y.y);
        let angle = if sin == 0.0 && cos > 0.0 { 0.0 } else { libm::atan2(sin, cos) };
        let shift = back.transform_point2(center) - center;
        Self { center, shift, angle, stretch: turn(-angle) * back.matrix2 }
    }

    /// Takes it from where it is to where it was at a time from 0 to 1.
    pub fn at(&self, time: f64) -> DAffine2 {
        let (back, half) = (1.0 - time, 0.5 * self.angle);
        let shift = if half.abs() < 1e-9 {
            self.shift * back
        } else {
            turn(-time * half) * self.shift * (libm::sin(back * half) / libm::sin(half))
        };
        let stretch = DMat2::IDENTITY + (self.stretch - DMat2::IDENTITY) * back;
        let matrix = turn(back * self.angle) * stretch;
        DAffine2::from_mat2_translation(matrix, self.center + shift - matrix * self.center)
    }
}

/// How far a point would go in a step at its last pace, if `back` takes it to where it was. A flip has none.
pub(super) fn pace_at(point: DVec2, back: DAffine2) -> DVec2 {
    if back.matrix2.determinant() <= 0.0 {
        return DVec2::ZERO;
    }
    let Course { shift, angle, .. } = Course::new(back, point);
    let half = 0.5 * angle;
    if half.abs() < 1e-9 { -shift } else { turn(-half) * shift * (-half / libm::sin(half)) }
}

fn turn(angle: f64) -> DMat2 {
    if angle == 0.0 {
        return DMat2::IDENTITY;
    }
    let (sin, cos) = libm::sincos(angle);
    DMat2::from_cols(DVec2::new(cos, sin), DVec2::new(-sin, cos))
}

/// What makes a box of the square from -1 to 1.
pub(super) fn pose_of(quad: &Quad) -> DAffine2 {
    DAffine2::from_cols(quad.half_x.into(), quad.half_y.into(), quad.center.into())
}

pub(super) fn corners(frame: DAffine2) -> [DVec2; 4] {
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|it| frame.transform_point2(it.into()))
}

/// What takes things from one frame to another.
pub(super) fn map_between(from: DAffine2, to: DAffine2) -> DAffine2 {
    let [own, other] = [from.matrix2, to.matrix2].map(with_area);
    let matrix = if own == other { DMat2::IDENTITY } else { other * own.inverse() };
    DAffine2::from_mat2_translation(matrix, to.translation - matrix * from.translation)
}

/// What takes one box onto another with the least turn and no mirroring, and whether each corner
/// then lands on its own counterpart.
pub(super) fn map_between_boxes(from: DAffine2, to: DAffine2) -> (DAffine2, bool) {
    let [own, other] = [from.matrix2, to.matrix2].map(with_area);
    let handedness = (own.determinant() * other.determinant()).signum();
    let (x, y) = (other.x_axis, other.y_axis * handedness);
    let ways = [(x, y), (y, -x), (-x, -y), (-y, x)].map(|(x, y)| DMat2::from_cols(x, y));
    let likeness = |it: &DMat2| {
        let cosine = |a: DVec2, b: DVec2| a.normalize().dot(b.normalize());
        cosine(it.x_axis, own.x_axis) + cosine(it.y_axis, own.y_axis)
    };
    let likest = |a, b| if likeness(&b) > likeness(&a) { b } else { a };
    let matrix2 = ways.into_iter().reduce(likest).unwrap_or(other);
    (map_between(from, DAffine2 { matrix2, ..to }), matrix2 == other)
}

pub(super) fn has_area(axes: DMat2) -> bool {
    // Axes that have been squashed onto a line are left this far apart by rounding.
    axes.determinant().abs() > 1e-5 * axes.x_axis.dot(axes.y_axis).abs()
}

/// A line or a point gets the axes that it lacks, so that it can still be followed.
fn with_area(axes @ DMat2 { x_axis: x, y_axis: y }: DMat2) -> DMat2 {
    if has_area(axes) {
        return axes;
    }
    let line = x + y * x.dot(y).signum();
    if line == DVec2::ZERO { DMat2::IDENTITY } else { DMat2::from_cols(line, line.perp()) }
}
