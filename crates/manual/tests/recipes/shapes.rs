use crate::game::*;

mod spawn {
    use super::*;
    recipe!("shapes.spawn");

    #[test]
    fn each_shape_is_where_its_comment_says() {
        let mut game = Game::new();
        game.run(spawn);
        game.update();
        let counts = [(0.0, 0.0), (180.0, 25.0), (0.0, 45.0), (-50.0, -30.0)]
            .map(|(x, y)| game.count_at(x, y));
        assert_eq!(counts, [4, 1, 1, 1]);
    }
}

mod ship {
    use super::*;
    recipe!("shapes.spawn_ship");

    #[test]
    fn its_parts_are_found_as_one_and_do_not_hit_each_other() {
        let mut game = Game::new();
        game.run(spawn_ship);
        game.update();
        assert_eq!([0.0, 40.0, 50.0].map(|x| game.count_at(x, -10.0)), [1, 1, 0]);
        assert!(game.world().resource::<Messages<Collision>>().is_empty());
    }
}

mod fighter {
    use super::*;
    recipe!("shapes.spawn_fighter");

    #[test]
    fn a_punch_starts_a_pair_with_a_rival_who_already_touches() {
        let mut game = Game::new();
        game.run(spawn_fighter);
        game.spawn((OrientedRect::new(40.0, 90.0), at(35.0, 0.0)));
        game.add_observer(|_: On<CollisionStart>| info!("one side"));
        game.update();
        assert_eq!(game.times_logged("one side"), 2);
        game.run(throw_punch);
        game.update();
        assert_eq!(game.times_logged("one side"), 4);
    }
}

mod bounce {
    use super::*;
    recipe!("shapes.bounce");

    #[test]
    fn twenty_fast_balls_stay_in_a_closed_box_for_half_a_minute() {
        for (seed, angle) in [(1, 0.0), (2, 0.4)] {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut game = Game::with(plugin);
            let room = game.spawn(Transform::from_rotation(Quat::from_rotation_z(angle)));
            for side in [-100.0, 100.0] {
                game.spawn((OrientedRect::new(2.0, 202.0), at(side, 0.0), ChildOf(room)));
                game.spawn((OrientedRect::new(202.0, 2.0), at(0.0, side), ChildOf(room)));
            }
            let ball = |index: u8| {
                let place =
                    at(f32::from(index % 5) * 20.0 - 40.0, f32::from(index / 5) * 20.0 - 30.0);
                let velocity = Velocity(Vec2::from_angle(rng.f32() * 6.3) * 2000.0);
                game.spawn((HitPoints::circle(5.0), Swept::starting_at(place), place, velocity))
            };
            let balls: Vec<_> = (0..20).map(ball).collect();

            let mut travelled = [0.0; 20];
            for step in 0..30 * 64 {
                let before: Vec<_> = balls.iter().map(|&ball| game.place(ball)).collect();
                game.update();
                for ((&ball, before), travelled) in balls.iter().zip(before).zip(&mut travelled) {
                    let in_room = Vec2::from_angle(-angle).rotate(game.place(ball));
                    assert!(in_room.abs().max_element() < 94.01, "{in_room} in step {step}");
                    *travelled += game.place(ball).distance(before);
                }
            }
            // None is stuck.
            assert!(travelled.iter().all(|&distance| distance > 30_000.0), "{travelled:?}");
        }
    }
}

mod level {
    use super::*;
    recipe!("shapes.spawn_level");

    #[test]
    fn each_shape_is_where_its_comment_says() {
        let mut game = Game::new();
        game.run(spawn_level);
        game.update();
        let inside =
            [(0.0, 17.0), (60.0, 22.0), (110.0, 0.0), (-60.0, 33.0), (0.0, 71.0), (0.0, -61.0)];
        assert_eq!(inside.map(|(x, y)| game.count_at(x, y)), [1; 6]);
        let outside = [(0.0, 19.0), (90.0, 0.0), (-60.0, 36.0), (-81.0, 0.0), (0.0, -63.0)];
        assert_eq!(outside.map(|(x, y)| game.count_at(x, y)), [0; 5]);
    }
}
