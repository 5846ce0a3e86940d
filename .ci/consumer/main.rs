//! An app outside the checkout. A puck slides into a wall.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;
use bevy_hit_test::prelude::*;

fn main() -> AppExit {
    let bar = hit_test_2d::Quad::new(Vec2::ONE).into();
    assert!(hit_test_2d::overlaps(&bar, &bar));

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin))
        .add_plugins((HitTestPlugin::default(), DragInertiaPlugin::default()))
        .add_systems(Startup, spawn)
        .add_systems(Update, listen);
    #[cfg(feature = "editors")]
    {
        use bevy_hit_test_editors::{NoRendererPlugin, prelude::*};
        let levels = (LdtkShapesPlugin::default(), TiledShapesPlugin::default());
        app.add_plugins((AssetPlugin::default(), NoRendererPlugin, levels, AsepriteShapesPlugin));
    }
    app.run()
}

fn spawn(mut commands: Commands) {
    commands.spawn((HitPoints::circle(5.0), Swept::default(), Inertia::new(Vec2::X * 900.0)));
    commands.spawn((OrientedRect::new(10.0, 100.0), Transform::from_xyz(100.0, 0.0, 0.0)));
}

fn listen(mut hits: MessageReader<Collision>, time: Res<Time>, mut exit: MessageWriter<AppExit>) {
    if let Some(hit) = hits.read().next() {
        println!("received a Collision at {}", hit.contact.point);
        exit.write(AppExit::Success);
    } else if time.elapsed_secs() > 10.0 {
        exit.write(AppExit::error());
    }
}
