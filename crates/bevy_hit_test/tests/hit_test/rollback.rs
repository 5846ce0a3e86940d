//! Going back to a snapshot, case by case. `arena` does it to a whole game.

use bevy::ecs::entity::{EntityHashMap, MapEntities};
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::log::logged;
use crate::rig::*;

#[test]
fn a_replay_reports_what_followed_the_restored_tick() {
    for mut rig in Rig::in_each_schedule() {
        let zone = rig.spawn(square(10.0));
        let ball = rig.spawn(HitPoints::circle(1.0));
        let place = |tick: usize| at(tick as f32 - 10.5, 0.0);
        let play = |rig: &mut Rig, first| {
            let (mut events, mut snapshots) = (Vec::new(), Vec::new());
            for tick in first..=18 {
                rig.set(ball, place(tick));
                let frame = rig.step();
                events.extend(frame.starts.iter().map(|_| ("start", tick)));
                events.extend(frame.ends.iter().map(|_| ("end", tick)));
                snapshots.push(HitSnapshot::take(rig.world()));
            }
            (events, snapshots)
        };
        let (events, snapshots) = play(&mut rig, 0);
        assert_eq!(events, [("start", 5), ("end", 17)]);
        for (tick, expected) in [(10, &events[1..]), (3, &events)] {
            rig.set(ball, place(tick));
            snapshots[tick].restore(rig.world_mut());
            let at_once = rig.ask(move |hits, collisions| {
                let there =
                    hits.at_point(place(tick).translation.xy(), HitFilter::default().only(ball));
                (collisions.contains(zone, ball), collisions.is_hit(zone), there.len())
            });
            assert_eq!(at_once, (tick == 10, tick == 10, 1));
            assert_eq!(play(&mut rig, tick + 1).0, expected);
        }
    }
}

#[test]
fn a_swept_bullet_hits_nothing_on_the_way_back_and_the_same_again() {
    for (mut rig, is_child) in Rig::in_each_schedule().into_iter().zip([true, true, false]) {
        rig.spawn(OrientedRect::new(2.0, 50.0));
        let mut moved = rig.spawn((HitPoints::circle(1.0), Swept::default()));
        if is_child {
            moved = rig.world_mut().spawn_empty().add_child(moved).id();
        }
        rig.set(moved, at(-100.0, 0.0));
        rig.step();
        let snapshot = HitSnapshot::take(rig.world());
        rig.set(moved, at(100.0, 0.0));
        let first = rig.step().starts;
        assert_eq!(first.len(), 1);

        rig.set(moved, at(-100.0, 0.0));
        snapshot.restore(rig.world_mut());
        assert_eq!(rig.step().counts(), [0, 0, 0]);
        snapshot.restore(rig.world_mut());
        rig.set(moved, at(100.0, 0.0));
        assert_eq!(rig.step().starts, first);
    }
}

#[test]
fn what_was_asked_of_the_next_step_is_part_of_a_snapshot() {
    let requests: [fn(&mut EntityWorldMut); 3] = [
        |it| it.get_mut::<Swept>().unwrap().teleport(),
        |it| it.get_mut::<HitMover>().unwrap().teleport(),
        |it| _ = it.insert(HitDisabled).remove::<HitDisabled>(),
    ];
    for (nth, request) in requests.into_iter().enumerate() {
        let mut rig = Rig::new();
        rig.spawn(square(2.0));
        let jumper = rig.spawn((square(2.0), at(-50.0, 0.0), Swept::default()));
        if nth == 1 {
            rig.set(jumper, HitMover::new(0));
        }
        rig.step();
        let plain = HitSnapshot::take(rig.world());
        request(&mut rig.entity(jumper));
        let asked = HitSnapshot::take(rig.world());
        for (snapshot, starts) in [(&plain, 1), (&asked, 0), (&plain, 1)] {
            snapshot.restore(rig.world_mut());
            rig.set(jumper, at(50.0, 0.0));
            assert_eq!(rig.step().starts.len(), starts, "request {nth}");
        }
    }
}

#[test]
fn a_pair_that_was_about_to_end_by_a_despawn_ends_again() {
    let mut rig = Rig::new();
    let [_, doomed] = [(); 2].map(|()| rig.spawn(square(10.0)));
    rig.step();
    rig.entity(doomed).despawn();
    let snapshot = HitSnapshot::take(rig.world());
    let first = rig.step().ends;
    snapshot.restore(rig.world_mut());
    assert!(first.len() == 1 && rig.step().ends == first);
}

#[test]
fn the_default_snapshot_and_another_apps_leave_no_shape_lost_or_doubled() {
    let [mut rig, mut other] = [Rig::new(), Rig::new()];
    let ours = [(); 3].map(|()| rig.spawn(square(10.0)));
    let theirs = [(); 5].map(|()| other.spawn(HitPoints::circle(1.0)));
    let first = rig.step().starts;
    other.step();

    HitSnapshot::default().restore(rig.world_mut());
    assert!(rig.ask(|_, collisions| collisions.is_empty()));
    assert_eq!(rig.step().starts, first);

    let mut foreign = HitSnapshot::take(other.world());
    foreign.map_entities(&mut theirs.iter().map(|&it| (it, ours[0])).collect::<EntityHashMap<_>>());
    foreign.restore(rig.world_mut());
    let frame = rig.step();
    assert!(frame.hits.len() == 3 && frame.hits.iter().all(|hit| hit.contact.depth == 10.0));
}

#[test]
fn without_the_plugin_a_snapshot_only_warns() {
    crate::log::capture();
    let mut world = World::new();
    HitSnapshot::take(&world).restore(&mut world);
    assert_eq!(logged("the app has no `HitTestPlugin`").len(), 2);
}

#[test]
fn equal_keys_get_one_warning_unless_in_different_spaces_or_taken_over() {
    let mut rig = Rig::new();
    let keyed = |space| (square(10.0), HitOrder(4711), HitSpace(space));
    let [first, _] = [0, 1].map(|space| rig.spawn(keyed(space)));
    rig.step();
    rig.entity(first).despawn();
    let heir = rig.spawn(keyed(0));
    rig.step();
    assert_eq!(logged("HitOrder(4711)").len(), 0);

    let twin = rig.spawn(keyed(0));
    let before = HitSnapshot::take(rig.world());
    let hits = rig.step().hits;
    assert!(hits.len() == 1 && hits[0].between(heir, twin).is_some());
    before.restore(rig.world_mut());
    assert_eq!(rig.step().hits, hits);
    rig.spawn(keyed(0));
    assert_eq!(rig.step().hits.len(), 3);
    assert_eq!(logged("HitOrder(4711)").len(), 1);
}

#[test]
fn a_part_keeps_its_new_body_when_a_restore_gives_that_ones_id_back_to_the_old() {
    let mut rig = Rig::new();
    let [old, new] = [(); 2].map(|()| rig.spawn((HitBody, at(0.0, 0.0))));
    let (part, other) = (rig.spawn((square(10.0), ChildOf(old))), rig.spawn(square(10.0)));
    rig.step();
    let snapshot = HitSnapshot::take(rig.world());
    rig.entity(part).remove::<ChildOf>();
    rig.step();
    rig.set(part, ChildOf(new));
    rig.step();
    snapshot.restore(rig.world_mut());
    rig.set(part, at(1.0, 0.0));
    let hits = rig.step().hits;
    assert!(hits.len() == 1 && hits[0].between(new, other).is_some(), "{hits:?}");
}

#[test]
fn an_entity_that_a_marker_hides_ends_its_pairs_as_one_that_is_despawned_does() {
    #[derive(Component, Clone)]
    struct Hidden;
    #[derive(Resource, Default)]
    struct Observed(usize);

    for is_body in [false, true] {
        let [hidden, despawned] = [true, false].map(|hides| {
            let mut rig =
                Rig::prepared(HitTestPlugin::default().with_despawn_marker::<Hidden>(), |app| {
                    app.world_mut().register_disabling_component::<Hidden>();
                    app.init_resource::<Observed>()
                        .add_observer(|_: On<CollisionEnd>, mut it: ResMut<Observed>| it.0 += 1);
                });
            rig.spawn(square(10.0));
            let shot = if is_body {
                rig.spawn((HitBody, children![square(2.0)]))
            } else {
                rig.spawn(square(2.0))
            };
            rig.step();
            if hides {
                _ = rig.entity(shot).insert_recursive::<Children>(Hidden)
            } else {
                rig.entity(shot).despawn()
            }
            (rig.step().causes(), rig.world().resource::<Observed>().0)
        });
        assert_eq!(hidden, (vec![EndCause::Despawned], 1));
        assert_eq!(hidden, despawned);
    }
}

#[test]
fn the_app_is_told_of_a_forgotten_mapping_and_of_a_child_that_comes_back_alone() {
    use bevy::ecs::entity::MapEntities;

    let mut rig = Rig::new();
    let room = rig.spawn((HitSpace(7), Transform::IDENTITY));
    let old = rig.spawn((square(2.0), ChildOf(room)));
    rig.step();
    let mut snapshot = HitSnapshot::take(rig.world());
    rig.entity(old).despawn();
    rig.step();
    let new = rig.spawn(square(2.0));

    snapshot.restore(rig.world_mut());
    rig.step();
    assert!(!logged(&format!("names entity {old}, which is gone")).is_empty());
    snapshot.map_entities(&mut (old, new));
    snapshot.restore(rig.world_mut());
    assert!(!logged(&format!("Entity {new} has come back without its parent {room}")).is_empty());
}
