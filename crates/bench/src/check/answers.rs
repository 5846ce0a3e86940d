//! Checks of the answers that contenders give to queries.

use bevy::prelude::*;

use super::{Placed, Tolerance, pairs::inexcusable_gap, summarize};
use crate::{
    contender::{AnyContender, OURS},
    probe::{self, Probe, Question},
    simulation::{Layout, PieceId},
};

/// A piece that a probe found, and its distance.
type Hit = (PieceId, f32);

/// What one contender found for each probe of a batch.
pub struct Answered {
    pub contender: AnyContender,
    pub hits: Vec<Vec<Hit>>,
}

/// Holds two contenders' answers for the same probes and frame against each other.
pub fn compare(
    question: Question,
    probes: &[Probe],
    [first, second]: [&Answered; 2],
    layout: &Layout,
) -> Result<(), String> {
    let judge = Judge {
        layout,
        are_peers: [first, second].map(|it| it.contender != OURS),
        tolerance: first.contender.tolerance()
            + second.contender.tolerance()
            + search_tolerance(question),
    };
    let (first_name, second_name) = (first.contender.name(), second.contender.name());
    let answers = first.hits.iter().zip(&second.hits);
    summarize(
        probes
            .iter()
            .zip(answers)
            .filter(|(probe, (a, b))| !judge.agree(question, probe, a, b))
            .map(|(probe, (a, b))| {
                format!("for {probe:?}, {first_name} finds {a:?} and {second_name} {b:?}")
            }),
    )
}

/// The peers cast shapes with parry's GJK, which stops at a relative error of √(10 ε).
fn search_tolerance(question: Question) -> Tolerance {
    if question != Question::ShapeCast {
        return Tolerance::default();
    }
    let distance = (10.0 * f32::EPSILON).sqrt() * probe::SIZE.length() / 2.0;
    Tolerance { distance: distance.into(), angle: 0.0 }
}

struct Judge<'a> {
    layout: &'a Layout,
    are_peers: [bool; 2],
    tolerance: Tolerance,
}

impl Judge<'_> {
    fn agree(&self, question: Question, probe: &Probe, a: &[Hit], b: &[Hit]) -> bool {
        let size = match question {
            Question::Point | Question::Ray | Question::Nearest => Vec2::ZERO,
            Question::Overlap | Question::ShapeCast => probe::SIZE,
        };
        let shape = Placed::rectangle(probe.origin, probe.angle, size);
        let stands_against = |ours: &[Hit], theirs: &[Hit], are_peers| {
            ours.iter().all(|hit| match question {
                Question::Point | Question::Overlap => self.overlap_stands(&shape, hit, theirs),
                Question::Ray | Question::ShapeCast => {
                    self.cast_stands(question, &shape, probe, (hit, theirs), are_peers)
                }
                Question::Nearest => self.nearest_stands(&shape, hit, theirs),
            })
        };
        let [first, second] = self.are_peers;
        stands_against(a, b, [first, second]) && stands_against(b, a, [second, first])
    }

    /// The other side found this piece too, or the probe only touches it.
    fn overlap_stands(&self, shape: &Placed, &(id, _): &Hit, others: &[Hit]) -> bool {
        others.iter().any(|&(other, _)| other == id)
            || inexcusable_gap(shape, &self.layout[&id], self.tolerance).is_none()
    }

    /// The cast meets the piece at that distance, and the other side's cast at most grazes it.
    /// Distances are not compared, since a glancing blow magnifies any error in them.
    fn cast_stands(
        &self,
        question: Question,
        shape: &Placed,
        probe: &Probe,
        (hit, others): (&Hit, &[Hit]),
        are_peers: [bool; 2],
    ) -> bool {
        let (piece, distance) = (&self.layout[&hit.0], hit.1);
        let other_distance = others.first().map_or(probe.range, |other| other.1);
        let travel = |distance: f32| probe.direction.as_dvec2() * f64::from(distance);
        let slack = self.tolerance.between(shape, piece);
        // parry solves a ray against a circle by a difference of the distance's squares.
        let [own_error, other_error] = are_peers.map(|is_peer| match piece.circle_radius() {
            Some(radius) if is_peer && question == Question::Ray => {
                f64::from(f32::EPSILON * distance * distance / radius)
            }
            _ => 0.0,
        });

        let meets = shape.shifted(travel(distance)).gap(piece) <= slack + own_error;
        let both_start_inside = distance == 0.0 && other_distance == 0.0;
        // The peers stop at any overlap at the start. Ours goes on if the move does not deepen it.
        let is_leaving =
            distance == 0.0 && shape.shifted(travel(0.01)).gap(piece) >= shape.gap(piece) - 1e-6;
        let may_be_ignored = both_start_inside || is_leaving && question == Question::ShapeCast;
        // With a concave piece, only the contact tells which way deepens.
        let starts_in_a_concave_piece =
            question == Question::ShapeCast && !piece.is_convex() && shape.gap(piece) < slack;
        meets
            && (may_be_ignored
                || starts_in_a_concave_piece
                || shape.gap_along(travel(other_distance), piece) >= -slack - other_error)
    }

    /// The piece is at that distance, and the other side found one as near.
    fn nearest_stands(&self, point: &Placed, &(id, distance): &Hit, others: &[Hit]) -> bool {
        let piece = &self.layout[&id];
        let slack = self.tolerance.between(point, piece);
        let distance = f64::from(distance);
        let is_as_near = |other: &Hit| f64::from(other.1) <= distance + slack;
        (point.gap(piece).max(0.0) - distance).abs() <= slack && others.iter().any(is_as_near)
    }
}
