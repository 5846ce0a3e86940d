use crate::game::*;

mod asking {
    use super::*;
    recipe!("queries.look_ahead");

    #[test]
    fn a_guard_sees_past_other_guards() {
        let mut game = Game::new();
        game.spawn((Guard, HitPoints::circle(5.0)));
        game.spawn((Guard, HitPoints::circle(5.0), at(50.0, 0.0)));
        let thief = game.spawn((HitPoints::circle(5.0), at(105.0, 0.0)));
        game.update();
        game.run(look_ahead);
        assert_eq!(game.times_logged(&format!("sees {thief} at 100")), 1);
    }

    #[test]
    fn a_block_turns_for_ever_in_a_flush_shaft_and_never_in_a_narrow_one() {
        for (width, turns) in [(96.0, true), (64.0, false)] {
            let mut game = Game::new();
            for side in [-0.5, 0.5] {
                game.spawn((OrientedRect::new(10.0, 500.0), at((width + 10.0) * side, 0.0)));
            }
            let block = game.spawn((Falling, OrientedRect::new(32.0, 96.0)));
            game.update();
            game.add_systems(Update, turn_block);
            for step in 0..2000 {
                let before = game.transform(block);
                game.update();
                assert_eq!(game.transform(block) != before, turns, "step {step}");
                assert!(game.world().resource::<Messages<CollisionStart>>().is_empty());
            }
        }
    }
}

mod button {
    use super::*;
    recipe!("queries.spawn_button");

    #[test]
    fn it_is_clicked_within_its_turned_outline() {
        let mut game = Game::with_pointer(());
        game.run(spawn_button);
        game.update();
        for (spot, clicks) in [(vec2(90.0, -25.0), 0), (vec2(90.0, 40.0), 1)] {
            game.press(spot);
            game.release(spot);
            assert_eq!(game.times_logged("was clicked"), clicks);
        }
    }
}

mod sliding {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;
    recipe!("queries.slide");

    /// Where a circle of radius 8 is after each of many equal pushes.
    fn push(game: &mut Game, from: Vec2, motion: Vec2, steps: usize) -> Vec<Vec2> {
        game.update();
        let walk = move |hits: HitQuery| {
            let (shape, mut at) = (HitPoints::circle(8.0), at(from.x, from.y));
            let step = |_| {
                slide(&hits, &shape, &mut at, motion, HitFilter::default());
                assert_eq!(hits.overlapping(&shape, at, HitFilter::default()), []);
                at.translation.xy()
            };
            (0..steps).map(step).collect::<Vec<_>>()
        };
        game.world_mut().run_system_once(walk).unwrap()
    }

    /// Two thin walls that meet at the origin, and open toward −x by so many degrees.
    fn corner(degrees: f32) -> Game {
        let mut game = Game::new();
        for side in [-1.0, 1.0] {
            let wall = OrientedRect::new(600.0, 2.0).with_offset(vec2(-300.0, side));
            game.spawn((
                wall,
                Transform::from_rotation(Quat::from_rotation_z(-side * degrees.to_radians() / 2.0)),
            ));
        }
        game
    }

    #[test]
    fn it_comes_to_rest_in_any_wedge_or_corner() {
        for degrees in [10.0, 20.0, 45.0, 90.0, 120.0, 170.0] {
            for motion in [vec2(4.0, 0.0), vec2(4.0, 0.2), vec2(300.0, -10.0), vec2(0.1, 0.0)] {
                let way = push(&mut corner(degrees), vec2(-150.0, 2.0), motion, 6000);
                let rest = vec2(-8.0 / (degrees.to_radians() / 2.0).sin(), 0.0);
                assert!(way[5999].distance(rest) < 0.5, "{degrees}°, {motion}: {}", way[5999]);
                assert!(
                    way[3000..].iter().all(|&place| place == way[5999]),
                    "{degrees}°, {motion}: {:?}",
                    &way[5996..]
                );
            }
        }
    }

    #[test]
    fn it_runs_along_turned_tiles_without_catching() {
        for angle in [0.0, 0.3, 2.0] {
            let (mut game, along) = (Game::new(), Vec2::from_angle(angle));
            for tile in 0..400_u16 {
                let place = along.rotate(vec2(f32::from(tile) * 16.0, -8.0));
                game.spawn((OrientedRect::new(16.0, 16.0).with_angle(angle), at(place.x, place.y)));
            }
            let way =
                push(&mut game, along.rotate(vec2(0.0, 8.0)), along.rotate(vec2(2.0, -4.0)), 3000);
            let end = Vec2::from_angle(-angle).rotate(way[2999]);
            assert!(end.abs_diff_eq(vec2(6000.0, 8.0), 6.0), "{angle}: {end}");
        }
    }
}
