use crate::game::*;

recipe!("picking.spawn_button");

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
