//! A fast ball in a box of bricks, against mirrors.

use hit_test_2d::glam::{DVec2, Vec2, vec2};
use hit_test_2d::slide::{Slide, Step, Wall, slide};
use hit_test_2d::{Geometry, PointSet, Quad, Shape, glam::Affine2};

const RADIUS: f64 = 3.0;

/// The centre and half the size of each wall, and of each brick.
const BLOCKS: [[Vec2; 2]; 6] = [
    [vec2(-55.0, 0.0), vec2(5.0, 60.0)],
    [vec2(55.0, 0.0), vec2(5.0, 60.0)],
    [vec2(0.0, -55.0), vec2(60.0, 5.0)],
    [vec2(0.0, 55.0), vec2(60.0, 5.0)],
    [vec2(-10.0, 25.0), vec2(10.0, 4.0)],
    [vec2(10.0, 25.0), vec2(10.0, 4.0)],
];

/// The share of a move after which the ball touches a block, and the normal there.
fn touches(from: DVec2, way: DVec2, block: [Vec2; 2]) -> impl Iterator<Item = (f64, DVec2)> {
    let (from, half) = (from - block[0].as_dvec2(), block[1].as_dvec2());
    let sides = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|normal| {
        let share = (normal.abs().dot(half) + RADIUS - normal.dot(from)) / normal.dot(way);
        let is_on_side =
            (from + way * share).perp_dot(normal).abs() <= normal.perp().abs().dot(half);
        is_on_side.then_some((share, normal))
    });
    let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|signs| {
        let from = from - half * DVec2::from(signs);
        let (along, square) = (from.dot(way), way.length_squared());
        let share = (-along
            - (along * along - square * (from.length_squared() - RADIUS * RADIUS)).sqrt())
            / square;
        Some((share, (from + way * share) / RADIUS))
    });
    sides
        .into_iter()
        .chain(corners)
        .flatten()
        .filter(move |it| (-1e-5..1.0).contains(&it.0) && it.1.dot(way) < 0.0)
}

/// Where it ends, and whether it has met a corner.
fn by_mirrors(mut at: DVec2, mut way: DVec2) -> (Vec2, bool) {
    let mut has_met_corner = false;
    while let Some((share, normal)) =
        BLOCKS.iter().flat_map(|&it| touches(at, way, it)).min_by(|a, b| a.0.total_cmp(&b.0))
    {
        (at, way) = (at + way * share, (way * (1.0 - share)).reflect(normal.normalize()));
        has_met_corner |= normal.abs().max_element() != 1.0;
    }
    ((at + way).as_vec2(), has_met_corner)
}

#[test]
fn it_goes_where_mirrors_say_and_keeps_its_speed_for_a_hundred_thousand_steps() {
    let walls = BLOCKS.map(|[center, half]| Wall::new(Quad::new(2.0 * half).moved(center).into()));
    let ball = Geometry::from(PointSet::new([(Vec2::ZERO, RADIUS as f32)]).unwrap());
    let (mut at, mut velocity, mut last, mut strays) =
        (Vec2::ZERO, vec2(180.0, 240.0), Slide::default(), 0);
    for number in 0..100_000 {
        let mut step = Step::new(velocity).after(&last);
        step.bounce = Some(1.0);
        last = slide(&[Shape::from(&ball).at(Affine2::from_translation(at))], &walls, &step);
        let expected = (number % 10 == 0).then(|| by_mirrors(at.into(), velocity.into()));
        (at, velocity) = (at + last.offset, last.clip_velocity(velocity));
        // A corner magnifies the tolerance some hundred times, and two of them some thousand.
        match expected {
            Some((end, true)) => strays += usize::from(end.distance(at) > 0.5),
            Some((end, false)) => {
                assert!(end.distance(at) < 0.01, "{at} is not {end} in step {number}")
            }
            None => {}
        }
        assert!(at.abs().max_element() < 47.001 && !last.is_crushed, "{at} in step {number}");
    }
    assert!(strays < 50, "{strays} of 10,000");
    assert!((velocity.length() - 300.0).abs() < 0.3, "{velocity}");
}
