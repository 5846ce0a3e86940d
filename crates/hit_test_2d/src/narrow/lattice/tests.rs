//! The kernels against trying every pair of squares.

use fastrand::Rng;
use glam::{DAffine2, DVec2, UVec2, Vec2};

use super::PlacedCells;
use crate::Part;
use crate::geometry::Lattice;
use crate::geometry::lattice::{Area, Cells};
use crate::narrow::convex::{Convex, Form};
use crate::narrow::piece::{Piece, Verdict};
use crate::narrow::separation::separation;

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
    let (mut rng, mut counts) = (Rng::with_seed(1), [[0; 3]; 2]);
    for round in 0..4000 {
        let are_masks = round % 2 == 1;
        let lattices = [(); 2].map(|()| lattice(&mut rng, are_masks));
        let [a, b] = lattices
            .each_ref()
            .map(|it| PlacedCells::new(it, pose(&mut rng) * it.placement(), TOLERANCE).unwrap());
        let DAffine2 { matrix2, translation } = pose(&mut rng);
        let form =
            [Form::Quad(matrix2), Form::Circle(rng.f64() + 0.1), Form::Ellipse(matrix2)][round % 3];
        let piece =
            Piece { convex: Convex { center: translation, form }, part: Part::CAPSULE, number: 0 };
        let (verdict, others) = if are_masks {
            (a.test_cells(&b), squares(&b))
        } else {
            (a.test_piece(&piece), [piece.convex].into())
        };

        let (squares, counts) = (squares(&a), &mut counts[usize::from(are_masks)]);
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
        counts.iter().all(|&[unclear, misses, hits]| misses.min(hits) > unclear.max(300)),
        "{counts:?}"
    );
}
