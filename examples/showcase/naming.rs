//! What shapes are called in the panel and the log, and which of their overlaps are worth telling.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_hit_test::prelude::*;

/// The name of one among many, such as "Runner 7". Unlike with a `Name`, its hits are not logged.
#[derive(Component)]
pub struct Numbered(pub &'static str, pub u32);

#[derive(SystemParam)]
pub struct Names<'w, 's>(Query<'w, 's, AnyOf<(&'static Name, &'static Numbered)>>);

impl Names<'_, '_> {
    pub fn of(&self, entity: Entity) -> String {
        match self.0.get(entity) {
            Ok((Some(name), _)) => name.into(),
            Ok((_, Some(Numbered(kind, number)))) => format!("{kind} {number}"),
            _ => "A shape".into(),
        }
    }
}

/// A sweep also finds what lies behind the first hit, which a shot with this never reaches.
#[derive(Component)]
pub struct StopsAtFirstHit;

#[derive(SystemParam)]
pub struct Overlaps<'w, 's> {
    collisions: Collisions<'w>,
    shots: Query<'w, 's, Entity, With<StopsAtFirstHit>>,
}

impl Overlaps<'_, '_> {
    pub fn is_reached(&self, a: Entity, b: Entity) -> bool {
        [(a, b), (b, a)].into_iter().all(|(shot, wall)| {
            !self.shots.contains(shot)
                || self.collisions.with(shot).next().is_none_or(|it| it.other == wall)
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Collision> {
        self.collisions.iter().filter(|hit| self.is_reached(hit.entity, hit.other))
    }

    pub fn count(&self) -> usize {
        let unreached = self.shots.iter().flat_map(|shot| self.collisions.with(shot).skip(1));
        self.collisions.len() - unreached.count()
    }
}
