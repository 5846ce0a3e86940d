//! Random operations on a world, with every frame checked against the all-pairs reference.

use std::collections::{BTreeMap, BTreeSet};

use bevy::ecs::entity_disabling::Disabled;
use bevy::math::{DAffine2, DVec2};
use bevy::prelude::*;
use bevy_hit_test::prelude::*;
use fastrand::Rng;

use crate::reference::{Outline, any_overlap};
use crate::rig::*;

type Key = [Entity; 2];

fn key(a: Entity, b: Entity) -> Key {
    [a.min(b), a.max(b)]
}

/// The entities that the test made.
#[derive(Component, Clone)]
struct Subject;

/// Is despawned by an observer when it begins to overlap.
#[derive(Component, Clone)]
struct Fragile;

fn subjects(world: &mut World) -> Vec<Entity> {
    world.query_filtered::<Entity, (With<Subject>, Allow<Disabled>)>().iter(world).collect()
}

fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&entity| world.get::<ChildOf>(entity).map(ChildOf::parent))
}

fn vector(rng: &mut Rng, reach: f32) -> Vec2 {
    (Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0) * reach
}

fn pose(rng: &mut Rng, reach: f32) -> Transform {
    let scale = [Vec2::ONE, Vec2::ONE, Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::new(1.3, 0.7)]
        [rng.usize(..5)];
    let Vec2 { x, y } = vector(rng, reach);
    turned(x, y, rng.f32() * 360.0).with_scale(scale.extend(1.0))
}

fn reshape(entity: &mut EntityWorldMut, rng: &mut Rng) {
    if rng.u8(..3) == 0 {
        entity.insert(HitPoints::with_radii(
            (0..rng.u8(..4)).map(|_| (vector(rng, 12.0), rng.f32() * 12.0)),
        ));
    } else {
        entity.insert(
            OrientedRect::from_size(vector(rng, 50.0))
                .with_offset(vector(rng, 8.0))
                .with_angle(rng.f32()),
        );
    }
}

fn operate(world: &mut World, rng: &mut Rng) {
    let all = subjects(world);
    if all.len() < 40 + rng.usize(..40) {
        return reshape(&mut world.spawn((Subject, pose(rng, 150.0))), rng);
    }
    let [id, parent] = [(); 2].map(|()| all[rng.usize(..all.len())]);
    let may_adopt =
        lineage(world, parent).all(|ancestor| ancestor != id) && lineage(world, parent).count() < 4;
    let mut entity = world.entity_mut(id);
    let reach = if entity.contains::<ChildOf>() { 30.0 } else { 150.0 };
    match rng.u8(..40) {
        0 => entity.despawn(),
        1 => _ = entity.insert(Disabled),
        2..5 => _ = entity.remove::<Disabled>(),
        5 | 6 if may_adopt => _ = entity.insert((ChildOf(parent), pose(rng, 30.0))),
        7 => _ = entity.remove::<ChildOf>(),
        8..12 => reshape(&mut entity, rng),
        12 => _ = entity.remove::<OrientedRect>(),
        13 => _ = entity.remove::<HitPoints>(),
        14 => _ = entity.insert(HitLayers::new(rng.u32(..4), rng.u32(..4))),
        15 | 16 => _ = entity.remove::<HitLayers>(),
        17 | 18 => _ = entity.insert(HitBody),
        19 => _ = entity.remove::<HitBody>(),
        20 => _ = entity.clone_and_spawn_with_opt_out(|clone| _ = clone.deny::<Children>()),
        21 => _ = entity.insert(at(f32::NAN, 0.0)),
        22 => _ = entity.insert(Fragile),
        23 => _ = entity.insert(Swept::default()),
        24 | 25 => _ = entity.remove::<Swept>(),
        26..31 => _ = entity.insert(pose(rng, reach)),
        _ => entity.get_mut::<Transform>().unwrap().translation += vector(rng, 6.0).extend(0.0),
    }
}

struct Part {
    body: Entity,
    layers: HitLayers,
    /// Whether it may be in pairs that its outlines do not show.
    elusive: bool,
    outlines: Vec<Outline>,
}

fn part(world: &World, entity: Entity, stale: bool) -> Option<Part> {
    let body = lineage(world, entity)
        .find(|&ancestor| world.get::<HitBody>(ancestor).is_some())
        .unwrap_or(entity);
    let flatten = |transform: GlobalTransform| {
        let affine = transform.affine().as_daffine3();
        DAffine2::from_cols(affine.x_axis.xy(), affine.y_axis.xy(), affine.translation.xy())
    };
    let transform = if stale {
        lineage(world, entity).fold(DAffine2::IDENTITY, |below, ancestor| {
            flatten((*world.get::<Transform>(ancestor).unwrap()).into()) * below
        })
    } else {
        flatten(*world.get::<GlobalTransform>(entity).unwrap())
    };
    let place = |scale: DVec2, angle: f32, at: Vec2| {
        transform * DAffine2::from_scale_angle_translation(scale, angle.into(), at.into())
    };
    let square = world
        .get::<OrientedRect>(entity)
        .map(|rect| Outline::square(place(rect.size.as_dvec2() / 2.0, rect.angle, rect.offset)));
    let points = world.get::<HitPoints>(entity).into_iter().flat_map(|shape| &shape.points);
    let circles = points.map(|point| {
        Outline::circle(place(DVec2::splat(point.radius.into()), 0.0, point.position))
    });
    // Bevy does not place an entity that was spawned beneath a disabled one.
    let placed = transform != DAffine2::IDENTITY;
    let has = |has: fn(EntityRef) -> bool| {
        [entity, body].into_iter().any(|entity| has(world.entity(entity)))
    };
    (transform.is_finite() && !has(|entity| entity.contains::<Disabled>())).then(|| Part {
        body,
        layers: world.get::<HitLayers>(entity).or(world.get(body)).copied().unwrap_or_default(),
        elusive: !placed || has(|entity| entity.contains::<Swept>()),
        outlines: circles.chain(square).filter(|_| placed).collect(),
    })
}

/// The pairs that must be reported, as `true`, and those that may be, as `false`.
#[derive(Resource, Default)]
struct Expected(BTreeMap<Key, bool>);

fn expect(world: &mut World, stale: bool) {
    let parts: Vec<_> =
        subjects(world).into_iter().filter_map(|entity| part(world, entity, stale)).collect();
    let mut expected = BTreeMap::new();
    for (i, a) in parts.iter().enumerate() {
        for b in parts[..i].iter().filter(|b| a.body != b.body && a.layers.pairs_with(b.layers)) {
            let verdict = any_overlap(&a.outlines, &b.outlines, 2e-3);
            if verdict != Some(false) || a.elusive || b.elusive {
                *expected.entry(key(a.body, b.body)).or_default() |= verdict == Some(true);
            }
        }
    }
    world.insert_resource(Expected(expected));
}

fn soak(seed: u64, operations: usize) {
    let mut rng = Rng::with_seed(seed);
    let stale = seed % 2 == 1;
    let mut rig = Rig::with(if stale {
        HitTestPlugin::new(FixedPostUpdate)
    } else {
        HitTestPlugin::default()
    });
    // Before the observers, which change the world.
    let reference = (move |world: &mut World| expect(world, stale))
        .after(HitTestSystems::Detect)
        .before(HitTestSystems::Report);
    if stale {
        rig.add_systems(FixedPostUpdate, reference)
    } else {
        rig.add_systems(PostUpdate, reference)
    };
    rig.add_observer(
        |start: On<CollisionStart>, fragile: Query<(), With<Fragile>>, mut commands: Commands| {
            if fragile.contains(start.other) {
                commands.entity(start.other).try_despawn();
            }
        },
    );

    let (mut live, mut causes, mut done, mut certain) = (BTreeSet::new(), BTreeSet::new(), 0, 0);
    while done < operations {
        let batch = [0, 1, 2, 5, 60][rng.usize(..5)];
        (0..batch).for_each(|_| operate(rig.world_mut(), &mut rng));
        done += batch;

        let frame = rig.step();
        assert!(
            frame.ends.iter().all(|end| live.remove(&key(end.entity, end.other))),
            "an end without a start"
        );
        assert!(
            frame.starts.iter().all(|start| live.insert(key(start.entity, start.other))),
            "a second start"
        );
        let hits: BTreeSet<_> = frame.hits.iter().map(|hit| key(hit.entity, hit.other)).collect();
        assert!(hits == live && hits.len() == frame.hits.len());

        let Expected(expected) = rig.world().resource();
        assert_eq!(
            hits.iter().find(|pair| !expected.contains_key(*pair)),
            None,
            "false pair, seed {seed}, after {done}"
        );
        assert_eq!(
            expected.iter().find(|&(pair, &must)| must && !hits.contains(pair)),
            None,
            "missed pair, seed {seed}, after {done}"
        );
        causes.extend(frame.causes());
        certain += expected.values().filter(|&&must| must).count();
    }
    assert!(causes.len() == 6 && certain > operations / 4, "{causes:?} {certain}");

    subjects(rig.world_mut())
        .into_iter()
        .for_each(|entity| _ = rig.world_mut().try_despawn(entity));
    assert_eq!(rig.step().ends.len(), live.len());
}

#[test]
fn short_soak() {
    (0..4).for_each(|seed| soak(seed, 6000));
}

#[test]
#[ignore = "a million operations take a few minutes"]
fn long_soak() {
    (10..12).for_each(|seed| soak(seed, 500_000));
}
