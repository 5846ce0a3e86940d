//! The picture resampled to a small grid, so that the search costs the same at any picture size.

use alloc::{vec, vec::Vec};

use glam::{UVec2, Vec2};

use super::{AlphaMask, FittedPoint};

/// The opacity of a wholly opaque cell.
pub(super) const OPAQUE: i32 = 64;

/// The opaque pixels fill about this many cells. Finer grids cost more and fit no better.
const OPAQUE_CELLS: f32 = 2_500.0;
/// Sparse or long pictures get coarser cells, to stay within these.
const MAX_CELLS: f32 = 40_000.0;
const MAX_CELLS_A_SIDE: f32 = 512.0;
/// Empty cells around the opaque ones: room for circles to overshoot.
const MARGIN: usize = 6;

/// A circle in a [`Grid`]'s cells, from its top-left corner with y down.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Circle {
    pub center: Vec2,
    pub radius: f32,
}

/// Square cells over the opaque part of a mask.
pub(super) struct Grid {
    pub width: usize,
    pub height: usize,
    /// From 0 to [`OPAQUE`], row by row.
    pub opacity: Vec<i32>,
    /// A cell's side in pixels.
    pub cell: f32,
    /// The top-left corner in pixels from the picture's centre, with y down.
    origin: Vec2,
}

impl Grid {
    /// Gives `None` if no pixel is opaque.
    pub fn new(mask: &AlphaMask) -> Option<Self> {
        let (min, max) = opaque_bounds(mask)?;
        let extent = (max - min).as_vec2();
        let cell = libm::sqrtf(mask.opaque_count() as f32 / OPAQUE_CELLS)
            .max(libm::sqrtf(extent.element_product() / MAX_CELLS))
            .max(extent.max_element() / MAX_CELLS_A_SIDE);
        let cells = |pixels: f32| libm::ceilf(pixels / cell) as usize + 2 * MARGIN;
        let (width, height) = (cells(extent.x), cells(extent.y));
        // Centred on the opaque pixels, so that a symmetric picture gives a symmetric grid.
        let corner = ((min + max).as_vec2() - Vec2::new(width as f32, height as f32) * cell) / 2.0;

        let mut areas = vec![0.0; width * height];
        let mut lengths = vec![0.0; width];
        for y in min.y..max.y {
            opaque_lengths(mask, y, corner.x, cell, &mut lengths);
            let (top, bottom) = (y as f32 - corner.y, (y + 1) as f32 - corner.y);
            let rows = areas.chunks_exact_mut(width).enumerate();
            for (row, areas) in rows.skip((top / cell) as usize) {
                let shared = bottom.min((row + 1) as f32 * cell) - top.max(row as f32 * cell);
                if row as f32 * cell >= bottom {
                    break;
                }
                for (area, length) in areas.iter_mut().zip(&lengths) {
                    *area += length * shared;
                }
            }
        }
        // A cell with any opaque pixel in it keeps some opacity, or hairlines would vanish.
        let opacity = |&area: &f32| {
            let rounded = (area / (cell * cell) * OPAQUE as f32 + 0.5) as i32;
            rounded.clamp(i32::from(area > 0.2), OPAQUE)
        };
        Some(Self {
            width,
            height,
            opacity: areas.iter().map(opacity).collect(),
            cell,
            origin: corner - mask.size().as_vec2() / 2.0,
        })
    }

    /// Whether all of `circle` lies on the grid.
    pub fn holds(&self, circle: Circle) -> bool {
        let size = Vec2::new(self.width as f32, self.height as f32);
        circle.center.min(size - circle.center).min_element() > circle.radius + 0.1
    }

    /// Converts to pixels from the picture's centre, with y up.
    pub fn to_point(&self, circle: Circle) -> FittedPoint {
        FittedPoint {
            position: (self.origin + circle.center * self.cell) * Vec2::new(1.0, -1.0),
            radius: circle.radius * self.cell,
        }
    }
}

/// The top-left and bottom-right corners of the upright box around the opaque pixels.
fn opaque_bounds(mask: &AlphaMask) -> Option<(UVec2, UVec2)> {
    (0..mask.size().y)
        .filter_map(|y| {
            let extent = mask.row_extent(y)?;
            Some((UVec2::new(extent.start, y), UVec2::new(extent.end, y + 1)))
        })
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// Fills in how much of pixel row `y` is opaque in each `cell`-wide column, starting at `left`.
fn opaque_lengths(mask: &AlphaMask, y: u32, left: f32, cell: f32, lengths: &mut [f32]) {
    // The pixel that a column's edge falls in, and its opaque length before the edge.
    let edge = |column: usize| {
        let x = (left + column as f32 * cell).max(0.0);
        let pixel = x as u32;
        let opacity = f32::from(u8::from(mask.is_opaque(pixel, y)));
        (pixel, (x - pixel as f32) * opacity)
    };
    let mut start = edge(0);
    for (column, length) in lengths.iter_mut().enumerate() {
        let end = edge(column + 1);
        *length = mask.count_in_row(y, start.0..end.0) as f32 - start.1 + end.1;
        start = end;
    }
}
