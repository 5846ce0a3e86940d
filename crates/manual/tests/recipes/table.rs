use crate::game::*;

recipe!("table.spawn_slot");

#[test]
fn a_weapon_goes_back_from_a_miss_and_is_centred_in_the_slot() {
    let mut game = Game::with_pointer(());
    game.run(spawn_slot);
    for (to, end, drops) in [(vec2(100.0, 0.0), 0.0, 0), (vec2(220.0, 20.0), 200.0, 1)] {
        game.update();
        game.press(Vec2::ZERO);
        game.move_pointer(to);
        game.release(to);
        game.steps(30);
        assert_eq!(game.count_at(end + 19.0, 0.0), 1 + drops);
        assert_eq!(game.times_logged("landed on"), drops);
    }
}
