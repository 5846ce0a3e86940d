use crate::game::*;

recipe!("queries.look_ahead");

#[test]
fn a_guard_sees_past_other_guards() {
    let mut game = Game::new();
    game.spawn((Guard, HitPoints::circle(5.0)));
    game.spawn((Guard, HitPoints::circle(5.0), at(50.0, 0.0)));
    let thief = game.spawn((HitPoints::circle(5.0), at(105.0, 0.0)));
    game.update();
    game.run(look_ahead);
    assert_eq!(game.times_logged(&format!("sees {thief} at 100")), 1);
}

#[test]
fn a_block_turns_for_ever_in_a_flush_shaft_and_never_in_a_narrow_one() {
    for (width, turns) in [(96.0, true), (64.0, false)] {
        let mut game = Game::new();
        for side in [-0.5, 0.5] {
            game.spawn((OrientedRect::new(10.0, 500.0), at((width + 10.0) * side, 0.0)));
        }
        let block = game.spawn((Falling, OrientedRect::new(32.0, 96.0)));
        game.update();
        game.add_systems(Update, turn_block);
        for step in 0..2000 {
            let before = game.transform(block);
            game.update();
            assert_eq!(game.transform(block) != before, turns, "step {step}");
            assert!(game.world().resource::<Messages<CollisionStart>>().is_empty());
        }
    }
}

mod picking {
    use crate::game::*;

    recipe!("queries.spawn_button");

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
}
