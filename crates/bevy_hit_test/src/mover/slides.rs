//! Slides the movers among the gathered shapes, and writes down where they got to.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine2;
use bevy::prelude::*;
use hit_test_2d::slide::{Slide, Step};
use hit_test_2d::world::{Jostler, Order, Rank, Runner, Slider};

use super::family::Family;
use super::members::{Members, Membership};
use super::touching::Last;
use super::turns::{Heeding, Stance};
use super::wishes::Wish;
use super::{OneWays, Touching};
use crate::hierarchy::{Memo, PoseSource, Poses};
use crate::state::{HitWorld, TaskPoolRunner, Timings};
use crate::{HitOrder, OrientedRect, affine_2d};

/// How many movers one thread can slide in the time that it takes to wake another.
const MOVERS_PER_THREAD: usize = 48;

/// Few, so that the threads end at about the same time.
const MOVERS_PER_JOB: usize = 16;

/// Outcomes are written down after this many jobs for each thread, while they are still in the cache.
const JOBS_PER_ROUND: usize = 32;

#[derive(SystemParam)]
pub(super) struct Slides<'w, 's> {
    hits: ResMut<'w, HitWorld>,
    poses: ResMut<'w, Poses>,
    touching: Query<'w, 's, &'static mut Touching>,
    rects: Query<'w, 's, &'static OrientedRect>,
    orders: Query<'w, 's, &'static HitOrder>,
    membership: Membership<'w, 's>,
    one_ways: OneWays<'w, 's>,
    family: Family<'w, 's>,
    time: Option<Res<'w, Time>>,
    virtual_time: Option<Res<'w, Time<Virtual>>>,
}

struct Entrant<'a> {
    wish: &'a Wish,
    all: &'a [u32],
    solid: &'a [u32],
    /// The layers of all those.
    memberships: u32,
    is_waiting: bool,
    /// What it wishes instead, in the world, to keep apart from its crowd.
    jostled: Option<Vec2>,
}

/// A mover's slide, with the wish in the world that it was for.
type Outcome = (Slide, Vec2);

impl Entrant<'_> {
    fn slider<'a>(&'a self, step: &'a Step, floors: &'a [u32]) -> Slider<'a> {
        self.wish.rules.slider([self.all, self.solid], step, floors)
    }

    fn stance(&self) -> Stance {
        let rules = &self.wish.rules;
        Stance { memberships: self.memberships, walls: rules.mover.walls, pushes: rules.pushes }
    }
}

impl Slides<'_, '_> {
    pub fn run<P: PoseSource>(&mut self, wishes: &[Wish]) {
        let mut ids = Vec::with_capacity(wishes.len());
        let list = |wish: &Wish| self.membership.list(wish.entity, &self.hits, &mut ids);
        let members: Vec<_> = wishes.iter().map(list).collect();
        let entrant = |(wish, Members { all, solid }): (_, Members)| {
            let &Wish { entity, space, .. } = wish;
            let is_waiting =
                solid.is_empty() && space.is_some() && self.membership.awaits_shape(entity);
            let (all, solid) = (&ids[all], &ids[solid]);
            Entrant {
                wish,
                all,
                solid,
                memberships: self.hits.world.memberships(all),
                is_waiting,
                jostled: None,
            }
        };
        let mut entrants: Vec<_> = wishes.iter().zip(members).map(entrant).collect();
        self.keep_apart(&mut entrants);

        let (heeding, mut depths) =
            (Heeding::new(entrants.iter().map(Entrant::stance)), Memo::default());
        let mut turn = |it: &Entrant| {
            let depth = it.wish.parent.map_or(0, |parent| {
                let count = |above: Option<usize>, it| {
                    above.unwrap_or(0) + usize::from(self.touching.contains(it))
                };
                self.family.tree.inherit(parent, &mut depths, count)
            });
            heeding.turn(depth, it.stance())
        };
        let mut queue: Vec<_> = entrants.iter().map(|it| (turn(it), it)).collect();
        queue.sort_by_key(|it| it.0);

        for batch in queue.chunk_by(|a, b| a.0 == b.0) {
            let mut entrants: Vec<_> = batch.iter().map(|it| it.1).collect();
            if entrants.iter().any(|it| it.wish.has_path) {
                self.hits.world.index(&TaskPoolRunner(&mut Timings::default()));
            }
            if batch[0].0.is_mutual() {
                entrants.sort_by_cached_key(|it| self.rank(it));
                let outcomes = self.slide_together(&entrants);
                self.apply_all::<P>(&entrants, &outcomes);
                continue;
            }
            let threads = TaskPoolRunner(&mut Timings::default()).threads();
            let jobs = entrants.len().div_ceil(MOVERS_PER_JOB).min(threads * JOBS_PER_ROUND);
            let mut runs = vec![Vec::new(); jobs];
            for round in entrants.chunks(runs.len() * MOVERS_PER_JOB) {
                self.slide_apart(round, &mut runs);
                self.apply_all::<P>(round, runs.iter().flatten());
            }
        }
    }

    fn keep_apart(&mut self, entrants: &mut [Entrant]) {
        // A crowd parts by steps, which may go on in a pause.
        if self.duration() == 0.0 && self.virtual_time.as_ref().is_some_and(|it| it.is_paused()) {
            return;
        }
        let takes_part = |it: &Entrant| it.wish.crowd.filter(|_| !it.solid.is_empty());
        let jostlers = entrants.iter().filter_map(|entrant| {
            let (crowd, &Entrant { wish, all, solid, .. }) = (takes_part(entrant)?, entrant);
            let last = self.touching.get(wish.entity).ok().filter(|_| wish.goes_on);
            Some(Jostler {
                shapes: all,
                solid,
                layers: crowd.layers,
                axis: crowd.axis.map(Vec2::from),
                weight: crowd.weight,
                wish: self.way(wish).0,
                last_move: last.map_or(Vec2::ZERO, |it| it.slide.offset),
            })
        });
        let (jostlers, mut timings) = (Vec::from_iter(jostlers), Timings::default());
        if !jostlers.is_empty() {
            let (world, runner) = (&mut self.hits.world, TaskPoolRunner(&mut timings));
            world.index(&runner);
            let members = entrants.iter_mut().filter(|it| takes_part(it).is_some());
            members
                .zip(world.keep_apart(&jostlers, &runner))
                .for_each(|(it, wish)| it.jostled = Some(wish));
        }
    }

    fn apply_all<'o, P: PoseSource>(
        &mut self,
        entrants: &[&Entrant],
        outcomes: impl IntoIterator<Item = &'o Outcome>,
    ) {
        for (entrant, (slide, wished)) in entrants.iter().zip(outcomes) {
            self.apply::<P>(entrant, slide, *wished);
        }
    }

    /// By the mover's key, or else the lowest of its shapes' keys.
    fn rank(&self, entrant: &Entrant) -> Rank {
        // Movers in different spaces do not affect each other, so any space will do.
        let mover = entrant.wish.entity;
        let own = self.orders.get(mover).ok().map(|&HitOrder(key)| Order { key, space: 0 });
        let of_shapes = || entrant.all.iter().filter_map(|&id| self.hits.world.order(id)).min();
        Rank::new(own.or_else(of_shapes), mover.index_u32())
    }

    /// The outcomes come in runs, one from each job. The jobs also free those of the last round, which
    /// is slow from another thread.
    fn slide_apart(&self, entrants: &[&Entrant], runs: &mut [Vec<Outcome>]) {
        let (mut timings, hits) = (Timings::default(), &*self.hits);
        let (runner, one_way) = (TaskPoolRunner(&mut timings), self.one_ways.by_id(hits));
        let threads = (entrants.len() / MOVERS_PER_THREAD).clamp(1, runner.threads());
        let jobs = entrants.chunks(MOVERS_PER_JOB).zip(runs);
        runner.for_each(&mut vec![(); threads], jobs, |(), (entrants, run)| {
            run.clear();
            run.extend(entrants.iter().map(|entrant| {
                let (step, wished) = self.step(entrant);
                (hits.world.slide(&entrant.slider(&step, &[]), one_way), wished)
            }));
        });
    }

    fn slide_together(&self, entrants: &[&Entrant]) -> Vec<Outcome> {
        let hits = &*self.hits;
        let prepare = |it: &&Entrant| {
            let (step, wished) = self.step(it);
            let touching = self.touching.get(it.wish.entity).ok().filter(|_| !step.is_teleport);
            (step, Vec::from_iter(touching.into_iter().flat_map(|it| it.floor_ids(hits))), wished)
        };
        let steps: Vec<_> = entrants.iter().map(prepare).collect();
        let sliders =
            entrants.iter().zip(&steps).map(|(it, (step, floors, _))| it.slider(step, floors));
        let slides = hits.world.slide_together(&Vec::from_iter(sliders), self.one_ways.by_id(hits));
        slides.into_iter().zip(steps.iter().map(|it| it.2)).collect()
    }

    /// The move that the app has made, in the world, with where that starts and where its parent is.
    #[inline]
    fn way(&self, wish: &Wish) -> (Vec2, Vec3, Option<GlobalTransform>) {
        let start = self.family.nodes.get(wish.entity).map_or(wish.target, |it| it.0.translation);
        let (way, above) =
            ((wish.target.xy().as_dvec2() - start.xy().as_dvec2()).as_vec2(), self.above(wish));
        (above.as_ref().map_or(Affine2::IDENTITY, affine_2d).transform_vector2(way), start, above)
    }

    /// With the move that the app has made.
    fn step(&self, &Entrant { wish, is_waiting, jostled, .. }: &Entrant) -> (Step, Vec2) {
        let (parent, (way, start, above)) = (wish.parent, self.way(wish));
        let to_world = above.as_ref().map_or(Affine2::IDENTITY, affine_2d);
        let mut step =
            wish.rules.step(if is_waiting { Vec2::ZERO } else { jostled.unwrap_or(way) });
        step.duration = self.duration();
        let touching =
            self.touching.get(wish.entity).ok().filter(|_| wish.goes_on && !wish.is_carried_off);
        let last = touching.and_then(|it| it.last.as_ref()).filter(|last| last.had_solid_part);
        step.is_teleport = last.is_none();
        if let Some((last, touching)) = last.zip(touching) {
            step = touching.lead_into(step, &self.hits);
            if last.parent == parent {
                step.parent = parent.map(|_| [last.above, to_world]);
            } else {
                step.drift = in_world(above, start) - last.in_world;
            }
        }
        (step, way)
    }

    fn apply<P: PoseSource>(&mut self, entrant: &Entrant, slide: &Slide, wished: Vec2) {
        let &Entrant { wish, all, solid, is_waiting, .. } = entrant;
        let (entity, parent, above) = (wish.entity, wish.parent, self.above(wish));
        let Ok((mut transform, _)) = self.family.nodes.get_mut(entity) else { return };
        let (start, to_world) =
            (transform.translation, above.as_ref().map_or(Affine2::IDENTITY, affine_2d));
        // A wish that is granted is not rounded again.
        let end = if is_waiting {
            start
        } else if slide.offset == wished || !to_world.matrix2.determinant().is_normal() {
            wish.target
        } else {
            start + (to_world.matrix2.inverse() * slide.offset).extend(0.0)
        };
        transform.bypass_change_detection().translation = end;
        if end != wish.target {
            transform.set_changed();
        }
        let last = Last {
            mover: entity,
            step: self.poses.step(),
            rules: wish.rules,
            parent,
            above: to_world,
            transform: *transform,
            in_world: in_world(above, end),
            had_solid_part: !solid.is_empty(),
            space: wish.space,
        };

        let Self { hits, poses, rects, family, .. } = self;
        if end != start {
            // The way out of a wall that it was put in is no path.
            let route = (wish.goes_on && wish.has_path).then(|| hits.world.add_route(slide));
            family.propagate(entity, above, P::IS_GLOBAL, |member, local, global| {
                let placement =
                    poses.correct(member, local, global).placement(rects.get(member).ok());
                let HitWorld { registry, world, .. } = &mut **hits;
                let Some(id) = registry.ids.id(member).filter(|&id| world.contains(id)) else {
                    return;
                };
                // A swept sword is to hit the walls that its bearer slides along.
                let walls = if world.is_swept(id) && !solid.contains(&id) {
                    0
                } else {
                    wish.rules.mover.walls
                };
                let placed = match route {
                    Some(route) => world.place_again(id, &placement, route, walls),
                    None => world.place(id, &placement),
                };
                placed.unwrap_or_else(|_| registry.queue(id));
            });
        }
        if wish.is_teleport {
            all.iter().for_each(|&id| hits.world.teleport(id));
        }
        if let Ok(mut touching) = self.touching.get_mut(entity) {
            touching.record(slide, &self.hits);
            (touching.last, touching.is_waiting) =
                (last.transform.is_finite().then_some(last), is_waiting);
        }
    }

    fn duration(&self) -> f32 {
        self.time.as_ref().map_or(0.0, |it| it.delta_secs())
    }

    /// Where a mover's parent is.
    fn above(&self, wish: &Wish) -> Option<GlobalTransform> {
        let parent = wish.parent?;
        self.poses.global(parent).or_else(|| Some(*self.family.nodes.get(parent).ok()?.1))
    }
}

fn in_world(above: Option<GlobalTransform>, translation: Vec3) -> Vec2 {
    above.map_or(translation, |above| above.transform_point(translation)).xy()
}
