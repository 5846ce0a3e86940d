//! Checks of the pairs that contenders find, and of the events that announce them.

use super::{Placed, Tolerance, summarize};
use crate::{
    contender::{AnyContender, OURS, Tally},
    scene::Twist,
    simulation::{Layout, Pairs, Simulation},
};

/// How far the peers may be off against the long boxes of a map, where their search stops early.
const PEERS_ON_MAPS: f64 = 0.05;

/// The pairs that one contender found in one frame.
pub struct Found {
    pub contender: AnyContender,
    pub pairs: Pairs,
}

/// Holds two findings for the same frame against each other. Returns how many pairs differ
/// excusably.
pub fn compare(first: &Found, second: &Found, layout: &Layout) -> Result<usize, String> {
    let tolerance = first.contender.tolerance() + second.contender.tolerance();
    let differences: Vec<_> = first.pairs.symmetric_difference(&second.pairs).collect();
    summarize(differences.iter().filter_map(|&pair| {
        let (finder, other) = if first.pairs.contains(pair) {
            (first.contender.name(), second.contender.name())
        } else {
            (second.contender.name(), first.contender.name())
        };
        let [a, b] = pair.map(|id| &layout[&id]);
        let gap = inexcusable_gap(a, b, tolerance)?;
        let mistaken = if gap > 0.0 { finder } else { other };
        if mistaken != OURS.name() && (a.is_map() || b.is_map()) && gap.abs() < PEERS_ON_MAPS {
            return None;
        }
        Some(format!("{finder} finds {pair:?} and {other} does not, at a gap of {gap:.4}"))
    }))?;
    Ok(differences.len())
}

/// The gap between two shapes, if it leaves no doubt whether they overlap.
pub(super) fn inexcusable_gap(a: &Placed, b: &Placed, tolerance: Tolerance) -> Option<f64> {
    let gap = a.gap(b);
    (gap.abs() > tolerance.between(a, b)).then_some(gap)
}

/// Checks that the events read so far add up to the pairs that overlap now.
pub fn events_add_up(simulation: &mut Simulation) -> Result<(), String> {
    let pairs = simulation.pairs().unwrap_or_default().len();
    let Tally { starts, ends, observed_starts } = *simulation.app.world().resource();
    let name = simulation.contender.name();
    if starts != ends + pairs {
        return Err(format!("{name} has {pairs} pairs after {starts} starts and {ends} ends"));
    }
    if simulation.twist == Twist::Observers && observed_starts != 2 * starts {
        return Err(format!("{name} ran {observed_starts} observers for {starts} starts"));
    }
    Ok(())
}
