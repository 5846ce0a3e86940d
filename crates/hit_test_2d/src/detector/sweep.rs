//! Tests a pair along its ways.

use super::broad_phase::BroadPhase;
use super::motion::Motion;
use super::store::Store;
use super::ways::PairWays;
use crate::Contact;
use crate::index::{Item, Scope};
use crate::narrow::Touch;

/// The first touch on the way. Shapes that overlapped from the start are judged by where they end,
/// and if they have parted by then, the contact is that at the start.
pub(super) fn sweep(
    store: &Store,
    broad_phase: &BroadPhase,
    items: [&Item; 2],
    ways: &PairWays,
) -> Option<Contact> {
    let [path_a, path_b] =
        ways.motions.map(|way| way.as_ref().map(Motion::path).unwrap_or_default());
    let [a, b] = items.map(|item| store.shapes.placed(item));
    let touch = a.first_touch(&path_a, &b, &path_b).map(|touch| match ways.carrier {
        Some(carrier) => carrier.path().carry_contact(touch.contact),
        None => {
            on_exposed_surface(store, broad_phase, items, usize::from(!path_a.is_at_rest()), touch)
        }
    });
    match touch {
        Some(touch) if !touch.is_at_start() => Some(touch),
        _ => a.contact(&b).or(touch),
    }
}

/// A face of the target that is buried in something else that the mover hits gives way to the other.
fn on_exposed_surface(
    store: &Store,
    broad_phase: &BroadPhase,
    items: [&Item; 2],
    target: usize,
    touch: Touch,
) -> Contact {
    let mover = items[1 - target].id();
    let layers = store.shapes.layers(mover);
    let scope = Scope { space: store.shapes.space(mover), layers: layers.filters };
    let could_hit =
        |id| !store.bodies.are_related(id, mover) && layers.pairs_with(store.shapes.layers(id));
    match touch.seam.filter(|seam| broad_phase.covers(store, seam.probe, scope, could_hit)) {
        Some(seam) => {
            Contact { normal: seam.normal.as_vec2() * [1.0, -1.0][target], ..touch.contact }
        }
        None => touch.contact,
    }
}
