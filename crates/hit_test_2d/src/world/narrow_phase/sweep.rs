//! Tests a pair along its motion.

use core::cell::LazyCell;

use glam::{Affine2, Vec2};
use smallvec::SmallVec;

use crate::bvh::{Item, Scope};
use crate::query::time_of_impact::motion::{Motion, length};
use crate::query::{BoxReject, FirstTouch, Placed, Sweep};
use crate::world::broad_phase::BroadPhase;
use crate::world::motion::PairMotions;
use crate::world::store::Store;
use crate::{Contact, ROUNDING};

/// The first touch on the way. Shapes that overlapped from the start, and do not meet anew, are judged
/// by where they end. If they have parted by then, the contact is that at the start. Unless one is
/// swept, where they end comes first, and the start does not count.
pub(crate) fn swept_contact(
    store: &Store,
    broad_phase: &BroadPhase,
    items: [&Item; 2],
    motions: &PairMotions,
) -> Option<Contact> {
    let both @ [a, b] = &[store.colliders.placed(items[0]), store.colliders.placed(items[1])];
    let on_the_way = || first_touch(store, broad_phase, (items, both), motions);
    let at_end = LazyCell::new(|| a.contact(b));
    if !motions.is_swept {
        return at_end.or_else(|| on_the_way().filter(|it| !it.is_at_start()));
    }
    if items.iter().all(|it| store.motions.routes.of(it.id()).is_none())
        && let Some(settled) = by_its_ends(both, motions, || *at_end)
    {
        return settled;
    }
    match on_the_way() {
        Some(touch) if !touch.is_at_start() => Some(touch),
        touch => at_end.or(touch),
    }
}

/// Most pairs are too far apart to have met, or have moved little and overlapped all along. The outer
/// `None` is for the others.
#[inline(always)]
fn by_its_ends(
    [a, b]: &[Placed; 2],
    motions: &PairMotions,
    at_end: impl FnOnce() -> Option<Contact>,
) -> Option<Option<Contact>> {
    let [mine, yours] = &motions.each;
    let extent = |motion: &Option<Motion>, own: &Placed| {
        motion.as_ref().map_or((Vec2::ZERO, 0.0), |it| (it.shift(), it.swing(&own.obb.quad)))
    };
    let [(my_shift, my_swing), (your_shift, your_swing)] = [extent(mine, a), extent(yours, b)];
    let (shift, swing) = (your_shift - my_shift, my_swing + your_swing);
    let boxes = BoxReject::new(&a.obb, &b.obb);
    // Their difference has the rounding of each.
    if boxes.were_apart(shift, swing + ROUNDING * my_shift.abs().element_sum()) {
        return Some(None);
    }
    let travel = shift.length() + swing;
    if 2.0 * travel >= length(&a.obb.quad).min(length(&b.obb.quad)) {
        return None;
    }
    let are_convex = a.is_convex() && b.is_convex();
    let Some(at_end) = (!boxes.are_apart()).then(at_end).flatten() else {
        // For convex ones, this would be the whole search.
        return (!are_convex && !a.meets(b, motions.sweeps().each_ref())).then_some(None);
    };
    // Only between convex shapes is there no shorter way out.
    let is_deep = are_convex && at_end.depth > 1.02 * travel + 4.0 * a.tolerance(b);
    let undone = |motion: &Option<Motion>| motion.map_or(Affine2::IDENTITY, |it| it.undone());
    (is_deep || a.moved(undone(mine)).overlaps(&b.moved(undone(yours)))).then_some(Some(at_end))
}

/// Goes through the stretches of time in which neither path bends.
fn first_touch(
    store: &Store,
    broad_phase: &BroadPhase,
    (items, both): ([&Item; 2], &[Placed; 2]),
    motions: &PairMotions,
) -> Option<Contact> {
    let (routes, sweeps) = (&store.motions.routes, motions.sweeps());
    let in_world = |touch: FirstTouch, first: &Sweep| match motions.frame {
        Some(frame) => frame.sweep().carry_contact(touch.contact),
        None => {
            on_exposed_surface(store, broad_phase, items, usize::from(!first.is_at_rest()), touch)
        }
    };
    if items.iter().all(|it| routes.of(it.id()).is_none()) {
        let touch = both[0].first_touch(&sweeps[0], &both[1], &sweeps[1])?;
        return Some(in_world(touch, &sweeps[0]));
    }
    let mut bends: SmallVec<[_; 16]> = items.iter().flat_map(|it| routes.bends(it.id())).collect();
    bends.sort_unstable_by(f32::total_cmp);
    let (mut start, mut at_start) = (0.0, None);
    let anew = bends.into_iter().chain([1.0]).find_map(|end| {
        let start = Some(core::mem::replace(&mut start, end)).filter(|&start| start < end)?;
        let stretch = |i: usize| {
            let back_to = |time| routes.back_to(items[i].id(), time).as_dvec2();
            let (sweep, pose) =
                sweeps[i].stretch([start.into(), end.into()], [back_to(start), back_to(end)]);
            (if end == 1.0 { both[i] } else { both[i].moved(pose.as_affine2()) }, sweep)
        };
        let ((a, sweep_a), (b, sweep_b)) = (stretch(0), stretch(1));
        let mut touch = a.first_touch(&sweep_a, &b, &sweep_b)?;
        if touch.time == 0.0 && at_start.is_some() {
            return None;
        }
        touch.contact.time_of_impact = start + (end - start) * touch.contact.time_of_impact;
        let contact = in_world(touch, &sweep_a);
        at_start = at_start.or(Some(contact).filter(Contact::is_at_start));
        Some(contact).filter(|it| !it.is_at_start())
    });
    anew.or(at_start)
}

/// A face of the target that is buried in something else that the mover hits gives way to the other.
fn on_exposed_surface(
    store: &Store,
    broad_phase: &BroadPhase,
    items: [&Item; 2],
    target: usize,
    touch: FirstTouch,
) -> Contact {
    let mover = items[1 - target].id();
    let layers = store.colliders.layers(mover);
    let scope = Scope { space: store.colliders.space(mover), layers: layers.filters };
    let could_hit =
        |id| !store.bodies.are_related(id, mover) && layers.pairs_with(store.colliders.layers(id));
    match touch.seam.filter(|seam| broad_phase.covers(store, seam.probe, scope, could_hit)) {
        Some(seam) => {
            Contact { normal: seam.normal.as_vec2() * [1.0, -1.0][target], ..touch.contact }
        }
        None => touch.contact,
    }
}
