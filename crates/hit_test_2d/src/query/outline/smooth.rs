//! A mask's sides all face along its rows or columns. Its normals are those of the surface that
//! these stair steps stand for, while verdicts and depths stay those of the squares.

use glam::DVec2;

use super::{Outline, Side};
use crate::query::convex::piece::Piece;
use crate::query::convex::separation::to_leave;
use crate::query::convex::{Convex, Separation};
use crate::query::tree::{Branch, Tree};

/// How often a body that has cleared some sides may land on others.
const MOST_ROUNDS: usize = 16;

impl<'a> Outline<'_, 'a> {
    /// The unit normal of a mask's surface at a side, where that is not the `exact` one.
    #[inline]
    pub fn smooth_normal(&self, side: &Side, exact: DVec2) -> Option<DVec2> {
        let rows = self.frame.transform.matrix2.transpose();
        let smooth = self.lattice?.smooth_normal(side.number, rows * exact)?;
        (rows.inverse() * smooth).try_normalize()
    }

    /// The move that takes a body out along a mask's smooth normal at a side. `None` if that is much
    /// longer than the `exact` way out, as it is in a hollow.
    #[inline]
    pub(super) fn smooth_way_out(
        &self,
        side: &Piece,
        body: &Convex<'a>,
        exact: Separation,
        tolerance: f64,
    ) -> Option<Separation> {
        self.lattice.filter(|it| it.is_mask)?;
        let normal = self.smooth_normal(&self.side(side.number), exact.normal)?;
        let is_buried = |depth: f64| self.encloses(body.center + normal * depth);
        let mut depth =
            if is_buried(0.0) { Separation::along(normal, &side.convex, body).depth } else { 0.0 };
        let limit = 1.25 * exact.depth + 1.5 * self.frame.scale;
        for _ in 0..MOST_ROUNDS {
            let moved = body.moved(normal * depth);
            let score =
                |it: &Branch, _: &Branch, _| -to_leave(&it.piece.convex, &moved, normal, tolerance);
            match self.tree.lowest(&Tree::probe(moved), 0.0, score) {
                Some(last_to_leave) => depth -= last_to_leave.score,
                // A small body can be within a stair step.
                None if is_buried(depth) => depth += 0.25 * self.frame.scale,
                None => return (depth > 0.0).then_some(Separation { normal, depth }),
            }
            if depth > limit {
                break;
            }
        }
        None
    }
}
