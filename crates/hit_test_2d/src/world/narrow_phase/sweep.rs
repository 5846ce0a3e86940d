//! Tests a pair along its ways.

use smallvec::SmallVec;

use crate::Contact;
use crate::bvh::{Item, Scope};
use crate::query::time_of_impact::motion::{Motion, length};
use crate::query::{BoxReject, FirstTouch, Sweep};
use crate::world::broad_phase::BroadPhase;
use crate::world::motion::PairMotions;
use crate::world::store::Store;

/// The first touch on the way. Shapes that overlapped from the start, and do not meet anew, are judged
/// by where they end. If they have parted by then, the contact is that at the start. Unless one is
/// swept, where they end comes first, and the start does not count.
pub(crate) fn swept_contact(
    store: &Store,
    broad_phase: &BroadPhase,
    items: [&Item; 2],
    motions: &PairMotions,
) -> Option<Contact> {
    let [a, b] = items.map(|item| store.colliders.placed(item));
    let sweeps = motions.each.map(|way| way.as_ref().map(Motion::sweep).unwrap_or_default());
    let on_the_way =
        |seeks_anew| first_touch(store, broad_phase, items, (motions, &sweeps), seeks_anew);
    if !motions.is_swept {
        return a.contact(&b).or_else(|| on_the_way(true).filter(|it| !it.is_at_start()));
    }
    let (mut at_end, mut seeks_anew) = (None, true);
    if items.iter().all(|it| store.motions.routes.of(it.id()).is_none()) {
        // Most pairs are too far apart to have met, or too deep in each other to have been apart.
        let boxes = BoxReject::new(&a.obb, &b.obb);
        let travel = a.travel(&sweeps[0], &b, &sweeps[1]) as f32;
        if boxes.are_apart_by(travel) {
            return None;
        }
        let is_short = items.iter().all(|it| 2.0 * travel < length(&it.obb.quad));
        if is_short
            && !boxes.are_apart()
            && let Some(contact) = *at_end.insert(a.contact(&b))
        {
            // Only between convex shapes is there no shorter way out.
            let is_deep = contact.depth > 1.02 * travel + 4.0 * a.tolerance(&b);
            if is_deep && a.is_convex() && b.is_convex() {
                return Some(contact);
            }
            seeks_anew = false;
        }
    }
    match on_the_way(seeks_anew) {
        Some(touch) if !touch.is_at_start() => Some(touch),
        touch => at_end.unwrap_or_else(|| a.contact(&b)).or(touch),
    }
}

/// Goes through the stretches of time in which neither path bends.
fn first_touch(
    store: &Store,
    broad_phase: &BroadPhase,
    items: [&Item; 2],
    (motions, sweeps): (&PairMotions, &[Sweep; 2]),
    seeks_anew: bool,
) -> Option<Contact> {
    let routes = &store.motions.routes;
    let mut bends: SmallVec<[_; 16]> = items.iter().flat_map(|it| routes.bends(it.id())).collect();
    bends.sort_unstable_by(f32::total_cmp);
    let (mut start, mut at_start) = (0.0, None);
    let anew = bends.into_iter().chain([1.0]).find_map(|end| {
        let start = Some(core::mem::replace(&mut start, end)).filter(|&start| start < end)?;
        let [(a, sweep_a), (b, sweep_b)] = [0, 1].map(|i| {
            let shifts = [start, end].map(|time| routes.back_to(items[i].id(), time).as_dvec2());
            let (sweep, pose) = sweeps[i].stretch([start.into(), end.into()], shifts);
            let placed = store.colliders.placed(items[i]);
            (if end == 1.0 { placed } else { placed.moved(pose.as_affine2()) }, sweep)
        });
        let mut touch = a.first_touch(&sweep_a, &b, &sweep_b, seeks_anew)?;
        if touch.time == 0.0 && at_start.is_some() {
            return None;
        }
        touch.contact.time_of_impact = start + (end - start) * touch.contact.time_of_impact;
        let target = usize::from(!sweep_a.is_at_rest());
        let contact = match motions.frame {
            Some(frame) => frame.sweep().carry_contact(touch.contact),
            None => on_exposed_surface(store, broad_phase, items, target, touch),
        };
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
