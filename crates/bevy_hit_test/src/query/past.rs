//! Asking a snapshot.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bevy::ecs::entity::MapEntities;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use hit_test_2d::world::CollisionWorld;

use super::{CastHit, CellHit, HitFilter, NearestHit, OverlapHit, PointHit, Scene};
use crate::HitShape;
use crate::compat::Ray2d;
use crate::events::KeptSide;
use crate::shapes::Compiled;
use crate::state::{Room, SavedShapes};

/// What a [`HitQuery`](crate::HitQuery) would have answered when a [`HitSnapshot`](crate::HitSnapshot) was
/// taken. It comes from [`HitSnapshot::query`](crate::HitSnapshot::query).
///
/// The first question about a [`HitSpace`](crate::HitSpace) indexes the shapes of that space, which the
/// snapshot then keeps. Entities that it names may be gone by now. Of nested [`HitGroup`](crate::HitGroup)s,
/// a filter can name the nearest and the outermost.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// fn victim(as_they_saw_it: &HitSnapshot, shooter: Entity, shot: Ray2d) -> Option<Entity> {
///     let hit = as_they_saw_it.query().cast_ray(shot, 900.0, HitFilter::default().except(shooter))?;
///     Some(hit.entity)
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SnapshotQuery<'s> {
    pub(crate) shapes: &'s SavedShapes,
    pub(crate) rooms: &'s Rooms,
}

impl SnapshotQuery<'_> {
    /// See [`HitQuery::at_point`](crate::HitQuery::at_point).
    pub fn at_point(&self, point: Vec2, filter: HitFilter) -> Vec<PointHit> {
        self.scene(&filter).at_point(point, filter)
    }

    /// See [`HitQuery::overlapping`](crate::HitQuery::overlapping).
    pub fn overlapping<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        filter: HitFilter,
    ) -> Vec<OverlapHit> {
        self.scene(&filter).overlapping(shape, transform, filter)
    }

    /// See [`HitQuery::overlapping_cells`](crate::HitQuery::overlapping_cells).
    pub fn overlapping_cells<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        filter: HitFilter,
    ) -> Vec<CellHit> {
        self.scene(&filter).overlapping_cells(shape, transform, filter)
    }

    /// See [`HitQuery::cast_ray`](crate::HitQuery::cast_ray).
    pub fn cast_ray(&self, ray: Ray2d, max_distance: f32, filter: HitFilter) -> Option<CastHit> {
        self.scene(&filter).cast_ray(ray, max_distance, filter)
    }

    /// See [`HitQuery::cast_ray_all`](crate::HitQuery::cast_ray_all).
    pub fn cast_ray_all(&self, ray: Ray2d, max_distance: f32, filter: HitFilter) -> Vec<CastHit> {
        self.scene(&filter).cast_ray_all(ray, max_distance, filter)
    }

    /// See [`HitQuery::cast_shape`](crate::HitQuery::cast_shape).
    pub fn cast_shape<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        direction: Dir2,
        max_distance: f32,
        filter: HitFilter,
    ) -> Option<CastHit> {
        self.scene(&filter).cast_shape(shape, transform, direction, max_distance, filter)
    }

    /// See [`HitQuery::cast_shape_all`](crate::HitQuery::cast_shape_all).
    pub fn cast_shape_all<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        direction: Dir2,
        max_distance: f32,
        filter: HitFilter,
    ) -> Vec<CastHit> {
        self.scene(&filter).cast_shape_all(shape, transform, direction, max_distance, filter)
    }

    /// See [`HitQuery::nearest`](crate::HitQuery::nearest).
    pub fn nearest(&self, point: Vec2, filter: HitFilter) -> Option<NearestHit> {
        self.scene(&filter).nearest(point, filter)
    }

    /// See [`HitQuery::nearest_n`](crate::HitQuery::nearest_n).
    pub fn nearest_n(
        &self,
        point: Vec2,
        n: usize,
        max_distance: f32,
        filter: HitFilter,
    ) -> Vec<NearestHit> {
        self.scene(&filter).nearest_n(point, n, max_distance, filter)
    }

    /// See [`HitQuery::field_of_view`](crate::HitQuery::field_of_view).
    pub fn field_of_view(
        &self,
        eye: Vec2,
        facing: Dir2,
        opening: f32,
        range: f32,
        filter: HitFilter,
    ) -> Vec<Vec2> {
        self.scene(&filter).field_of_view(eye, facing, opening, range, filter)
    }

    fn scene(&self, filter: &HitFilter) -> PastScene<'_> {
        let (space, Rooms { one_ways, built }) = (filter.space.0, self.rooms);
        let room = Arc::clone(
            built.lock().unwrap_or_else(PoisonError::into_inner).entry(space).or_default(),
        );
        // Built with the lock given up, so that no room waits for another.
        PastScene {
            room: Arc::clone(room.get_or_init(|| Arc::new(self.shapes.room(space)))),
            one_ways,
        }
    }
}

/// What a snapshot keeps only for queries.
#[derive(Debug, Default)]
pub(crate) struct Rooms {
    /// In order.
    one_ways: Vec<Entity>,
    built: Mutex<HashMap<u32, Arc<OnceLock<Arc<Room>>>>>,
}

impl Rooms {
    pub fn new(one_ways: impl Iterator<Item = Entity>) -> Self {
        let mut one_ways = Vec::from_iter(one_ways);
        one_ways.sort_unstable();
        Self { one_ways, built: default() }
    }
}

impl Clone for Rooms {
    fn clone(&self) -> Self {
        Self { one_ways: self.one_ways.clone(), built: default() }
    }
}

impl MapEntities for Rooms {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        *self = Self::new(self.one_ways.iter().map(|&it| mapper.get_mapped(it)));
    }
}

struct PastScene<'s> {
    room: Arc<Room>,
    one_ways: &'s [Entity],
}

impl Scene for PastScene<'_> {
    fn world(&self) -> &CollisionWorld {
        &self.room.world
    }

    fn entity(&self, id: u32) -> Entity {
        self.room.members[id as usize].0
    }

    fn id(&self, shape: Entity) -> u32 {
        self.room.ids.get(&shape).copied().unwrap_or_default()
    }

    fn matches_a_group(&self, side: &KeptSide, id: u32) -> bool {
        self.room.members[id as usize].1.into_iter().flatten().any(|it| side.matches(it))
    }

    fn is_one_way(&self, id: u32) -> bool {
        self.body_and_shape(id).iter().any(|it| self.one_ways.binary_search(it).is_ok())
    }

    fn compile(&self, shape: HitShape) -> Option<Compiled> {
        Compiled::new(shape.0, None).ok()
    }
}
