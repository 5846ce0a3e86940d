//! Random walks through clutter of all kinds, in closed rooms.

use std::f32::consts::TAU;

use hit_test_2d::contact;
use hit_test_2d::glam::{Affine2, Vec2, vec2};
use hit_test_2d::world::Filter;

use crate::cases::{figure, rect, scene};
use crate::figure::Figure;
use crate::random::{Sample, between, within};
use crate::reference::any_overlap;
use crate::slides::Room;
use crate::test_seeds::seeded;

const HALF: f32 = 90.0;

/// Four thin boxes, a bare line or a frame.
fn fence(kind: usize) -> Vec<Sample> {
    let ring = |half: f32| {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|it| Vec2::from(it) * half)
            .to_vec()
    };
    let side = |turns: u8| {
        rect(vec2(2.0 * HALF + 1.0, 0.5), 0.0, HALF)
            .under(Affine2::from_angle(f32::from(turns) * TAU / 4.0))
    };
    match kind % 3 {
        0 => (0..4).map(side).collect(),
        1 => vec![figure(Figure::Polyline([ring(HALF), vec![Vec2::splat(-HALF)]].concat(), 0.0))],
        _ => vec![figure(Figure::Polygon(vec![ring(HALF), ring(HALF + 2.0)]))],
    }
}

#[test]
fn a_mover_never_ends_inside_leaves_the_room_or_stalls() {
    let rounds = 12 * Sample::KINDS;
    let (mut rng, mut blocked, mut free) = (seeded(1), 0, 0);
    for round in 0..rounds {
        // In pixels, in metres, and far from the origin.
        let (scale, center) = [(1.0, Vec2::ZERO), (0.02, Vec2::ONE), (1.0, vec2(3e4, -1e4))]
            [round / Sample::KINDS % 3];
        let place =
            Affine2::from_scale_angle_translation(Vec2::splat(scale), rng.f32() * TAU, center);
        let mover = Sample::of_kind(&mut rng, round % Sample::KINDS, 1.0)
            .under(Affine2::from_scale(Vec2::splat(0.4)));
        let is_clear =
            |wall: &Sample| any_overlap(&wall.outlines(), &mover.outlines(), 0.5) == Some(false);
        let clutter = (0..14).map(|_| Sample::random(&mut rng, HALF)).filter(is_clear);
        let walls: Vec<_> =
            fence(round).into_iter().chain(clutter).map(|it| it.under(place)).collect();
        let (world, outlines) =
            (scene(&walls), walls.iter().flat_map(Sample::outlines).collect::<Vec<_>>());
        let margin = f64::from(1e-3 * scale + 2e-6 * center.x);

        let has_area = contact(&mover.shape(), &mover.shape()).is_some_and(|it| it.depth > 0.1)
            && mover.is_convex();
        let mut room = Room::new(mover.under(place), walls);
        room.step.up = rng.bool().then_some(Vec2::Y);
        room.step.step_height = if rng.bool() { 4.0 * scale } else { 0.0 };
        let mut wish = Vec2::ZERO;
        for step in 0..120 {
            if step % 8 == 0 {
                wish = within(&mut rng, 1.0)
                    * [0.3, 5.0, 30.0, 2000.0][rng.usize(..4)]
                    * between(&mut rng, 0.5, 1.0)
                    * scale;
            }
            let reach = wish.length() + 0.5 * scale;
            let is_free = world
                .in_space(0)
                .cast_shape(&room.mover.shape(), wish, reach, Filter::ALL)
                .is_none();
            let (before, had_floor) = (room.mover.clone(), room.step.floor.is_some());
            let slid = room.go(wish.x, wish.y);
            let case = || format!("{round} {step}: {before:?} by {wish}: {slid:?}");

            let inside =
                room.walls.iter().find_map(|wall| contact(&wall.shape(), &room.mover.shape()));
            assert!(!slid.is_crushed && inside.is_none(), "{inside:?} in {}", case());
            assert_ne!(
                any_overlap(&outlines, &room.mover.outlines(), margin),
                Some(true),
                "{}",
                case()
            );
            let middle = room.mover.shape().bounds().unwrap().center();
            assert!(
                place.inverse().transform_point2(middle).abs().max_element() < HALF + 5.0,
                "{}",
                case()
            );
            // Thin things pass through each other in a cast, and the ground draws a walker down.
            if is_free && !had_floor && slid.touches.is_empty() {
                assert!(slid.offset.distance(wish) <= 4.0 * margin as f32, "{}", case());
                free += 1;
            }
            if is_free && has_area {
                assert!(slid.offset.dot(wish) > 0.5 * wish.x * wish.x, "{}", case());
            }
            blocked += usize::from(!slid.touches.is_empty());
        }
    }
    assert!(blocked > 30 * rounds && free > 20 * rounds, "{blocked} {free}");
}
