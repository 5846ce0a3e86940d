//! Asking the world what is where.

mod collisions;
mod filter;
mod fits;
mod groups;
mod results;

use std::cmp::Ordering;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use hit_test_2d::world::{self, Filter, Space};

pub use collisions::Collisions;
pub use filter::HitFilter;
pub use groups::HitGroups;
pub use results::{CastHit, CellHit, NearestHit, OverlapHit, PointHit, SlideResult};

use crate::compat::Ray2d;
use crate::events::KeptSide;
use crate::mover::OneWays;
use crate::state::HitWorld;
use crate::{HitMover, HitShape, Touching, affine_2d};

/// Finds entities at a point, in an area, along a line or nearby, without looking at them all.
///
/// Queries see the shapes as they were in the last step. With the default schedule, a system in
/// [`Update`] sees where things were at the end of the last frame, which is what is on the screen.
/// Each [`HitBody`](crate::HitBody) is found once. Input that is not finite finds nothing.
///
/// It goes with `&mut Transform` in one system. It reads the shape components, [`HitLayers`],
/// [`HitSpace`], [`HitOrder`] and `GlobalTransform`, so a system that writes those needs a `ParamSet`.
///
/// [`HitLayers`]: crate::HitLayers
/// [`HitSpace`]: crate::HitSpace
/// [`HitOrder`]: crate::HitOrder
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// # #[derive(Component)] struct Gun;
/// fn aim(gun: Single<(Entity, &Transform), With<Gun>>, hits: HitQuery) {
///     let (gun, transform) = *gun;
///     let ray = Ray2d::new(transform.translation.xy(), Dir2::X);
///     if let Some(hit) = hits.cast_ray(ray, 500.0, HitFilter::default().except(gun)) {
///         info!("{} is {} away", hit.entity, hit.distance);
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct HitQuery<'w, 's> {
    hits: Res<'w, HitWorld>,
    members: fits::Members<'w, 's>,
    one_ways: OneWays<'w, 's>,
    groups: HitGroups<'w, 's>,
}

impl HitQuery<'_, '_> {
    /// Everything that `point` is strictly inside of.
    ///
    /// On the seam of two flush tiles or parts, that is one of them.
    pub fn at_point(&self, point: Vec2, filter: HitFilter) -> Vec<PointHit> {
        let mut found = Vec::new();
        self.space(&filter).at_point(point, self.by_id(&filter), |id, part| {
            let [entity, shape] = self.hits.body_and_shape(id);
            found.push(PointHit { entity, shape, part });
        });
        self.best_of_each_body(found, |hit| [hit.entity, hit.shape], |_, _| Ordering::Equal)
    }

    /// Everything that overlaps `shape` when it is placed by `transform`, the deepest first.
    pub fn overlapping<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        filter: HitFilter,
    ) -> Vec<OverlapHit> {
        let mut found = Vec::new();
        if let Some(shape) = self.hits.compile(shape.into().0) {
            self.space(&filter).overlapping(
                &shape.at(affine_2d(&transform.into())),
                self.by_id(&filter),
                |id, contact| {
                    let [entity, shape] = self.hits.body_and_shape(id);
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

    /// Every cell of every [`HitGrid`](crate::HitGrid) whose contents `shape` overlaps when it is
    /// placed by `transform`. They come grid by grid and row by row.
    pub fn overlapping_cells<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        filter: HitFilter,
    ) -> Vec<CellHit> {
        let mut found = Vec::new();
        if let Some(shape) = self.hits.compile(shape.into().0) {
            let shape = shape.at(affine_2d(&transform.into()));
            self.space(&filter).overlapping_cells(&shape, self.by_id(&filter), |id, cell| {
                let [entity, shape] = self.hits.body_and_shape(id);
                found.push(CellHit { entity, shape, cell });
            });
        }
        let rank = |hit: &CellHit| self.hits.query_rank(self.id(hit.shape));
        if found.iter().any(|hit| hit.shape != found[0].shape) {
            found.sort_unstable_by_key(|hit| (rank(hit), hit.cell.y, hit.cell.x));
        }
        found
    }

    /// The first thing that a ray meets within `max_distance`, which may be infinite.
    ///
    /// A ray that only grazes an outline meets it, so none slips between two flush tiles. On
    /// their seam, the normal is that of their common surface.
    #[inline]
    pub fn cast_ray(&self, ray: Ray2d, max_distance: f32, filter: HitFilter) -> Option<CastHit> {
        let hit = self.space(&filter).cast_ray(
            ray.origin,
            *ray.direction,
            max_distance,
            self.by_id(&filter),
        )?;
        Some(self.cast_hit(hit))
    }

    /// Everything that a ray meets within `max_distance`, the nearest first. The first is what
    /// [`cast_ray`](Self::cast_ray) finds.
    pub fn cast_ray_all(&self, ray: Ray2d, max_distance: f32, filter: HitFilter) -> Vec<CastHit> {
        let mut found = Vec::new();
        self.space(&filter).cast_ray_all(
            ray.origin,
            *ray.direction,
            max_distance,
            self.by_id(&filter),
            |hit| found.push(self.cast_hit(hit)),
        );
        // Ties go by rank, as they do for the first hit.
        let rank = |hit: &CastHit| self.hits.world.rank(self.id(hit.shape));
        self.best_of_each_body(
            found,
            |hit| [hit.entity, hit.shape],
            |a, b| a.distance.total_cmp(&b.distance).then_with(|| rank(a).cmp(&rank(b))),
        )
    }

    /// The first thing that `shape` would run into if it moved from `transform` along a line.
    ///
    /// Moved by the hit's distance, it touches without overlapping. Sliding along a flush side is
    /// no hit, and nor is an overlap at the start that the move does not deepen. On the seam between
    /// two flush shapes, the normal is that of their common surface.
    pub fn cast_shape<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        direction: Dir2,
        max_distance: f32,
        filter: HitFilter,
    ) -> Option<CastHit> {
        let compiled = self.hits.compile(shape.into().0)?;
        let shape = compiled.at(affine_2d(&transform.into()));
        let hit = self.space(&filter).cast_shape(
            &shape,
            *direction,
            max_distance,
            self.by_id(&filter),
        )?;
        Some(self.cast_hit(hit))
    }

    /// What would come of a wish to move, if `shape` at `transform` were a [`HitMover`] with these
    /// settings and the walls stood still. If it is an entity's shape, leave that out by the filter.
    pub fn slide<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        wish: Vec2,
        mover: &HitMover,
        filter: HitFilter,
    ) -> SlideResult {
        let (filter, mut touching) = (filter.layers(mover.walls), Touching::default());
        let Some(compiled) = self.hits.compile(shape.into().0) else {
            return SlideResult { offset: Vec2::ZERO, touching };
        };
        let shape = compiled.at(affine_2d(&transform.into()));
        let one_way = self.one_ways.by_id(&self.hits);
        let slide =
            |step| self.space(&filter).slide_shape(&shape, &step, self.by_id(&filter), one_way);
        let (mut step, mut standing) = (mover.step(wish), mover.step(Vec2::ZERO));
        standing.drops_through = false;
        step.floor = mover.up.and_then(|_| slide(standing).floor());
        let slid = slide(step);
        let offset = slid.offset;
        touching.record(&slid, &self.hits);
        SlideResult { offset, touching }
    }

    /// The thing nearest to `point`.
    pub fn nearest(&self, point: Vec2, filter: HitFilter) -> Option<NearestHit> {
        let world::Nearest { id, part, point, distance, .. } =
            self.space(&filter).nearest(point, self.by_id(&filter))?;
        let [entity, shape] = self.hits.body_and_shape(id);
        Some(NearestHit { entity, shape, part, point, distance })
    }

    #[inline]
    fn cast_hit(
        &self,
        world::CastHit { id, part, point, normal, distance, .. }: world::CastHit,
    ) -> CastHit {
        let [entity, shape] = self.hits.body_and_shape(id);
        CastHit { entity, shape, part, point, normal, distance }
    }

    fn space(&self, filter: &HitFilter) -> Space<'_> {
        self.hits.world.in_space(filter.space.0)
    }

    fn by_id(&self, filter: &HitFilter) -> Filter<impl Fn(u32) -> bool> {
        Filter {
            layers: filter.layers,
            accept: move |id| filter.accepts(|side| self.matches(side, id)),
        }
    }

    /// Whether a shape, its body or any of its groups is of some side.
    #[inline(always)]
    fn matches(&self, side: &KeptSide, id: u32) -> bool {
        let (world, ids) = (&self.hits.world, &self.hits.registry.ids);
        side.matches(ids.entity(id))
            || world.body(id) != id && side.matches(ids.entity(world.body(id)))
            || world.group(id).is_some() && self.matches_a_group(side, ids.entity(id))
    }

    #[inline(never)]
    fn matches_a_group(&self, side: &KeptSide, shape: Entity) -> bool {
        self.groups.all(shape).any(|it| side.matches(it))
    }

    /// Of a shape that has been found.
    fn id(&self, shape: Entity) -> u32 {
        self.hits.registry.ids.id(shape).unwrap_or_default()
    }

    /// Keeps each body's first hit by `order`, and sorts by it. `entities` gives a body and its shape.
    fn best_of_each_body<T>(
        &self,
        mut hits: Vec<T>,
        entities: impl Fn(&T) -> [Entity; 2],
        order: impl Fn(&T, &T) -> Ordering,
    ) -> Vec<T> {
        let (body, shape) = (|hit: &T| entities(hit)[0], |hit: &T| entities(hit)[1]);
        let rank = |hit: &T| self.hits.query_rank(self.id(shape(hit)));
        let by_order = |a: &T, b: &T| order(a, b).then_with(|| rank(a).cmp(&rank(b)));
        if hits.iter().any(|hit| body(hit) != shape(hit)) {
            hits.sort_unstable_by(|a, b| body(a).cmp(&body(b)).then_with(|| by_order(a, b)));
            hits.dedup_by_key(|hit| body(hit));
        }
        hits.sort_unstable_by(by_order);
        hits
    }
}
