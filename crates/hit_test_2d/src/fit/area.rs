//! How well a shape covers a mask by area, with each pixel as a whole square.
//!
//! Counting pixel centres flatters tiny pictures, where a shape can meet every centre and still be
//! far from the squares. Here lengths are exact along many lines across the picture.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{DVec2, Vec2};

use super::{AlphaMask, FitQuality, FittedPoint};

/// A picture gets about this many lines, but at least one and at most 32 for each row of pixels.
const LINES: u32 = 2048;

impl FitQuality {
    /// Measures what closed rings enclose an odd number of times, by area. Vertices are in pixels
    /// from the picture's centre with y up. A ring that is not finite covers nothing.
    pub fn of_rings(mask: &AlphaMask, rings: &[impl AsRef<[Vec2]>]) -> Self {
        let (lines, mut crossings) = (Lines::new(mask), Vec::new());
        let rings =
            rings.iter().map(AsRef::as_ref).filter(|ring| ring.iter().all(|it| it.is_finite()));
        for (&from, &to) in rings.flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1))) {
            let [from, to] = [from, to].map(|end| lines.place(end));
            let x_at = |y: f64| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            crossings.extend(
                lines.between(from.y.min(to.y), from.y.max(to.y)).map(|(line, y)| (line, x_at(y))),
            );
        }
        crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        lines.measure(
            crossings.as_chunks().0.iter().map(|&[(line, from), (_, to)]| (line, from..to)),
        )
    }

    /// Like [`measure`](Self::measure), but by area.
    pub fn of_points(mask: &AlphaMask, points: &[FittedPoint]) -> Self {
        let (lines, mut spans) = (Lines::new(mask), Vec::new());
        for point in points.iter().filter(|it| it.position.is_finite() && it.radius.is_finite()) {
            let (center, radius) = (lines.place(point.position), f64::from(point.radius));
            spans.extend(lines.between(center.y - radius, center.y + radius).map(|(line, y)| {
                let half = libm::sqrt((radius * radius - (y - center.y) * (y - center.y)).max(0.0));
                (line, center.x - half..center.x + half)
            }));
        }
        spans.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.start.total_cmp(&b.1.start)));
        lines.measure(spans)
    }
}

/// Evenly spaced, and numbered from the top of the picture.
struct Lines<'a> {
    mask: &'a AlphaMask,
    per_row: i32,
}

impl<'a> Lines<'a> {
    fn new(mask: &'a AlphaMask) -> Self {
        Self { mask, per_row: (LINES / mask.size().max_element().max(1)).clamp(1, 32) as i32 }
    }

    /// In pixels from the top left.
    fn place(&self, point: Vec2) -> DVec2 {
        self.mask.size().as_dvec2() / 2.0 + point.as_dvec2() * DVec2::new(1.0, -1.0)
    }

    /// Each with its height. They end some way from the picture, so that any shape takes bounded time.
    fn between(&self, top: f64, bottom: f64) -> impl Iterator<Item = (i32, f64)> + use<> {
        let (per_row, reach) =
            (f64::from(self.per_row), 4.0 * f64::from(self.mask.size().max_element()));
        let line = |y: f64| libm::ceil(y.clamp(-reach, reach) * per_row - 0.5) as i32;
        (line(top)..line(bottom)).map(move |line| (line, (f64::from(line) + 0.5) / per_row))
    }

    /// The spans are sorted, and may overlap.
    fn measure(&self, spans: impl IntoIterator<Item = (i32, Range<f64>)>) -> FitQuality {
        let (mut covered, mut both, mut last) = (0.0, 0.0, None);
        for (line, Range { start, end }) in spans {
            let start = last.filter(|&(it, _)| it == line).map_or(start, |(_, end)| start.max(end));
            if start < end {
                covered += end - start;
                both += self.opaque_length(line.div_euclid(self.per_row) as u32, start..end);
                last = Some((line, end));
            }
        }
        let opaque = f64::from(self.mask.opaque_count()) * f64::from(self.per_row);
        FitQuality::of_shares(opaque, covered, both)
    }

    fn opaque_length(&self, row: u32, span: Range<f64>) -> f64 {
        if row >= self.mask.size().y {
            return 0.0;
        }
        let [start, end] = [span.start, span.end].map(|x| x.clamp(0.0, self.mask.size().x.into()));
        let part =
            |x: f64| if self.mask.is_opaque(x as u32, row) { x - f64::from(x as u32) } else { 0.0 };
        f64::from(self.mask.count_in_row(row, start as u32..end as u32)) - part(start) + part(end)
    }
}
