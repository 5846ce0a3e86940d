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
