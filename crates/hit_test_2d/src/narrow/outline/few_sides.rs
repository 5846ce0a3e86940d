//! The sides of two small outlines that may meet, by trying all pairs four at a time.

use core::ops::ControlFlow;

use glam::{DVec2, Vec2, Vec4};

use super::Outline;
use crate::Bounds;
use crate::bits::set_bits;
use crate::geometry::{FEW_SIDES, FourSides};

/// Sides in the world, measured from somewhere near.
struct Placed {
    fours: [FourSides; FEW_SIDES / 4],
    len: usize,
    first_number: u32,
    bounds: Bounds,
}

impl Placed {
    #[inline(always)]
    fn new(outline: &Outline, origin: DVec2) -> Option<Self> {
        let (local, first_number) = outline.kind.few_sides()?;
        let transform = outline.frame.transform;
        let [x_axis, y_axis, offset] =
            [transform.matrix2.x_axis, transform.matrix2.y_axis, transform.translation - origin]
                .map(|it| it.as_vec2());
        let turn = |x: Vec4, y: Vec4| (x * x_axis.x + y * y_axis.x, x * x_axis.y + y * y_axis.y);
        let mut fours = [FourSides::default(); FEW_SIDES / 4];
        let (mut min, mut max) = ([Vec4::INFINITY; 2], [Vec4::NEG_INFINITY; 2]);
        for (placed, four) in fours.iter_mut().zip(local) {
            let ((x, y), (way_x, way_y)) = (turn(four.x, four.y), turn(four.way_x, four.way_y));
            *placed =
                FourSides { x: x + offset.x, y: y + offset.y, way_x, way_y, lanes: four.lanes };
            for (axis, (low, high)) in ranges(placed).into_iter().enumerate() {
                (min[axis], max[axis]) = (min[axis].min(low), max[axis].max(high));
            }
        }
        let bounds = Bounds {
            min: min.map(Vec4::min_element).into(),
            max: max.map(Vec4::max_element).into(),
        };
        Some(Self { fours, len: local.len(), first_number, bounds })
    }

    /// A bit for each side that reaches into a box.
    #[inline(always)]
    fn sides_in(&self, bounds: Bounds) -> u64 {
        self.fours[..self.len].iter().enumerate().fold(0, |all, (index, four)| {
            let [(left, right), (bottom, top)] = ranges(four);
            let is_in = left.cmple(Vec4::splat(bounds.max.x))
                & right.cmpge(Vec4::splat(bounds.min.x))
                & bottom.cmple(Vec4::splat(bounds.max.y))
                & top.cmpge(Vec4::splat(bounds.min.y));
            all | u64::from(is_in.bitmask() & four.lanes) << (4 * index)
        })
    }
}

/// The lowest and highest x, and y.
#[inline(always)]
fn ranges(four: &FourSides) -> [(Vec4, Vec4); 2] {
    let range = |from: Vec4, way: Vec4| (from.min(from + way), from.max(from + way));
    [range(four.x, four.way_x), range(four.y, four.way_y)]
}

/// Visits at least the pairs of sides that come within `margin`, which must allow for `f32`.
/// Returns `None`, with nothing done, if either has many.
pub(super) fn for_each_near_pair(
    [a, b]: [&Outline; 2],
    margin: f32,
    visit: &mut impl FnMut([u32; 2]) -> ControlFlow<()>,
) -> Option<()> {
    let origin = a.tree.root.piece.convex.center;
    let (mine, yours) = (Placed::new(a, origin)?, Placed::new(b, origin)?);
    let columns = yours.sides_in(mine.bounds.grown(margin));
    // The lowest bit of each four that has any.
    let fours = (columns | columns >> 1 | columns >> 2 | columns >> 3) & 0x1111_1111_1111_1111;
    for row in set_bits(mine.sides_in(yours.bounds.grown(margin))) {
        let (four, lane) = (&mine.fours[row / 4], row % 4);
        let (from, way) =
            (Vec2::new(four.x[lane], four.y[lane]), Vec2::new(four.way_x[lane], four.way_y[lane]));
        let my_slack = Vec4::splat(margin * way.abs().element_sum());
        let mut near = 0;
        for column in set_bits(fours) {
            // Each must have its ends on both sides of the other's line, or near it.
            let FourSides { x, y, way_x, way_y, .. } = yours.fours[column / 4];
            let (x, y, sine) = (x - from.x, y - from.y, way_y * way.x - way_x * way.y);
            let straddles = |start: Vec4, slack: Vec4| {
                start.min(start + sine).cmple(slack) & start.max(start + sine).cmpge(-slack)
            };
            let is_near = straddles(y * way.x - x * way.y, my_slack)
                & straddles(y * way_x - x * way_y, (way_x.abs() + way_y.abs()) * margin);
            near |= u64::from(is_near.bitmask()) << column;
        }
        for column in set_bits(near & columns) {
            if visit([mine.first_number + row as u32, yours.first_number + column as u32])
                .is_break()
            {
                return Some(());
            }
        }
    }
    Some(())
}
