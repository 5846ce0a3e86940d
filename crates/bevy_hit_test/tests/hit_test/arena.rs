//! A keyed game that is full of ties gives one story, however it was spawned or rolled back.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_hit_test::prelude::*;
use fastrand::Rng;

use crate::backup::{Backup, keep};
use crate::rig::*;

const TICKS: u64 = 120;
const WALLS: u32 = 0b10;
const WALKERS: u32 = 0b100;
const BULLETS: u64 = 1000;

/// What the story calls an entity, with or without a `HitOrder`.
#[derive(Component, Clone, Copy)]
struct Key(u64);

/// Each entity's key is its place in this list. It comes with its parent's key.
fn cast() -> Vec<(Option<usize>, Box<dyn Fn(&mut EntityWorldMut)>)> {
    fn role(bundle: impl Bundle + Clone) -> Box<dyn Fn(&mut EntityWorldMut)> {
        Box::new(move |entity| _ = entity.insert(bundle.clone()))
    }
    let wall = HitLayers::new(WALLS, HitLayers::ALL);
    let tiles = HitGrid::from_fn(uvec2(30, 1), Vec2::splat(10.0), |_| true);
    let mut cast = vec![
        (None, role((OrientedRect::new(80.0, 4.0), wall, at(0.0, -38.0)))),
        (None, role((tiles.clone(), wall, at(0.0, -50.0)))),
        (None, role((tiles, wall, at(0.0, -50.0)))),
        (None, role((HitPoints::circle(6.0), at(0.0, 0.0)))),
    ];
    for x in [-10.0, 10.0] {
        cast.push((None, role((HitPoints::circle(6.0), at(x, 0.0)))));
        cast.push((None, role((square(20.0), at(40.0, 0.0)))));
        let walker = HitMover::new(WALLS | WALKERS).with_up(Dir2::Y);
        let layers = HitLayers::new(WALKERS, HitLayers::ALL);
        cast.push((None, role((HitCapsule::upright(3.0, 6.0), walker, layers, at(x, -25.0)))));
        let [body, group] = [0, 1].map(|nth| Some(cast.len() + nth));
        cast.push((None, role((HitBody, at(x - 20.0, 10.0)))));
        cast.push((None, role((HitGroup, square(12.0), at(x + 20.0, 10.0)))));
        for y in [-4.0, 4.0] {
            cast.push((body, role((square(14.0), at(0.0, y)))));
            cast.push((group, role((HitPoints::circle(5.0), Swept::default(), at(9.0, y)))));
        }
    }
    let walker = HitMover::new(WALLS | WALKERS).with_up(Dir2::Y);
    let layers = HitLayers::new(WALKERS, HitLayers::ALL);
    cast.push((
        None,
        role((square(6.0), walker, Pushes::new(WALKERS), CornerSlip(2.0), at(22.0, -30.0))),
    ));
    cast.push((
        None,
        role((square(5.0), walker, layers, HitBounce::keeping(0.7), at(70.0, -20.0))),
    ));
    for _ in 0..5 {
        cast.push((None, role((HitPoints::circle(4.0), HitCrowd::new(1), at(-60.0, 50.0)))));
    }
    cast
}

struct Arena {
    rig: Rig,
    is_keyed: bool,
    /// Of every entity that there has been.
    keys: EntityHashMap<u64>,
}

impl Arena {
    fn new(seed: u64, is_keyed: bool) -> Self {
        let schedules = [HitTestPlugin::default(), HitTestPlugin::new(FixedPostUpdate)];
        let rig = Rig::with(schedules[seed as usize % 2].clone());
        let (mut arena, cast) = (Self { rig, is_keyed, keys: default() }, cast());
        let mut order: Vec<_> = (0..cast.len()).collect();
        Rng::with_seed(seed).shuffle(&mut order);
        let mut entities = vec![Entity::PLACEHOLDER; cast.len()];
        order.iter().for_each(|&key| entities[key] = arena.spawn(key as u64, ()));
        for key in order {
            let ((parent, dress), mut entity) = (&cast[key], arena.rig.entity(entities[key]));
            dress(&mut entity);
            parent.inspect(|&parent| _ = entity.insert(ChildOf(entities[parent])));
        }
        arena
    }

    fn spawn(&mut self, key: u64, bundle: impl Bundle) -> Entity {
        let entity = self.rig.spawn((Key(key), bundle));
        if self.is_keyed {
            self.rig.entity(entity).insert(HitOrder(key));
        }
        entity
    }

    /// In the order of the keys.
    fn entities(&mut self) -> Vec<Entity> {
        let world = self.rig.world_mut();
        self.keys.extend(world.query::<(Entity, &Key)>().iter(world).map(|(it, key)| (it, key.0)));
        let mut all: Vec<_> = world.query_filtered::<Entity, With<Key>>().iter(world).collect();
        all.sort_by_key(|it| self.keys[it]);
        all
    }

    /// Plays a tick, and tells all that can be seen of it.
    fn play(&mut self, tick: u64) -> String {
        for entity in self.entities() {
            act(self.rig.entity(entity), tick);
        }
        let frame = self.rig.step();
        let all = self.entities();
        let story = format!("{frame:?} {}", self.look(all));

        // As games do, this comes after the step and before the snapshot.
        for entity in frame.starts.iter().flat_map(|start| [start.entity, start.other]) {
            if self.keys[&entity] >= BULLETS && self.keys[&entity].is_multiple_of(3) {
                self.rig.world_mut().try_despawn(entity).ok();
            }
        }
        let muzzle = at(-90.0, (tick % 5) as f32 * 4.0 - 4.0);
        self.spawn(BULLETS + tick, (HitPoints::circle(1.0), Swept::starting_at(muzzle), muzzle));
        self.with_keys(&story)
    }

    fn look(&mut self, all: Vec<Entity>) -> String {
        let look = move |hits: HitQuery,
                         collisions: Collisions,
                         movers: Query<(&Transform, &Touching)>| {
            let (ray, probe, any) =
                (Ray2d::new(vec2(40.0, 90.0), Dir2::NEG_Y), square(200.0), HitFilter::default);
            let each = all.iter().map(|&it| {
                let mover =
                    movers.get(it).ok().map(|(at, met)| (at.translation, Vec::from_iter(met)));
                (Vec::from_iter(collisions.with(it)), collisions.earliest(it, |_| true), mover)
            });
            let queries = (
                hits.at_point(Vec2::X * 40.0, any()),
                hits.overlapping(&probe, at(0.0, 0.0), any()),
                hits.overlapping_cells(&square(5.0), at(0.0, -50.0), any()),
                (hits.cast_ray(ray, 200.0, any()), hits.cast_ray_all(ray, 200.0, any())),
                hits.cast_shape(&square(4.0), at(99.0, 0.0), Dir2::NEG_X, 200.0, any()),
                (
                    hits.nearest(vec2(0.0, -99.0), any()),
                    hits.nearest_n(vec2(0.0, -99.0), 4, 99.0, any()),
                ),
                hits.field_of_view(vec2(0.0, 80.0), Dir2::NEG_Y, 2.0, 150.0, any()),
            );
            format!("{:?}", (Vec::from_iter(collisions.iter()), Vec::from_iter(each), queries))
        };
        self.rig.world_mut().run_system_once(look).unwrap()
    }

    /// Puts keys in the place of entities.
    fn with_keys(&self, story: &str) -> String {
        let keys: std::collections::HashMap<_, _> =
            self.keys.iter().map(|(entity, key)| (entity.to_string(), key.to_string())).collect();
        story.split([' ', ',']).map(|word| keys.get(word).map_or(word, |key| key)).collect()
    }
}

fn act(mut entity: EntityWorldMut, tick: u64) {
    let key = entity.get::<Key>().unwrap().0;
    let swing = |period: u64| if (tick / period).is_multiple_of(2) { 1.0 } else { -1.0 };
    let is_fist = entity.contains::<Swept>() && key < BULLETS;
    let (shift, turn) = match key {
        0 => (vec2(0.5, 0.25) * swing(17), 0.0),
        BULLETS.. if tick > key - BULLETS + 6 => return entity.despawn(),
        BULLETS.. => (Vec2::X * 37.0, 0.0),
        _ if entity.contains::<HitMover>() => {
            (vec2(if key < 10 { 1.5 } else { -1.5 } * swing(13), -2.0), 0.0)
        }
        _ if entity.contains::<HitCrowd>() => (Vec2::X * swing(3 + key % 4), 0.0),
        _ if entity.contains::<HitBody>() => (Vec2::X * swing(20) * 2.0, 0.0),
        _ if entity.contains::<HitGroup>() => (Vec2::X * swing(9), 0.4),
        _ if is_fist => (Vec2::X * swing(4) * (tick % 2) as f32 * 3.0, 0.0),
        _ => return,
    };
    let mut transform = entity.get_mut::<Transform>().unwrap();
    transform.translation += shift.extend(0.0);
    transform.rotate_z(turn);
    if is_fist && (tick + key) % 7 < 2 {
        entity.insert(HitDisabled);
    } else {
        entity.remove::<HitDisabled>();
    }
}

fn story(seed: u64, is_keyed: bool) -> Vec<String> {
    let mut arena = Arena::new(seed, is_keyed);
    (0..TICKS).map(|tick| arena.play(tick)).collect()
}

#[track_caller]
pub fn assert_same(found: &str, expected: &str, tick: u64) {
    let same = found.bytes().zip(expected.bytes()).take_while(|(a, b)| a == b).count();
    let [found, expected] =
        [found, expected].map(|it| &it[same.saturating_sub(300)..it.len().min(same + 100)]);
    assert_eq!(found, expected, "tick {tick}");
}

#[test]
fn every_order_of_spawning_gives_one_story() {
    for first in 0..2 {
        let expected = story(first, true);
        for seed in (first + 2..10).step_by(2) {
            (0..)
                .zip(story(seed, true))
                .zip(&expected)
                .for_each(|((tick, a), b)| assert_same(&a, b, tick));
        }
        let has = |word| expected.iter().any(|tick| tick.contains(word));
        assert!(
            ["Despawned", "Disabled", "Floor", "Wall", "time_of_impact:0."].into_iter().all(has)
        );
    }
    assert!(story(0, false) != story(2, false));
}

/// Goes back a few ticks after most, and has some of the cast come back under new ids.
fn replay(seed: u64, restores: bool, mut check: impl FnMut(&str, &str, u64)) {
    let (expected, mut arena) = (story(seed, true), Arena::new(seed, true));
    let (mut rng, mut backups, mut tick) = (Rng::with_seed(seed), Vec::new(), 0);
    while tick < TICKS {
        let all = arena.entities();
        backups.truncate(tick as usize);
        backups.push(Backup::take(arena.rig.world(), &all, &[keep::<Key>]));
        check(&arena.play(tick), &expected[tick as usize], tick);
        tick += 1;
        if rng.u8(..4) == 0 {
            tick = tick.saturating_sub(rng.u64(1..5));
            for entity in arena.entities().into_iter().filter(|_| rng.u8(..4) == 0) {
                arena.rig.world_mut().try_despawn(entity).ok();
            }
            let (all, backup) = (arena.entities(), &mut backups[tick as usize]);
            backup.put_back(arena.rig.world_mut(), &all);
            if restores {
                backup.snapshot.restore(arena.rig.world_mut());
            }
        }
    }
}

#[test]
fn rolling_back_gives_the_same_story_and_needs_the_snapshot() {
    (0..4).for_each(|seed| replay(seed, true, assert_same));
    let mut differences = 0;
    replay(0, false, |found, expected, _| differences += usize::from(found != expected));
    assert!(differences > 20);
}
