//! The questions, of the shapes as they are or as they were in a snapshot.

use std::cmp::Ordering;

use bevy::prelude::*;
use hit_test_2d::world::{self, CollisionWorld, Filter, Rank, Space};

use super::{CastHit, CellHit, HitFilter, NearestHit, OverlapHit, PointHit};
use crate::compat::Ray2d;
use crate::events::KeptSide;
use crate::shapes::Compiled;
use crate::state::query_rank;
use crate::{HitShape, affine_2d};

/// A collision world, and what its ids stand for. The questions are described on [`HitQuery`](super::HitQuery).
pub(super) trait Scene {
    fn world(&self) -> &CollisionWorld;
    fn entity(&self, id: u32) -> Entity;
    /// Of a shape that has been found.
    fn id(&self, shape: Entity) -> u32;
    /// Whether any of a shape's groups is of some side.
    fn matches_a_group(&self, side: &KeptSide, id: u32) -> bool;
    fn is_one_way(&self, id: u32) -> bool;
    /// Unless it is invalid.
    fn compile(&self, shape: HitShape) -> Option<Compiled>;

    fn at_point(&self, point: Vec2, filter: HitFilter) -> Vec<PointHit> {
        let mut found = Vec::new();
        self.space(&filter).at_point(point, self.by_id(&filter), |id, part| {
            let [entity, shape] = self.body_and_shape(id);
            found.push(PointHit { entity, shape, part });
        });
        self.best_of_each_body(found, |hit| [hit.entity, hit.shape], |_, _| Ordering::Equal)
    }

    fn overlapping<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        filter: HitFilter,
    ) -> Vec<OverlapHit> {
        let mut found = Vec::new();
        if let Some(shape) = self.compile(shape.into()) {
            self.space(&filter).overlapping(
                &shape.at(affine_2d(&transform.into())),
                self.by_id(&filter),
                |id, contact| {
                    let [entity, shape] = self.body_and_shape(id);
                    let hit_test_2d::Contact { part, point, normal, depth, .. } = contact.flipped();
                    found.push(OverlapHit { entity, shape, part, point, normal, depth });
                },
            );
        }
        self.best_of_each_body(
            found,
            |hit| [hit.entity, hit.shape],
            |a, b| b.depth.total_cmp(&a.depth),
        )
    }

    fn overlapping_cells<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        filter: HitFilter,
    ) -> Vec<CellHit> {
        let mut found = Vec::new();
        if let Some(shape) = self.compile(shape.into()) {
            let shape = shape.at(affine_2d(&transform.into()));
            self.space(&filter).overlapping_cells(&shape, self.by_id(&filter), |id, cell| {
                let [entity, shape] = self.body_and_shape(id);
                found.push(CellHit { entity, shape, cell });
            });
        }
        let rank = |hit: &CellHit| self.rank(hit.shape);
        if found.iter().any(|hit| hit.shape != found[0].shape) {
            found.sort_unstable_by_key(|hit| (rank(hit), hit.cell.y, hit.cell.x));
        }
        found
    }

    #[inline]
    fn cast_ray(&self, ray: Ray2d, max_distance: f32, filter: HitFilter) -> Option<CastHit> {
        let hit = self.space(&filter).cast_ray(
            ray.origin,
            *ray.direction,
            max_distance,
            self.by_id(&filter),
        )?;
        Some(self.cast_hit(hit))
    }

    fn cast_ray_all(&self, ray: Ray2d, max_distance: f32, filter: HitFilter) -> Vec<CastHit> {
        let mut found = Vec::new();
        self.space(&filter).cast_ray_all(
            ray.origin,
            *ray.direction,
            max_distance,
            self.by_id(&filter),
            |hit| found.push(self.cast_hit(hit)),
        );
        self.nearest_first(found)
    }

    fn cast_shape<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        direction: Dir2,
        max_distance: f32,
        filter: HitFilter,
    ) -> Option<CastHit> {
        let compiled = self.compile(shape.into())?;
        let shape = compiled.at(affine_2d(&transform.into()));
        let hit = self.space(&filter).cast_shape(
            &shape,
            *direction,
            max_distance,
            self.by_id(&filter),
        )?;
        Some(self.cast_hit(hit))
    }

    fn cast_shape_all<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        direction: Dir2,
        max_distance: f32,
        filter: HitFilter,
    ) -> Vec<CastHit> {
        let mut found = Vec::new();
        if let Some(shape) = self.compile(shape.into()) {
            let (shape, visit) =
                (shape.at(affine_2d(&transform.into())), |hit| found.push(self.cast_hit(hit)));
            self.space(&filter).cast_shape_all(
                &shape,
                *direction,
                max_distance,
                self.by_id(&filter),
                visit,
            );
        }
        self.nearest_first(found)
    }

    fn nearest(&self, point: Vec2, filter: HitFilter) -> Option<NearestHit> {
        self.space(&filter).nearest(point, self.by_id(&filter)).map(|it| self.nearest_hit(it))
    }

    fn nearest_n(
        &self,
        point: Vec2,
        n: usize,
        max_distance: f32,
        filter: HitFilter,
    ) -> Vec<NearestHit> {
        let found = self.space(&filter).nearest_n(point, n, max_distance, self.by_id(&filter));
        found.into_iter().map(|it| self.nearest_hit(it)).collect()
    }

    fn field_of_view(
        &self,
        eye: Vec2,
        facing: Dir2,
        opening: f32,
        range: f32,
        filter: HitFilter,
    ) -> Vec<Vec2> {
        self.space(&filter).field_of_view(eye, *facing, opening, range, self.by_id(&filter))
    }

    #[inline]
    fn body_and_shape(&self, id: u32) -> [Entity; 2] {
        [self.world().body(id), id].map(|id| self.entity(id))
    }

    #[inline]
    fn cast_hit(
        &self,
        world::CastHit { id, part, point, normal, distance, .. }: world::CastHit,
    ) -> CastHit {
        let [entity, shape] = self.body_and_shape(id);
        CastHit { entity, shape, part, point, normal, distance }
    }

    #[inline]
    fn nearest_hit(
        &self,
        world::Nearest { id, part, point, distance, .. }: world::Nearest,
    ) -> NearestHit {
        let [entity, shape] = self.body_and_shape(id);
        NearestHit { entity, shape, part, point, distance }
    }

    #[inline]
    fn space(&self, filter: &HitFilter) -> Space<'_> {
        filter.narrow(self.world().in_space(filter.space.0))
    }

    #[inline]
    fn by_id(&self, filter: &HitFilter) -> Filter<impl Fn(u32) -> bool> {
        Filter { layers: filter.layers, accept: move |id| self.accepts(filter, id) }
    }

    /// But for its layers and its space. A side matches a shape, its body or any of its groups.
    #[inline(always)]
    fn accepts(&self, filter: &HitFilter, id: u32) -> bool {
        let world = self.world();
        let matches = |side: &KeptSide| {
            side.matches(self.entity(id))
                || world.body(id) != id && side.matches(self.entity(world.body(id)))
                || world.group(id).is_some() && self.matches_a_group(side, id)
        };
        filter.accepts(matches) && (filter.has_one_ways || !self.is_one_way(id))
    }

    fn rank(&self, shape: Entity) -> [Rank; 2] {
        let id = self.id(shape);
        query_rank(self.world(), id, self.body_and_shape(id))
    }

    /// Ties go as they do for the first hit.
    fn nearest_first(&self, hits: Vec<CastHit>) -> Vec<CastHit> {
        let rank = |hit: &CastHit| self.world().rank(self.id(hit.shape));
        self.best_of_each_body(
            hits,
            |hit| [hit.entity, hit.shape],
            |a, b| a.distance.total_cmp(&b.distance).then_with(|| rank(a).cmp(&rank(b))),
        )
    }

    /// Keeps each body's first hit by `order`, and sorts by it. `entities` gives a body and its shape.
    fn best_of_each_body<T>(
        &self,
        mut hits: Vec<T>,
        entities: impl Fn(&T) -> [Entity; 2],
        order: impl Fn(&T, &T) -> Ordering,
    ) -> Vec<T> {
        let (body, shape) = (|hit: &T| entities(hit)[0], |hit: &T| entities(hit)[1]);
        let rank = |hit: &T| self.rank(shape(hit));
        let by_order = |a: &T, b: &T| order(a, b).then_with(|| rank(a).cmp(&rank(b)));
        if hits.iter().any(|hit| body(hit) != shape(hit)) {
            hits.sort_unstable_by(|a, b| body(a).cmp(&body(b)).then_with(|| by_order(a, b)));
            hits.dedup_by_key(|hit| body(hit));
        }
        hits.sort_unstable_by(by_order);
        hits
    }
}
