use crate::game::*;

recipe!("aseprite.plugin");

#[test]
fn a_punch_hits_the_other_fighter() {
    let mut game = Game::with_assets(plugin);
    let assets = game.world().resource::<AssetServer>().clone();
    game.spawn(fighter(&assets, "punch"));
    game.spawn((fighter(&assets, "idle"), at(26.0, 0.0)));
    game.until(|game| !game.world().resource::<Messages<CollisionStart>>().is_empty());
}
