//! Random things to do to a world.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hit_test::prelude::*;
use fastrand::Rng;

use crate::rig::*;

/// The entities that the test made.
#[derive(Component, Clone)]
pub struct Subject;

/// Is despawned by an observer when it begins to overlap.
#[derive(Component, Clone)]
pub struct Fragile;

/// What has been done to an entity since the last step, and leaves no other trace.
#[derive(Component, Clone, Default)]
pub struct Marks {
    /// It has lost `Disabled` or `HitDisabled`.
    pub is_enabled: bool,
    /// The [`family`] when it first gained one of those.
    pub parked: Option<Vec<String>>,
    pub is_teleported: bool,
}

fn marks<'a>(entity: &'a mut EntityWorldMut) -> &'a mut Marks {
    entity.insert_if_new(Marks::default()).get_mut::<Marks>().unwrap().into_inner()
}

/// All transforms on, above and beneath an entity.
pub fn family(world: &World, entity: Entity) -> Vec<String> {
    let (mut all, mut beneath): (Vec<_>, _) =
        (lineage(world, entity).skip(1).collect(), vec![entity]);
    while let Some(member) = beneath.pop() {
        all.push(member);
        beneath.extend(world.get::<Children>(member).into_iter().flatten());
    }
    let mut all: Vec<_> =
        all.into_iter().map(|it| format!("{:?}", world.get::<Transform>(it))).collect();
    all.sort();
    all
}

fn park(entity: &mut EntityWorldMut, switch: impl Bundle) {
    let family = family(entity.world(), entity.id());
    marks(entity.insert(switch)).parked.get_or_insert(family);
}

/// What kind of world to make.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// About how many entities there are.
    pub population: usize,
    /// Without a swept shape, moves take other and quicker paths.
    pub sweeps: bool,
}

impl Plan {
    /// Keeps the density the same.
    fn reach(self) -> f32 {
        20.0 * (self.population as f32).sqrt()
    }
}

pub fn subjects(world: &mut World) -> Vec<Entity> {
    // A new query would go through all archetypes, of which a soak makes thousands.
    let list = |all: Query<Entity, (With<Subject>, Allow<Disabled>)>| Vec::from_iter(&all);
    world.run_system_cached(list).unwrap()
}

pub fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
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
    if rng.u8(..6) == 0 {
        let (size, step) = (uvec2(rng.u32(1..5), rng.u32(1..5)), vector(rng, 3.0) + 8.0);
        let cells = [HitCell::EMPTY, HitCell::SOLID, HitCell::slope(0.0, 1.0)];
        match rng.u8(..3) {
            0 => entity.insert(HitGrid::from_fn(size, step, |_| &cells[rng.usize(..3)])),
            1 => entity.insert(HitMask::from_fn(size, |_| rng.bool()).with_pixel_size(step)),
            _ => entity.insert(
                HitPolyline::new([(); 4].map(|()| vector(rng, 20.0)))
                    .with_radius(rng.u8(..3).into()),
            ),
        };
    } else if rng.u8(..8) == 0 {
        entity.insert(HitPolygon::new([(); 5].map(|()| vector(rng, 20.0))));
    } else if rng.u8(..10) == 0 {
        entity.insert(HitCapsule::between(vector(rng, 15.0), vector(rng, 15.0), rng.f32() * 8.0));
    } else if rng.u8(..3) == 0 {
        entity.insert(HitPoints::with_radii(
            (0..rng.u8(..4)).map(|_| (vector(rng, 12.0), rng.f32() * 12.0)),
        ));
    } else if rng.bool() {
        entity.insert(OrientedRect::from_size(vector(rng, 50.0)));
    } else {
        entity.insert(
            OrientedRect::from_size(vector(rng, 50.0))
                .with_offset(vector(rng, 8.0))
                .with_angle(rng.f32()),
        );
    }
}

/// Half are lone shapes, and the rest are in bodies of three.
pub fn populate(world: &mut World, rng: &mut Rng, plan: Plan) {
    for _ in 0..plan.population / 6 {
        let roots = [(); 4].map(|()| world.spawn((Subject, pose(rng, plan.reach()))).id());
        let parts =
            [(); 2].map(|()| world.spawn((Subject, pose(rng, 30.0), ChildOf(roots[0]))).id());
        world.entity_mut(roots[0]).insert(HitBody);
        for entity in roots.into_iter().chain(parts) {
            let mut entity = world.entity_mut(entity);
            reshape(&mut entity, rng);
            if plan.sweeps && rng.u8(..8) == 0 {
                entity.insert(Swept::default());
            }
        }
    }
}

pub fn nudge(transform: &mut Transform, rng: &mut Rng) {
    transform.translation += vector(rng, 6.0).extend(0.0);
    if rng.bool() {
        transform.rotate_z(rng.f32() - 0.5);
    }
}

/// Some of `all` may have been despawned.
pub fn operate(world: &mut World, all: &[Entity], rng: &mut Rng, plan: Plan) {
    if all.len() < plan.population * 2 / 3 + rng.usize(..plan.population * 2 / 3)
        && rng.u8(..4) == 0
    {
        return reshape(&mut world.spawn((Subject, pose(rng, plan.reach()))), rng);
    }
    let [id, parent] = [(); 2].map(|()| all[rng.usize(..all.len())]);
    if world.get_entity([id, parent]).is_err() {
        return;
    }
    let may_adopt =
        lineage(world, parent).all(|ancestor| ancestor != id) && lineage(world, parent).count() < 4;
    let mut entity = world.entity_mut(id);
    let reach = if entity.contains::<ChildOf>() { 30.0 } else { plan.reach() };
    match rng.u8(..64) {
        0 => entity.despawn(),
        1 => park(&mut entity, Disabled),
        2..5 if entity.contains::<Disabled>() => {
            marks(entity.remove::<Disabled>()).is_enabled = true;
        }
        5 | 6 if may_adopt => _ = entity.insert((ChildOf(parent), pose(rng, 30.0))),
        7 => _ = entity.remove::<ChildOf>(),
        8..12 => reshape(&mut entity, rng),
        12 => _ = entity.remove::<(OrientedRect, HitCapsule, HitGrid)>(),
        13 => _ = entity.remove::<(HitPoints, HitPolygon, HitMask, HitPolyline)>(),
        14 => _ = entity.insert(HitLayers::new(rng.u32(..4), rng.u32(..4))),
        15 | 16 => _ = entity.remove::<HitLayers>(),
        17 | 18 => _ = entity.insert(HitBody),
        19 => _ = entity.remove::<HitBody>(),
        20 => _ = entity.clone_and_spawn_with_opt_out(|clone| _ = clone.deny::<Children>()),
        21 => _ = entity.insert(at(f32::NAN, 0.0)),
        22 => _ = entity.insert(Fragile),
        23 | 44 if plan.sweeps => marks(entity.insert(Swept::default())).is_teleported = false,
        24 | 25 => marks(entity.remove::<Swept>()).is_teleported = false,
        26..31 => _ = entity.insert(pose(rng, reach)),
        31 => entity.get_mut::<Transform>().unwrap().set_changed(),
        32 | 33 => _ = entity.insert(HitGroup),
        34 => _ = entity.remove::<HitGroup>(),
        35 => park(&mut entity, HitDisabled),
        36..40 if entity.contains::<HitDisabled>() => {
            marks(entity.remove::<HitDisabled>()).is_enabled = true;
        }
        40 => _ = entity.insert(HitSpace(rng.u32(..3))),
        41 | 42 => _ = entity.remove::<HitSpace>(),
        43 => _ = entity.insert(HitOrder(rng.u64(..))),
        45..48 if entity.contains::<Swept>() => {
            entity.insert(pose(rng, reach)).get_mut::<Swept>().unwrap().teleport();
            marks(&mut entity).is_teleported = true;
        }
        48 => {
            park(&mut entity, HitDisabled);
            marks(entity.remove::<HitDisabled>()).is_enabled = true;
        }
        _ => nudge(&mut entity.get_mut().unwrap(), rng),
    }
}
