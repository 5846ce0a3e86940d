//! The detector's shapes as the walls of movers.

use alloc::vec::Vec;

use glam::Vec2;

use super::motion::Motion;
use super::query::Filter;
use super::{Detector, Placement, Runner, Space};
use crate::index::{Area, Item, Passing};
use crate::narrow::{Body, Placed};
use crate::slide::{Obstacle, Slide, Step, solve};
use crate::{Bounds, Invalid, Shape};

/// How one shape acts as a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WallRule {
    /// If it is solid from one side only, the way toward that side, in its own space.
    pub one_way: Option<Vec2>,
    /// Whether it is a mover too. Those carry each other, but do not push.
    pub is_mover: bool,
}

/// The shapes that have moved on since the index was brought up to date ahead of a step.
#[derive(Debug, Default)]
pub(super) struct EarlyIndex {
    /// The layers of those, and how far outside its box in the index any of them is.
    layers: u32,
    margin: f32,
    /// Those that went too far for that, in order.
    strays: Vec<u32>,
}

/// Movers. In a step with them, [expect sweeps](Self::expect_sweeps), place everything else and the
/// movers where they start, and [`index`](Self::index). Then slide each and
/// [place it again](Self::place_again), and [`step`](Self::step).
impl Detector {
    /// Brings the queries up to date ahead of a step.
    pub fn index(&mut self, runner: &impl Runner) {
        if self.store.activity.changed_count() > 0 {
            self.broad_phase.update(&mut self.store, self.level, runner);
            self.early = Some(EarlyIndex::default());
        }
    }

    /// Like [`place`](Self::place), but later slides find the shape there before the next step.
    ///
    /// # Errors
    ///
    /// An invalid shape sits out until it is placed validly.
    pub fn place_again(&mut self, id: u32, placement: &Placement) -> Result<(), Invalid> {
        let before = self.contains(id).then(|| self.store.shapes.obb(id).quad);
        self.store.place(id, placement)?;
        let Some(before) = before.filter(|_| self.contains(id)) else { return Ok(()) };
        let (early, now) =
            (self.early.get_or_insert_default(), self.store.shapes.obb(id).quad.bounds());
        let outside =
            (before.bounds().min - now.min).max(now.max - before.bounds().max).max_element();
        early.layers |= self.store.shapes.layers(id).memberships;
        if outside > 4.0 * before.extents().max_element() {
            if let Err(index) = early.strays.binary_search(&id) {
                early.strays.insert(index, id);
            }
        } else {
            early.margin = early.margin.max(outside);
        }
        Ok(())
    }

    /// Does what [`slide`](crate::slide::slide) does for some of the shapes, among those that pass
    /// the filter and are in the first one's space, but not in its group. They must not pass the filter
    /// themselves. A touch names a wall by its id.
    pub fn slide(
        &self,
        parts: &[u32],
        step: &Step,
        filter: Filter<impl Fn(u32) -> bool>,
        rule: impl Fn(u32) -> WallRule,
    ) -> Slide {
        let mut items = parts.iter().filter(|&&id| self.contains(id)).map(|&id| self.item(id));
        let (first, body) = (items.next(), |item| Body::new(self.store.shapes.placed(item)));
        let (placed, space) = (first.map(body), first.map_or(0, |item| self.space(item.id())));
        if parts.len() == 1 {
            return self.in_space(space).slide_placed(placed.as_slice(), first, step, filter, rule);
        }
        let all: Vec<_> = placed.into_iter().chain(items.map(body)).collect();
        self.in_space(space).slide_placed(&all, first, step, filter, rule)
    }

    fn item(&self, id: u32) -> &Item {
        &self.store.shapes.items()[id as usize]
    }
}

impl Space<'_> {
    /// Like [`Detector::slide`], for any shape.
    pub fn slide_shape(
        &self,
        shape: &Shape,
        step: &Step,
        filter: Filter<impl Fn(u32) -> bool>,
        rule: impl Fn(u32) -> WallRule,
    ) -> Slide {
        self.slide_placed(Placed::of(shape).map(Body::new).as_slice(), None, step, filter, rule)
    }

    fn slide_placed(
        &self,
        parts: &[Body],
        own: Option<&Item>,
        step: &Step,
        filter: Filter<impl Fn(u32) -> bool>,
        rule: impl Fn(u32) -> WallRule,
    ) -> Slide {
        let detector = self.detector;
        let (shapes, ways) = (&detector.store.shapes, &detector.store.ways);
        let early = detector.early.as_ref().filter(|it| it.layers & filter.layers != 0);
        let group = own.and_then(|own| detector.group(own.id()));
        solve(parts, step, &|id| detector.rank(id), &|region: Bounds, visit| {
            let mut offer = |id: u32| {
                let is_in_group = group.is_some() && detector.group(id) == group;
                if is_in_group || !(detector.contains(id) && (filter.accept)(id)) {
                    return;
                }
                let (item, WallRule { one_way, is_mover }) = (detector.item(id), rule(id));
                let (motion, drifts_along) = ways.as_seen_by(own, item, shapes);
                visit(Obstacle {
                    id,
                    placed: shapes.placed(item),
                    bounds: ways.bounds(item, shapes),
                    one_way: one_way.and_then(|way| Some(Obstacle::facing(shapes.frame(id)?, way))),
                    path: motion.as_ref().map(Motion::path),
                    drifts_along,
                    pushes: !is_mover,
                });
            };
            let strays = early.map_or(&[][..], |it| &it.strays);
            let wide = region.grown(early.map_or(0.0, |it| it.margin));
            detector.broad_phase.search(
                &Passing(Area(wide)),
                self.scope(&filter),
                0.0,
                |item, _| {
                    if strays.binary_search(&item.id()).is_err() {
                        offer(item.id());
                    }
                },
            );
            let is_near = |&&id: &&u32| {
                shapes.layers(id).memberships & filter.layers != 0
                    && shapes.space(id) == self.space
                    && ways.bounds(detector.item(id), shapes).overlaps(region)
            };
            strays.iter().filter(is_near).for_each(|&id| offer(id));
        })
    }
}
