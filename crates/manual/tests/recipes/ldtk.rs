use crate::game::*;

recipe!("ldtk.plugin");

#[test]
fn a_hero_lands_on_a_ledge_among_the_coins() {
    let mut game = Game::with_assets(plugin);
    game.until(|game| game.count::<With<Coin>>() == 2);
    let hero = game.spawn((OrientedRect::new(8.0, 8.0), HitMover::new(WALLS), at(168.0, 200.0)));
    game.steps(1);
    game.world_mut().get_mut::<Transform>(hero).unwrap().translation.y = 0.0;
    game.steps(1);
    assert!((game.place(hero).y - 132.0).abs() < 0.1, "{}", game.place(hero));
    assert_eq!(game.times_logged("matches nothing"), 0);
}
