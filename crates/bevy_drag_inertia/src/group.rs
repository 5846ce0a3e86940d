//! Gathers the group of a held body, and keeps it in formation while that is held or thrown.

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};

use crate::Carried;
use crate::bodies::Bodies;
use crate::bodies::formation::{Formation, Member};
use crate::grip::Grips;
use crate::pose::Pose;

pub(crate) fn carry_thrown_groups(grips: Res<Grips>, mut bodies: Bodies) {
    bodies.warnings.start_run();
    let free = bodies.formations.0.keys().filter(|&&leader| !grips.holds(leader));
    for leader in free.copied().collect::<Vec<_>>() {
        // A member that the app has moved or pushed goes its own way.
        bodies.keep_members(leader, |bodies, member| {
            let pose = bodies.hierarchy.pose(member.body);
            !bodies.is_moving(member.body) && pose.is_ok_and(|it| member.is_where_it_was_left(&it))
        });
        bodies.carry(leader);
        if !bodies.unsettled.contains(leader) && !bodies.settlings.contains(leader) {
            bodies.disband(leader);
        }
    }
}

impl Bodies<'_, '_> {
    /// Makes the formation of a held body match its group, and says whether any member is new.
    /// `held` is every body that has a grip.
    pub fn gather(&mut self, leader: Entity, pose: &Pose, held: &[Entity]) -> bool {
        let mut wanted = self.group_of(leader, held);
        let others = self.formations.0.keys().filter(|&&other| other != leader);
        for other in others.copied().collect::<Vec<_>>() {
            if held.contains(&other) {
                self.formations.members(other).for_each(|taken| _ = wanted.remove(&taken));
            }
            self.keep_members(other, |_, Member { body, .. }| {
                *body != leader && !wanted.contains_key(body) && !wanted.contains_key(&other)
            });
        }
        self.keep_members(leader, |_, member| wanted.get(&member.body) == Some(&member.rides));
        self.formations.members(leader).for_each(|known| _ = wanted.remove(&known));

        let mut newcomers = Vec::from_iter(wanted);
        newcomers.sort();
        newcomers.into_iter().filter(|&newcomer| self.enlist(newcomer, leader, pose)).count() > 0
    }

    /// The bodies that `leader` should carry, and whether each [rides](Member::rides).
    fn group_of(&self, leader: Entity, held: &[Entity]) -> EntityHashMap<bool> {
        let Ok((_, group)) = self.groups.get(leader) else { return default() };
        let in_group = |body| self.groups.get(body).is_ok_and(|(_, other)| other == group);
        let above: EntityHashSet = self.hierarchy.ancestors(leader).collect();
        let is_moved = |body| in_group(body) && !above.contains(&body);
        let bodies = self.groups.iter().map(|(body, _)| body);
        bodies
            .filter(|&body| is_moved(body) && !held.contains(&body))
            .map(|body| (body, self.hierarchy.ancestors(body).any(is_moved)))
            .collect()
    }

    fn enlist(
        &mut self,
        (body, rides): (Entity, bool),
        leader: Entity,
        leader_pose: &Pose,
    ) -> bool {
        let pose = self.hierarchy.pose(body);
        let pose = pose.inspect_err(|&fault| self.warnings.cannot_move(body, fault));
        let (Ok(pose), Some(settings)) = (pose, self.settings(body)) else { return false };
        let start = self.interrupt(body, &pose);
        if self.is_moving(body)
            && let Ok(mut inertia) = self.inertias.get_mut(body)
        {
            inertia.stop();
        }
        let formation =
            self.formations.0.entry(leader).or_insert_with(|| Formation::new(leader_pose));
        let mut member = Member::new(body, &pose, leader_pose, start);
        (member.bounds, member.rides) = (settings.bounds, rides);
        formation.members.push(member);
        self.commands.entity(body).try_insert(Carried { by: leader });
        true
    }

    /// Puts the members where `leader` has taken them, and lets go of those that cannot be moved.
    pub fn carry(&mut self, leader: Entity) {
        let Some(formation) = self.formations.0.get_mut(&leader) else { return };
        let lead = self.hierarchy.pose(leader).ok().map(|pose| formation.take_lead(&pose));
        let lead = lead.filter(|_| self.settings(leader).is_some());
        self.keep_members(leader, |bodies, member| {
            let body = member.body;
            let (Some(lead), Some(settings)) = (lead, bodies.settings(body)) else { return false };
            member.bounds = settings.bounds;
            let moved = bodies.hierarchy.pose(body).and_then(|mut pose| {
                member.follow(&mut pose, lead);
                bodies.hierarchy.store(body, pose)
            });
            match moved {
                Ok(true) => bodies.unsettled.insert(body),
                Ok(false) => {}
                Err(fault) => bodies.warnings.cannot_move(body, fault),
            }
            moved.is_ok()
        });
    }

    /// Lets all members go, and returns them.
    pub fn disband(&mut self, leader: Entity) -> Vec<Member> {
        let members = self.formations.0.remove(&leader).map_or_else(Vec::new, |it| it.members);
        for member in &members {
            self.commands.entity(member.body).try_remove::<Carried>();
        }
        members
    }

    fn keep_members(
        &mut self,
        leader: Entity,
        mut keep: impl FnMut(&mut Self, &mut Member) -> bool,
    ) {
        let Some(mut formation) = self.formations.0.remove(&leader) else { return };
        formation.members.retain_mut(|member| {
            let kept = keep(self, member);
            if !kept {
                self.commands.entity(member.body).try_remove::<Carried>();
            }
            kept
        });
        if !formation.members.is_empty() {
            self.formations.0.insert(leader, formation);
        }
    }
}
