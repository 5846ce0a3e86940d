//! Stored hashes of everything that the collision world reports, for each instruction set that this
//! machine has and for one and two threads. CI also runs them on wasm, in debug and in release.

use std::{vec, vec::Vec};

use fastrand::Rng;
use fearless_simd::Level;
use glam::{Affine2, UVec2, Vec2};

use super::threads::Threads;
use crate::runner::Runner;
use crate::world::{ColliderDef, CollisionWorld, Placement};
use crate::{Cell, Geometry, Grid, Layers, Mask, PointSet, Quad, convex_hull};

/// For each of the [`FIGURES`]. They change only if results change. That needs a reason, such as a
/// corrected fault.
const STORED_HASHES: [u64; 3] =
    [0x181c_3e42_98fc_3a1d, 0x6480_e163_07a7_9c91, 0xcd56_308a_8dd3_fb78];

/// What some shapes are in place of a rectangle, by their id and random vertices.
type Figure = fn(u32, [Vec2; 7]) -> Geometry;
const FIGURES: [Option<Figure>; 3] = [None, Some(outline), Some(lattice)];

fn instruction_sets() -> Vec<Level> {
    let best = CollisionWorld::default().level;
    let mut levels = vec![Level::baseline(), best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)]
            .into_iter()
            .flatten(),
    );
    levels.dedup_by_key(|level| core::mem::discriminant(level));
    levels
}

fn outline(id: u32, vertices: [Vec2; 7]) -> Geometry {
    match id % 11 {
        0 => Geometry::capsule(vertices[0], vertices[1], 4.0),
        1 => Geometry::polygon([convex_hull(vertices)]),
        2 => Geometry::polygon([vertices]),
        3 => Geometry::polyline(&vertices, (id % 2) as f32),
        _ => Ok(Geometry::default()),
    }
    .unwrap()
}

fn lattice(id: u32, vertices: [Vec2; 7]) -> Geometry {
    let is_near =
        |at: UVec2, reach| vertices.iter().any(|it| it.abs().distance(at.as_vec2()) < reach);
    let cell = |at: UVec2| {
        if at.x + at.y == id % 9 { Cell::slope(0.0, 1.0) } else { is_near(at * 4, 5.0).into() }
    };
    match id % 11 {
        0 => Geometry::from(&Grid::from_fn(UVec2::splat(5), Vec2::splat(8.0), cell).unwrap()),
        1 => Geometry::from(&Mask::from_fn(UVec2::splat(20), |at| is_near(at, 4.0)).unwrap()),
        _ => Geometry::default(),
    }
}

fn hash_of_run(level: Level, runner: &mut impl Runner, figure: Option<Figure>) -> u64 {
    const SHAPES: u32 = 20_000;
    let mut rng = Rng::with_seed(1);
    let mut vector = |reach: f32| (Vec2::new(rng.f32(), rng.f32()) - 0.5) * reach;
    let mut places: Vec<_> = (0..SHAPES).map(|_| vector(4000.0)).collect();
    let mut world = CollisionWorld { level, ..CollisionWorld::default() };
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut feed = |word: u32| hash = (hash ^ u64::from(word)).wrapping_mul(0x0100_0000_01b3);

    for every in [1, 1, 50, 50, 50, 50, 3] {
        for id in (0..SHAPES).step_by(every) {
            places[id as usize] += vector(20.0);
            let across = vector(1.0).normalize_or(Vec2::X);
            let stretch = if id % 13 == 0 { 1.5 } else { 1.0 };
            let transform =
                Affine2::from_cols(across, across.perp() * stretch, places[id as usize]);
            let points = (0..if id % 9 == 0 { 3 } else { 0 }).map(|_| (vector(20.0), 6.0));
            let points = Geometry::from(PointSet::new(points).unwrap());
            let figure =
                figure.map(|it| it(id, [(); 7].map(|()| vector(40.0)))).unwrap_or_default();
            let has_quad = id % 18 != 0 && figure.is_empty();
            let definition = ColliderDef {
                geometry: Geometry::union([points, figure]),
                layers: Layers {
                    memberships: 1 << (id % 3),
                    filters: if id % 5 == 0 { 1 } else { 7 },
                },
                body: (id % 10 < 3).then_some(id - id % 10),
                swept: id % 17 == 0,
                ..ColliderDef::default()
            };
            let quad = has_quad.then(|| Quad::new(vector(60.0)));
            world.insert(id, definition, &Placement::new(quad, transform)).unwrap();
        }
        world.step(runner).unwrap();

        world.ended().flat_map(|ended| ended.bodies).for_each(&mut feed);
        world.started().flat_map(|pair| pair.bodies).for_each(&mut feed);
        for pair in world.pairs().flatten() {
            let hit = pair.contact;
            let numbers = [
                hit.normal.x,
                hit.normal.y,
                hit.depth,
                hit.point.x,
                hit.point.y,
                hit.time_of_impact,
            ];
            let parts = [hit.part, hit.other_part].map(|part| {
                part.point()
                    .or(part.side())
                    .or(part.segment())
                    .or(part.cell().or(part.pixel()).map(|at| (at.y * 20 + at.x) as usize))
                    .map_or(part.corners().0.into(), |index| 16 + index as u32)
            });
            pair.shapes
                .into_iter()
                .chain(numbers.map(f32::to_bits))
                .chain(parts)
                .for_each(&mut feed);
        }
    }
    hash
}

#[test]
fn every_path_gives_the_stored_hash() {
    for level in instruction_sets() {
        for threads in [1, 2] {
            let hashes = FIGURES.map(|figure| hash_of_run(level, &mut Threads(threads), figure));
            assert_eq!(hashes, STORED_HASHES, "{level:?} on {threads} threads");
        }
    }
}

/// A test harness on wasm can neither print nor start threads, so `.ci/wasm-hash.mjs` calls these.
#[cfg(target_arch = "wasm32")]
#[expect(unsafe_code, reason = "the names must be exported as they are")]
mod exports {
    use super::*;

    #[unsafe(no_mangle)]
    extern "C" fn figure_count() -> usize {
        FIGURES.len()
    }

    #[unsafe(no_mangle)]
    extern "C" fn stored_hash(figure: usize) -> u64 {
        STORED_HASHES[figure]
    }

    #[unsafe(no_mangle)]
    extern "C" fn computed_hash(figure: usize) -> u64 {
        hash_of_run(CollisionWorld::default().level, &mut crate::runner::OneThread, FIGURES[figure])
    }

    #[unsafe(no_mangle)]
    extern "C" fn uses_vectors() -> bool {
        !CollisionWorld::default().level.is_fallback()
    }
}
