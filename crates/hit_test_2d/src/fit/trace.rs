//! The exact outlines of a picture's opaque pixels.

use alloc::{vec, vec::Vec};

use glam::{DVec2, IVec2};

use super::AlphaMask;
use crate::math::bits::set_bits;
use crate::shape::lattice::PixelSide;

/// A picture with more corners than this is traced more coarsely, which bounds the time.
const MOST_CORNERS: usize = 1 << 16;

/// Where two pixels share only a corner, the outline passes it at this distance. So they are
/// joined, and no ring touches itself.
const BRIDGE: f64 = 0.125;

/// The corners of each ring, in pixels from the top left. Islands have a positive area, and holes a
/// negative one.
pub(super) fn trace(mask: &AlphaMask) -> Vec<Vec<DVec2>> {
    trace_exactly(mask).unwrap_or_else(|| {
        let mut rings = trace(&mask.halved());
        rings.iter_mut().flatten().for_each(|corner| *corner *= 2.0);
        rings
    })
}

fn trace_exactly(mask: &AlphaMask) -> Option<Vec<Vec<DVec2>>> {
    let is_solid = |pixel: IVec2| mask.is_opaque(pixel.x as u32, pixel.y as u32);
    let words = mask.size().x.div_ceil(u64::BITS) as usize;
    // Every ring has a top side of some pixel.
    let mut passed = vec![0_u64; words * mask.size().y as usize];
    let (mut rings, mut corners) = (Vec::new(), 0);
    for (y, word) in (0..mask.size().y).flat_map(|y| (0..words).map(move |word| (y, word))) {
        let above = y.checked_sub(1).map_or(0, |y| mask.row(y)[word]);
        for bit in set_bits(mask.row(y)[word] & !above) {
            if passed[y as usize * words + word] >> bit & 1 != 0 {
                continue;
            }
            let first =
                PixelSide { pixel: IVec2::new((word * 64 + bit) as i32, y as i32), way: IVec2::X };
            let (mut side, mut ring) = (first, Vec::new());
            while side != first || ring.is_empty() {
                let PixelSide { pixel, way } = side;
                if way == IVec2::X {
                    passed[pixel.y as usize * words + pixel.x as usize / 64] |= 1 << (pixel.x % 64);
                }
                side = side.next(1, is_solid);
                if side.way != way {
                    let is_pinch = side.pixel != pixel && !is_solid(pixel + way);
                    let corner = pixel.as_dvec2() + 0.5 + (way - way.perp()).as_dvec2() * 0.5;
                    let bridge =
                        if is_pinch { (side.way - way).as_dvec2() * BRIDGE } else { DVec2::ZERO };
                    ring.push(corner + bridge);
                    corners = Some(corners + 1).filter(|&it| it <= MOST_CORNERS)?;
                }
            }
            rings.push(ring);
        }
    }
    Some(rings)
}
