//! How well points cover a mask, counted at full resolution.

use alloc::vec::Vec;
use core::ops::Range;

use super::{AlphaMask, FittedPoint};

/// How well a shape matches the opaque pixels.
///
/// An outline is measured by area. For fitted points, a pixel counts as covered when its centre is,
/// which flatters tiny pictures; [`of_points`](Self::of_points) gives their figure by area.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct FitQuality {
    /// Intersection over union: pixels both opaque and covered, over those that are either.
    /// 1 is a perfect fit, which includes no shape on a fully transparent picture.
    pub iou: f32,
    /// The share of the opaque pixels that are not covered. Hits there are missed.
    pub missed: f32,
    /// The share of the covered pixels that are not opaque. Hits there are false.
    pub excess: f32,
}

impl FitQuality {
    /// That of the pixels themselves.
    pub const EXACT: Self = Self { iou: 1.0, missed: 0.0, excess: 0.0 };

    /// Measures any points against a mask, such as fitted ones that were then edited.
    ///
    /// What a point covers beyond the picture's border counts as excess. Points that are not
    /// finite or have a negative radius cover nothing.
    pub fn measure(mask: &AlphaMask, points: &[FittedPoint]) -> Self {
        let center = mask.size().as_dvec2() / 2.0;
        // In pixel indices, so that pixel centres are at whole numbers.
        let circles: Vec<_> = points
            .iter()
            .filter(|point| point.position.is_finite())
            .filter(|point| point.radius.is_finite() && point.radius > 0.0)
            .map(|point| Circle {
                x: center.x - 0.5 + f64::from(point.position.x),
                y: center.y - 0.5 - f64::from(point.position.y),
                radius: point.radius.into(),
            })
            .collect();

        let mut rows: Vec<_> = circles.iter().map(|c| within(c.y, c.radius)).collect();
        merge(&mut rows);
        let (mut covered, mut both) = (0_u64, 0_u64);
        let mut spans = Vec::new();
        for y in rows.into_iter().flatten() {
            spans.clear();
            spans.extend(circles.iter().filter_map(|circle| circle.span(y)));
            merge(&mut spans);
            for span in &spans {
                covered += span.len() as u64;
                if (0..mask.size().y as i32).contains(&y) {
                    let columns = span.start.max(0) as u32..span.end.max(0) as u32;
                    both += u64::from(mask.count_in_row(y as u32, columns));
                }
            }
        }

        Self::of_shares(mask.opaque_count().into(), covered as f64, both as f64)
    }

    pub(super) fn of_shares(opaque: f64, covered: f64, both: f64) -> Self {
        let either = opaque + covered - both;
        let share = |part: f64, whole: f64| {
            if whole > 0.0 { (part / whole).clamp(0.0, 1.0) as f32 } else { 0.0 }
        };
        Self {
            iou: if either == 0.0 { 1.0 } else { share(both, either) },
            missed: share(opaque - both, opaque),
            excess: share(covered - both, covered),
        }
    }
}

struct Circle {
    x: f64,
    y: f64,
    radius: f64,
}

impl Circle {
    /// The columns covered in row `y`.
    fn span(&self, y: i32) -> Option<Range<i32>> {
        let rise = f64::from(y) - self.y;
        let half_squared = self.radius * self.radius - rise * rise;
        (half_squared > 0.0).then(|| within(self.x, libm::sqrt(half_squared)))
    }
}

/// The whole numbers nearer to `center` than `reach`.
fn within(center: f64, reach: f64) -> Range<i32> {
    // Counting stops this far from the picture, so that an absurd radius takes bounded time.
    const LIMIT: f64 = 2.0 * AlphaMask::MAX_SIDE as f64;
    // Shifted to be positive, where a cast rounds down.
    let floor = |value: f64| (value.clamp(-LIMIT, LIMIT) + LIMIT) as i32 - LIMIT as i32;
    floor(center - reach) + 1..-floor(-(center + reach))
}

/// Sorts ranges and joins those that meet.
fn merge(ranges: &mut Vec<Range<i32>>) {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let meets = next.start <= kept.end;
        if meets {
            kept.end = kept.end.max(next.end);
        }
        meets
    });
}
