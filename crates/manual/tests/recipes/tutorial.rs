//! The file compiles after each step, and the finished game is played.
#![expect(dead_code, reason = "`main` would open a window, and early steps leave constants unused")]

mod step_1 {
    recipe!("tutorial.level");
}

mod step_2 {
    recipe!("tutorial.hero");
}

mod step_3 {
    recipe!("tutorial.coins");
}

mod step_4 {
    recipe!("tutorial.enemies");
}

use crate::game::*;

recipe!("tutorial.sword");

fn start() -> (Game, Entity) {
    let mut game = Game::with((
        HitTestPlugin::default(),
        |app: &mut App| _ = app.init_resource::<ButtonInput<KeyCode>>(),
        level,
        hero,
        coins,
        enemies,
        sword,
    ));
    let hero =
        game.world_mut().query_filtered::<Entity, With<Hero>>().single(game.world()).unwrap();
    (game, hero)
}

fn hold(game: &mut Game, keys: &[KeyCode], steps: u32) {
    let mut input = ButtonInput::default();
    keys.iter().for_each(|&key| input.press(key));
    game.insert_resource(input).update();
    game.world_mut().resource_mut::<ButtonInput<KeyCode>>().clear();
    game.steps(steps);
}

fn put(game: &mut Game, hero: Entity, place: Vec2) {
    let mut hero = game.world_mut().entity_mut(hero);
    hero.insert(at(place.x, place.y)).get_mut::<HitMover>().unwrap().teleport();
    game.steps(2);
}

#[test]
fn the_example_is_the_finished_file() {
    let example = include_str!("../../../../examples/tutorial.rs").replace('\r', "");
    assert!(example.ends_with(include_str!(concat!(env!("OUT_DIR"), "/tutorial.sword.rs"))));
}

#[test]
fn the_hero_slides_into_a_corner_and_wins_by_collecting_every_coin() {
    let (mut game, hero) = start();
    hold(&mut game, &[KeyCode::ArrowLeft, KeyCode::ArrowUp], 120);
    assert!(game.place(hero).abs_diff_eq(vec2(-392.0, 200.0), 0.1), "{}", game.place(hero));
    assert_eq!(game.times_logged("5 coins to go"), 1);
    hold(&mut game, &[], 0);
    places('o').for_each(|coin| put(&mut game, hero, coin.translation.xy()));
    assert_eq!((game.count::<With<Coin>>(), game.times_logged("You win!")), (0, 1));
}

#[test]
fn an_enemy_catches_a_hero_that_it_sees_and_dies_on_the_sword() {
    let (mut game, hero) = start();
    let (home, lair) = (game.place(hero), places('e').last().unwrap().translation.xy());
    hold(&mut game, &[], 300);
    assert_eq!(game.times_logged("Caught!"), 0);

    put(&mut game, hero, lair - Vec2::X * 120.0);
    game.steps(100);
    assert_eq!((game.times_logged("Caught!"), game.place(hero)), (1, home));

    put(&mut game, hero, lair - Vec2::X * 195.0);
    hold(&mut game, &[KeyCode::Space], 100);
    assert_eq!((game.count::<With<Enemy>>(), game.times_logged("Caught!")), (1, 1));
    hold(&mut game, &[], 1);
    assert_eq!((game.count::<With<Sword>>(), game.count::<With<Coin>>()), (0, 6));
}
