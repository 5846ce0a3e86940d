//! Asking the world what is where.

mod collisions;
mod filter;
mod fits;
mod groups;
mod past;
mod results;
mod scene;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use hit_test_2d::slide::Slide;
use hit_test_2d::world::CollisionWorld;

pub use collisions::Collisions;
pub use filter::HitFilter;
pub use groups::HitGroups;
pub(crate) use past::Rooms;
pub use past::SnapshotQuery;
pub use results::{CastHit, CellHit, NearestHit, OverlapHit, PointHit, SlideResult};
use scene::Scene;

use crate::compat::Ray2d;
use crate::events::KeptSide;
use crate::mover::Trials;
use crate::shapes::Compiled;
use crate::state::HitWorld;
use crate::{HitMover, HitShape, Touching, affine_2d};

/// Finds entities at a point, in an area, along a line or nearby, without looking at them all.
///
/// Queries see the shapes as they were in the last step. With the default schedule, a system in
/// [`Update`] sees where things were at the end of the last frame, which is what is on the screen.
/// Each [`HitBody`](crate::HitBody) is found once. Input that is not finite finds nothing.
///
/// It goes with `&mut Transform` in one system. It reads the shape components, [`HitLayers`],
/// [`HitSpace`], [`HitOrder`], [`Touching`] and `GlobalTransform`, so a system that writes those needs a `ParamSet`.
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
    trials: Trials<'w, 's>,
    groups: HitGroups<'w, 's>,
}

impl HitQuery<'_, '_> {
    /// Everything that `point` is strictly inside of.
    ///
    /// On the seam of two flush tiles or parts, that is one of them.
    pub fn at_point(&self, point: Vec2, filter: HitFilter) -> Vec<PointHit> {
        Scene::at_point(self, point, filter)
    }

    /// Everything that overlaps `shape` when it is placed by `transform`, the deepest first.
    pub fn overlapping<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        filter: HitFilter,
    ) -> Vec<OverlapHit> {
        Scene::overlapping(self, shape, transform, filter)
    }

    /// Every cell of every [`HitGrid`](crate::HitGrid) whose contents `shape` overlaps when it is
    /// placed by `transform`. They come grid by grid and row by row.
    pub fn overlapping_cells<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        filter: HitFilter,
    ) -> Vec<CellHit> {
        Scene::overlapping_cells(self, shape, transform, filter)
    }

    /// The first thing that a ray meets within `max_distance`, which may be infinite.
    ///
    /// A ray that only grazes an outline meets it, so none slips between two flush tiles. On
    /// their seam, the normal is that of their common surface.
    #[inline]
    pub fn cast_ray(&self, ray: Ray2d, max_distance: f32, filter: HitFilter) -> Option<CastHit> {
        Scene::cast_ray(self, ray, max_distance, filter)
    }

    /// Everything that a ray meets within `max_distance`, the nearest first. The first is what
    /// [`cast_ray`](Self::cast_ray) finds.
    pub fn cast_ray_all(&self, ray: Ray2d, max_distance: f32, filter: HitFilter) -> Vec<CastHit> {
        Scene::cast_ray_all(self, ray, max_distance, filter)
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
        Scene::cast_shape(self, shape, transform, direction, max_distance, filter)
    }

    /// Everything that [`cast_shape`](Self::cast_shape) would find if nothing else were in the way, the
    /// nearest first.
    pub fn cast_shape_all<'a>(
        &self,
        shape: impl Into<HitShape<'a>>,
        transform: impl Into<GlobalTransform>,
        direction: Dir2,
        max_distance: f32,
        filter: HitFilter,
    ) -> Vec<CastHit> {
        Scene::cast_shape_all(self, shape, transform, direction, max_distance, filter)
    }

    /// The thing nearest to `point`.
    pub fn nearest(&self, point: Vec2, filter: HitFilter) -> Option<NearestHit> {
        Scene::nearest(self, point, filter)
    }

    /// The `n` things nearest to `point` within `max_distance`, which may be infinite. The first is what
    /// [`nearest`](Self::nearest) finds.
    pub fn nearest_n(
        &self,
        point: Vec2,
        n: usize,
        max_distance: f32,
        filter: HitFilter,
    ) -> Vec<NearestHit> {
        Scene::nearest_n(self, point, n, max_distance, filter)
    }

    /// The outline of all that can be seen from `eye`, in the world and anticlockwise.
    ///
    /// `opening` is the whole angle about `facing`, in radians. Unless that is a full turn, the outline
    /// begins with the eye. It has a vertex at every corner that is seen, and follows curves to 1/1,000 of
    /// the `range`. From inside a shape it is empty, so leave the viewer out by the filter.
    ///
    /// A fan of triangles from the eye draws it, and a [`HitPolygon`](crate::HitPolygon) of it tells who is
    /// in view.
    pub fn field_of_view(
        &self,
        eye: Vec2,
        facing: Dir2,
        opening: f32,
        range: f32,
        filter: HitFilter,
    ) -> Vec<Vec2> {
        Scene::field_of_view(self, eye, facing, opening, range, filter)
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
        let filter = filter.layers(mover.walls);
        let Some(compiled) = self.compile(shape.into()) else {
            return self.result(&Slide::default());
        };
        let shape = compiled.at(affine_2d(&transform.into()));
        let one_way = self.trials.one_ways.by_id(&self.hits);
        let slide =
            |step| self.space(&filter).slide_shape(&shape, &step, self.by_id(&filter), one_way);
        let (mut step, mut standing) = (mover.step(wish), mover.step(Vec2::ZERO));
        standing.drops_through = !filter.has_one_ways;
        step.drops_through |= standing.drops_through;
        step.floor = mover.up.and_then(|_| slide(standing).floor());
        self.result(&slide(step))
    }

    /// What would come of a [`HitMover`]'s wish to move, from where the last step left it and with the
    /// settings that it had then. All else stands still, and so is neither pushed nor jostled.
    ///
    /// `None` if the entity has not been through a step as a mover.
    pub fn try_move(&self, mover: Entity, wish: Vec2) -> Option<SlideResult> {
        self.trials.slide(&self.hits, mover, wish).map(|it| self.result(&it))
    }

    /// Whether a [`HitMover`] would have room where the last step left it, if `shape` were its solid part.
    ///
    /// It may rise off its floor and give way by as much as it grows, just as it would in a step. So ask
    /// this before a crouching hero stands up. An invalid shape has no room, and nor has an entity that
    /// has not been through a step as a mover.
    pub fn has_room<'a>(&self, mover: Entity, shape: impl Into<HitShape<'a>>) -> bool {
        self.compile(shape.into()).and_then(|it| self.trials.has_room(&self.hits, mover, &it))
            == Some(true)
    }

    fn result(&self, slide: &Slide) -> SlideResult {
        let mut touching = Touching::default();
        touching.record(slide, &self.hits);
        SlideResult { offset: slide.offset, touching }
    }
}

impl Scene for HitQuery<'_, '_> {
    #[inline]
    fn world(&self) -> &CollisionWorld {
        &self.hits.world
    }

    #[inline]
    fn entity(&self, id: u32) -> Entity {
        self.hits.registry.ids.entity(id)
    }

    fn id(&self, shape: Entity) -> u32 {
        self.hits.registry.ids.id(shape).unwrap_or_default()
    }

    #[inline(never)]
    fn matches_a_group(&self, side: &KeptSide, id: u32) -> bool {
        self.groups.all(self.entity(id)).any(|it| side.matches(it))
    }

    #[inline(never)]
    fn is_one_way(&self, id: u32) -> bool {
        self.trials.one_ways.by_id(&self.hits)(id).is_some()
    }

    #[inline]
    fn compile(&self, shape: HitShape) -> Option<Compiled> {
        self.hits.compile(shape.0)
    }
}
