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
