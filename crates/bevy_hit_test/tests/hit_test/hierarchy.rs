//! What is inherited, and what it has to survive.

use bevy::ecs::change_detection::CHECK_TICK_THRESHOLD;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::resource::IsResource;
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::rig::*;

#[derive(Component)]
struct Parked;

fn with_parking() -> [Rig; 3] {
    [HitTestPlugin::default(), HitTestPlugin::new(FixedPostUpdate), HitTestPlugin::new(Update)].map(
        |plugin| {
            Rig::prepared(plugin, |app| app.world_mut().register_disabling_component::<Parked>())
        },
    )
}

fn fits(rig: &mut Rig, entity: Entity, transform: Transform) -> bool {
    rig.ask(move |hits, _| hits.fits(entity, transform, HitFilter::default()))
}

fn shapes_at(rig: &mut Rig, x: f32, y: f32) -> Vec<Entity> {
    let hits = rig.ask(move |hits, _| hits.at_point(vec2(x, y), HitFilter::default()));
    hits.iter().map(|hit| hit.shape).collect()
}

#[test]
fn any_disabling_component_takes_a_body_out_whole() {
    for mut rig in with_parking() {
        let body = rig.spawn((HitBody, at(100.0, 0.0), children![square(10.0), square(10.0)]));
        rig.spawn(square(10.0));
        rig.step();
        rig.set(body, Parked);
        assert!((0..3).all(|_| rig.step().counts() == [0; 3]));
        assert_eq!(shapes_at(&mut rig, 100.0, 0.0), []);
        assert!(!fits(&mut rig, body, at(0.0, 0.0)) && fits(&mut rig, body, at(20.0, 0.0)));

        rig.entity(body).remove::<Parked>().insert(at(0.0, 0.0));
        assert_eq!(rig.step().counts(), [1, 1, 0]);
        rig.set(body, Parked);
        assert_eq!(rig.step().causes(), [EndCause::Disabled]);
    }
}

#[test]
fn a_shape_stays_put_beneath_a_disabled_entity_that_is_no_body() {
    for mut rig in with_parking() {
        let parent = rig.spawn(at(100.0, 0.0));
        let child = rig.spawn((square(10.0), ChildOf(parent)));
        rig.step();
        rig.set(parent, Parked);
        rig.set(child, square(12.0));
        rig.step();
        assert_eq!(shapes_at(&mut rig, 100.0, 0.0), [child]);
    }
}

#[test]
fn a_shape_that_propagation_never_reached_follows_its_parent() {
    for mut rig in with_parking() {
        let root = rig.spawn((at(100.0, 0.0), Parked));
        let parent = rig.spawn((at(10.0, 0.0), ChildOf(root)));
        let child = rig.spawn((square(10.0), ChildOf(parent)));
        rig.step();
        rig.set(parent, at(50.0, 0.0));
        rig.step();
        assert_eq!(shapes_at(&mut rig, 150.0, 0.0), [child]);
    }
}

#[test]
fn a_root_that_propagation_never_reached_stays_put_when_it_is_resized() {
    for mut rig in Rig::in_each_schedule() {
        let root = rig.spawn((square(10.0), at(100.0, 0.0), Disabled));
        rig.step();
        rig.entity(root).remove::<Disabled>();
        rig.step();
        for side in [20.0, 30.0] {
            rig.entity(root).get_mut::<OrientedRect>().unwrap().size = Vec2::splat(side);
            rig.step();
            assert_eq!(shapes_at(&mut rig, 99.0 + side / 2.0, 0.0), [root]);
        }
        rig.set(root, at(0.0, 0.0));
        rig.step();
        assert_eq!(shapes_at(&mut rig, 0.0, 0.0), [root]);
    }
}

#[test]
fn a_disabling_component_may_be_registered_late() {
    let mut rig = Rig::new();
    let [_, parked] = [(); 2].map(|()| rig.spawn(square(10.0)));
    rig.step();
    rig.world_mut().register_disabling_component::<Parked>();
    rig.set(parked, Parked);
    assert_eq!(rig.step().causes(), [EndCause::Disabled]);
    rig.entity(parked).remove::<Parked>();
    assert_eq!(rig.step().counts(), [1, 1, 0]);
}

#[test]
fn fits_leaves_out_a_disabled_body_beneath_the_entity() {
    let mut rig = Rig::new();
    rig.spawn(square(10.0));
    let ship = rig.spawn(at(100.0, 0.0));
    let turret = rig.spawn((HitBody, ChildOf(ship), children![square(10.0)]));
    rig.step();
    assert!(!fits(&mut rig, ship, at(0.0, 0.0)));
    rig.set(turret, Disabled);
    assert!(fits(&mut rig, ship, at(0.0, 0.0)));
}

#[test]
fn fits_knows_where_the_children_of_a_flattened_entity_belong() {
    for mut rig in Rig::in_each_schedule() {
        let parent = rig.spawn((scaled(0.0, 0.0), children![(square(10.0), at(50.0, 0.0))]));
        rig.step();
        assert!(fits(&mut rig, parent, at(0.0, 0.0)));
        rig.spawn((square(10.0), at(50.0, 0.0)));
        rig.step();
        assert!(!fits(&mut rig, parent, at(0.0, 0.0)) && fits(&mut rig, parent, at(50.0, 0.0)));
    }
}

/// Bevy 0.19 leaves most of these children's `GlobalTransform`s at the identity.
#[test]
fn fits_knows_where_respawned_children_are() {
    let mut rig = Rig::new();
    rig.spawn((square(10.0), at(0.0, 50.0)));
    let parents: Vec<_> =
        (0..2048_u16).map(|x| rig.spawn(at(f32::from(x) * 20.0, 500.0))).collect();
    for _ in 0..3 {
        for &parent in &parents {
            rig.entity(parent).despawn_children().with_child((square(10.0), at(0.0, 50.0)));
        }
        rig.step();
    }
    let fitting = move |hits: HitQuery, _: Collisions| {
        parents.iter().filter(|&&it| hits.fits(it, at(0.0, 0.0), HitFilter::default())).count()
    };
    assert_eq!(rig.ask(fitting), 0);
}

#[test]
fn a_shape_that_loses_its_transform_ends_and_returns_with_it() {
    for mut rig in Rig::in_each_schedule() {
        let [_, loser] = [(); 2].map(|()| rig.spawn(square(10.0)));
        rig.step();
        let removals: [fn(&mut EntityWorldMut); 3] = [
            |entity| _ = entity.remove_with_requires::<Transform>(),
            |entity| _ = entity.remove::<Transform>(),
            |entity| _ = entity.remove::<GlobalTransform>(),
        ];
        for remove in removals {
            remove(&mut rig.entity(loser));
            assert_eq!(rig.step().causes(), [EndCause::ShapeRemoved]);
            rig.set(loser, (at(1.0, 0.0), GlobalTransform::IDENTITY));
            assert_eq!(rig.step().counts(), [1, 1, 0]);
        }
    }
}

#[test]
fn parts_stay_where_they_are_drawn_when_their_body_loses_its_transform() {
    for mut rig in Rig::in_each_schedule() {
        let body = rig.spawn((HitBody, at(100.0, 0.0)));
        let parts = [(); 2].map(|()| rig.spawn((square(10.0), ChildOf(body))));
        rig.step();
        rig.entity(body).remove_with_requires::<Transform>();
        parts.iter().for_each(|&part| rig.set(part, square(12.0)));
        assert_eq!(rig.step().counts(), [0; 3]);
        assert_eq!(shapes_at(&mut rig, 105.5, 0.0).len(), 1);
    }
}

#[test]
fn a_teardown_of_every_entity_ends_the_pairs_and_the_next_level_works() {
    for mut rig in Rig::in_each_schedule() {
        for level in 0..3 {
            let [_, _, leaving] = [(); 3].map(|()| rig.spawn(square(10.0)));
            assert_eq!(rig.step().counts(), [3, 3, level.min(1)]);
            rig.entity(leaving).despawn();
            assert_eq!(rig.step().causes(), [EndCause::Despawned; 2]);

            let world = rig.world_mut();
            let mut all = world.query_filtered::<Entity, Without<IsResource>>();
            let all: Vec<_> = all.iter(world).collect();
            all.into_iter().for_each(|entity| _ = world.try_despawn(entity));
        }
    }
}

/// Holds hit testing off while Bevy checks its change ticks so many times.
fn a_menu_loses_nothing(has_played: bool, checks: u32) {
    #[derive(Resource)]
    struct InMenu;
    let mut rig = Rig::prepared(HitTestPlugin::default(), |app| {
        let playing = not(resource_exists::<InMenu>);
        app.insert_resource(InMenu).configure_sets(PostUpdate, HitTestSystems::All.run_if(playing));
    });
    let mover = rig.spawn((square(10.0), at(100.0, 0.0)));
    if has_played {
        rig.world_mut().remove_resource::<InMenu>();
        rig.step();
        rig.insert_resource(InMenu);
    }
    rig.set(mover, at(0.0, 0.0));
    rig.spawn(square(10.0));
    for _ in 0..checks {
        rig.update();
        let (world, mut ticks) = (rig.world_mut(), 0);
        while ticks < CHECK_TICK_THRESHOLD {
            world.increment_change_tick();
            ticks += 1;
        }
    }
    rig.world_mut().remove_resource::<InMenu>();
    assert_eq!(rig.step().counts(), [1, 1, 0]);
}

/// By then, a tick that nobody clamps has wrapped.
#[test]
fn hours_in_the_first_menu_lose_nothing() {
    a_menu_loses_nothing(false, 2);
}

/// By then, Bevy has forgotten whether the changes came before the last step or after it.
#[test]
#[ignore = "four billion ticks take a minute"]
fn days_in_a_later_menu_lose_nothing() {
    a_menu_loses_nothing(true, 8);
}

/// Anything quadratic here takes minutes.
#[test]
fn a_deep_chain_is_built_from_the_leaf_up_and_asked_about() {
    for mut rig in Rig::in_each_schedule() {
        let mut top = rig.spawn(square(1.0));
        rig.step();
        for _ in 0..30_000 {
            let parent = rig.spawn(square(1.0));
            rig.set(top, (ChildOf(parent), at(2.0, 0.0)));
            top = parent;
        }
        rig.set(top, HitBody);
        rig.spawn((square(0.5), at(60_000.0, 10.0)));
        assert_eq!(rig.step().counts(), [0; 3]);
        assert!(fits(&mut rig, top, at(0.0, 5.0)) && !fits(&mut rig, top, at(0.0, 10.0)));
    }
}
