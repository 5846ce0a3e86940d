//! The kernel for two masks against trying every pair of squares.

use fastrand::Rng;
use fearless_simd::Level;
use glam::{DAffine2, DVec2, UVec2, Vec2};

use super::PlacedCells;
use crate::query::convex::Convex;
use crate::query::convex::piece::Verdict;
use crate::query::convex::separation::separation;
use crate::shape::Lattice;
use crate::shape::lattice::{Area, Cells};
use crate::test_seeds::seeded;

const TOLERANCE: f64 = 1e-5;

/// A few blocks, around the corner where four chunks meet.
fn mask(rng: &mut Rng) -> Lattice {
    let blocks =
        [(); 3].map(|()| Area::square((rng.i32(58..68), rng.i32(58..68)).into(), rng.i32(1..6)));
    let cells = Cells::from_fn(UVec2::splat(128), |at| {
        blocks.iter().any(|it| it.holds(at.as_ivec2())).into()
    });
    Lattice::new(cells.unwrap(), Vec2::ZERO, Vec2::ONE, true).unwrap()
}

fn pose(rng: &mut Rng) -> DAffine2 {
    let mut vector = || DVec2::new(rng.f64(), rng.f64());
    let (scale, at) = (vector() + 0.5, vector() * 10.0 - 5.0);
    DAffine2::from_scale_angle_translation(
        scale * DVec2::new(1.0, if rng.bool() { 1.0 } else { -1.0 }),
        rng.f64() * 7.0,
        at,
    )
}

fn squares(cells: &PlacedCells) -> std::vec::Vec<Convex<'static>> {
    let solid = cells.lattice.cells.bounds().cells().filter(|&it| cells.lattice.cells.is_solid(it));
    solid.map(|cell| cells.convex(Area::square(cell, 1))).collect()
}

fn depth(a: &[Convex], b: &[Convex]) -> f64 {
    a.iter().flat_map(|a| b.iter().map(|b| separation(a, b).depth)).fold(f64::MIN, f64::max)
}

#[test]
fn two_masks_are_mostly_decided_and_as_their_squares_are() {
    let (mut rng, [mut unclear, mut misses, mut hits]) = (seeded(1), [0; 3]);
    for round in 0..2000 {
        let lattices = [(); 2].map(|()| mask(&mut rng));
        let [a, b] = lattices
            .each_ref()
            .map(|it| PlacedCells::new(it, pose(&mut rng) * it.placement(), TOLERANCE).unwrap());
        let (mine, yours) = (squares(&a), squares(&b));
        let overlaps = depth(&mine, &yours) > TOLERANCE;
        match a.test_cells(&b, Level::baseline()) {
            Verdict::Unclear => unclear += 1,
            Verdict::Miss => {
                assert!(!overlaps, "{round}");
                misses += 1;
            }
            Verdict::Hit(hit) => {
                let point = [Convex::point(hit.point)];
                assert!(
                    overlaps && depth(&mine, &point).min(depth(&yours, &point)) > -1e-4,
                    "{round}"
                );
                hits += 1;
            }
        }
    }
    assert!(misses.min(hits) > 100 && misses + hits > 2 * unclear, "{unclear} {misses} {hits}");
}
