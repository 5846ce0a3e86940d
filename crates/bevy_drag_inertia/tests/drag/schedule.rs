//! The order of the systems.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::table::*;

#[test]
fn no_system_of_the_plugin_has_an_ambiguous_order() {
    let ambiguities = |with_plugin: bool| {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, PickingPlugin, InteractionPlugin));
        if with_plugin {
            app.add_plugins(DragInertiaPlugin::default());
        }
        let world = app.world_mut();
        let mut schedules = std::mem::take(&mut *world.resource_mut::<Schedules>());
        let counts = schedules.iter_mut().map(|(_, schedule)| {
            schedule.initialize(world).unwrap();
            schedule.graph().conflicting_systems().len()
        });
        counts.sum::<usize>()
    };
    // Bevy's own systems are not ours to order.
    assert_eq!(ambiguities(true), ambiguities(false));
}

#[test]
fn systems_ordered_around_the_sets_act_in_the_same_frame() {
    let mut table = Table::new();
    let body = table.card(());
    table.press(CENTRE);
    let pan = |mut camera: Single<&mut Transform, With<Camera>>| camera.translation.x += 30.0;
    let push = |mut held: Single<&mut Transform, With<Held>>| held.translation.y += 5.0;
    let (before, after) =
        (pan.before(DragInertiaSystems::All), push.after(DragInertiaSystems::All));
    table.app.add_systems(Update, (before, after));
    table.steps(2);
    assert_near(table.position(body), vec2(60.0, 5.0));
}
