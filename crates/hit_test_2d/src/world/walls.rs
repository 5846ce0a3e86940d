//! The collision world's shapes as movers and their walls.

use alloc::vec::Vec;

use glam::{Affine2, Vec2};

use super::owners::Owners;
use super::query::Filter;
use super::{CollisionWorld, Placement, Route, Runner, Space};
use crate::bvh::{Area, Passing};
use crate::order::Rank;
use crate::query::{Body, Placed};
use crate::slide::{
    Member, Mover, Obstacle, Scenery, Slide, Step, WallPast, solve, solve_together,
};
use crate::{Bounds, Invalid, Shape};

/// A move of less than this share of a mover's width is only the gap that it keeps.
const SLACK: f32 = 0.01;

/// A mover that is made of the collision world's shapes.
#[derive(Clone, Copy, Debug)]
pub struct Slider<'a> {
    /// All shapes that go along with it. None of them is a wall to it.
    pub shapes: &'a [u32],
    /// Those of them that walls stop. Its walls are in the first one's space, and not in its group.
    pub solid: &'a [u32],
    /// The layers whose members are its walls.
    pub walls: u32,
    /// The layers whose movers it pushes, if they [slide together](CollisionWorld::slide_together)
    /// with it. They must be among its walls.
    pub pushes: u32,
    /// What it wishes.
    pub step: &'a Step,
    /// All shapes that it stood on after the last step, its floor first.
    pub floors: &'a [u32],
}

/// For a shape that is solid from one side only, the way toward that side, in its own space.
pub trait OneWays: Fn(u32) -> Option<Vec2> {}
impl<F: Fn(u32) -> Option<Vec2>> OneWays for F {}

/// Movers. In a step with them, [expect](Self::expect_movers) them, place everything else and the
/// movers where they start, and [`index`](Self::index). Then slide them and
/// [place them again](Self::place_again), and [`step`](Self::step). Index again before sliding any
/// that those are walls to.
impl CollisionWorld {
    /// Declares that the members of these layers are walls in the next step, so that their moves and
    /// edits are followed.
    pub fn expect_movers(&mut self, walls: u32) {
        self.store.motions.expect_sweeps();
        self.store.motions.formers.walls |= walls;
    }

    /// Brings the queries up to date ahead of a step.
    pub fn index(&mut self, runner: &impl Runner) {
        if self.store.activity.changed_count() > 0 {
            self.broad_phase.update(&mut self.store, self.level, runner);
            self.is_indexed_early = true;
        }
    }

    /// Keeps the path of a slide for [`place_again`](Self::place_again).
    pub fn add_route(&mut self, slide: &Slide) -> Route {
        self.store.motions.routes.add(slide)
    }

    /// Like [`place`](Self::place), for a shape that has come there by a route. It hits what lies on
    /// that, but for the members of the layers that are its `walls`.
    ///
    /// # Errors
    ///
    /// An invalid shape sits out until it is placed validly.
    pub fn place_again(
        &mut self,
        id: u32,
        placement: &Placement,
        route: Route,
        walls: u32,
    ) -> Result<(), Invalid> {
        self.store.place_again(id, placement, route, walls)
    }

    /// Whether a shape was defined as swept.
    pub fn is_swept(&self, id: u32) -> bool {
        self.contains(id) && self.store.is_swept(id)
    }

    /// Does what [`slide`](crate::slide::slide) does. A touch names a wall by its id.
    pub fn slide(&self, slider: &Slider, one_way: impl OneWays) -> Slide {
        let (space, layers) = (self.space_of(slider), slider.walls);
        let filter = Filter { layers, accept: self.may_stop(slider) };
        match *slider.solid {
            [only] if self.contains(only) => {
                space.slide_parts(&[self.part(only)], slider.step, filter, &one_way)
            }
            _ => space.slide_parts(&self.parts(slider), slider.step, filter, &one_way),
        }
    }

    /// The same between steps, as if its shapes had been `reposed` in the world, and among only the
    /// walls that are accepted.
    pub fn slide_reposed(
        &self,
        slider: &Slider,
        reposed: Affine2,
        accept: impl Fn(u32) -> bool,
        one_way: impl OneWays,
    ) -> Slide {
        let parts = self.parts(slider).into_iter().map(|it| it.placed.moved(reposed));
        let parts: Vec<_> = parts.filter(|it| it.obb.is_valid()).map(Body::new).collect();
        let may_stop = self.may_stop(slider);
        let filter = Filter { layers: slider.walls, accept: |id| may_stop(id) && accept(id) };
        self.space_of(slider).slide_parts(&parts, slider.step, filter, &one_way)
    }

    /// Whether a mover could stay where it is between steps if its solid part were another shape. It may
    /// give way by as much as it grows, and rise off its floor.
    pub fn has_room(&self, slider: &Slider, shape: &Shape, one_way: impl OneWays) -> bool {
        let Some(new) = shape.bounds() else { return true };
        let filter = Filter { layers: slider.walls, accept: self.may_stop(slider) };
        let slide = self.space_of(slider).slide_shape(shape, slider.step, filter, one_way);
        let parts = self.parts(slider).into_iter().map(|it| it.placed.obb.quad.bounds());
        let old = parts.reduce(Bounds::union).unwrap_or(Bounds::around(new.center(), Vec2::ZERO));
        let growth = (old.min - new.min).max(new.max - old.max).max(Vec2::ZERO);
        let (shift, most) = match slider.step.up.and_then(Vec2::try_normalize) {
            Some(up) => (slide.offset.perp_dot(up).abs(), growth.dot(up.perp().abs())),
            None => (slide.offset.length(), growth.length()),
        };
        !slide.is_crushed && shift <= most + SLACK * new.size().min_element()
    }

    /// The same as [`slide`](Self::slide) for movers that may be walls to each other. They take turns in this order, except
    /// that each goes after those that it stands on.
    pub fn slide_together(&self, sliders: &[Slider], one_way: impl OneWays) -> Vec<Slide> {
        let owners = Owners::new(sliders.iter().map(|it| it.shapes));
        let scenery = Together { world: self, sliders, owners, one_way };
        let parts: Vec<_> = sliders.iter().map(|it| self.parts(it)).collect();
        let member = |(index, slider): (usize, &Slider)| {
            let present = slider.shapes.iter().filter(|&&id| self.contains(id));
            let motions = present.map(|&id| self.store.motions.bounds(id, &self.store.colliders));
            Member {
                mover: Mover::new(&parts[index], sliders[index].step),
                bounds: motions.fold(Bounds::EMPTY, Bounds::union),
                space: self.space_of(slider).space,
                bearers: slider.floors.iter().filter_map(|&id| scenery.owner(id)).collect(),
                layers: self.memberships(slider.solid),
                pushes: slider.pushes,
            }
        };
        let members: Vec<_> = sliders.iter().enumerate().map(member).collect();
        solve_together(&members, &scenery)
    }

    /// The layers that any of some shapes is a member of.
    pub fn memberships(&self, ids: &[u32]) -> u32 {
        ids.iter().fold(0, |all, &id| all | self.layers(id).memberships)
    }

    #[inline]
    fn part(&self, id: u32) -> Body<'_> {
        Body::new(self.store.colliders.placed(self.store.colliders.item(id)))
    }

    fn parts(&self, slider: &Slider) -> Vec<Body<'_>> {
        slider.solid.iter().filter(|&&id| self.contains(id)).map(|&id| self.part(id)).collect()
    }

    fn space_of(&self, slider: &Slider) -> Space<'_> {
        self.in_space(
            slider.solid.first().or(slider.shapes.first()).map_or(0, |&id| self.space(id)),
        )
    }

    fn may_stop(&self, slider: &Slider) -> impl Fn(u32) -> bool {
        let group = slider.solid.first().and_then(|&id| self.group(id));
        move |id| !slider.shapes.contains(&id) && (group.is_none() || self.group(id) != group)
    }

    #[inline(always)]
    fn obstacle(&self, id: u32, one_way: &impl OneWays) -> Option<Obstacle<'_>> {
        let (colliders, motions) = (&self.store.colliders, &self.store.motions);
        let item = colliders.is_present(id).then(|| colliders.item(id))?;
        let mut wall = Obstacle::new(id, colliders.placed(item), item.obb.quad.bounds());
        if let Some(way) = one_way(id) {
            wall.one_way = Some(Obstacle::facing(colliders.pose(id)?, way));
        }
        if motions.previous.before(id).is_some() || motions.formers.has(id) {
            let (now, has_jumped) =
                (colliders.pose(id)?, motions.previous.has_jumped(id, colliders));
            let poses = [motions.previous.before(id).unwrap_or(now), now];
            wall.past = WallPast::new(poses, motions.formers.shape(id), has_jumped);
            wall.bounds = motions.bounds(id, colliders);
        }
        Some(wall)
    }
}

impl<'a> Space<'a> {
    /// Like [`CollisionWorld::slide`], for any shape.
    pub fn slide_shape(
        &self,
        shape: &Shape,
        step: &Step,
        filter: Filter<impl Fn(u32) -> bool>,
        one_way: impl OneWays,
    ) -> Slide {
        self.slide_parts(Placed::of(shape).map(Body::new).as_slice(), step, filter, &one_way)
    }

    fn slide_parts(
        &self,
        parts: &[Body],
        step: &Step,
        filter: Filter<impl Fn(u32) -> bool>,
        one_way: &impl OneWays,
    ) -> Slide {
        solve(&Mover::new(parts, step), &|id| self.world.rank(id), &|region, visit| {
            self.for_each_wall(region, &filter, one_way, visit);
        })
    }

    fn for_each_wall(
        &self,
        region: Bounds,
        filter: &Filter<impl Fn(u32) -> bool>,
        one_way: &impl OneWays,
        visit: &mut dyn FnMut(Obstacle<'a>),
    ) {
        let world = self.world;
        world.broad_phase.search(&Passing(Area(region)), self.scope(filter), 0.0, |item, _| {
            if (filter.accept)(item.id())
                && let Some(wall) = world.obstacle(item.id(), one_way)
            {
                visit(wall);
            }
        });
    }
}

struct Together<'a, F> {
    world: &'a CollisionWorld,
    sliders: &'a [Slider<'a>],
    owners: Owners,
    one_way: F,
}

impl<'a, F: OneWays> Scenery<'a> for Together<'a, F> {
    fn rank(&self, id: u32) -> Rank {
        self.world.rank(id)
    }

    #[inline]
    fn owner(&self, id: u32) -> Option<usize> {
        self.owners.of(id)
    }

    fn walls(&self, member: usize, region: Bounds, visit: &mut dyn FnMut(Obstacle<'a>)) {
        let slider = &self.sliders[member];
        let may_stop = self.world.may_stop(slider);
        let filter =
            Filter { layers: slider.walls, accept: |id| self.owner(id).is_none() && may_stop(id) };
        self.world.space_of(slider).for_each_wall(region, &filter, &self.one_way, visit);
    }

    fn shapes_of(&self, member: usize, owner: usize, visit: &mut dyn FnMut(Obstacle<'a>)) {
        let (world, slider) = (self.world, &self.sliders[member]);
        let (may_stop, space) = (world.may_stop(slider), world.space_of(slider).space);
        let is_wall = |&&id: &&u32| {
            world.layers(id).memberships & slider.walls != 0
                && world.space(id) == space
                && may_stop(id)
        };
        let walls = self.sliders[owner].shapes.iter().filter(is_wall);
        walls.filter_map(|&id| world.obstacle(id, &self.one_way)).for_each(visit);
    }
}
