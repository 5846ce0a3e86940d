//! Questions about the shapes as they were in the last step.

use glam::{DVec2, UVec2, Vec2};

use super::CollisionWorld;
use crate::bvh::{Area, Cast, Near, Probe, Scope};
use crate::order::Rank;
use crate::query::{BoxReject, FirstTouch, Placed, Seam};
use crate::{Bounds, Contact, MAX_COORDINATE, Part, Shape};

/// Farther than any two valid shapes can be apart.
const FARTHEST: f32 = 4.0 * MAX_COORDINATE;

/// Which shapes a query considers.
#[derive(Clone, Copy, Debug)]
pub struct Filter<F> {
    /// A shape must be a member of one of these layers.
    pub layers: u32,
    /// And this must return `true` for its id.
    pub accept: F,
}

impl Filter<fn(u32) -> bool> {
    /// Every shape that is in any layer.
    pub const ALL: Self = Self { layers: u32::MAX, accept: |_| true };
}

/// Where a ray or a moving shape first meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// The shape that was met.
    pub id: u32,
    /// Its part that was met.
    pub part: Part,
    /// How far the ray or the moving shape came. It is 0 if that began inside.
    pub distance: f32,
    /// Where they touch.
    pub point: Vec2,
    /// Unit length, out of the shape that was met.
    pub normal: Vec2,
}

/// The shape nearest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The shape.
    pub id: u32,
    /// Its nearest part.
    pub part: Part,
    /// It is 0 for a point inside.
    pub distance: f32,
    /// The shape's nearest point. For a point inside, that point itself.
    pub point: Vec2,
}

/// The shapes of one space, to ask about. It comes from [`CollisionWorld::in_space`].
///
/// Queries use the index that [`CollisionWorld::step`] builds, so call that after any change. Input that
/// is not finite, or beyond [`MAX_COORDINATE`], finds nothing. Of equally near shapes, the one with
/// the lowest [rank](CollisionWorld::rank) is first. A ray or cast that lands on the seam between two flush
/// shapes gets the normal of the exposed surface.
#[derive(Clone, Copy, Debug)]
pub struct Space<'a> {
    pub(super) world: &'a CollisionWorld,
    pub(super) space: u32,
}

impl Space<'_> {
    /// Visits the shapes that overlap `shape`, with the contact as seen from `shape`.
    pub fn overlapping(
        &self,
        shape: &Shape,
        filter: Filter<impl Fn(u32) -> bool>,
        mut visit: impl FnMut(u32, Contact),
    ) {
        let Some(probe) = Placed::of(shape) else { return };
        self.search(&Area(probe.obb.quad.bounds()), &filter, 0.0, |id, placed, _| {
            if !BoxReject::new(&probe.obb, &placed.obb).are_apart()
                && let Some(contact) = probe.contact(placed)
            {
                visit(id, contact);
            }
        });
    }

    /// Visits each cell of each [`Grid`](crate::Grid) whose contents `shape` overlaps, with the
    /// grid's id. One grid's cells come row by row.
    pub fn overlapping_cells(
        &self,
        shape: &Shape,
        filter: Filter<impl Fn(u32) -> bool>,
        mut visit: impl FnMut(u32, UVec2),
    ) {
        let Some(bounds) = shape.bounds() else { return };
        self.search(&Area(bounds), &filter, 0.0, |id, placed, _| {
            placed.for_each_cell_under(shape, &mut |cell| visit(id, cell));
        });
    }

    /// The first shape that a ray meets. A ray that only grazes an outline meets it, so none slips
    /// between two flush tiles.
    pub fn cast_ray(
        &self,
        origin: Vec2,
        direction: Vec2,
        max_distance: f32,
        filter: Filter<impl Fn(u32) -> bool>,
    ) -> Option<CastHit> {
        let mut first = None;
        self.along_ray(origin, direction, max_distance, filter, |hit, limit| {
            self.keep_first(&mut first, hit, limit)
        });
        first
    }

    /// Visits every shape that a ray meets, in no particular order.
    pub fn cast_ray_all(
        &self,
        origin: Vec2,
        direction: Vec2,
        max_distance: f32,
        filter: Filter<impl Fn(u32) -> bool>,
        mut visit: impl FnMut(CastHit),
    ) {
        self.along_ray(origin, direction, max_distance, filter, |hit, _| visit(hit));
    }

    /// The first shape that `shape` would overlap if it moved along a line. Sliding along a flush
    /// side does not count, and nor does an overlap at the start that the move does not deepen.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        direction: Vec2,
        max_distance: f32,
        filter: Filter<impl Fn(u32) -> bool>,
    ) -> Option<CastHit> {
        let (probe, velocity) = (Placed::of(shape)?, unit(direction)?);
        let mut first = None;
        let cast = Cast::new(probe.obb.quad.bounds(), velocity.as_vec2());
        self.search(&cast, &filter, max_distance, |id, placed, limit| {
            // Nothing is nearer than what it starts in, so only a lower rank could come before that.
            if first.is_some_and(|it: CastHit| {
                self.by_distance(it.distance, it.id) < self.by_distance(0.0, id)
            }) {
                return;
            }
            // The overlap that confirms a touch comes a little after it, maybe beyond the limit.
            let until = *limit + 64.0 * probe.tolerance(placed);
            if BoxReject::new(&probe.obb, &placed.obb).stay_apart(velocity.as_vec2(), until) {
                return;
            }
            let Some(FirstTouch { time: distance, contact, seam }) =
                probe.first_obstacle(velocity, placed, until.into())
            else {
                return;
            };
            let distance = if distance > f32::MIN_POSITIVE.into() { distance as f32 } else { 0.0 };
            let hit = CastHit {
                id,
                part: contact.other_part,
                distance,
                point: contact.point,
                normal: self.exposed_normal(seam, &filter).unwrap_or(-contact.normal),
            };
            if distance <= *limit {
                self.keep_first(&mut first, hit, limit);
            }
        });
        first
    }

    /// The shape nearest to `point`.
    pub fn nearest(&self, point: Vec2, filter: Filter<impl Fn(u32) -> bool>) -> Option<Nearest> {
        let mut best: Option<Nearest> = None;
        let reach = if in_range(point) { FARTHEST } else { return None };
        self.search(&Near(point), &filter, reach, |id, placed, limit| {
            if let Some((part, distance, on_shape)) =
                placed.nearest(point.as_dvec2(), just_over(*limit))
                && best.is_none_or(|best| {
                    self.by_distance(distance as f32, id) < self.by_distance(best.distance, best.id)
                })
            {
                *limit = distance as f32;
                best = Some(Nearest { id, part, distance: *limit, point: on_shape.as_vec2() });
            }
        });
        best
    }

    #[inline]
    fn along_ray(
        &self,
        origin: Vec2,
        direction: Vec2,
        max_distance: f32,
        filter: Filter<impl Fn(u32) -> bool>,
        mut visit: impl FnMut(CastHit, &mut f32),
    ) {
        let Some(direction) = unit(direction).filter(|_| in_range(origin)) else { return };
        let cast = Cast::new(Bounds::around(origin, Vec2::ZERO), direction.as_vec2());
        self.search(&cast, &filter, max_distance, |id, placed, limit| {
            if let Some(hit) = placed.cast_ray(origin.as_dvec2(), direction, just_over(*limit))
                && hit.distance as f32 <= *limit
            {
                let point = (origin.as_dvec2() + direction * hit.distance).as_vec2();
                let normal = self.exposed_normal(hit.seam, &filter).unwrap_or(hit.normal.as_vec2());
                visit(
                    CastHit { id, part: hit.part, distance: hit.distance as f32, point, normal },
                    limit,
                );
            }
        });
    }

    /// The surface's normal, if a hit was on a face that is buried in a neighbour.
    #[inline]
    fn exposed_normal(
        &self,
        seam: Option<Seam>,
        filter: &Filter<impl Fn(u32) -> bool>,
    ) -> Option<Vec2> {
        let Seam { probe, normal } = seam?;
        let CollisionWorld { broad_phase, store, .. } = self.world;
        broad_phase
            .covers(store, probe, self.scope(filter), &filter.accept)
            .then(|| normal.as_vec2())
    }

    #[inline]
    pub(super) fn search(
        &self,
        probe: &impl Probe,
        filter: &Filter<impl Fn(u32) -> bool>,
        limit: f32,
        mut visit: impl FnMut(u32, &Placed, &mut f32),
    ) {
        // Unlike `min`, this keeps a NaN, which then finds nothing.
        let limit = if limit > FARTHEST { FARTHEST } else { limit };
        self.world.broad_phase.search(probe, self.scope(filter), limit, |item, limit| {
            if (filter.accept)(item.id()) {
                visit(item.id(), &self.world.store.colliders.placed(item), limit);
            }
        });
    }

    #[inline]
    pub(super) fn scope<F>(&self, filter: &Filter<F>) -> Scope {
        Scope { space: self.space, layers: filter.layers }
    }

    #[inline]
    fn by_distance(&self, distance: f32, id: u32) -> (f32, Rank) {
        (distance, self.world.rank(id))
    }

    #[inline]
    fn keep_first(&self, first: &mut Option<CastHit>, hit: CastHit, limit: &mut f32) {
        let key = |hit: CastHit| self.by_distance(hit.distance, hit.id);
        if first.is_none_or(|first| key(hit) < key(first)) {
            (*first, *limit) = (Some(hit), hit.distance);
        }
    }
}

#[inline]
fn unit(direction: Vec2) -> Option<DVec2> {
    direction.as_dvec2().try_normalize()
}

#[inline]
fn in_range(point: Vec2) -> bool {
    point.abs().element_sum() <= MAX_COORDINATE
}

/// Lets through everything that rounds to `limit`, so that ties are seen.
#[inline]
fn just_over(limit: f32) -> f64 {
    // Like `next_up`, for the finite limits of 0 and more that a search visits with.
    f32::from_bits(limit.abs().to_bits() + 1).into()
}
