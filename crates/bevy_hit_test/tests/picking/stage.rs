//! An app with a window entity, a camera and a mouse, but no renderer.

use bevy::camera::{CameraPlugin, RenderTarget, RenderTargetInfo};
use bevy::mesh::MeshPlugin;
use bevy::picking::backend::HitData;
use bevy::picking::hover::HoverMap;
use bevy::picking::pointer::{Location, PointerAction, PointerId, PointerInput};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_hit_test::HitPickingSettings;
use bevy_hit_test::prelude::*;

use crate::compat::{ClickEvent, DragEvent, OutEvent, OverEvent};

const WINDOW: Vec2 = Vec2::new(1024.0, 512.0);

pub const NOTHING: [Entity; 0] = [];
pub const SEE_THROUGH: Pickable = Pickable { should_block_lower: false, is_hoverable: true };
pub const SHIELD: Pickable = Pickable { should_block_lower: true, is_hoverable: false };

/// A square of side 100 on the z axis.
pub fn square(z: f32) -> impl Bundle {
    (OrientedRect::new(100.0, 100.0), Transform::from_xyz(0.0, 0.0, z))
}

/// Pointer positions are pixels from the window's centre with y up. Under the first camera as it
/// starts, those are world coordinates.
pub struct Stage {
    pub app: App,
    pub camera: Entity,
    window: Entity,
    pointer: Vec2,
}

#[derive(Resource)]
struct Log<M: Message>(Vec<M>);

fn keep_log<M: Message + Clone>(app: &mut App) {
    let record = |mut messages: MessageReader<M>, mut log: ResMut<Log<M>>| {
        log.0.extend(messages.read().cloned());
    };
    app.insert_resource(Log::<M>(Vec::new())).add_systems(Update, record);
}

impl Stage {
    pub fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default()))
            .add_plugins((MeshPlugin, CameraPlugin, PickingPlugin, InteractionPlugin))
            .add_plugins(HitTestPlugin::default())
            .add_plugins((keep_log::<ClickEvent>, keep_log::<DragEvent>))
            .add_plugins((keep_log::<OverEvent>, keep_log::<OutEvent>));
        // The window would be hovered wherever nothing else is.
        let world = app.world_mut();
        world.resource_mut::<bevy::picking::PickingSettings>().is_window_picking_enabled = false;
        world.spawn(PointerId::Mouse);
        let window = world.spawn((Window::default(), PrimaryWindow)).id();
        let mut stage = Self { app, camera: Entity::PLACEHOLDER, window, pointer: Vec2::ZERO };
        stage.camera = stage.spawn_camera(0);
        stage
    }

    pub fn spawn_camera(&mut self, order: isize) -> Entity {
        let camera = self.spawn((Camera2d, Camera { order, ..default() }));
        self.set_projection(camera, Projection::Orthographic(OrthographicProjection::default_2d()));
        camera
    }

    /// Also fills in what the renderer would compute.
    pub fn set_projection(&mut self, camera: Entity, mut projection: Projection) {
        projection.update(WINDOW.x, WINDOW.y);
        let computed = &mut self.get_mut::<Camera>(camera).computed;
        computed.clip_from_view = projection.get_clip_from_view();
        computed.target_info =
            Some(RenderTargetInfo { physical_size: WINDOW.as_uvec2(), scale_factor: 1.0 });
        self.insert(camera, projection);
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.app.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn get_mut<C>(&mut self, entity: Entity) -> &mut C
    where
        C: Component<Mutability = bevy::ecs::component::Mutable>,
    {
        self.app.world_mut().get_mut::<C>(entity).unwrap().into_inner()
    }

    pub fn settings(&mut self) -> Mut<'_, HitPickingSettings> {
        self.app.world_mut().resource_mut()
    }

    /// Runs a frame that shows any changes, and then one in which the pointer moves.
    pub fn move_to(&mut self, x: f32, y: f32) {
        self.app.update();
        let from = self.pointer;
        self.pointer = WINDOW / 2.0 + Vec2::new(x, -y);
        self.act(PointerAction::Move { delta: self.pointer - from });
    }

    pub fn press(&mut self) {
        self.act(PointerAction::Press(PointerButton::Primary));
    }

    pub fn release(&mut self) {
        self.act(PointerAction::Release(PointerButton::Primary));
    }

    /// Clicks, and returns the entities that were told so, the nearest first.
    pub fn click(&mut self, x: f32, y: f32) -> Vec<Entity> {
        self.click_hits(x, y).into_iter().map(|(entity, _)| entity).collect()
    }

    pub fn click_hits(&mut self, x: f32, y: f32) -> Vec<(Entity, HitData)> {
        self.move_to(x, y);
        self.press();
        self.release();
        let mut clicks = self.take::<ClickEvent>();
        clicks.sort_by(|a, b| a.hit.depth.total_cmp(&b.hit.depth));
        clicks.iter().map(|click| (click.entity, click.hit.clone())).collect()
    }

    pub fn hovered(&self) -> Vec<Entity> {
        self.app.world().resource::<HoverMap>()[&PointerId::Mouse].keys().copied().collect()
    }

    /// The events of one kind since the last call.
    pub fn take<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.app.world_mut().resource_mut::<Log<M>>().0)
    }

    fn act(&mut self, action: PointerAction) {
        let target = RenderTarget::default().normalize(Some(self.window)).unwrap();
        let location = Location { target, position: self.pointer };
        self.app.world_mut().write_message(PointerInput::new(PointerId::Mouse, location, action));
        self.app.update();
    }
}
