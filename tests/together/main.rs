//! Both plugins in one app, with no renderer. They meet only through `Transform` and picking.

// Two globs that bring in one name are no error until the name is used. Re-exported, they trip this
// lint for every name.
#![deny(ambiguous_glob_reexports)]

#[cfg_attr(not(bevy_next), path = "../../crates/bevy_drag_inertia/src/compat.rs")]
#[cfg_attr(bevy_next, path = "../../crates/bevy_drag_inertia/src/compat_next.rs")]
#[expect(dead_code, reason = "the plugin needs more of it")]
mod compat;
mod smooth;
mod table;

use std::f32::consts::FRAC_PI_4;
use std::time::Duration;

use bevy::camera::{CameraProjection, RenderTarget, RenderTargetInfo};
use bevy::picking::pointer::{Location, PointerAction, PointerId, PointerInput};
use bevy::time::TimeUpdateStrategy;
use bevy::window::PrimaryWindow;

use preludes::*;

/// Fails to compile if two of these preludes give one name to different things.
pub mod preludes {
    pub use bevy::prelude::*;
    pub use bevy_drag_inertia::prelude::*;
    pub use bevy_hit_test::prelude::*;
}

const WINDOW: Vec2 = Vec2::new(1280.0, 720.0);
const FRAME: Duration = Duration::from_millis(10);
const ON_THE_PAINTING: Vec2 = Vec2::new(60.0, 60.0);
const IN_ITS_UPRIGHT_BOX: Vec2 = Vec2::new(60.0, -60.0);

/// Whom the painting has hit.
#[derive(Resource, Default)]
struct Struck(Vec<Entity>);

/// A painting at the origin, turned by 45°, and a mouse.
struct Gallery {
    app: App,
    window: Entity,
    painting: Entity,
    /// In the world.
    pointer: Vec2,
}

impl Gallery {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, PickingPlugin, InteractionPlugin))
            .add_plugins((HitTestPlugin::default(), DragInertiaPlugin::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .init_resource::<Struck>();
        let world = app.world_mut();
        world.spawn(PointerId::Mouse);
        world.spawn((Camera2d, camera()));
        let window = world.spawn((Window::default(), PrimaryWindow)).id();
        let painting = world
            .spawn((OrientedRect::new(200.0, 80.0), Draggable::default(), Inertia::default()))
            .insert(Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_4)))
            .observe(|start: On<CollisionStart>, mut struck: ResMut<Struck>| {
                struck.0.push(start.other);
            })
            .id();
        app.update();
        Self { app, window, painting, pointer: Vec2::ZERO }
    }

    fn press_at(&mut self, point: Vec2) {
        self.move_by(point - self.pointer);
        self.act(PointerAction::Press(PointerButton::Primary));
    }

    /// Moves 100 to the right at 1,000 a second, and lets go.
    fn fling(&mut self) {
        for _ in 0..10 {
            self.move_by(Vec2::X * 10.0);
        }
        self.act(PointerAction::Release(PointerButton::Primary));
    }

    fn move_by(&mut self, offset: Vec2) {
        self.pointer += offset;
        self.act(PointerAction::Move { delta: offset.with_y(-offset.y) });
    }

    fn act(&mut self, action: PointerAction) {
        let target = RenderTarget::default().normalize(Some(self.window)).unwrap();
        let position = WINDOW / 2.0 + self.pointer.with_y(-self.pointer.y);
        let input = PointerInput::new(PointerId::Mouse, Location { target, position }, action);
        self.app.world_mut().write_message(input);
        self.app.update();
    }

    fn wait(&mut self, frames: u32) {
        for _ in 0..frames {
            self.app.update();
        }
    }

    fn painting(&self) -> EntityRef<'_> {
        self.app.world().entity(self.painting)
    }

    fn position(&self) -> Vec2 {
        self.painting().get::<Transform>().unwrap().translation.xy()
    }

    fn struck(&self) -> &[Entity] {
        &self.app.world().resource::<Struck>().0
    }
}

#[test]
fn a_mover_is_neither_dragged_nor_thrown_through_a_wall() {
    let mut gallery = Gallery::new();
    let world = gallery.app.world_mut();
    world.entity_mut(gallery.painting).insert(HitMover::default());
    world.spawn((OrientedRect::new(1.0, 2000.0), Transform::from_xyz(220.0, 0.0, 0.0)));
    // Half its diagonal short of the wall.
    let stop = 219.5 - 140.0 / 2_f32.sqrt();
    gallery.press_at(ON_THE_PAINTING);
    gallery.move_by(vec2(500.0, 30.0));
    assert!(gallery.position().abs_diff_eq(vec2(stop, 30.0), 0.2), "{}", gallery.position());
    gallery.move_by(vec2(-500.0, -30.0));
    assert!(gallery.position().length() < 1e-3);
    gallery.wait(30);
    gallery.fling();
    gallery.wait(200);
    assert!((gallery.position().x - stop).abs() < 0.2 && gallery.struck().is_empty());
}

/// With the values that the renderer would compute.
fn camera() -> Camera {
    let mut projection = OrthographicProjection::default_2d();
    projection.update(WINDOW.x, WINDOW.y);
    let mut camera = Camera::default();
    camera.computed.clip_from_view = projection.get_clip_from_view();
    camera.computed.target_info =
        Some(RenderTargetInfo { physical_size: WINDOW.as_uvec2(), scale_factor: 1.0 });
    camera
}

#[test]
fn a_press_beside_the_true_shape_grabs_nothing() {
    let mut gallery = Gallery::new();
    gallery.press_at(IN_ITS_UPRIGHT_BOX);
    assert!(!gallery.painting().contains::<Held>());
    gallery.fling();
    gallery.wait(10);
    assert_eq!(gallery.position(), Vec2::ZERO);
}

#[test]
fn a_thrown_painting_slides_on_into_a_vase_and_comes_to_rest() {
    let mut gallery = Gallery::new();
    let vase = (HitPoints::circle(20.0), Transform::from_xyz(400.0, 0.0, 0.0));
    let vase = gallery.app.world_mut().spawn(vase).id();

    gallery.press_at(ON_THE_PAINTING);
    assert!(gallery.painting().contains::<Held>());
    gallery.fling();
    assert!(gallery.position().abs_diff_eq(Vec2::X * 100.0, 0.01), "{}", gallery.position());
    assert_eq!(gallery.struck(), []);

    gallery.wait(500);
    assert_eq!(gallery.struck(), [vase]);
    assert!(gallery.painting().get::<Inertia>().unwrap().is_at_rest());
    // With the default damping of 2, a throw of 1,000 carries 500.
    assert!(gallery.position().abs_diff_eq(Vec2::X * 600.0, 25.0), "{}", gallery.position());
}

#[test]
fn a_sliding_painting_is_caught_where_it_is_now() {
    let mut gallery = Gallery::new();
    gallery.press_at(ON_THE_PAINTING);
    gallery.fling();
    gallery.wait(50);

    gallery.press_at(gallery.position());
    let caught_at = gallery.position();
    assert!(caught_at.x > 300.0, "{caught_at}");
    gallery.act(PointerAction::Release(PointerButton::Primary));
    gallery.wait(50);
    assert_eq!(gallery.position(), caught_at);
}
