//! Lets the backends see the zones beneath a dragged body.
//!
//! Bevy's sprite and mesh backends stop at the first entity that blocks, and cannot be told to go
//! on. So during a drag in a world with zones, blocking is suspended while they run. It is back
//! before hovering is worked out, which therefore does not change.

use bevy::{ecs::change_detection::Tick, prelude::*};

use super::Grips;
use super::handover::Handovers;
use crate::hierarchy::lineage;
use crate::unfiltered::Unfiltered;
use crate::{Carried, DropZone, Held};

/// The entities that should block, each with the time at which the app last changed its `Pickable`.
#[derive(Resource, Default)]
pub(crate) struct Unblocked(Vec<(Entity, Tick)>);

pub(crate) fn suspend_blocking(
    (grips, handovers): (Res<Grips>, Res<Handovers>),
    zones: Query<(), With<DropZone>>,
    in_hand: Query<(), Or<(With<Held>, With<Carried>)>>,
    parents: Unfiltered<Query<'static, 'static, &'static ChildOf>>,
    mut pickables: Query<(Entity, &mut Pickable)>,
    mut unblocked: ResMut<Unblocked>,
) {
    if (grips.0.is_empty() && handovers.0.is_empty()) || zones.is_empty() {
        return;
    }
    for (entity, mut pickable) in &mut pickables {
        // One that does nothing but block is meant to hide zones too.
        if pickable.should_block_lower
            && (pickable.is_hoverable || lineage(&parents, entity).any(|it| in_hand.contains(it)))
        {
            pickable.bypass_change_detection().should_block_lower = false;
            unblocked.0.push((entity, pickable.last_changed()));
        }
    }
}

pub(crate) fn restore_blocking(mut all: Query<&mut Pickable>, mut unblocked: ResMut<Unblocked>) {
    for (entity, changed) in unblocked.0.drain(..) {
        // What the app has written in the meantime stays.
        let untouched = all.get_mut(entity).ok().filter(|it| it.last_changed() == changed);
        if let Some(mut pickable) = untouched {
            pickable.bypass_change_detection().should_block_lower = true;
        }
    }
}
