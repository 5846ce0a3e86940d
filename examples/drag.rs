//! Grab a painting on its true shape, throw it, and watch it slide to a stop.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;
use bevy_hit_test::prelude::*;

const TABLE: Rect = Rect { min: Vec2::new(-600.0, -320.0), max: Vec2::new(600.0, 320.0) };

fn main() {
    App::new()
        // `HitTestPlugin` is the picking backend that tells the drag what was pressed.
        .add_plugins((DefaultPlugins, HitTestPlugin::default(), DragInertiaPlugin::default()))
        .add_systems(Startup, spawn)
        .add_systems(Update, draw_table)
        .add_observer(|released: On<Released>| info!("thrown at {:.0}", released.velocity))
        .add_observer(|rest: On<CameToRest>| info!("{} came to rest", rest.entity))
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    for (path, size, x, angle) in [
        ("paintings/sunset.png", Vec2::new(220.0, 150.0), -350.0, 0.6),
        ("paintings/peaks.png", Vec2::new(140.0, 196.0), 0.0, -0.3),
        ("paintings/dunes.png", Vec2::new(200.0, 116.0), 350.0, 0.2),
    ] {
        commands.spawn((
            Sprite::from_image(assets.load(path)),
            Transform::from_xyz(x, 0.0, 0.0).with_rotation(Quat::from_rotation_z(angle)),
            OrientedRect::from_size(size),
            // With swing, a painting that is pulled by its corner turns and leaves with spin.
            Draggable::default().with_swing(size.x / 3.0),
            // Without `Inertia`, it would stop where it is let go.
            Inertia::default(),
            DragBounds::new(TABLE).with_body_size(size).with_bounce(0.6),
            DragToFront::default(),
        ));
    }
}

fn draw_table(mut gizmos: Gizmos) {
    gizmos.rect_2d(TABLE.center(), TABLE.size(), Color::srgb(0.5, 0.5, 0.55));
}
