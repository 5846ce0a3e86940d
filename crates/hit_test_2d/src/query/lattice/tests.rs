//! The kernels on bits against plain searches.

use fastrand::Rng;
use fearless_simd::Level;
use glam::{Affine2, DAffine2, DVec2, UVec2, Vec2};

use super::PlacedCells;
use crate::query::convex::Convex;
use crate::query::convex::piece::Verdict;
use crate::query::convex::separation::separation;
use crate::query::placed::Placed;
use crate::query::ray::Ray;
use crate::shape::Lattice;
use crate::shape::lattice::{Area, Cells};
use crate::test_seeds::seeded;
use crate::{Cell, Geometry, Shape};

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

#[test]
fn a_ray_across_many_chunks_meets_what_a_search_of_the_sides_does() {
    let (mut rng, mut far_hits, mut misses) = (seeded(2), 0, 0);
    for round in 0..12 {
        // Every other chunk is empty.
        let cells = Cells::from_fn(UVec2::new(300, 260), |at| match rng.u16(..150) {
            _ if (at / 64).element_sum() % 2 == round % 2 => Cell::EMPTY,
            0 => Cell::SOLID,
            1 => Cell::slope(0.0, 1.0),
            _ => Cell::EMPTY,
        });
        let grid = Lattice::new(cells.unwrap(), Vec2::ZERO, Vec2::ONE, false).unwrap();
        let (grid, turned) = (Geometry::from(grid), pose(&mut rng).as_affine2());
        let place = if round < 6 { Affine2::IDENTITY } else { turned };
        let shape = Placed::of(&Shape::from(&grid).at(place)).unwrap();
        let tolerance = f64::from(shape.obb.tolerance);
        assert!(shape.cells(tolerance).is_some());
        for _ in 0..300 {
            // Some run along the borders of cells and chunks, or all but so.
            let mut origin = DVec2::new(rng.f64() - 0.5, rng.f64() - 0.5) * 360.0;
            let mut direction = DVec2::from_angle(7.0 * rng.f64());
            if rng.u8(..3) == 0 {
                let slant = [0.0, 1e-12, 1e-6, 1e-3, 1.0][rng.usize(..5)];
                let axis = direction.round().normalize();
                direction = (axis + axis.perp() * slant).normalize();
                origin = [origin.round(), (origin / 64.0).round() * 64.0 - DVec2::new(22.0, 2.0)]
                    [rng.usize(..2)];
            }
            let limit = [40.0, 1000.0][rng.usize(..2)];
            let plain = shape.cast_through_trees(&Ray { origin, direction, tolerance }, limit);
            let [found, plain] = [shape.cast_ray(origin, direction, limit), plain]
                .map(|it| it.map(|it| it.distance));
            let error = found.unwrap_or(limit) - plain.unwrap_or(limit);
            assert!(
                error.abs() < 0.01,
                "{round}: {found:?}, not {plain:?}, from {origin} along {direction}"
            );
            far_hits += usize::from(found.is_some_and(|it| it > 70.0));
            misses += usize::from(found.is_none());
        }
    }
    assert!(far_hits > 100 && misses > 100, "{far_hits} and {misses}");
}
