//! Slides the movers among the gathered shapes, and writes down where they got to.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine2;
use bevy::prelude::*;
use hit_test_2d::detector::{Filter, Order, Rank, Runner};
use hit_test_2d::slide::{Slide, Step};

use super::family::Family;
use super::touching::Last;
use super::wishes::Wish;
use super::{Touching, WallRules};
use crate::hierarchy::{PoseSource, Poses, Visited};
use crate::shapes::HasShape;
use crate::step::{HitWorld, TaskPoolRunner, Timings};
use crate::{HitBody, HitOrder, OrientedRect, affine_2d};

/// How many movers one thread can slide in the time that it takes to wake another.
const MOVERS_PER_JOB: usize = 64;

#[derive(SystemParam)]
pub(super) struct Slides<'w, 's> {
    hits: ResMut<'w, HitWorld>,
    poses: ResMut<'w, Poses>,
    touching: Query<'w, 's, &'static mut Touching>,
    rects: Query<'w, 's, &'static OrientedRect>,
    orders: Query<'w, 's, &'static HitOrder>,
    with_solid_part: Query<'w, 's, (), Or<(HasShape, With<HitBody>)>>,
    rules: WallRules<'w, 's>,
    family: Family<'w, 's>,
}

/// A mover's slide, with the wish in the world that it was for.
type Outcome = (Slide, Vec2);

impl Slides<'_, '_> {
    pub fn run<P: PoseSource>(&mut self, wishes: &mut [Wish]) {
        let mut timings = Timings::default();
        let runner = TaskPoolRunner(&mut timings);
        self.hits.detector.index(&runner);

        // Those that no mover is a wall to cannot affect each other. The others take turns after them.
        let mut layers = 0;
        for wish in &*wishes {
            self.with_members(wish.entity, |all, _| {
                layers |= all
                    .iter()
                    .fold(0, |layers, &id| layers | self.hits.detector.layers(id).memberships);
            });
        }
        let turn = |wish: &Wish| self.turn(wish, layers);
        let (mut free, mut bound): (Vec<_>, Vec<_>) =
            wishes.iter().map(|it| (turn(it), it)).partition(|it| it.0.is_none());
        let mut outcomes = vec![Outcome::default(); free.len()];
        let threads = (free.len() / MOVERS_PER_JOB).clamp(1, runner.threads());
        let jobs = free.chunks(MOVERS_PER_JOB).zip(outcomes.chunks_mut(MOVERS_PER_JOB));
        runner.for_each(&mut vec![(); threads], jobs, |(), (wishes, outcomes)| {
            for ((_, wish), outcome) in wishes.iter().zip(outcomes) {
                *outcome = self.slide(wish);
            }
        });
        for ((_, wish), outcome) in free.drain(..).zip(outcomes) {
            self.apply::<P>(wish, outcome);
        }
        bound.sort_by_cached_key(|&(turn, wish)| (turn, self.rank(wish.entity)));
        for (_, wish) in bound {
            self.apply::<P>(wish, self.slide(wish));
        }
    }

    /// When a mover that depends on others has its turn: after its ancestors, and after one that it
    /// stands on.
    fn turn(&self, wish: &Wish, layers_of_movers: u32) -> Option<(usize, bool)> {
        let ancestors = self.family.tree.lineage(wish.entity).skip(1);
        let depth = ancestors.filter(|&it| self.touching.contains(it)).count();
        (depth > 0 || wish.mover.walls & layers_of_movers != 0).then(|| {
            let floor = self.touching.get(wish.entity).ok().and_then(Touching::floor);
            (depth, floor.is_some_and(|floor| self.touching.contains(floor.entity)))
        })
    }

    /// By the mover's key, or else the lowest of its shapes' keys.
    fn rank(&self, mover: Entity) -> Rank {
        // Movers in different spaces do not affect each other, so any space will do.
        let own = self.orders.get(mover).ok().map(|&HitOrder(key)| Order { key, space: 0 });
        let order = own.or_else(|| {
            self.with_members(mover, |all, _| {
                all.iter().filter_map(|&id| self.hits.detector.order(id)).min()
            })
        });
        Rank::new(order, mover.index_u32())
    }

    fn slide(&self, wish: &Wish) -> Outcome {
        let Some(step) = self.step(wish) else { return Outcome::default() };
        let hits = &*self.hits;
        let slide = self.with_members(wish.entity, |all, solid| {
            let filter = Filter { layers: wish.mover.walls, accept: |id| !all.contains(&id) };
            hits.detector.slide(solid, &step, filter, |id| self.rules.of(hits.body_and_shape(id)))
        });
        (slide, step.wish)
    }

    fn step(&self, wish: &Wish) -> Option<Step> {
        let (start, above) =
            (self.family.nodes.get(wish.entity).ok()?.0.translation, self.above(wish.entity));
        let to_world = above.as_ref().map_or(Affine2::IDENTITY, affine_2d);
        let way = (wish.target.xy().as_dvec2() - start.xy().as_dvec2()).as_vec2();
        let mut step = wish.mover.step(to_world.transform_vector2(way));
        step.is_teleport = wish.last.is_none();
        if let Some((last, touching)) = wish.last.zip(self.touching.get(wish.entity).ok()) {
            step = touching.lead_into(step, &self.hits);
            step.drift = in_world(above, start) - last.in_world;
        }
        Some(step)
    }

    fn apply<P: PoseSource>(&mut self, wish: &Wish, (slide, wished): Outcome) {
        let (entity, above) = (wish.entity, self.above(wish.entity));
        let Ok((mut transform, _)) = self.family.nodes.get_mut(entity) else { return };
        let start = transform.translation;
        let axes = above.as_ref().map_or(Mat2::IDENTITY, |above| affine_2d(above).matrix2);
        // A wish that is granted is not rounded again.
        let end = if slide.offset == wished || !axes.determinant().is_normal() {
            wish.target
        } else {
            start + (axes.inverse() * slide.offset).extend(0.0)
        };
        transform.bypass_change_detection().translation = end;
        if end != wish.target {
            transform.set_changed();
        }
        let (parent, step) = (self.family.tree.parent(entity), self.poses.step());
        let (in_world, space) = (in_world(above, end), wish.space);
        let last = Last { step, parent, transform: *transform, in_world, space };

        if end != start {
            let Self { hits, poses, rects, family, .. } = self;
            family.propagate(entity, above, P::IS_GLOBAL, |member, local, global| {
                let placement =
                    poses.correct(member, local, global).placement(rects.get(member).ok());
                let id = hits.roster.ids.id(member).filter(|&id| hits.detector.contains(id));
                if let Some(id) =
                    id.filter(|&id| hits.detector.place_again(id, &placement).is_err())
                {
                    hits.roster.queue(id);
                }
            });
        }
        if let Ok(mut touching) = self.touching.get_mut(entity) {
            touching.record(slide, &self.hits);
            touching.last = last.transform.is_finite().then_some(last);
        }
    }

    /// Gives the ids of all shapes on and beneath a mover, and of those that are its solid part.
    fn with_members<T>(&self, mover: Entity, work: impl FnOnce(&[u32], &[u32]) -> T) -> T {
        let (hits, tree) = (&*self.hits, &self.family.tree);
        let own = hits.roster.ids.id(mover);
        if tree.children(mover).is_none() {
            return work(own.as_slice(), own.as_slice());
        }
        let mut all = Vec::new();
        tree.descend(mover, &mut Visited::default(), |member| {
            all.extend(hits.roster.ids.id(member).filter(|&id| hits.detector.contains(id)));
        });
        if hits.detector.may_have_orders() {
            all.sort_by_key(|&id| hits.detector.rank(id));
        }
        if !self.with_solid_part.contains(mover) {
            return work(&all, &all);
        }
        let is_solid =
            |&id: &u32| own.is_some_and(|own| own == id || own == hits.detector.body(id));
        work(&all, &all.iter().copied().filter(is_solid).collect::<Vec<_>>())
    }

    /// Where an entity's parent is.
    fn above(&self, entity: Entity) -> Option<GlobalTransform> {
        let parent = self.family.tree.parent(entity)?;
        self.poses.global(parent).or_else(|| Some(*self.family.nodes.get(parent).ok()?.1))
    }
}

fn in_world(above: Option<GlobalTransform>, translation: Vec3) -> Vec2 {
    above.map_or(translation, |above| above.transform_point(translation)).xy()
}
