//! A headless app with a window, a camera and a mouse, on a clock that the test controls.

use std::{collections::HashMap, time::Duration};

use bevy::{
    camera::{CameraProjection, RenderTarget, RenderTargetInfo},
    ecs::{component::Mutable, schedule::SingleThreadedExecutor},
    picking::pointer::{Location, PointerAction, PointerId, PointerInput, PointerLocation},
    prelude::*,
    time::TimeUpdateStrategy,
    window::{PrimaryWindow, WindowRef},
};
use bevy_drag_inertia::prelude::*;

use crate::{backend, backend::Card, logs};

pub const MOUSE: PointerId = PointerId::Mouse;
pub const WINDOW_SIZE: Vec2 = Vec2::new(800.0, 600.0);
/// The pixel at which the first camera shows the world's origin.
pub const CENTRE: Vec2 = Vec2::new(400.0, 300.0);
pub const PRESS: PointerAction = PointerAction::Press(PointerButton::Primary);
pub const RELEASE: PointerAction = PointerAction::Release(PointerButton::Primary);

#[derive(Resource, Default)]
pub struct Seen {
    pub grabs: Vec<Grabbed>,
    pub releases: Vec<Released>,
    pub drops: Vec<Dropped>,
    pub rests: Vec<Entity>,
}

pub struct Table {
    pub app: App,
    pub window: Entity,
    pub camera: Entity,
    pub mouse: Entity,
    pixels: HashMap<PointerId, Vec2>,
}

impl Table {
    pub fn new() -> Self {
        Self::with_plugins((PickingPlugin, InteractionPlugin, backend::plugin))
    }

    pub fn without_picking() -> Self {
        Self::with_plugins(())
    }

    pub fn with_plugins<M>(plugins: impl bevy::app::Plugins<M>) -> Self {
        logs::start();
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin))
            .add_plugins(DragInertiaPlugin::default())
            .add_plugins(plugins)
            .init_resource::<Seen>()
            .add_observer(|on: On<Grabbed>, mut seen: ResMut<Seen>| seen.grabs.push(*on))
            .add_observer(|on: On<Released>, mut seen: ResMut<Seen>| seen.releases.push(*on))
            .add_observer(|on: On<Dropped>, mut seen: ResMut<Seen>| seen.drops.push(*on))
            .add_observer(|on: On<CameToRest>, mut seen: ResMut<Seen>| seen.rests.push(on.entity))
            // Warnings are captured on the test's own thread.
            .edit_schedule(PreUpdate, |schedule| {
                schedule.set_executor(SingleThreadedExecutor::new());
            })
            .edit_schedule(Update, |schedule| {
                schedule.set_executor(SingleThreadedExecutor::new());
            });
        let has_picking = app.is_plugin_added::<PickingPlugin>();
        let world = app.world_mut();
        let mut table = Self {
            window: world.spawn((Window::default(), PrimaryWindow)).id(),
            camera: world.spawn(orthographic(WINDOW_SIZE, 1.0, 1.0)).id(),
            mouse: if has_picking { world.spawn(MOUSE).id() } else { Entity::PLACEHOLDER },
            pixels: HashMap::new(),
            app,
        };
        table.set_rate(60.0);
        table.step();
        table
    }

    pub fn set_rate(&mut self, frames_a_second: f64) {
        let frame = Duration::from_secs_f64(1.0 / frames_a_second);
        let strategy = TimeUpdateStrategy::ManualDuration(frame);
        self.app.insert_resource(strategy);
    }

    pub fn clock(&mut self) -> Mut<'_, Time<Virtual>> {
        self.app.world_mut().resource_mut()
    }

    pub fn step(&mut self) {
        self.app.update();
    }

    pub fn steps(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.step());
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    /// Spawns a 100×100 card with default settings and `extras`, and lets its transform propagate.
    pub fn card(&mut self, extras: impl Bundle) -> Entity {
        let card = Card(Vec2::splat(100.0));
        let body = self.spawn((card, Draggable::default(), Inertia::default()));
        self.entity(body).insert(extras);
        self.step();
        body
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component + Copy>(&self, entity: Entity) -> C {
        *self.app.world().get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    pub fn seen(&self) -> &Seen {
        self.app.world().resource()
    }

    #[track_caller]
    pub fn only_release(&self) -> Released {
        assert_eq!(self.seen().releases.len(), 1);
        self.seen().releases[0]
    }

    pub fn is_held(&self, body: Entity) -> bool {
        self.app.world().get::<Held>(body).is_some()
    }

    /// No marker is left, and nothing moves.
    #[track_caller]
    pub fn assert_nothing_is_stuck(&mut self) {
        let world = self.app.world_mut();
        let mut marked =
            world.query_filtered::<(), Or<(With<Held>, With<Carried>, With<DropHover>)>>();
        assert_eq!(marked.iter(world).count(), 0);
        let mut all = world.query::<&Transform>();
        let before: Vec<_> = all.iter(world).copied().collect();
        self.step();
        assert!(all.iter(self.app.world()).eq(&before));
    }

    /// Where a spot of the body is in the world, as of the last propagation.
    pub fn spot(&self, body: Entity, local: Vec2) -> Vec2 {
        let transform = self.get::<GlobalTransform>(body);
        transform.transform_point(local.extend(0.0)).xy()
    }

    pub fn position(&self, body: Entity) -> Vec2 {
        self.spot(body, Vec2::ZERO)
    }

    /// The direction of the body's x axis in the world.
    pub fn angle(&self, body: Entity) -> f32 {
        self.get::<GlobalTransform>(body).affine().x_axis.xy().to_angle()
    }

    fn location(&self, pointer: PointerId) -> Location {
        let target = RenderTarget::Window(WindowRef::Entity(self.window));
        Location { target: target.normalize(None).unwrap(), position: self.pixels[&pointer] }
    }

    /// Queues an action at the pointer's position, for the next frame.
    pub fn send(&mut self, pointer: PointerId, action: PointerAction) {
        let input = PointerInput::new(pointer, self.location(pointer), action);
        self.app.world_mut().write_message(input);
    }

    pub fn send_move_to(&mut self, pointer: PointerId, pixel: Vec2) {
        let delta = pixel - self.pixels.insert(pointer, pixel).unwrap_or_default();
        self.send(pointer, PointerAction::Move { delta });
    }

    pub fn send_move_by(&mut self, pointer: PointerId, pixels: Vec2) {
        self.send_move_to(pointer, self.pixels[&pointer] + pixels);
    }

    /// Queues a new finger's press, as Bevy's touch input does.
    pub fn send_touch(&mut self, id: u64, pixel: Vec2) -> PointerId {
        let finger = PointerId::Touch(id);
        self.pixels.insert(finger, pixel);
        self.spawn((finger, PointerLocation::new(self.location(finger))));
        self.send(finger, PRESS);
        finger
    }

    /// Moves the mouse to `pixel` in one frame, and presses in the next.
    pub fn press(&mut self, pixel: Vec2) {
        self.send_move_to(MOUSE, pixel);
        self.step();
        self.send(MOUSE, PRESS);
        self.step();
    }

    /// Moves the mouse by `pixels` in each of `frames`.
    pub fn drag(&mut self, pixels: Vec2, frames: u32) {
        for _ in 0..frames {
            self.send_move_by(MOUSE, pixels);
            self.step();
        }
    }

    pub fn release(&mut self) {
        self.send(MOUSE, RELEASE);
        self.step();
    }
}

/// A camera as the renderer would fill it in, for a viewport of `size` logical pixels.
pub fn orthographic(size: Vec2, zoom_out: f32, scale_factor: f32) -> Camera {
    let mut projection = OrthographicProjection::default_2d();
    projection.scale = zoom_out;
    camera(projection, size, scale_factor)
}

pub fn camera(mut projection: impl CameraProjection, size: Vec2, scale_factor: f32) -> Camera {
    projection.update(size.x, size.y);
    let mut camera = Camera::default();
    camera.computed.clip_from_view = projection.get_clip_from_view();
    camera.computed.target_info = Some(RenderTargetInfo {
        physical_size: (WINDOW_SIZE * scale_factor).as_uvec2(),
        scale_factor,
    });
    camera
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

#[track_caller]
pub fn assert_near(actual: Vec2, expected: Vec2) {
    assert_within(actual, expected, 0.01);
}

#[track_caller]
pub fn assert_within(actual: Vec2, expected: Vec2, tolerance: f32) {
    assert!(
        actual.distance(expected) <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}
