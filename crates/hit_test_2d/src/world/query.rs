//! Questions about the shapes as they were in the last step.

use alloc::vec::Vec;
use core::cell::Cell;

use glam::{DVec2, UVec2, Vec2};

use super::CollisionWorld;
use crate::bvh::{Area, Cast, Near, Probe, Scope};
use crate::order::Rank;
use crate::query::{BoxReject, FirstTouch, Placed, Seam};
use crate::{Bounds, Contact, MAX_COORDINATE, Part, Shape};

/// Farther than any two valid shapes can be apart.
pub(super) const FARTHEST: f32 = 4.0 * MAX_COORDINATE;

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
    pub(super) has_one_way_cells: bool,
}

impl Space<'_> {
    /// The same as if the one-way cells of all grids were empty.
    #[must_use]
    pub fn without_one_way_cells(self) -> Self {
        Self { has_one_way_cells: false, ..self }
    }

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
        let first = Cell::new(None::<CastHit>);
        // Nothing is nearer than what it starts in, so only a lower rank could come before that.
        let is_moot = |id| {
            first
                .get()
                .is_some_and(|it| self.by_distance(it.distance, it.id) < self.by_distance(0.0, id))
        };
        self.along_cast((shape, direction), max_distance, filter, is_moot, |hit, limit| {
            let mut best = first.get();
            self.keep_first(&mut best, hit, limit);
            first.set(best);
        });
        first.get()
    }

    /// Visits every shape that it would overlap so, in no particular order.
    pub fn cast_shape_all(
        &self,
        shape: &Shape,
        direction: Vec2,
        max_distance: f32,
        filter: Filter<impl Fn(u32) -> bool>,
        mut visit: impl FnMut(CastHit),
    ) {
        self.along_cast((shape, direction), max_distance, filter, |_| false, |hit, _| visit(hit));
    }

    /// The shape nearest to `point`.
    pub fn nearest(&self, point: Vec2, filter: Filter<impl Fn(u32) -> bool>) -> Option<Nearest> {
        let mut best: Option<Nearest> = None;
        self.around(point, FARTHEST, filter, |found, limit| {
            if best.is_none_or(|best| self.nearness(&found) < self.nearness(&best)) {
                (best, *limit) = (Some(found), found.distance);
            }
        });
        best
    }

    /// The nearest shape of each of the `n` nearest bodies within `max_distance`, the nearest first.
    pub fn nearest_n(
        &self,
        point: Vec2,
        n: usize,
        max_distance: f32,
        filter: Filter<impl Fn(u32) -> bool>,
    ) -> Vec<Nearest> {
        let keep_nearest = |found: &mut Vec<Nearest>| {
            let body = |it: &Nearest| self.world.body(it.id);
            let key = |it: &Nearest| (it.distance.abs().to_bits(), self.world.rank(it.id));
            if found.iter().any(|it| body(it) != it.id) {
                found.sort_unstable_by_key(|it| (body(it), key(it)));
                found.dedup_by_key(|it| body(it));
            }
            found.sort_unstable_by_key(key);
            found.truncate(n);
        };
        let (mut found, mut due) = (Vec::new(), n);
        self.around(point, if n == 0 { -1.0 } else { max_distance }, filter, |next, limit| {
            found.push(next);
            if found.len() >= due {
                keep_nearest(&mut found);
                *limit = found.get(n - 1).map_or(*limit, |it| it.distance);
                due = found.len().saturating_add(n);
            }
        });
        keep_nearest(&mut found);
        found
    }

    #[inline]
    fn around(
        &self,
        point: Vec2,
        max_distance: f32,
        filter: Filter<impl Fn(u32) -> bool>,
        mut visit: impl FnMut(Nearest, &mut f32),
    ) {
        let reach = if in_range(point) { max_distance } else { return };
        self.search(&Near(point), &filter, reach, |id, placed, limit| {
            if let Some((part, distance, on_shape)) =
                placed.nearest(point.as_dvec2(), just_over(*limit))
                && distance as f32 <= *limit
            {
                visit(
                    Nearest { id, part, distance: distance as f32, point: on_shape.as_vec2() },
                    limit,
                );
            }
        });
    }

    #[inline]
    fn nearness(&self, found: &Nearest) -> (f32, Rank) {
        self.by_distance(found.distance, found.id)
    }

    #[inline]
    fn along_cast(
        &self,
        (shape, direction): (&Shape, Vec2),
        max_distance: f32,
        filter: Filter<impl Fn(u32) -> bool>,
        is_moot: impl Fn(u32) -> bool,
        mut visit: impl FnMut(CastHit, &mut f32),
    ) {
        let Some((probe, velocity)) = Placed::of(shape).zip(unit(direction)) else { return };
        let cast = Cast::new(probe.obb.quad.bounds(), velocity.as_vec2());
        self.search(&cast, &filter, max_distance, |id, placed, limit| {
            // The overlap that confirms a touch comes a little after it, maybe beyond the limit.
            let until = *limit + 64.0 * probe.tolerance(placed);
            if is_moot(id)
                || BoxReject::new(&probe.obb, &placed.obb).stay_apart(velocity.as_vec2(), until)
            {
                return;
            }
            let Some(FirstTouch { time: distance, contact, seam }) =
                probe.first_obstacle(velocity, placed, until.into())
            else {
                return;
            };
            let distance = if distance > f32::MIN_POSITIVE.into() { distance as f32 } else { 0.0 };
            if distance <= *limit {
                let normal = self.exposed_normal(seam, &filter).unwrap_or(-contact.normal);
                visit(
                    CastHit {
                        id,
                        part: contact.other_part,
                        distance,
                        point: contact.point,
                        normal,
                    },
                    limit,
                );
            }
        });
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
        self.covers(probe, filter).then(|| normal.as_vec2())
    }

    #[cold]
    fn covers(&self, point: DVec2, filter: &Filter<impl Fn(u32) -> bool>) -> bool {
        let mut any = false;
        self.search(
            &Area(Bounds::around(point.as_vec2(), Vec2::ZERO)),
            filter,
            0.0,
            |_, placed, _| {
                any = any || placed.part_within(point, 0.0).is_some();
            },
        );
        any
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
                let mut placed = self.world.store.colliders.placed(item);
                if self.has_one_way_cells || placed.drop_one_way_cells() {
                    visit(item.id(), &placed, limit);
                }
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
pub(super) fn in_range(point: Vec2) -> bool {
    point.abs().element_sum() <= MAX_COORDINATE
}

/// Lets through everything that rounds to `limit`, so that ties are seen.
#[inline]
fn just_over(limit: f32) -> f64 {
    // Like `next_up`, for the finite limits of 0 and more that a search visits with.
    f32::from_bits(limit.abs().to_bits() + 1).into()
}
