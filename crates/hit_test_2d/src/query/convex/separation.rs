//! How deep two convex pieces overlap, or how far apart they are. The common pairs have a kernel
//! of their own.

use glam::{DMat2, DVec2};

use super::{Convex, FLATNESS, Form, Separation, nearest_on_segment, reach, side_normals};
use super::{any_convex, ovals};

/// How often the place where a body leaves a piece is homed in on.
const MOST_STEPS: usize = 4;

#[inline(always)]
pub(crate) fn separation(a: &Convex, b: &Convex) -> Separation {
    let offset = b.center - a.center;
    match (a.form, b.form) {
        (Form::Circle(ra), Form::Circle(rb)) => {
            let (normal, distance) = offset.normalize_and_length();
            Separation { normal, depth: ra + rb - distance }
        }
        (Form::Quad(axes), Form::Circle(radius)) => quad_circle(axes, offset, radius),
        (Form::Circle(radius), Form::Quad(axes)) => quad_circle(axes, -offset, radius).flipped(),
        (Form::Quad(a), Form::Quad(b)) => quad_quad(a, b, offset),
        _ => others(a, b),
    }
}

/// How far a body must move one way to be clear of a piece, or a little more. 0 if it is clear.
pub(crate) fn to_leave(piece: &Convex, body: &Convex, way: DVec2, tolerance: f64) -> f64 {
    if separation(piece, body).depth <= tolerance {
        return 0.0;
    }
    // From wholly beyond it, back by no more than the gap allows.
    let mut distance = Separation::along(way, piece, body).depth;
    for _ in 0..MOST_STEPS {
        let gap = separation(piece, &body.moved(way * distance));
        if gap.depth >= -0.01 * tolerance || gap.normal.dot(way) <= 0.0 {
            break;
        }
        distance += gap.depth / gap.normal.dot(way);
    }
    distance.max(tolerance)
}

#[inline(never)]
fn others(a: &Convex, b: &Convex) -> Separation {
    match (a.form, b.form) {
        (Form::Quad(axes), Form::Capsule { half, radius }) => {
            return quad_capsule(axes, b.center - a.center, half, radius);
        }
        (Form::Capsule { .. }, Form::Quad(_)) => return others(b, a).flipped(),
        _ => {}
    }
    match Capsules::of(a, b) {
        Some(capsules) => capsules.separation(),
        None => ovals::separation(a, b).unwrap_or_else(|| any_convex::separation(a, b)),
    }
}

/// Two capsules, or a capsule and a circle. They meet as the circles at their cores' nearest points.
pub(crate) struct Capsules {
    halves: [DVec2; 2],
    offset: DVec2,
    pub radii: [f64; 2],
    /// Measured from the first one's centre.
    pub nearest: [DVec2; 2],
}

impl Capsules {
    #[inline(always)]
    pub fn of(a: &Convex, b: &Convex) -> Option<Self> {
        let capsule = |piece: &Convex| match piece.form {
            Form::Capsule { half, radius } => Some((half, radius)),
            Form::Circle(radius) => Some((DVec2::ZERO, radius)),
            _ => None,
        };
        let ((mine, my_radius), (yours, your_radius)) = (capsule(a)?, capsule(b)?);
        let (offset, sine) = (b.center - a.center, mine.perp_dot(yours));
        let crossing = if sine == 0.0 { 0.0 } else { offset.perp_dot(yours) / sine };
        let on_yours = nearest_on_segment(offset, yours, mine * crossing.clamp(-1.0, 1.0));
        let nearest = [nearest_on_segment(DVec2::ZERO, mine, on_yours), on_yours];
        Some(Self { halves: [mine, yours], offset, radii: [my_radius, your_radius], nearest })
    }

    #[inline(always)]
    pub fn separation(&self) -> Separation {
        let ([mine, yours], radius) = (self.halves, self.radii[0] + self.radii[1]);
        let (normal, distance) = (self.nearest[1] - self.nearest[0]).normalize_and_length();
        if distance > FLATNESS * (mine.abs() + yours.abs()).element_sum() {
            return Separation { normal, depth: radius - distance };
        }
        let [mine, yours] = self.halves.map(|half| DMat2::from_cols(half, DVec2::ZERO));
        let cores = quad_quad(mine, yours, self.offset);
        Separation { depth: cores.depth + radius, ..cores }
    }
}

#[inline]
fn shallowest<const N: usize>(
    normals: [DVec2; N],
    offset: DVec2,
    reach: impl Fn(DVec2) -> f64,
) -> Separation {
    let mut best = Separation { normal: DVec2::X, depth: f64::INFINITY };
    for normal in normals {
        let along = normal.dot(offset);
        let depth = reach(normal) - along.abs();
        if depth < best.depth {
            best = Separation { normal: if along < 0.0 { -normal } else { normal }, depth };
        }
    }
    best
}

fn quad_quad(a: DMat2, b: DMat2, offset: DVec2) -> Separation {
    let ([ax, ay], [bx, by]) = (side_normals(a), side_normals(b));
    shallowest([ax, ay, bx, by], offset, |normal| reach(a, normal) + reach(b, normal))
}

#[inline(always)]
fn quad_capsule(axes: DMat2, center: DVec2, half: DVec2, radius: f64) -> Separation {
    let inward = if half.dot(center) > 0.0 { -half } else { half };
    // An end is the nearest of the core if that leads away from there.
    for end in [inward, -inward] {
        if let Some((normal, distance)) = from_quad(axes, center + end)
            && normal.dot(end) <= 0.0
        {
            return Separation { normal, depth: radius - distance };
        }
    }
    let cores = quad_quad(axes, DMat2::from_cols(half, DVec2::ZERO), center);
    Separation { depth: cores.depth + radius, ..cores }
}

fn quad_circle(axes: DMat2, center: DVec2, radius: f64) -> Separation {
    match from_quad(axes, center) {
        Some((normal, distance)) => Separation { normal, depth: radius - distance },
        None => shallowest(side_normals(axes), center, |normal| reach(axes, normal) + radius),
    }
}

/// The direction and the distance from a quad to a point, if that is plainly outside.
#[inline(always)]
fn from_quad(DMat2 { x_axis: x, y_axis: y }: DMat2, point: DVec2) -> Option<(DVec2, f64)> {
    // The point is `(u * x + v * y) / area`.
    let (area, u, v) = (x.perp_dot(y), point.perp_dot(y), x.perp_dot(point));
    if u.abs() < area.abs() && v.abs() < area.abs() {
        return None;
    }
    // The nearest point is on one of the two sides that face it.
    let a = point - nearest_on_segment(x * 1_f64.copysign(u * area), y, point);
    let b = point - nearest_on_segment(y * 1_f64.copysign(v * area), x, point);
    let gap = if a.length_squared() < b.length_squared() { a } else { b };
    // Right on the outline, the direction to it is only rounding.
    let (distance, size) = (gap.length(), (x.abs() + y.abs()).max_element());
    (distance > FLATNESS * size).then(|| (gap * distance.recip(), distance))
}
