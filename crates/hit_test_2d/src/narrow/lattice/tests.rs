//! The kernels against trying every pair of squares.

use fastrand::Rng;
use fearless_simd::Level;
use glam::{DAffine2, DVec2, UVec2, Vec2};

use super::PlacedCells;
use crate::Part;
use crate::geometry::Lattice;
use crate::geometry::lattice::{Area, Cells};
use crate::narrow::convex::{Convex, Form};
use crate::narrow::piece::{Piece, Verdict};
use crate::narrow::separation::separation;
use crate::test_seeds::seeded;

const TOLERANCE: f64 = 1e-5;

/// A few blocks, around the corner where four chunks meet.
fn lattice(rng: &mut Rng, is_mask: bool) -> Lattice {
    let blocks =
        [(); 3].map(|()| Area::square((rng.i32(58..68), rng.i32(58..68)).into(), rng.i32(1..6)));
    let cells = Cells::from_fn(UVec2::splat(128), |at| {
        blocks.iter().any(|it| it.holds(at.as_ivec2())).into()
    });
    Lattice::new(cells.unwrap(), Vec2::ZERO, Vec2::ONE, is_mask).unwrap()
}

/// A large disc whose rim runs there.
fn hill(rng: &mut Rng) -> Lattice {
    let center = 64.0 + Vec2::from_angle(rng.f32() * 7.0) * 25.0;
    let cells =
        Cells::from_fn(UVec2::splat(128), |at| (at.as_vec2().distance(center) < 22.0).into());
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
fn the_kernels_decide_most_pairs_and_as_the_squares_do() {
    let (mut rng, mut counts) = (seeded(1), [[0; 3]; 3]);
    for round in 0..6000 {
        // A piece against a grid, a piece against a mask, and two masks.
        let (kernel, are_masks) = (round / 3 % 3, round / 3 % 3 == 2);
        let lattices = [(); 2]
            .map(|()| if kernel == 1 { hill(&mut rng) } else { lattice(&mut rng, are_masks) });
        let [a, b] = lattices
            .each_ref()
            .map(|it| PlacedCells::new(it, pose(&mut rng) * it.placement(), TOLERANCE).unwrap());
        let DAffine2 { matrix2, translation } = pose(&mut rng);
        let form =
            [Form::Quad(matrix2), Form::Circle(rng.f64() + 0.1), Form::Ellipse(matrix2)][round % 3];
        let piece =
            Piece { convex: Convex { center: translation, form }, part: Part::CAPSULE, number: 0 };
        let (verdict, others) = if are_masks {
            (a.test_cells(&b, Level::baseline()), squares(&b))
        } else {
            (a.test_piece(&piece), [piece.convex].into())
        };

        let (squares, counts) = (squares(&a), &mut counts[kernel]);
        let overlaps = depth(&squares, &others) > TOLERANCE;
        match verdict {
            Verdict::Unclear => counts[0] += 1,
            Verdict::Miss => {
                assert!(!overlaps, "{round}");
                counts[1] += 1;
            }
            Verdict::Hit(hit) => {
                let point = [Convex::point(hit.point)];
                assert!(
                    overlaps && depth(&squares, &point).min(depth(&others, &point)) > -1e-4,
                    "{round}"
                );
                let moved = [piece.convex.moved(hit.push.normal * hit.push.depth)];
                assert!(are_masks || depth(&squares, &moved) <= TOLERANCE, "{round}");
                counts[2] += 1;
            }
        }
    }
    assert!(
        counts
            .iter()
            .all(|&[unclear, misses, hits]| misses.min(hits) > 100 && misses + hits > 2 * unclear),
        "{counts:?}"
    );
}
