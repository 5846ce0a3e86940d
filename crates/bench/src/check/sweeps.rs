//! Checks a frame of swept bullets against every wall.

use super::summarize;
use crate::{scene::Role, simulation::Simulation};

/// How a contender did in one frame.
#[derive(Default)]
pub struct Catches {
    /// The times that a bullet ran into a wall.
    pub impacts: usize,
    /// Those of them that the contender reported.
    pub caught: usize,
}

impl Catches {
    pub fn are_complete(&self) -> Result<(), String> {
        match self.impacts - self.caught {
            0 => Ok(()),
            missed => Err(format!("missed {missed} of {} impacts", self.impacts)),
        }
    }
}

/// Plays a frame and counts its impacts. Fails if a bullet is said to hit a wall that it passed by.
pub fn count_catches(simulation: &mut Simulation) -> Result<Catches, String> {
    let before = simulation.layout();
    simulation.step();
    let after = simulation.layout();
    let reported = simulation.pairs().unwrap_or_default();
    // Rapier looks for overlaps before it moves its bodies, so it finds those a frame later.
    simulation.step();
    let reported_late = simulation.pairs().unwrap_or_default();
    let tolerance = simulation.contender.tolerance();
    let travel_of = |id| after[id].center - before[id].center;

    let (bullets, walls): (Vec<_>, Vec<_>) =
        before.iter().partition(|(_, piece)| piece.role == Role::Bullet);
    let mut catches = Catches::default();
    for (bullet_id, bullet) in bullets {
        let travel = travel_of(bullet_id);
        let reach = bullet.reach() + travel.length();
        for &(wall_id, wall) in &walls {
            if bullet.center.distance(wall.center) > reach + wall.reach() {
                continue;
            }
            let slack = tolerance.between(bullet, wall);
            if bullet.gap(wall) > slack && bullet.gap_along(travel, wall) < -slack {
                let pair = [*bullet_id.min(wall_id), *bullet_id.max(wall_id)];
                catches.impacts += 1;
                let is_late = after[bullet_id].gap(wall) <= slack && reported_late.contains(&pair);
                catches.caught += usize::from(reported.contains(&pair) || is_late);
            }
        }
    }

    summarize(reported.iter().filter_map(|pair @ [id_a, id_b]| {
        let (a, b) = (&before[id_a], &before[id_b]);
        let gap = a.gap_along(travel_of(id_a) - travel_of(id_b), b);
        let is_false = !a.role.can_hit(b.role) || gap > tolerance.between(a, b);
        is_false.then(|| format!("reports {pair:?}, which pass at a gap of {gap:.4}"))
    }))?;
    Ok(catches)
}
