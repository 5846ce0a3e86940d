//! The jigsaw, without a window.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_drag_inertia::prelude::*;

use super::{Loose, Settings, simulation};
use crate::{
    event_log::{self, EventLog},
    options::Options,
    scene::{self, NextScene, Scene},
    stage::pose,
};

fn open_table() -> App {
    let mut app = App::new();
    app.insert_resource(Options { scene: Scene::Table, ..default() })
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(16)))
        .init_resource::<Assets<Image>>()
        .add_plugins((
            MinimalPlugins,
            TransformPlugin,
            bevy_hit_test::HitTestPlugin::default(),
            DragInertiaPlugin::default(),
        ))
        .add_plugins((event_log::plugin, scene::plugin, simulation))
        .update();
    app
}

fn loose(app: &mut App) -> Vec<(Entity, Vec2)> {
    let mut pieces = app.world_mut().query::<(Entity, &Loose)>();
    pieces.iter(app.world()).map(|(piece, loose)| (piece, loose.home)).collect()
}

#[test]
fn a_piece_is_home_when_it_lies_upright_on_its_slot_and_only_then() {
    let mut app = open_table();
    let pieces = loose(&mut app);
    let is_solved =
        |app: &App| app.world().resource::<EventLog>().lines.iter().any(|it| it.text == "Solved");
    for (shift, degrees, to_go) in
        [(0.0, 90.0, 8), (0.0, 45.0, 8), (50.0, 0.0, 8), (20.0, -30.0, 0)]
    {
        assert!(!is_solved(&app));
        for &(piece, home) in &pieces {
            app.world_mut().entity_mut(piece).insert(pose(home + Vec2::X * shift, degrees, 5.0));
        }
        (0..20).for_each(|_| app.update());
        assert_eq!(loose(&mut app).len(), to_go, "{shift} off and at {degrees}°");
    }
    assert!(is_solved(&app));
    for (piece, home) in pieces {
        let transform = app.world().get::<Transform>(piece).unwrap();
        assert_eq!((transform.translation.xy(), transform.rotation), (home, Quat::IDENTITY));
    }
}

#[test]
fn a_reset_brings_back_the_first_settings_and_a_visit_elsewhere_does_not() {
    let mut app = open_table();
    app.world_mut().resource_mut::<Settings>().snaps_to_grid = true;
    for (open, snaps) in [(NextScene::open as fn(&mut _, _), true), (NextScene::reset, false)] {
        open(&mut app.world_mut().resource_mut::<NextScene>(), Scene::Table);
        app.update();
        assert_eq!(app.world().resource::<Settings>().snaps_to_grid, snaps);
    }
}
