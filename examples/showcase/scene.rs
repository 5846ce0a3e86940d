//! The list of scenes, and switching between them.

use std::str::FromStr;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_hit_test::HitPickingSettings;

use crate::{event_log::EventLog, options::Options};

pub fn plugin(app: &mut App) {
    let first = app.world().resource::<Options>().scene;
    app.insert_resource(first)
        .insert_resource(NextScene { scene: Some(first), resets: false })
        .add_systems(First, open_next_scene);
}

/// As a resource, the scene that is showing.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scene {
    #[default]
    Gallery,
    Blocks,
    Bullets,
    Swarm,
    Fitter,
    Terrain,
    Table,
    Walls,
}

impl Scene {
    pub const ALL: [Self; 8] = [
        Self::Gallery,
        Self::Blocks,
        Self::Bullets,
        Self::Swarm,
        Self::Fitter,
        Self::Terrain,
        Self::Table,
        Self::Walls,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Gallery => "Gallery",
            Self::Blocks => "Blocks",
            Self::Bullets => "Bullets",
            Self::Swarm => "Swarm",
            Self::Fitter => "Fitter",
            Self::Terrain => "Terrain",
            Self::Table => "Table",
            Self::Walls => "Walls",
        }
    }

    /// The scene that many places on, going round.
    pub fn after(self, places: isize) -> Self {
        Self::ALL[(self as isize + places).rem_euclid(Self::ALL.len() as isize) as usize]
    }
}

impl FromStr for Scene {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|scene| scene.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let names = Self::ALL.map(Self::name).join(", ").to_lowercase();
                format!("there is no scene '{name}'. The scenes are {names}")
            },
        )
    }
}

/// The schedule that sets a scene up on an empty stage.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Open(pub Scene);

/// An entity that is despawned when its scene closes.
#[derive(Component, Default)]
pub struct Prop;

/// The schedule that puts a scene's settings back as they were at first.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reset(pub Scene);

pub trait SceneSettings {
    /// They last while other scenes are shown, and go back to their defaults at a reset.
    fn init_settings<R: Resource + Default>(&mut self, scene: Scene) -> &mut Self;
}

impl SceneSettings for App {
    fn init_settings<R: Resource + Default>(&mut self, scene: Scene) -> &mut Self {
        self.init_resource::<R>().add_systems(Reset(scene), |mut commands: Commands| {
            commands.insert_resource(R::default());
        })
    }
}

#[derive(Resource)]
pub struct NextScene {
    scene: Option<Scene>,
    resets: bool,
}

impl NextScene {
    /// Opens `scene` in the next frame. If it is showing already, it starts again.
    pub fn open(&mut self, scene: Scene) {
        self.scene = Some(scene);
    }

    /// The same, with its first settings.
    pub fn reset(&mut self, scene: Scene) {
        *self = Self { scene: Some(scene), resets: true };
    }
}

fn open_next_scene(world: &mut World, props: &mut QueryState<Entity, With<Prop>>) {
    let mut next = world.resource_mut::<NextScene>();
    let Some(scene) = next.scene.take() else { return };
    if std::mem::take(&mut next.resets) {
        world.run_schedule(Reset(scene));
    }
    for prop in props.iter(world).collect::<Vec<_>>() {
        world.despawn(prop);
    }
    world.insert_resource(scene);
    world.insert_resource(HitPickingSettings::default());
    world.resource_mut::<EventLog>().start_over(format!("{} opens", scene.name()));
    world.run_schedule(Open(scene));
}
