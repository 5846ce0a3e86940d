use crate::game::*;

mod spawn {
    use super::*;
    recipe!("movers.spawn");

    #[test]
    fn the_player_lands_runs_and_jumps() {
        let mut game = Game::new();
        game.init_resource::<ButtonInput<KeyCode>>().add_systems(Update, walk);
        game.run(spawn);
        let world = game.world_mut();
        let player = world.query_filtered::<Entity, With<Player>>().single(world).unwrap();
        let mut hold = |key, steps| {
            game.world_mut().resource_mut::<ButtonInput<KeyCode>>().press(key);
            game.steps(steps);
            game.place(player)
        };
        assert!(hold(KeyCode::KeyD, 64).abs_diff_eq(vec2(150.0, -100.0), 0.05));
        assert!(hold(KeyCode::Space, 20).y > -50.0);
    }
}

mod responses {
    use crate::game::*;

    mod balls {
        use super::*;
        recipe!("movers.ball");

        #[test]
        fn twenty_fast_ones_stay_in_a_closed_box_and_keep_their_speed() {
            let (mut rng, mut game) = (fastrand::Rng::with_seed(1), Game::new());
            for side in [-100.0, 100.0] {
                game.spawn((OrientedRect::new(2.0, 202.0), at(side, 0.0)));
                game.spawn((OrientedRect::new(202.0, 2.0), at(0.0, side)));
            }
            let mut spawn = |x: f32| {
                game.spawn((ball(Vec2::from_angle(rng.f32() * 6.3) * 2000.0), at(x, x % 40.0)))
            };
            let balls: Vec<_> = (-10..10_i8).map(|it| spawn(f32::from(it) * 9.0)).collect();
            game.update();
            game.add_systems(Update, fly);
            let mut travelled = [0.0; 20];
            for step in 0..300 {
                let before: Vec<_> = balls.iter().map(|&ball| game.place(ball)).collect();
                game.update();
                for ((&ball, before), travelled) in balls.iter().zip(before).zip(&mut travelled) {
                    assert!(game.place(ball).abs().max_element() < 94.01, "in step {step}");
                    *travelled += game.place(ball).distance(before);
                }
            }
            assert!(travelled.iter().all(|&distance| distance > 6000.0), "{travelled:?}");
            let speed = |&ball: &Entity| game.world().get::<Velocity>(ball).unwrap().0.length();
            assert!(balls.iter().map(speed).all(|it| (it - 2000.0).abs() < 1.0));
        }
    }

    mod horde {
        use super::*;
        recipe!("movers.spawn_horde");

        #[test]
        fn it_gathers_round_its_goal_and_makes_no_events() {
            let mut game = Game::new();
            game.add_systems(Update, chase).add_observer(|_: On<CollisionStart>| info!("a pair"));
            game.run(spawn_horde);
            game.steps(300);
            let world = game.world_mut();
            let places: Vec<_> =
                world.query::<&Transform>().iter(world).map(|it| it.translation.xy()).collect();
            for (nth, place) in places.iter().enumerate() {
                assert!(place.distance(Vec2::X * 200.0) < 70.0, "{place}");
                assert!(places[..nth].iter().all(|it| it.distance(*place) > 13.0));
            }
            assert_eq!((places.len(), game.times_logged("a pair")), (30, 0));
        }
    }
}

mod smooth_game {
    use bevy::time::TimeUpdateStrategy;

    use crate::game::*;

    recipe!("movers.smooth_game");

    #[test]
    fn the_hero_moves_in_every_frame_and_stops_at_a_wall() {
        let mut game = Game::with((smooth_game, TransformEasingPlugin));
        game.insert_resource(TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(
            5,
        )));
        game.spawn((OrientedRect::new(4.0, 99.0), at(60.0, 0.0)));
        let hero = game
            .world_mut()
            .query_filtered::<Entity, With<HitMover>>()
            .single(game.world())
            .unwrap();
        game.steps(10);
        for _ in 0..8 {
            let before = game.place(hero).x;
            game.steps(1);
            assert!((game.place(hero).x - before - 1.0).abs() < 0.01);
        }
        game.steps(100);
        assert!((game.place(hero).x - 50.0).abs() < 0.1);
    }
}

mod crates {
    use super::*;
    recipe!("movers.hero");

    #[test]
    fn the_hero_pushes_a_row_up_to_a_wall() {
        let mut game = Game::new();
        let walls = HitLayers::new(WALLS, HitLayers::NONE);
        game.spawn((OrientedRect::new(20.0, 100.0), walls, at(110.0, 0.0)));
        let row = [
            game.spawn((hero(), at(0.0, 0.0))),
            game.spawn((wooden_crate(), at(30.0, 0.0))),
            game.spawn((wooden_crate(), at(60.0, 0.0))),
        ];
        for _ in 0..50 {
            game.steps(1);
            game.world_mut().get_mut::<Transform>(row[0]).unwrap().translation.x += 3.0;
        }
        game.steps(1);
        assert_eq!(row.map(|it| game.place(it).x.round()), [62.0, 76.0, 92.0]);
    }
}
