//! Chooses the pair that the inset is about.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use super::{overlay::AFTERGLOW, room::Exhibit};
use crate::selection::Selected;

/// On the selected exhibit.
#[derive(Component, Clone, Copy)]
pub struct Focus {
    pub other: Entity,
    /// A hit with `other`, and with nothing else.
    pub hit: Option<RecentHit>,
}

#[derive(Clone, Copy)]
pub struct RecentHit {
    /// Seen from the selected exhibit.
    pub contact: Contact,
    /// 1 while the two overlap. Then it fades to 0.
    pub glow: f32,
}

/// An exhibit that hits comes first, then one that has just done so, and then the nearest.
pub fn follow(
    target: Single<(Entity, &Transform, Option<&Focus>), (With<Selected>, With<Exhibit>)>,
    others: Query<(Entity, &Transform), (With<Exhibit>, Without<Selected>)>,
    collisions: Collisions,
    time: Res<Time>,
    mut commands: Commands,
) {
    let (target, place, last) = *target;
    let hitting = collisions.with(target).find(|hit| others.contains(hit.other)).map(|hit| Focus {
        other: hit.other,
        hit: Some(RecentHit { contact: hit.contact, glow: 1.0 }),
    });
    let fading = last.and_then(|&Focus { other, hit }| {
        let glow = hit?.glow - time.delta_secs() / AFTERGLOW;
        (glow > 0.0).then_some(Focus { other, hit: Some(RecentHit { glow, ..hit? }) })
    });
    let distance = |other: &Transform| other.translation.xy().distance(place.translation.xy());
    let nearest = others.iter().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
    if let Some(focus) = hitting.or(fading).or(nearest.map(|(other, _)| Focus { other, hit: None }))
    {
        commands.entity(target).insert(focus);
    }
}

pub fn forget(deselected: On<Remove, Selected>, mut commands: Commands) {
    commands.entity(deselected.entity).try_remove::<Focus>();
}
