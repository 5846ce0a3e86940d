use crate::game::*;

recipe!("tiled.plugin");

#[test]
fn a_hero_lands_on_a_ledge_among_the_coins() {
    let mut game = Game::with_assets(plugin);
    game.until(|game| game.count::<With<Coin>>() == 6);
    let hero = game.spawn((OrientedRect::new(8.0, 8.0), HitMover::new(WALLS), at(160.0, 192.0)));
    game.steps(1);
    game.world_mut().get_mut::<Transform>(hero).unwrap().translation.y = 0.0;
    game.steps(1);
    assert!((game.place(hero).y - 124.0).abs() < 0.1, "{}", game.place(hero));
    assert_eq!(game.times_logged("matches nothing"), 0);
}

#[test]
fn spikes_are_no_walls() {
    let mut game = Game::with_assets(plugin);
    game.until(|game| game.count::<With<Spikes>>() == 1);
    let world = game.world_mut();
    let layers = world.query_filtered::<&HitLayers, With<Spikes>>().single(world).unwrap();
    assert_eq!(*layers, HitLayers::default());
}

mod placing {
    use crate::game::*;
    recipe!("tiled.spawn_hero");

    #[test]
    fn one_hero_starts_at_the_pixel_once_the_map_has_shapes() {
        let mut game = Game::with_assets(super::plugin);
        game.add_systems(Update, spawn_hero);
        game.until(|game| game.count::<With<HitMover>>() == 1);
        assert!(game.count::<With<HitGrid>>() > 0);
        game.steps(3);
        let world = game.world_mut();
        let hero = world.query_filtered::<Entity, With<HitMover>>().single(world).unwrap();
        assert_eq!(game.place(hero), vec2(40.0, 14.0 * 16.0 - 100.0) - 8.0);
    }
}
