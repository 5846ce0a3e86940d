use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hit_test::prelude::*;

use crate::rig::*;

#[test]
fn a_new_entity_is_never_at_the_origin() {
    let spawn_once = |mut commands: Commands, mut frames: Local<u32>| {
        *frames += 1;
        if *frames == 3 {
            commands.spawn((HitPoints::circle(10.0), at(0.0, -100.0)));
            commands
                .spawn((at(0.0, 100.0), children![(HitPoints::circle(10.0), Swept::default())]));
        }
    };
    let schedules = [
        First.intern(),
        PreUpdate.intern(),
        FixedUpdate.intern(),
        FixedPostUpdate.intern(),
        Update.intern(),
        PostUpdate.intern(),
        Last.intern(),
    ];
    for schedule in schedules {
        let mut rig = Rig::with(HitTestPlugin::new(schedule));
        rig.spawn(HitPoints::circle(10.0));
        rig.add_systems(
            schedule,
            spawn_once.after(TransformSystems::Propagate).before(HitTestSystems::Detect),
        );
        assert!((0..6).all(|_| rig.step().counts() == [0; 3]), "{schedule:?}");
        assert!(rig.covers(0.0, -100.0) || rig.step().starts.len() == 1);
    }
}

#[test]
fn a_grandparents_move_is_seen_in_the_same_step() {
    for mut rig in Rig::in_each_schedule() {
        rig.spawn(square(10.0));
        let root = rig.spawn((at(100.0, 0.0), children![(at(10.0, 0.0), children![square(10.0)])]));
        assert_eq!(rig.step().counts(), [0; 3]);
        rig.set(root, at(-2.0, 0.0));
        assert_eq!(rig.step().hits[0].contact.depth, 2.0);
    }
}

#[derive(Resource, Default, Debug, PartialEq)]
struct Tally {
    steps: usize,
    counts: [usize; 3],
}

/// A mover is inside a target in two steps of every four, while frames have 0 to 5 fixed steps.
#[test]
fn zero_or_several_fixed_steps_lose_and_double_nothing() {
    let mut rig = Rig::with(HitTestPlugin::new(FixedPostUpdate));
    rig.spawn(square(10.0));
    let mover = rig.spawn((square(10.0), at(100.0, 0.0)));
    rig.init_resource::<Tally>()
        .add_systems(
            FixedUpdate,
            move |mut transforms: Query<&mut Transform>, mut tally: ResMut<Tally>| {
                transforms.get_mut(mover).unwrap().translation.x =
                    if tally.steps % 4 < 2 { 5.0 } else { 100.0 };
                tally.steps += 1;
            },
        )
        .add_systems(
            FixedLast,
            |mut tally: ResMut<Tally>,
             mut starts: MessageReader<CollisionStart>,
             mut hits: MessageReader<Collision>,
             mut ends: MessageReader<CollisionEnd>| {
                let new = [starts.read().count(), hits.read().count(), ends.read().count()];
                tally.counts = [0, 1, 2].map(|kind| tally.counts[kind] + new[kind]);
            },
        );

    let mut seen_each_frame = [0; 3];
    for quarters in [1, 1, 1, 1, 20, 0, 0, 9, 3, 12].into_iter().cycle().take(200) {
        rig.insert_resource(TimeUpdateStrategy::ManualDuration(FIXED_STEP / 4 * quarters));
        let new = rig.step().counts();
        seen_each_frame = [0, 1, 2].map(|kind| seen_each_frame[kind] + new[kind]);
    }
    assert_eq!(*rig.world().resource::<Tally>(), Tally { steps: 240, counts: [60, 120, 60] });
    assert_eq!(seen_each_frame, [60, 120, 60]);
}

#[test]
fn a_removal_is_remembered_until_the_next_fixed_step() {
    let mut rig = Rig::with(HitTestPlugin::new(FixedPostUpdate));
    let [_, leaving] = [(); 2].map(|()| rig.spawn(square(10.0)));
    rig.step();
    rig.world_mut().resource_mut::<Time<Virtual>>().pause();
    rig.entity(leaving).remove::<OrientedRect>();
    assert!((0..100).all(|_| rig.step().counts() == [0; 3]));
    rig.world_mut().resource_mut::<Time<Virtual>>().unpause();
    assert_eq!(rig.step().causes(), [EndCause::ShapeRemoved]);
}

#[test]
fn changes_wait_while_any_set_is_held_back() {
    #[derive(Resource)]
    struct Held;
    for set in [HitTestSystems::All, HitTestSystems::Detect, HitTestSystems::Report] {
        let mut rig = Rig::new();
        rig.configure_sets(PostUpdate, set.run_if(not(resource_exists::<Held>)));
        rig.spawn(square(10.0));
        rig.insert_resource(Held).update();
        rig.spawn(square(10.0));
        assert!((0..3).all(|_| rig.step().counts() == [0; 3]));
        rig.world_mut().remove_resource::<Held>();
        assert_eq!(rig.step().starts.len() + rig.step().starts.len(), 1, "{set:?}");
    }
}

#[test]
fn paused_time_piles_up_no_messages_and_loses_none() {
    let mut rig = Rig::new();
    let [_, mover] = [(); 2].map(|()| rig.spawn(square(10.0)));
    rig.world_mut().resource_mut::<Time<Virtual>>().pause();
    rig.step();
    assert!((0..2000).all(|_| rig.step().counts() == [0, 1, 0]));
    assert!(rig.world().resource::<Messages<Collision>>().len() <= 2);

    // A reader in a fixed schedule hears of the end once time goes on.
    rig.init_resource::<Tally>().add_systems(
        FixedUpdate,
        |mut tally: ResMut<Tally>, mut ends: MessageReader<CollisionEnd>| {
            tally.counts[2] += ends.read().count();
        },
    );
    rig.set(mover, at(100.0, 0.0));
    (0..200).for_each(|_| rig.update());
    rig.world_mut().resource_mut::<Time<Virtual>>().unpause();
    rig.update();
    assert_eq!(rig.world().resource::<Tally>().counts[2], 1);
}

#[test]
fn readers_keep_their_place_when_message_buffers_shrink() {
    let mut rig = Rig::new();
    let crowd: Vec<_> = (0..100).map(|_| rig.spawn(square(10.0))).collect();
    assert_eq!(rig.step().counts(), [4950, 4950, 0]);
    crowd[2..].iter().for_each(|&entity| rig.entity(entity).despawn());
    rig.step();
    assert!((0..300).all(|_| rig.step().counts() == [0, 1, 0]));
}

#[test]
fn no_system_order_is_ambiguous() {
    for plugin in [HitTestPlugin::default(), HitTestPlugin::new(FixedPostUpdate)] {
        let mut rig = Rig::prepared(plugin, |app| {
            #[cfg(feature = "debug")]
            app.add_plugins(HitTestDebugPlugin);
            app.add_plugins(bevy_hit_test::HitTestDiagnosticsPlugin);
            app.configure_schedules(ScheduleBuildSettings {
                ambiguity_detection: LogLevel::Error,
                ..default()
            });
        });
        rig.spawn(square(10.0));
        rig.spawn(square(10.0));
        assert_eq!(rig.step().counts(), [1, 1, 0]);
    }
}
