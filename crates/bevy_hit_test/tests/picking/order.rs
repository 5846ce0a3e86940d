//! What is on top, and what blocks.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy::picking::backend::{HitData, PointerHits};
use bevy::picking::pointer::PointerId;
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::stage::{NOTHING, SEE_THROUGH, SHIELD, Stage, square};

#[test]
fn the_highest_z_is_on_top_however_small_the_step() {
    for step in [1.0, 1e-6] {
        for top in 0..3 {
            let mut stage = Stage::new();
            let shapes = [0, 1, 2].map(|i| stage.spawn(square(if i == top { step } else { 0.0 })));
            assert_eq!(stage.click(0.0, 0.0), [shapes[top]], "step {step}");
        }
    }
}

#[test]
fn z_includes_the_parents() {
    let mut stage = Stage::new();
    stage.spawn(square(5.0));
    let parent = stage.spawn(Transform::from_xyz(0.0, 0.0, 10.0));
    let child = stage.spawn((square(-1.0), ChildOf(parent)));
    assert_eq!(stage.click(0.0, 0.0), [child]);
}

#[test]
fn pickable_decides_what_is_hit_and_what_blocks() {
    let mut stage = Stage::new();
    let [lower, upper] = [0.0, 1.0].map(|z| stage.spawn(square(z)));
    for (pickable, clicked) in [
        (Pickable::default(), vec![upper]),
        (SEE_THROUGH, vec![upper, lower]),
        (SHIELD, vec![]),
        (Pickable::IGNORE, vec![lower]),
    ] {
        stage.insert(upper, pickable);
        assert_eq!(stage.click(0.0, 0.0), clicked, "{pickable:?}");
    }
}

#[test]
fn a_panel_that_blocks_as_egui_does_hides_the_shapes() {
    #[derive(Component)]
    struct PanelOpen;

    // bevy_egui hits its own camera, late in the frame, a fraction above that camera's order.
    fn block(cameras: Query<Entity, With<PanelOpen>>, mut hits: MessageWriter<PointerHits>) {
        for camera in &cameras {
            let picks = vec![(camera, HitData::new(camera, 0.0, None, None))];
            hits.write(PointerHits::new(PointerId::Mouse, picks, 0.6));
        }
    }

    let mut stage = Stage::new();
    stage.app.add_systems(PostUpdate, block);
    let shape = stage.spawn(square(999.0));
    assert_eq!(stage.click(0.0, 0.0), [shape]);
    stage.insert(stage.camera, PanelOpen);
    assert_eq!(stage.click(0.0, 0.0), [stage.camera]);
}

#[test]
fn the_order_of_systems_is_not_ambiguous() {
    let mut stage = Stage::new();
    #[cfg(feature = "sprite")]
    stage.app.add_plugins(crate::sprites::sprite_backend);
    stage.app.edit_schedule(PreUpdate, |schedule| {
        let settings = ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() };
        schedule.set_build_settings(settings);
    });
    // An ambiguity would panic in the first frame.
    assert_eq!(stage.click(0.0, 0.0), NOTHING);
}

/// Bevy 0.19 leaves most of these children's `GlobalTransform`s at the identity.
#[test]
fn respawned_children_keep_their_z() {
    let mut stage = Stage::new();
    stage.spawn((OrientedRect::new(2000.0, 2000.0), Transform::from_xyz(0.0, 0.0, 1.0)));
    let place = |index: u16| Vec2::new(f32::from(index % 64), f32::from(index / 64)) * 6.0;
    let parents: Vec<_> = (0..2048)
        .map(|index| stage.spawn(Transform::from_translation(place(index).extend(5.0))))
        .collect();
    let mut children = Vec::new();
    for _ in 0..3 {
        children.drain(..).for_each(|child| _ = stage.app.world_mut().despawn(child));
        children.extend(
            parents.iter().map(|&it| stage.spawn((OrientedRect::new(4.0, 4.0), ChildOf(it)))),
        );
        stage.app.update();
    }
    for index in (0..2048).step_by(170) {
        assert_eq!(stage.click(place(index).x, place(index).y), [children[usize::from(index)]]);
    }
}
