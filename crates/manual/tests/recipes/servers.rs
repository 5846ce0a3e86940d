use crate::game::*;

mod rooms {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;
    recipe!("servers.open_room");

    #[test]
    fn its_floor_is_found_only_in_its_space() {
        let mut game = Game::new();
        game.run(open_room);
        game.update();
        assert!(game.world_mut().run_system_once_with(is_blocked, Vec2::ZERO).unwrap());
        assert_eq!(game.count_at(0.0, 0.0), 0);
    }
}

mod lag {
    use super::*;
    recipe!("servers.remember");

    #[test]
    fn a_late_shot_hits_where_the_runner_was() {
        let mut game = Game::with(plugin);
        let shooter = game.spawn(HitPoints::circle(5.0));
        let runner = game.spawn((HitPoints::circle(5.0), at(100.0, -200.0)));
        for _ in 0..26 {
            game.world_mut().get_mut::<Transform>(runner).unwrap().translation.y += 10.0;
            game.update();
        }
        let judge =
            |late| victim(game.world().resource(), late, shooter, Ray2d::new(Vec2::ZERO, Dir2::X));
        assert_eq!([0, 5, 6, 99].map(judge), [None, None, Some(runner), None]);
    }
}
