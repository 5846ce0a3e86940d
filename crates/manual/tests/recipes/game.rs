//! A headless game, with one fixed step in each frame.

use std::sync::{Arc, Mutex};

use bevy::camera::{CameraProjection, RenderTarget, RenderTargetInfo};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::ecs::system::RunSystemOnce;
use bevy::log::tracing::subscriber::{DefaultGuard, set_default};
use bevy::log::tracing_subscriber;
use bevy::picking::pointer::{Location, PointerAction, PointerId, PointerInput};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::PrimaryWindow;
use bevy_drag_inertia::prelude::*;
use bevy_hit_test::prelude::*;

const WINDOW: Vec2 = Vec2::new(1280.0, 720.0);

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    app: App,
    log: Log,
    _logging: DefaultGuard,
}

impl Game {
    pub fn new() -> Self {
        Self::with(HitTestPlugin::default())
    }

    pub fn with<M>(plugins: impl bevy::app::Plugins<M>) -> Self {
        let log = Log::default();
        let writer = log.clone();
        let _logging =
            set_default(tracing_subscriber::fmt().with_writer(move || writer.clone()).finish());
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin))
            .add_plugins(plugins)
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        app.init_schedule(Update);
        // The log is kept on the test's own thread.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        app.update();
        Self { app, log, _logging }
    }

    /// With the repository's assets.
    pub fn with_assets<M>(plugins: impl bevy::app::Plugins<M>) -> Self {
        let (file_path, watch_for_changes_override) = ("../../assets".into(), Some(false));
        let assets = AssetPlugin { file_path, watch_for_changes_override, ..default() };
        Self::with((assets, bevy_hit_test_editors::NoRendererPlugin, plugins))
    }

    /// Loading takes any number of frames.
    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let start = std::time::Instant::now();
        while !is_done(self) {
            assert!(start.elapsed().as_secs() < 60, "it never came to that");
            self.update();
        }
    }

    pub fn count<F: bevy::ecs::query::QueryFilter>(&mut self) -> usize {
        self.world_mut().query_filtered::<(), F>().iter(self.world()).count()
    }

    /// With a camera on the origin, and a mouse.
    pub fn with_pointer<M>(plugins: impl bevy::app::Plugins<M>) -> Self {
        let picking = (
            PickingPlugin,
            InteractionPlugin,
            HitTestPlugin::default(),
            DragInertiaPlugin::default(),
        );
        let mut game = Self::with((picking, plugins));
        let (mut camera, mut projection) =
            (Camera::default(), OrthographicProjection::default_2d());
        projection.update(WINDOW.x, WINDOW.y);
        camera.computed.clip_from_view = projection.get_clip_from_view();
        camera.computed.target_info =
            Some(RenderTargetInfo { physical_size: WINDOW.as_uvec2(), scale_factor: 1.0 });
        game.spawn((Camera2d, camera));
        game.spawn((Window::default(), PrimaryWindow));
        game.spawn(PointerId::Mouse);
        game
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn run<M>(&mut self, system: impl IntoSystem<(), (), M>) {
        self.world_mut().run_system_once(system).unwrap();
    }

    pub fn steps(&mut self, count: u32) {
        (0..count).for_each(|_| self.update());
    }

    pub fn exists(&self, entity: Entity) -> bool {
        self.world().get_entity(entity).is_ok()
    }

    pub fn transform(&self, entity: Entity) -> Transform {
        *self.world().get(entity).unwrap()
    }

    pub fn place(&self, entity: Entity) -> Vec2 {
        self.transform(entity).translation.xy()
    }

    /// How many entities a point is inside of.
    pub fn count_at(&mut self, x: f32, y: f32) -> usize {
        let count = move |hits: HitQuery| hits.at_point(vec2(x, y), HitFilter::default()).len();
        self.world_mut().run_system_once(count).unwrap()
    }

    pub fn times_logged(&self, words: &str) -> usize {
        String::from_utf8_lossy(&self.log.0.lock().unwrap()).matches(words).count()
    }

    pub fn move_pointer(&mut self, to: Vec2) {
        self.act(to, PointerAction::Move { delta: Vec2::ONE });
    }

    pub fn press(&mut self, at: Vec2) {
        self.move_pointer(at);
        self.act(at, PointerAction::Press(PointerButton::Primary));
    }

    pub fn release(&mut self, at: Vec2) {
        self.act(at, PointerAction::Release(PointerButton::Primary));
    }

    fn act(&mut self, at: Vec2, action: PointerAction) {
        let world = self.world_mut();
        let window = world.query_filtered::<Entity, With<Window>>().single(world).unwrap();
        let target = RenderTarget::default().normalize(Some(window)).unwrap();
        let location = Location { target, position: WINDOW / 2.0 + vec2(at.x, -at.y) };
        world.write_message(PointerInput::new(PointerId::Mouse, location, action));
        self.update();
    }
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}
