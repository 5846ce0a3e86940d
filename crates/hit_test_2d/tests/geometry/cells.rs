//! Cells as people draw them, and grids whose cells lie on each other.

use fastrand::Rng;
use hit_test_2d::glam::{Affine2, DAffine2, DVec2, UVec2, Vec2, uvec2, vec2};
use hit_test_2d::{Cell, contact, distance};

use crate::cases::figure;
use crate::figure::Figure;
use crate::plan::{Plan, tile};
use crate::random::{Sample, distortion, dot, within};
use crate::reference::{Outline, any_overlap};
use crate::test_seeds::seeded;

/// It fills the square from 0 to 1.
fn alone(cell: &Cell) -> Sample {
    figure(Figure::Grid(Plan::from_fn(UVec2::ONE, Vec2::ONE, |_| cell.clone())))
        .moved(Vec2::splat(0.5))
}

#[test]
fn a_polygon_that_reaches_out_of_its_cell_is_clipped() {
    let spike = Cell::polygon([vec2(-0.003, 0.0), vec2(1.003, 0.0), vec2(0.5, 1.003)]).unwrap();
    let bounds = alone(&spike).shape().bounds().unwrap();
    assert_eq!((bounds.min, bounds.max), (Vec2::ZERO, Vec2::ONE));
    let around = [vec2(-0.1, -0.1), vec2(1.1, -0.1), vec2(1.1, 1.1), vec2(-0.1, 1.1)];
    assert_eq!(Cell::polygon(around), Ok(Cell::SOLID));
}

#[test]
fn a_union_of_clipped_polygons_holds_what_any_of_them_does() {
    let (mut rng, mut held) = (seeded(1), 0);
    for _ in 0..300 {
        let mut ring = || {
            let center = within(&mut rng, 0.5) + 0.5;
            [(); 4].map(|()| center + within(&mut rng, 0.5))
        };
        let rings = [ring(), ring(), ring()];
        let union = Cell::union(rings.map(|ring| Cell::polygon(ring).unwrap())).unwrap();
        // This is how it is stored.
        assert_eq!(
            union
                .vertices()
                .map(|it| Cell::polygon(it.iter().copied()).unwrap())
                .unwrap_or(union.clone()),
            union
        );
        let plain = rings
            .map(|ring| Outline::even_odd(&[ring.map(DVec2::from).into()], DAffine2::IDENTITY))
            .concat();
        let union = alone(&union);
        for point in [(); 30].map(|()| within(&mut rng, 0.499) + 0.5) {
            if let Some(is_held) = any_overlap(&plain, &dot(point).outlines(), 1e-4) {
                assert_eq!(union.shape().contains(point), is_held, "{point} in {rings:?}");
                held += usize::from(is_held);
            }
        }
    }
    assert!(held > 500, "{held}");
}

#[test]
fn halves_make_a_whole_that_is_one_way_only_if_both_are() {
    let (low, high) = (Cell::slope(0.0, 1.0), Cell::slope(0.0, 1.0).turned(2));
    assert_eq!(Cell::union([&low.one_way(), &high]), Ok(Cell::SOLID));
    assert!(Cell::union([low.one_way(), high.one_way(), Cell::EMPTY]).unwrap().is_one_way());
    assert_eq!(Cell::union([false; 2]), Ok(Cell::EMPTY));
}

/// Rock, and water wherever there is none, with the water's grid some cells aside and smaller.
fn layers(rng: &mut Rng, size: UVec2, inset: UVec2) -> [Plan; 2] {
    let slope = Cell::slope(0.0, 1.0);
    let mut rock = Plan::from_fn(size, Vec2::splat(16.0), |_| {
        [Cell::EMPTY, Cell::SOLID, slope.clone()][rng.usize(..3)].clone()
    });
    let water = Plan::from_fn(size - inset, rock.step, |at| match rock.cell(at + inset) {
        cell if *cell == slope => slope.turned(2),
        cell => cell.is_empty().into(),
    });
    [rock, water]
}

#[test]
fn the_point_of_two_grids_is_in_both_where_their_overlap_has_a_thin_arm() {
    let pan = [(0.0, 0.0), (1.0, 0.0), (1.0, 0.001), (0.4, 0.001), (0.4, 0.9), (0.0, 0.9)];
    let [pan, solid] = [Cell::polygon(pan.map(Vec2::from)).unwrap(), Cell::SOLID].map(|cell| {
        figure(Figure::Grid(Plan::from_fn(UVec2::ONE, Vec2::splat(16.0), |_| cell.clone())))
    });
    let hit = contact(&pan.shape(), &solid.shape()).unwrap();
    assert!(pan.shape().contains(hit.point) && solid.shape().contains(hit.point), "{hit:?}");
}

#[test]
fn a_line_that_is_drawn_there_and_back_is_no_part_of_a_cell() {
    let ring = [(1.0, 1.0), (0.0, 0.0), (1.0, 1.0), (1.0, 0.0), (0.0, 1.0)];
    let cell = Cell::polygon(ring.map(Vec2::from)).unwrap();
    let grid = figure(Figure::Grid(Plan::from_fn(UVec2::ONE, Vec2::splat(16.0), |_| cell.clone())));
    assert!(grid.shape().contains(Vec2::splat(2.0)) && !grid.shape().contains(Vec2::splat(-2.0)));
}

#[test]
fn layers_of_a_map_hit_only_where_a_cell_is_in_both() {
    let (mut rng, mut hits) = (seeded(1), 0);
    // As outlines, the large ones would take minutes.
    for round in 0..60 {
        let size =
            if round == 0 { uvec2(700, 300) } else { uvec2(rng.u32(80..150), rng.u32(80..150)) };
        let inset = uvec2(rng.u32(..70), rng.u32(..70));
        let place = Some(distortion(&mut rng))
            .filter(|it| it.matrix2.determinant().abs() > 0.1)
            .unwrap_or(Affine2::IDENTITY);
        let placed = |plan: &Plan, shift: UVec2| {
            figure(Figure::Grid(plan.clone())).moved(shift.as_vec2() * 8.0).under(place)
        };
        let [rock, mut water] = layers(&mut rng, size, inset);
        let solid = placed(&rock, UVec2::ZERO);
        assert_eq!(contact(&solid.shape(), &placed(&water, inset).shape()), None);

        let at = uvec2(rng.u32(..water.size.x), rng.u32(..water.size.y));
        *water.cell(at) = if rng.bool() { Cell::SOLID } else { tile(&mut rng) };
        let (leak, cell) = (alone(water.cell(at)), alone(rock.clone().cell(at + inset)));
        let wet = placed(&water, inset);
        let found = contact(&solid.shape(), &wet.shape());
        assert_ne!(any_overlap(&leak.outlines(), &cell.outlines(), 1e-3), Some(found.is_none()));
        let Some(hit) = found else { continue };
        assert_eq!((hit.part.cell(), hit.other_part.cell()), (Some(at + inset), Some(at)));
        let gaps = [solid, wet].map(|it| distance(&it.shape(), &dot(hit.point).shape()).unwrap());
        assert!(gaps.iter().all(|&gap| gap < 1e-3), "{gaps:?} {hit:?} {:?}", water.cell(at));
        assert!(hit.depth > 0.0 && hit.normal.is_normalized());
        hits += 1;
    }
    assert!(hits > 15, "{hits}");
}
