//! Tests a pair along its ways.

use super::motion::Motion;
use super::store::Store;
use super::ways::PairWays;
use crate::Contact;
use crate::index::Item;

/// The first touch on the way. Shapes that overlapped from the start are judged by where they end,
/// and if they have parted by then, the contact is that at the start.
pub(super) fn sweep(store: &Store, items: [&Item; 2], ways: &PairWays) -> Option<Contact> {
    let [path_a, path_b] =
        ways.motions.map(|way| way.as_ref().map(Motion::path).unwrap_or_default());
    let [a, b] = items.map(|item| store.shapes.placed(item));
    let touch = a.first_touch(&path_a, &b, &path_b);
    let touch = touch.map(|it| ways.carrier.map_or(it, |carrier| carrier.path().carry_contact(it)));
    match touch {
        Some(touch) if !touch.is_at_start() => Some(touch),
        _ => a.contact(&b).or(touch),
    }
}
