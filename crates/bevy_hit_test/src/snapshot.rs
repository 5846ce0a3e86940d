use std::mem::replace;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;

use crate::components::Restart;
use crate::hierarchy::{Poses, Restored, SavedPoses, all_with};
use crate::mover::SavedMovers;
use crate::query::Rooms;
use crate::state::{HitWorld, SavedShapes};
use crate::{OneWay, SnapshotQuery, Swept};

/// All the history that the next step depends on: pairs, contacts, last poses and movers' state.
///
/// For rollback, take one after each step. To go back, put your own components back first and then
/// restore it. The next step reports what it did the first time. If entities have come back under new
/// ids, [map](MapEntities) them before restoring, and give shapes a [`HitOrder`](crate::HitOrder).
///
/// What has not changed is shared between snapshots, and a clone shares everything. It lives in
/// memory only. The default one is of an app before its first step.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// # let mut app = App::new();
/// # app.add_plugins((MinimalPlugins, TransformPlugin, HitTestPlugin::default()));
/// let start = Transform::from_xyz(-20.0, 0.0, 0.0);
/// let ball = app.world_mut().spawn((HitPoints::circle(1.0), start)).id();
/// app.update();
/// let snapshot = HitSnapshot::take(app.world());
///
/// app.world_mut().entity_mut(ball).insert(Transform::IDENTITY);
/// app.update();
///
/// app.world_mut().entity_mut(ball).insert(start);
/// snapshot.restore(app.world_mut());
/// ```
#[derive(Resource, Reflect, Clone, Debug, Default)]
#[reflect(opaque, Clone, Debug, Default)]
#[type_path = "bevy_hit_test"]
pub struct HitSnapshot(Arc<Saved>);

#[derive(Clone, Debug, Default)]
struct Saved {
    shapes: SavedShapes,
    poses: SavedPoses,
    movers: SavedMovers,
    /// What has been asked of the next step.
    restarts: Vec<(Entity, Restart)>,
    is_mapped: bool,
    /// For queries.
    rooms: Rooms,
}

#[derive(Resource, Default)]
pub(crate) struct Snapshots {
    /// The last one taken, for the next to share with.
    latest: Mutex<HitSnapshot>,
    has_warned_of_mapping: bool,
    has_warned_of_parent: bool,
}

impl HitSnapshot {
    /// Takes a snapshot, at the cost of what has changed since the last one.
    #[must_use]
    pub fn take(world: &World) -> Self {
        let (Some(hits), Some(poses), Some(Snapshots { latest, .. })) =
            (world.get_resource::<HitWorld>(), world.get_resource::<Poses>(), world.get_resource())
        else {
            warn_once!("A `HitSnapshot` is empty, since the app has no `HitTestPlugin`.");
            return Self::default();
        };
        let mut latest = latest.lock().unwrap_or_else(PoisonError::into_inner);
        *latest = Self(Arc::new(Saved {
            shapes: hits.save(&latest.0.shapes),
            poses: poses.save(&latest.0.poses, world.entities()),
            movers: SavedMovers::take(world, poses.step()),
            restarts: restarts(world).collect(),
            is_mapped: false,
            rooms: Rooms::new(all_with::<OneWay>(world).map(|it| it.0)),
        }));
        latest.clone()
    }

    /// Asks about the shapes as they were when it was taken, as a server does to judge a late shot. It
    /// touches no world.
    pub fn query(&self) -> SnapshotQuery<'_> {
        SnapshotQuery { shapes: &self.0.shapes, rooms: &self.0.rooms }
    }

    /// Goes back to this snapshot. It sends no event and sweeps nothing.
    ///
    /// [`Collisions`](crate::Collisions), [`HitQuery`](crate::HitQuery) and
    /// [`Touching`](crate::Touching) are at once as they were. Anything that you have not put back
    /// counts as having changed in the next step.
    pub fn restore(&self, world: &mut World) {
        let Saved { shapes, poses, movers, restarts: saved_restarts, is_mapped, .. } = &*self.0;
        let Some((Restored { altered: reposed, returned }, step)) =
            world.try_resource_scope(|world, mut kept: Mut<Poses>| {
                (kept.restore(poses, world.entities()), kept.step())
            })
        else {
            warn_once!("A `HitSnapshot` is not restored, since the app has no `HitTestPlugin`.");
            return;
        };
        if let Some((child, parent)) = returned.into_iter().find(|&(child, parent)| {
            world.get::<ChildOf>(child).is_none() && world.entities().contains_spawned(parent)
        }) && !replace(&mut world.resource_mut::<Snapshots>().has_warned_of_parent, true)
        {
            warn!(
                "Entity {child} has come back without its parent {parent}, so it is outside that one's \
                 space and frame. Roll its `ChildOf` back too. With bevy_ggrs, give the parent `Rollback`."
            );
        }
        let lost = world.try_resource_scope(|world, mut hits: Mut<HitWorld>| {
            hits.restore(shapes, reposed, world.entities())
        });
        if let Some(entity) = lost.flatten().filter(|_| !is_mapped)
            && !replace(&mut world.resource_mut::<Snapshots>().has_warned_of_mapping, true)
        {
            warn!(
                "A restored `HitSnapshot` names entity {entity}, which is gone, so its pairs end. If \
                 entities come back under new ids, call `map_entities` on the snapshot first."
            );
        }
        movers.restore(world, step);

        let cancelled: Vec<_> = restarts(world).map(|(entity, _)| (entity, None)).collect();
        let asked = saved_restarts.iter().map(|&(entity, restart)| (entity, Some(restart)));
        for (entity, restart) in cancelled.into_iter().chain(asked) {
            if let Some(mut swept) = world.get_mut::<Swept>(entity) {
                swept.restart = restart;
            }
        }
    }
}

fn restarts(world: &World) -> impl Iterator<Item = (Entity, Restart)> {
    all_with::<Swept>(world).filter_map(|(entity, swept)| Some((entity, swept.restart?)))
}

impl MapEntities for HitSnapshot {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let Saved { shapes, poses, movers, restarts, is_mapped, rooms } =
            Arc::make_mut(&mut self.0);
        *is_mapped = true;
        shapes.map_entities(mapper);
        poses.map_entities(mapper);
        movers.map_entities(mapper);
        rooms.map_entities(mapper);
        restarts.iter_mut().for_each(|(entity, _)| entity.map_entities(mapper));
    }
}
