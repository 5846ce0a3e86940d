//! Takes each mover's move as a wish, and puts the mover back where it starts.

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::family::Family;
use super::rules::{IsMover, Responses, Rules};
use super::{HitCrowd, HitMover, Touching};
use crate::components::Restart;
use crate::hierarchy::{Inheritance, Memo, PoseSource, Poses};
use crate::label::label;
use crate::state::HitWorld;
use crate::{HitSpace, Swept};

pub(super) struct Wish {
    pub entity: Entity,
    pub parent: Option<Entity>,
    pub rules: Rules,
    pub crowd: Option<HitCrowd>,
    /// Whether it is a [`HitMover`], and not only in a crowd.
    pub has_path: bool,
    /// The translation that the app gave it.
    pub target: Vec3,
    /// Whether it comes from where the last step left it. If not, it was put where it is.
    pub goes_on: bool,
    /// Whether it was told to teleport, and whether an ancestor was.
    pub is_teleport: bool,
    pub is_carried_off: bool,
    /// `None` if it is switched off.
    pub space: Option<HitSpace>,
}

type Mover = (Entity, Option<&'static mut HitMover>, Responses, &'static mut Touching);

#[derive(SystemParam)]
pub(super) struct Wishes<'w, 's> {
    hits: ResMut<'w, HitWorld>,
    poses: Res<'w, Poses>,
    movers: Query<'w, 's, Mover, IsMover>,
    names: Query<'w, 's, &'static Name>,
    sweeps: Query<'w, 's, &'static mut Swept>,
    family: Family<'w, 's>,
    inheritance: Inheritance<'w, 's>,
}

impl Wishes<'_, '_> {
    pub fn take<P: PoseSource>(&mut self, wishes: &mut Vec<Wish>) {
        let asks_to_teleport =
            self.movers.iter().filter(|it| it.1.is_some_and(|mover| mover.requests.teleport));
        let teleporting: EntityHashSet = asks_to_teleport.map(|it| it.0).collect();
        let (mut memo, mut jumps) = (Memo::default(), Memo::default());
        for (entity, settings, responses, mut touching) in &mut self.movers {
            let warn = |fault: std::fmt::Arguments| {
                warn!("{} {fault}", label(entity, self.names.get(entity).ok()))
            };
            let warned = &mut touching.bypass_change_detection().warned;
            let (rules, crowd) = Rules::new(settings.as_deref(), &responses, warned, warn);
            let (mover, has_path) = (rules.mover, settings.is_some());
            if let Some(mut settings) = settings {
                self.hits.world.expect_movers(mover.walls);
                settings.bypass_change_detection().requests = default();
            }
            let mut is_teleport = mover.requests.teleport;
            if let Ok(mut swept) = self.sweeps.get_mut(entity) {
                is_teleport |= swept.restart == Some(Restart::AtDestination);
                if mover.requests.teleport {
                    swept.teleport();
                }
            }
            let parent = self.family.tree.parent(entity);
            let is_carried_off = parent.is_some_and(|parent| {
                self.family.tree.inherit(parent, &mut jumps, |above, it| {
                    let restarts = self.sweeps.get(it).is_ok_and(|swept| swept.restart.is_some());
                    above == Some(true) || restarts || teleporting.contains(&it)
                })
            });
            let Ok((mut transform, _)) = self.family.nodes.get_mut(entity) else { continue };
            let (wished, last) = (*transform, touching.last_of(entity, self.poses.step()));

            let space = self.inheritance.space_if_on(entity, &mut memo);
            is_teleport |= last.is_some_and(|last| last.space != space);

            let is_bad = !wished.is_finite();
            if let Some(last) = last.filter(|_| is_bad) {
                *transform = last.transform;
            }
            if touching.bypass_change_detection().warned.note(0, is_bad) && last.is_some() {
                warn(format_args!("stays where it was: its move holds NaN or infinity."));
            }

            let (target, last) = (transform.translation, last.filter(|_| !is_teleport || is_bad));
            // Under a new parent, its start is in another space. It is then brought back as a drift.
            if let Some(last) = last.filter(|last| last.parent == parent) {
                transform.bypass_change_detection().translation =
                    last.transform.translation.with_z(target.z);
            }
            if P::IS_GLOBAL && (is_bad || *transform != wished) {
                let above = parent.and_then(|parent| Some(*self.family.nodes.get(parent).ok()?.1));
                self.family.propagate(entity, above, true, |_, _, _| {});
            }
            let is_teleport = is_teleport && last.is_none();
            wishes.push(Wish {
                entity,
                parent,
                rules,
                crowd,
                has_path,
                target,
                goes_on: last.is_some(),
                is_teleport,
                is_carried_off,
                space,
            });
        }
    }
}
