//! A mover as its step begins: its measures, and how it has changed since the last one.

use glam::{DAffine2, DVec2, Vec2};

use super::Step;
use super::course::{Course, corners, has_area, map_between, map_between_boxes, pose_of};
use super::outcome::Past;
use super::walls::Obstacle;
use crate::query::{Body, Placed};
use crate::{Bounds, MAX_COORDINATE, Quad};

/// The gap that a mover keeps from a wall, as a share of its size. It lets the mover pass over the
/// seams between walls that are not quite flush.
const GAP: f64 = 1e-3;

/// The highest lip that it always gets over, as a share of its width. Tiles that are placed by hand
/// have such lips.
const LIP: f64 = 0.02;

const STEEPEST: f32 = 89_f32.to_radians();

/// A floor may be this much steeper than the limit, in radians, so that one right at it counts.
const SLOPE_SLACK: f32 = 1e-3;

pub(crate) struct Mover<'a> {
    pub(super) parts: &'a [Body<'a>],
    pub(super) step: &'a Step,
    /// `None` if it has been put where it is.
    pub(super) past: Option<&'a Past>,
    pub(super) wish: DVec2,
    pub(super) up: Option<DVec2>,
    /// The least upward share of a floor's normal.
    pub(super) flatness: f64,
    /// Around the parts, where they were placed: upright, and along the first one's axes.
    pub(super) bounds: Bounds,
    pub(super) cover: Quad,
    /// A point of it that no wall ever passes, short of crushing it flat. It tells which side of a
    /// wall the mover is on.
    pub(super) anchor: DVec2,
    pub(super) size: f64,
    /// Its thickness, but no less than a tenth of its size.
    pub(super) girth: f64,
    pub(super) gap: f64,
    pub(super) lip: f64,
    pub(super) step_height: f64,
    /// The largest of its parts'.
    pub(super) own_tolerance: f32,
    fingerprint: u64,
}

/// What has happened to a mover since the last step. All is seen from where its parent is now.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    /// If so, it has just been put there. It has no side to keep, and finds all walls at rest.
    pub is_fresh: bool,
    /// Takes the last step's world to that view.
    pub carried: Option<DAffine2>,
    /// From the box that it filled to the one that it fills.
    pub course: Option<Course>,
    /// Where its anchor was, if it has been flipped or has another shape within that box.
    pub former_anchor: Option<DVec2>,
}

impl Change {
    pub const FRESH: Self =
        Self { is_fresh: true, carried: None, course: None, former_anchor: None };
}

impl<'a> Mover<'a> {
    #[inline]
    pub fn new(parts: &'a [Body<'a>], step: &'a Step) -> Self {
        let quads = || parts.iter().map(|it| &it.placed.obb.quad);
        let bounds = quads().map(Quad::bounds).fold(Bounds::EMPTY, Bounds::union);
        let thickness = |it: &Quad| {
            2.0 * libm::sqrtf(it.half_x.length_squared().min(it.half_y.length_squared()))
        };
        let thickness = f64::from(quads().map(thickness).fold(0.0, f32::max));
        let up = step.up.and_then(|up| up.as_dvec2().try_normalize());
        let width = up.map_or(thickness, |up| bounds.size().as_dvec2().dot(up.perp().abs()));
        let max_slope = if step.max_slope > 0.0 { step.max_slope.min(STEEPEST) } else { 0.0 };
        let step_height =
            if step.step_height.is_finite() { step.step_height.max(0.0) } else { 0.0 };
        let (cover, size) = (cover_of(parts), f64::from(bounds.size().max_element().max(0.0)));
        let girth = thickness.max(0.1 * size);
        let distance = |anchor: &DVec2| anchor.distance_squared(cover.center.into()).to_bits();
        Self {
            parts,
            step,
            past: step.past.as_ref().filter(|_| !step.is_teleport),
            // No farther than leaves the mover valid.
            wish: or_none(step.wish).as_dvec2().clamp_length_max(f64::from(MAX_COORDINATE) / 4.0),
            up,
            flatness: up.map_or(1.0, |_| libm::cosf(max_slope + SLOPE_SLACK).into()),
            bounds,
            cover,
            anchor: match parts {
                [only] => only.anchor(),
                _ => parts.iter().map(Body::anchor).min_by_key(distance).unwrap_or_default(),
            },
            size,
            girth,
            gap: GAP * girth,
            lip: LIP * width.max(0.0),
            step_height: step_height.into(),
            own_tolerance: parts.iter().map(|it| it.placed.obb.tolerance).fold(0.0, f32::max),
            fingerprint: parts.iter().fold(0, |all, it| all.wrapping_add(it.placed.fingerprint())),
        }
    }

    /// Of what goes this far in a step.
    #[inline]
    pub(super) fn velocity(&self, pace: Vec2) -> Vec2 {
        if pace == Vec2::ZERO { pace } else { or_none(pace / self.step.duration) }
    }

    pub(super) fn is_convex(&self) -> bool {
        matches!(self.parts, [part] if part.is_convex())
    }

    pub(super) fn tolerance(&self, wall: &Placed) -> f64 {
        (self.own_tolerance + wall.obb.tolerance).into()
    }

    /// Whether it can meet a wall while it is within some bounds.
    #[inline]
    pub(super) fn may_meet(&self, wall: &Obstacle, bounds: Bounds) -> bool {
        wall.bounds.overlaps(bounds.grown(2.0 * (self.own_tolerance + wall.placed.obb.tolerance)))
    }

    /// All that it may stand on or lean against is within this of its bounds.
    pub(super) fn nearness(&self) -> f32 {
        0.05 * self.size as f32 + 16.0 * self.own_tolerance
    }

    /// The gap that it keeps from a wall.
    pub(super) fn gap_from(&self, wall: &Placed) -> f64 {
        self.gap.max(self.tolerance(wall))
    }

    /// The same for a wall that is no larger or farther out than itself.
    pub(super) fn least_gap(&self) -> f64 {
        self.gap.max(2.0 * f64::from(self.own_tolerance))
    }

    pub(super) fn change(&self) -> Change {
        let (Step { is_teleport, parent, .. }, drift) = (*self.step, or_none(self.step.drift));
        if is_teleport {
            return Change::FRESH;
        }
        let by_parent = parent
            .filter(|[before, now]| before != now)
            .map(|[before, now]| map_between(before.as_daffine2(), now.as_daffine2()));
        let carried = (by_parent.is_some() || drift != Vec2::ZERO)
            .then(|| DAffine2::from_translation(drift.into()) * by_parent.unwrap_or_default())
            .filter(DAffine2::is_finite);
        let unchanged = Change { carried, ..Change::default() };
        let Some(past) = self.past else { return unchanged };

        let is_same_shape = past.fingerprint == self.fingerprint;
        let is_shifted = !past.cover.center.abs_diff_eq(self.cover.center, self.own_tolerance);
        let axes = |it: &Quad| (it.half_x, it.half_y);
        if carried.is_none()
            && is_same_shape
            && !is_shifted
            && axes(&past.cover) == axes(&self.cover)
        {
            return unchanged;
        }
        let carry = carried.unwrap_or_default();
        let (now, before) = (pose_of(&self.cover), carry * pose_of(&past.cover));
        let noise = f64::from(self.own_tolerance);
        let stays = corners(now).iter().zip(corners(before)).all(|(a, b)| a.abs_diff_eq(b, noise));
        if stays && is_same_shape {
            return unchanged;
        }
        let (back, is_in_order) = map_between_boxes(now, before);
        // No stretch leads from a line to an area, so that is a new shape.
        let has_unfolded = has_area(now.matrix2) && !has_area(before.matrix2);
        let is_same = is_same_shape && is_in_order && !has_unfolded && self.parts.len() == 1;
        Change {
            course: (!stays).then(|| Course::new(back, self.anchor)),
            former_anchor: (!is_same).then(|| carry.transform_point2(past.anchor.into())),
            ..unchanged
        }
    }

    pub(super) fn past_at(&self, offset: DVec2) -> Past {
        Past {
            cover: self.cover.moved(offset.as_vec2()),
            anchor: (self.anchor + offset).as_vec2(),
            fingerprint: self.fingerprint,
            run: [0.0; 2],
            is_wedged: false,
            is_heaped: false,
        }
    }
}

fn or_none(way: Vec2) -> Vec2 {
    if way.is_finite() { way } else { Vec2::ZERO }
}

fn cover_of(parts: &[Body]) -> Quad {
    let quads = parts.iter().map(|it| it.placed.obb.quad);
    let first = quads.clone().next().unwrap_or_default();
    if parts.len() <= 1 {
        return first;
    }
    let x = first.half_x.normalize_or(Vec2::X);
    let y = x.perp() * x.perp_dot(first.half_y).signum();
    let corners = quads.flat_map(|it| it.corners()).map(|it| it - first.center);
    let local = Bounds::of(corners.map(|it| Vec2::new(it.dot(x), it.dot(y))));
    let (center, half) = (local.center(), local.size() * 0.5);
    Quad {
        center: first.center + x * center.x + y * center.y,
        half_x: x * half.x,
        half_y: y * half.y,
    }
}
