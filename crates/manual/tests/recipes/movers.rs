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
