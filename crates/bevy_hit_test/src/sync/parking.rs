//! Tells an entity that has only been switched off and on between two steps from one that has come
//! out of a pool somewhere else. The first keeps its motion.

use std::hash::BuildHasher;

use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;

use crate::state::HitWorld;

/// Bevy does not forbid a cycle of parents. Beyond this many relatives, an entity counts as moved.
const MOST_RELATIVES: usize = 4096;

/// It changes with any `Transform` on, above or beneath an entity, and not with their order.
pub(crate) fn fingerprint(world: &World, entity: Entity) -> Option<u64> {
    let parent = |&it: &Entity| world.get::<ChildOf>(it).map(ChildOf::parent);
    let mut family: Vec<_> =
        std::iter::successors(parent(&entity), parent).take(MOST_RELATIVES).collect();
    let mut next = family.len();
    family.push(entity);
    while let Some(&member) = family.get(next).filter(|_| family.len() <= MOST_RELATIVES) {
        family.extend(world.get::<Children>(member).into_iter().flatten());
        next += 1;
    }
    let hash = |it: &Transform| {
        let numbers = [it.translation.extend(0.0), it.rotation.into(), it.scale.extend(0.0)];
        FixedHasher.hash_one(numbers.map(|it: Vec4| it.to_array().map(f32::to_bits)))
    };
    let hashes = family.iter().filter_map(|&it| world.get(it)).map(hash);
    (family.len() <= MOST_RELATIVES).then(|| hashes.fold(0, u64::wrapping_add))
}

/// Those that are where they were switched off no longer count as newly enabled.
pub(crate) fn resume_the_unmoved(world: &mut World) {
    let mut hits = world.resource_mut::<HitWorld>();
    let mut unmoved = std::mem::take(&mut hits.notes.parked);
    unmoved.retain(|entity, _| hits.notes.enabled.contains(entity));
    unmoved.retain(|&entity, parked| parked.is_some() && *parked == fingerprint(world, entity));
    let notes = &mut world.resource_mut::<HitWorld>().into_inner().notes;
    for &entity in unmoved.keys() {
        notes.enabled.swap_remove(&entity);
        notes.rearranged.insert(entity);
    }
}
