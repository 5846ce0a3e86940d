//! Covers the opaque pixels with a few round points.

use alloc::vec::Vec;

use glam::Vec2;

use super::{AlphaMask, FitQuality, grid::Grid, search::CircleFit};

/// The most times that the weakest point is moved elsewhere.
const MAX_MOVES: usize = 3;

/// When [`fit_points`] stops adding points.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct PointSettings {
    /// The most points to place. Anything over [`Self::MAX_POINTS`] counts as that.
    pub max_points: usize,
    /// No more points are added once [`FitQuality::iou`] is within this of 1.
    /// NaN and negative values count as 0.
    pub tolerance: f32,
}

impl PointSettings {
    /// The most points that any fit places, which bounds its time.
    pub const MAX_POINTS: usize = 256;

    /// Up to `max_points` points, with a tolerance of 0.05.
    pub const fn new(max_points: usize) -> Self {
        Self { max_points, tolerance: 0.05 }
    }

    /// Sets [`tolerance`](Self::tolerance).
    #[must_use]
    pub const fn with_tolerance(mut self, tolerance: f32) -> Self {
        self.tolerance = tolerance;
        self
    }
}

/// A round point on a picture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FittedPoint {
    /// In pixels from the picture's centre, with y up.
    pub position: Vec2,
    /// In pixels.
    pub radius: f32,
}

/// The result of [`fit_points`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PointFit {
    /// The points, largest first.
    pub points: Vec<FittedPoint>,
    /// How well they match the mask.
    pub quality: FitQuality,
}

/// Covers the opaque pixels with round points, aiming at the greatest intersection over union.
///
/// Concave shapes, holes and separate islands all work. Points may overshoot the edge a little
/// where that covers more than it spills. The result is empty only if no pixel is opaque or
/// [`max_points`](PointSettings::max_points) is 0.
pub fn fit_points(mask: &AlphaMask, settings: PointSettings) -> PointFit {
    let max_points = settings.max_points.min(PointSettings::MAX_POINTS);
    let target = 1.0 - settings.tolerance.max(0.0);
    let Some(grid) = Grid::new(mask) else {
        return report(mask, Vec::new());
    };
    let result = |search: &CircleFit| {
        let points = search.circles.iter().map(|&circle| grid.to_point(circle));
        report(mask, points.collect())
    };

    let mut search = CircleFit::new(&grid);
    while search.circles.len() < max_points {
        if !search.add_best() {
            // Thin or speckled parts are worth covering only once excess is costed fairly.
            search.aim_at_iou();
            search.settle(&[1.0, 0.4]);
            if !search.add_best() {
                break;
            }
        }
        // The grid's estimate spares most full counts. Where pixels are few, it sees their jagged
        // edges and runs low, but then the count is cheap.
        if grid.cell < 1.0 || search.iou() >= target {
            let unpolished = result(&search);
            if unpolished.quality.iou >= target {
                polish(&mut search);
                let polished = result(&search);
                let is_better = polished.quality.iou >= unpolished.quality.iou;
                return prune(mask, if is_better { polished } else { unpolished }, target);
            }
        }
    }

    search.aim_at_iou();
    search.settle(&[1.0, 0.4]);
    for _ in 0..MAX_MOVES {
        if !search.move_weakest() {
            break;
        }
    }
    polish(&mut search);
    result(&search)
}

/// Settles all points together, in ever finer steps.
fn polish(search: &mut CircleFit) {
    for step in [0.5, 0.25, 0.125, 0.0625] {
        search.aim_at_iou();
        search.settle(&[step]);
    }
}

/// Drops the smallest points for as long as the rest reach `target`, as they may once polished.
fn prune(mask: &AlphaMask, mut fit: PointFit, target: f32) -> PointFit {
    while fit.points.len() > 1 {
        let quality = FitQuality::measure(mask, &fit.points[..fit.points.len() - 1]);
        if quality.iou < target {
            break;
        }
        fit.points.pop();
        fit.quality = quality;
    }
    fit
}

fn report(mask: &AlphaMask, mut points: Vec<FittedPoint>) -> PointFit {
    points.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    let quality = FitQuality::measure(mask, &points);
    PointFit { points, quality }
}
