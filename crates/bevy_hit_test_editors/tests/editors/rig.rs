//! A headless app whose assets are in memory, and which is told when they are saved.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bevy::app::Plugins;
use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy::ecs::query::QueryFilter;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hit_test::prelude::*;
use bevy_hit_test_editors::NoRendererPlugin;

struct Watcher;

impl AssetWatcher for Watcher {}

type Announce = Box<dyn Fn(AssetSourceEvent) + Send + Sync>;

#[derive(Deref, DerefMut)]
pub struct Rig {
    #[deref]
    app: App,
    folder: Dir,
    announce: Arc<OnceLock<Announce>>,
}

impl Rig {
    pub fn new<M>(plugins: impl Plugins<M>) -> Self {
        crate::log::capture();
        let (folder, announce) = (Dir::default(), Arc::new(OnceLock::<Announce>::new()));
        let (root, slot) = (folder.clone(), announce.clone());
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }))
                .with_watcher(move |sender| {
                    _ = slot.set(Box::new(move |event| sender.try_send(event).unwrap()));
                    Some(Box::new(Watcher))
                });
        let assets = AssetPlugin { watch_for_changes_override: Some(true), ..default() };
        let mut app = App::new();
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((MinimalPlugins, TransformPlugin, assets, NoRendererPlugin))
            .add_plugins(plugins)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_micros(15_625)))
            .finish();
        let rig = Self { app, folder, announce };
        rig.put("tiles.png", include_bytes!("../../../../assets/levels/tiles.png"));
        rig
    }

    pub fn put(&self, path: &str, contents: impl AsRef<[u8]>) {
        self.folder.insert_asset(Path::new(path), contents.as_ref().to_vec());
    }

    /// As an editor does while the game runs.
    pub fn save(&self, path: &str, contents: impl AsRef<[u8]>) {
        self.put(path, contents);
        self.announce.get().unwrap()(AssetSourceEvent::ModifiedAsset(path.into()));
    }

    pub fn load<A: Asset>(&self, path: &str) -> Handle<A> {
        self.world().resource::<AssetServer>().load(path.to_owned())
    }

    /// Loading takes any number of frames.
    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let start = Instant::now();
        self.update();
        while !is_done(self) {
            assert!(
                start.elapsed().as_secs() < 30,
                "it never came to that. The log: {:#?}",
                crate::log::logged("")
            );
            std::thread::sleep(Duration::from_millis(1));
            self.update();
        }
    }

    pub fn all<F: QueryFilter>(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, F>().iter(self.world()).collect()
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub fn at_points(&mut self, points: Vec<Vec2>) -> Vec<Vec<Entity>> {
        let ask = move |hits: HitQuery| -> Vec<Vec<Entity>> {
            let at = |&point| {
                hits.at_point(point, HitFilter::default()).iter().map(|it| it.entity).collect()
            };
            points.iter().map(at).collect()
        };
        self.world_mut().run_system_once(ask).unwrap()
    }

    /// The names of what is there, joined.
    pub fn names_at(&mut self, point: Vec2) -> String {
        let found = self.at_points(vec![point]).concat();
        let names = BTreeSet::from_iter(found.iter().map(|&it| self.get::<Name>(it).as_str()));
        Vec::from_iter(names).join(", ")
    }

    /// Moves a walker of this width by the same wish in each step. Returns where it ends, and in how many
    /// steps it had no floor.
    pub fn walk(&mut self, width: f32, start: Vec2, wish: Vec2, steps: usize) -> (Vec2, usize) {
        let walker = (OrientedRect::new(width, width), HitMover::default().with_up(Dir2::Y));
        let walker =
            self.world_mut().spawn((walker, Transform::from_translation(start.extend(0.0)))).id();
        self.update();
        let mut airborne = 0;
        for _ in 0..steps {
            self.world_mut().get_mut::<Transform>(walker).unwrap().translation += wish.extend(0.0);
            self.update();
            airborne += usize::from(self.get::<Touching>(walker).floor().is_none());
        }
        let end = self.get::<Transform>(walker).translation.xy();
        self.world_mut().despawn(walker);
        (end, airborne)
    }
}
