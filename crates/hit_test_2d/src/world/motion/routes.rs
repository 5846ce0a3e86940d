//! The paths that movers have slid in this step. Each is on top of whatever else moved them.

use alloc::vec::Vec;
use core::iter::successors;
use core::ops::Range;

use glam::Vec2;

use crate::math::buffers::{Column, trim};
use crate::slide::{Slide, Waypoint};

/// The path of one mover. It comes from [`CollisionWorld::add_route`](crate::world::CollisionWorld::add_route), and
/// lasts for one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route(u32);

#[derive(Debug)]
struct Path {
    offset: Vec2,
    waypoints: Range<usize>,
    /// No waypoint is farther than this from the straight line, along either axis.
    detour: f32,
    /// That of a mover above it.
    within: Option<Route>,
}

#[derive(Clone, Copy, Debug)]
struct Follower {
    route: Route,
    /// The layers that it is not swept against.
    walls: u32,
    /// Whether it may pair with any other.
    may_hit: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Routes {
    paths: Vec<Path>,
    waypoints: Vec<Waypoint>,
    followers: Column<Follower>,
    /// Whether that is so for any follower.
    pub any_may_hit: bool,
    /// Whether any may be hit on its route or is a wall. If not, the index need not know of routes.
    pub any_is_sought: bool,
}

impl Routes {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub fn add(&mut self, slide: &Slide) -> Route {
        let detours =
            slide.path.iter().map(|it| (it.offset - slide.offset * it.time).abs().max_element());
        let first = self.waypoints.len();
        self.waypoints.extend_from_slice(&slide.path);
        let (waypoints, detour) = (first..self.waypoints.len(), detours.fold(0.0, f32::max));
        self.paths.push(Path { offset: slide.offset, waypoints, detour, within: None });
        Route(self.paths.len() as u32 - 1)
    }

    pub fn follow(&mut self, id: u32, route: Route, walls: u32, filters: u32) {
        let within = self.of(id).filter(|it| it.0 < route.0);
        if let Some(path) = self.paths.get_mut(route.0 as usize) {
            path.within = path.within.or(within);
            let may_hit = filters & !walls != 0;
            self.followers.set(id, Some(Follower { route, walls, may_hit }));
            self.any_may_hit |= may_hit;
        }
    }

    pub fn forget(&mut self, id: u32) {
        self.followers.set(id, None);
    }

    #[inline(always)]
    pub fn of(&self, id: u32) -> Option<Route> {
        self.followers.get(id).map(|it| it.route)
    }

    #[inline]
    pub fn may_hit(&self, id: u32) -> bool {
        self.followers.get(id).is_some_and(|it| it.may_hit)
    }

    #[inline]
    pub fn walls(&self, id: u32) -> u32 {
        self.followers.get(id).map_or(0, |it| it.walls)
    }

    /// How far a shape has slid, and how far it has strayed from the straight line at most.
    #[inline]
    pub fn extent(&self, id: u32) -> Option<(Vec2, f32)> {
        let extents = self.paths_of(id).map(|it| (it.offset, it.detour));
        extents.reduce(|a, b| (a.0 + b.0, a.1 + b.1))
    }

    /// The moments at which a shape's path bends.
    pub fn bends(&self, id: u32) -> impl Iterator<Item = f32> {
        self.paths_of(id).flat_map(|it| &self.waypoints[it.waypoints.clone()]).map(|it| it.time)
    }

    /// From where a shape's slide ends to where it was at some time.
    pub fn back_to(&self, id: u32, time: f32) -> Vec2 {
        let back = |path: &Path| {
            let waypoints = &self.waypoints[path.waypoints.clone()];
            let (past, coming) = waypoints.split_at(waypoints.partition_point(|it| it.time < time));
            let from = past.last().copied().unwrap_or(Waypoint { time: 0.0, offset: Vec2::ZERO });
            let to = coming.first().copied().unwrap_or(Waypoint { time: 1.0, offset: path.offset });
            let share = if to.time > time { (to.time - time) / (to.time - from.time) } else { 0.0 };
            to.offset - path.offset + (from.offset - to.offset) * share
        };
        self.paths_of(id).map(back).sum()
    }

    /// No shape but the `moving` ones has a route.
    pub fn clear(&mut self, moving: &[u32]) {
        if !self.is_empty() {
            moving.iter().for_each(|&id| self.forget(id));
        }
        trim(&mut self.paths);
        trim(&mut self.waypoints);
        (self.any_may_hit, self.any_is_sought) = (false, false);
        self.paths.clear();
        self.waypoints.clear();
    }

    pub fn trim(&mut self) {
        self.followers.trim();
    }

    #[inline]
    fn paths_of(&self, id: u32) -> impl Iterator<Item = &Path> {
        let path = |route: Option<Route>| self.paths.get(route?.0 as usize);
        successors(path(self.of(id)), move |it| path(it.within))
    }
}
