use bevy::diagnostic::DiagnosticsStore;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hit_test::HitTestDiagnosticsPlugin;
use bevy_hit_test::prelude::*;

use crate::rig::*;
use crate::test_seeds::seeded;

fn overlapping_pair(rig: &mut Rig) -> [Entity; 2] {
    [0.0, 5.0].map(|x| rig.spawn((square(10.0), at(x, 0.0))))
}

#[derive(Resource, Default)]
struct Observed {
    starts: Vec<CollisionStart>,
    ends: Vec<CollisionEnd>,
}

fn observe(rig: &mut Rig, entity: Entity) {
    rig.init_resource::<Observed>();
    rig.entity(entity)
        .observe(|start: On<CollisionStart>, mut seen: ResMut<Observed>| seen.starts.push(*start))
        .observe(|end: On<CollisionEnd>, mut seen: ResMut<Observed>| seen.ends.push(*end));
}

#[test]
fn a_still_pair_starts_once_and_collides_in_every_step() {
    for mut rig in Rig::in_each_schedule() {
        overlapping_pair(&mut rig);
        assert_eq!(rig.step().counts(), [1, 1, 0]);
        assert!((0..300).all(|_| rig.step().counts() == [0, 1, 0]));
    }
}

#[test]
fn each_observer_sees_the_pair_from_its_own_side() {
    let mut rig = Rig::new();
    let [left, right] = overlapping_pair(&mut rig);
    [left, right].into_iter().for_each(|entity| observe(&mut rig, entity));
    rig.step();
    let starts = &rig.world().resource::<Observed>().starts;
    let seen: Vec<_> = starts
        .iter()
        .map(|start| (start.entity, start.other, start.contact.normal, start.contact.shape))
        .collect();
    assert_eq!(seen.len(), 2);
    assert!(
        seen.contains(&(left, right, Vec2::X, left))
            && seen.contains(&(right, left, Vec2::NEG_X, right))
    );
}

#[test]
fn despawning_in_a_start_observer_gives_one_end() {
    for (watcher, victim) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let mut rig = Rig::new();
        let pair = overlapping_pair(&mut rig);
        let (victim, survivor) = (pair[victim], pair[1 - victim]);
        observe(&mut rig, survivor);
        rig.entity(pair[watcher]).observe(move |_: On<CollisionStart>, mut commands: Commands| {
            commands.entity(victim).despawn()
        });

        assert_eq!(rig.step().counts(), [1, 1, 0]);
        // This one takes over the victim's index.
        rig.spawn((square(10.0), at(500.0, 0.0)));
        let frame = rig.step();
        assert_eq!((frame.counts(), frame.causes()), ([0, 0, 1], vec![EndCause::Despawned]));
        assert_eq!(rig.step().counts(), [0; 3]);
        let seen = rig.world().resource::<Observed>();
        assert_eq!(seen.starts.len(), 1);
        assert!(seen.ends.iter().map(|end| (end.entity, end.other, end.cause)).eq([(
            survivor,
            victim,
            EndCause::Despawned
        )]));
    }
}

#[test]
fn a_move_in_update_is_reported_in_that_frame() {
    let mut rig = Rig::new();
    rig.spawn(square(10.0));
    let mover = rig.spawn((square(10.0), at(100.0, 0.0)));
    assert_eq!(rig.step().counts(), [0; 3]);
    rig.add_systems(Update, move |mut transforms: Query<&mut Transform>| {
        transforms.get_mut(mover).unwrap().translation.x = 5.0
    });
    assert_eq!(rig.step().counts(), [1, 1, 0]);
}

#[test]
fn growing_around_a_shape_is_no_new_start() {
    let mut rig = Rig::new();
    rig.spawn(square(10.0));
    let large = rig.spawn(square(100.0));
    rig.step();
    rig.set(large, square(110.0));
    let frame = rig.step();
    assert_eq!((frame.counts(), frame.hits[0].contact.depth), ([0, 1, 0], 60.0));

    rig.entity(large).remove::<OrientedRect>().insert(HitPoints::circle(50.0));
    assert_eq!(rig.step().counts(), [0, 1, 0]);
}

#[derive(Component)]
struct Pooled;

#[test]
fn every_end_names_its_cause_and_the_pair_can_start_again() {
    type Change = fn(&mut EntityWorldMut);
    let cases: [(EndCause, Change, Change); 7] = [
        (EndCause::Separated, |e| _ = e.insert(at(50.0, 0.0)), |e| _ = e.insert(at(5.0, 0.0))),
        (
            EndCause::ShapeRemoved,
            |e| _ = e.remove::<OrientedRect>(),
            |e| _ = e.insert(square(10.0)),
        ),
        (
            EndCause::ShapeRemoved,
            |e| _ = e.remove::<OrientedRect>().insert(HitPoints::default()),
            |e| _ = e.insert(HitPoints::circle(5.0)),
        ),
        (EndCause::Disabled, |e| _ = e.insert(Disabled), |e| _ = e.remove::<Disabled>()),
        (EndCause::Disabled, |e| _ = e.insert(Pooled), |e| _ = e.remove::<Pooled>()),
        (
            EndCause::Filtered,
            |e| _ = e.insert(HitLayers::new(1, 2)),
            |e| _ = e.remove::<HitLayers>(),
        ),
        (EndCause::Invalid, |e| _ = e.insert(square(f32::NAN)), |e| _ = e.insert(square(10.0))),
    ];
    for plugin in [HitTestPlugin::default(), HitTestPlugin::new(FixedPostUpdate)] {
        let mut rig =
            Rig::prepared(plugin, |app| app.world_mut().register_disabling_component::<Pooled>());
        let [_, changing] = overlapping_pair(&mut rig);
        observe(&mut rig, changing);
        rig.step();
        for (cause, end, restore) in cases {
            end(&mut rig.entity(changing));
            let frame = rig.step();
            assert_eq!((frame.counts(), frame.causes()), ([0, 0, 1], vec![cause]));
            assert_eq!(rig.step().counts(), [0; 3]);
            restore(&mut rig.entity(changing));
            assert_eq!(rig.step().counts(), [1, 1, 0], "{cause:?}");
            rig.entity(changing).remove::<HitPoints>().insert(square(10.0));
        }
        assert_eq!(rig.world().resource::<Observed>().ends.len(), cases.len());
    }
}

#[test]
fn a_sparse_component_can_disable_too() {
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Asleep;

    let mut rig = Rig::prepared(HitTestPlugin::default(), |app| {
        app.world_mut().register_disabling_component::<Asleep>();
    });
    let [resting, changing] = overlapping_pair(&mut rig);
    assert_eq!(rig.step().counts(), [1, 1, 0]);
    rig.entity(changing).insert(Asleep);
    assert_eq!(rig.step().causes(), [EndCause::Disabled]);
    rig.entity(changing).remove::<Asleep>();
    assert_eq!(rig.step().counts(), [1, 1, 0]);
    rig.set(changing, Transform::from_xyz(100.0, 0.0, 0.0));
    assert_eq!(rig.step().causes(), [EndCause::Separated]);
    rig.set(resting, square(300.0));
    assert_eq!(rig.step().counts(), [1, 1, 0]);
}

#[test]
fn among_many_resting_shapes_each_single_move_or_resize_is_seen() {
    let mut rig = Rig::new();
    rig.spawn(OrientedRect::new(10_000.0, 10.0));
    let at = |index: u8, y| Transform::from_xyz(f32::from(index) * 50.0, y, 0.0);
    let row: Vec<_> = (0..70).map(|index| rig.spawn((square(10.0), at(index, 12.0)))).collect();
    assert_eq!(rig.step().counts(), [0; 3]);
    for (index, entity) in (0..).zip(row) {
        rig.set(entity, square(20.0));
        assert_eq!(rig.step().counts(), [1, 1, 0], "resizing {index}");
        rig.set(entity, at(index, 50.0));
        assert_eq!(rig.step().counts(), [0, 0, 1], "moving {index}");
    }
}

#[test]
fn among_many_resting_shapes_each_single_edit_is_seen() {
    let mut rig = Rig::new();
    rig.spawn(OrientedRect::new(10_000.0, 10.0));
    let shape = |index: u8| {
        (HitPoints::circle(5.0), HitLayers::default(), at(f32::from(index) * 50.0, 12.0))
    };
    let row: Vec<_> = (0..70).map(|index| rig.spawn(shape(index))).collect();
    assert_eq!(rig.step().counts(), [0; 3]);
    for (index, entity) in row.into_iter().enumerate() {
        *rig.entity(entity).get_mut().unwrap() = HitPoints::circle(10.0);
        assert_eq!(rig.step().counts(), [1, 1, 0], "reshaping {index}");
        *rig.entity(entity).get_mut().unwrap() = HitLayers::new(0, 0);
        assert_eq!(rig.step().causes(), [EndCause::Filtered], "filtering {index}");
    }
}

#[test]
fn doing_without_collision_messages_changes_nothing_else() {
    let play = |plugin| {
        let (mut rig, mut rng) = (Rig::with(plugin), seeded(1));
        let mut anywhere = || turned(200.0 * rng.f32(), 200.0 * rng.f32(), 90.0 * rng.f32());
        let entities: Vec<_> = (0..120).map(|_| rig.spawn((square(20.0), anywhere()))).collect();
        let steps = (1..20).map(|step| {
            entities[step..].iter().step_by(step).for_each(|&it| rig.set(it, anywhere()));
            rig.entity(entities[step - 1]).despawn();
            (rig.step(), rig.ask(|_, now| now.iter().collect::<Vec<_>>()))
        });
        steps.collect::<Vec<_>>()
    };
    for plugin in [HitTestPlugin::default(), HitTestPlugin::new(FixedPostUpdate)] {
        let quiet = play(plugin.clone().without_collision_messages());
        for ((usual, _), (quiet, pairs)) in play(plugin).into_iter().zip(quiet) {
            assert!(!usual.starts.is_empty() && quiet.hits.is_empty());
            assert_eq!((quiet.starts, quiet.ends, pairs), (usual.starts, usual.ends, usual.hits));
        }
    }
}

#[test]
fn an_entity_that_is_enabled_and_loses_one_of_two_shapes_keeps_the_other() {
    let mut rig = Rig::new();
    rig.spawn(square(10.0));
    let both = rig.spawn((square(10.0), HitPoints::circle(5.0), Disabled));
    rig.step();
    rig.entity(both).remove::<Disabled>().remove::<OrientedRect>();
    assert_eq!(rig.step().counts(), [1, 1, 0]);
}

#[test]
fn both_sides_must_accept_each_other() {
    for (a, b, expected) in [
        ((1, 2), (2, 1), 1),
        ((1, 2), (2, 2), 0),
        ((1, 1), (2, 1), 0),
        ((1 << 31, 1), (1, 1 << 31), 1),
    ] {
        let mut rig = Rig::new();
        rig.spawn((square(10.0), HitLayers::new(a.0, a.1)));
        rig.spawn((square(10.0), HitLayers::new(b.0, b.1)));
        assert_eq!(rig.step().hits.len(), expected);
    }
}

#[test]
fn collisions_tell_what_overlaps_now() {
    let mut rig = Rig::new();
    let [a, b, c] = [0.0, 8.0, 16.0].map(|x| rig.spawn((square(10.0), at(x, 0.0))));
    let others = move |rig: &mut Rig| {
        let mut others: Vec<_> = rig.ask(move |_, now| {
            now.with(b).map(|hit| (hit.contact.normal.x as i32, hit.entity, hit.other)).collect()
        });
        others.sort();
        others
    };
    let frame = rig.step();
    assert_eq!(others(&mut rig), [(-1, b, a), (1, b, c)]);
    assert_eq!(rig.ask(|_, now| (now.iter().collect::<Vec<_>>(), now.len())), (frame.hits, 2));
    assert_eq!(
        rig.ask(move |_, now| [
            now.contains(a, b),
            now.contains(b, a),
            now.contains(a, c),
            now.contains(a, a)
        ]),
        [true, true, false, false]
    );

    assert!(rig.ask(move |_, now| now.is_hit(a)));
    rig.entity(a).despawn();
    rig.step();
    assert_eq!(others(&mut rig), [(1, b, c)]);
    assert!(!rig.ask(move |_, now| now.is_hit(a)));
}

#[test]
fn diagnostics_count_and_time_a_step() {
    use HitTestDiagnosticsPlugin as Paths;
    let mut rig = Rig::prepared(HitTestPlugin::default(), |app| _ = app.add_plugins(Paths));
    overlapping_pair(&mut rig);
    rig.spawn((HitPoints::circle(2.0), at(-6.9, 6.9)));
    rig.step();
    let value =
        |path| rig.world().resource::<DiagnosticsStore>().get(path).unwrap().value().unwrap();
    let counts = [Paths::SHAPES, Paths::CANDIDATES, Paths::PAIRS];
    assert_eq!(counts.each_ref().map(value), [3.0, 2.0, 1.0]);
    assert!(Paths::STAGES.iter().all(|stage| value(stage) > 0.0));
}
