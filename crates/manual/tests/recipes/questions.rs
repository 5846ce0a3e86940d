use crate::game::*;

recipe!("questions.react");

#[test]
fn a_reader_after_the_report_hears_in_the_same_frame() {
    let mut game = Game::with((HitTestPlugin::default(), plugin));
    let [a, b] = [(); 2].map(|()| game.spawn(HitPoints::circle(1.0)));
    game.update();
    assert_eq!(game.times_logged(&format!("{a} hit {b}")), 1);
}
