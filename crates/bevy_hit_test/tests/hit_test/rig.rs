//! A headless app that is stepped by hand.

use std::time::Duration;

use bevy::ecs::system::{RunSystemOnce, SystemParam};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hit_test::HitTestOverload;
use bevy_hit_test::prelude::*;

pub const FIXED_STEP: Duration = Duration::from_micros(15_625);

/// All that was reported in one frame.
#[derive(Resource, Default, Debug)]
pub struct Frame {
    pub starts: Vec<CollisionStart>,
    pub hits: Vec<Collision>,
    pub ends: Vec<CollisionEnd>,
    pub overloads: Vec<HitTestOverload>,
}

impl Frame {
    /// Starts, collisions and ends.
    pub fn counts(&self) -> [usize; 3] {
        [self.starts.len(), self.hits.len(), self.ends.len()]
    }

    pub fn causes(&self) -> Vec<EndCause> {
        self.ends.iter().map(|end| end.cause).collect()
    }

    pub fn contact(&self, entity: Entity, other: Entity) -> Option<Contact> {
        self.hits.iter().find_map(|hit| hit.between(entity, other)).map(|hit| hit.contact)
    }
}

#[derive(SystemParam)]
struct Readers<'w, 's> {
    starts: MessageReader<'w, 's, CollisionStart>,
    hits: MessageReader<'w, 's, Collision>,
    ends: MessageReader<'w, 's, CollisionEnd>,
    overloads: MessageReader<'w, 's, HitTestOverload>,
}

#[derive(Deref, DerefMut)]
pub struct Rig(App);

impl Rig {
    pub fn new() -> Self {
        Self::with(HitTestPlugin::default())
    }

    /// One for each way in which the plugin reads transforms.
    pub fn in_each_schedule() -> [Self; 3] {
        [HitTestPlugin::default(), HitTestPlugin::new(FixedPostUpdate), HitTestPlugin::new(Update)]
            .map(Self::with)
    }

    pub fn with(plugin: HitTestPlugin) -> Self {
        Self::prepared(plugin, |_| {})
    }

    /// Each frame has one fixed step.
    pub fn prepared(plugin: HitTestPlugin, prepare: impl FnOnce(&mut App)) -> Self {
        crate::log::capture();

        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FIXED_STEP))
            .init_resource::<Frame>()
            .add_systems(Last, |mut frame: ResMut<Frame>, mut readers: Readers| {
                frame.starts.extend(readers.starts.read());
                frame.hits.extend(readers.hits.read());
                frame.ends.extend(readers.ends.read());
                frame.overloads.extend(readers.overloads.read());
            });
        prepare(&mut app);
        // No time passes in the first frame.
        app.update();
        Self(app)
    }

    pub fn step(&mut self) -> Frame {
        self.update();
        std::mem::take(&mut self.world_mut().resource_mut::<Frame>())
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn set(&mut self, entity: Entity, bundle: impl Bundle) {
        self.entity(entity).insert(bundle);
    }

    pub fn ask<T: 'static>(
        &mut self,
        question: impl Fn(HitQuery, Collisions) -> T + Send + Sync + 'static,
    ) -> T {
        let system =
            move |query: HitQuery, collisions: Collisions| Answer(question(query, collisions));
        self.world_mut().run_system_once::<_, Answer<T>, _>(system).unwrap().0
    }

    /// Whether a true point there hits anything.
    pub fn covers(&mut self, x: f32, y: f32) -> bool {
        let probe = self.spawn((HitPoints::circle(0.0), at(x, y)));
        let covered = self.step().hits.iter().any(|hit| hit.seen_from(probe).is_some());
        self.entity(probe).despawn();
        covered
    }
}

/// Keeps Bevy from taking a system's result for an error.
struct Answer<T>(T);

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub fn turned(x: f32, y: f32, degrees: f32) -> Transform {
    at(x, y).with_rotation(Quat::from_rotation_z(degrees.to_radians()))
}

pub fn scaled(x: f32, y: f32) -> Transform {
    Transform::from_scale(Vec3::new(x, y, 1.0))
}

pub fn square(side: f32) -> OrientedRect {
    OrientedRect::new(side, side)
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
}
