use crate::game::*;

recipe!("sweeps.pierce");

#[test]
fn it_hits_the_first_three_of_five_at_any_speed() {
    for speed in [3.0, 45.0, 900.0] {
        let mut game = Game::new();
        game.add_systems(Update, pierce);
        let row = [100.0, 20.0, 60.0, 80.0, 40.0]
            .map(|x| game.spawn((HitPoints::circle(6.0), at(x, 0.0))));
        let bullet = game.spawn((Piercing::default(), HitPoints::circle(1.0), Swept::default()));
        for _ in 0..40 {
            game.update();
            game.world_mut()
                .get_mut::<Transform>(bullet)
                .into_iter()
                .for_each(|mut it| it.translation.x += speed);
        }
        assert_eq!(row.map(|it| game.times_logged(&format!("pierces {it}"))), [0, 1, 1, 0, 1]);
        assert!(!game.exists(bullet));
    }
}
