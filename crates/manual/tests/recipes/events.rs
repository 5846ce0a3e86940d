use crate::game::*;

mod shoot_down {
    use super::*;
    recipe!("events.shoot_down");

    #[test]
    fn one_bullet_takes_two_enemies_and_spares_the_rest() {
        let mut game = Game::new();
        game.add_systems(Update, shoot_down);
        let bullet = game.spawn((Bullet, HitPoints::circle(2.0)));
        let [left, right, far] = [-5.0, 5.0, 14.0]
            .map(|x| game.spawn((Enemy, OrientedRect::new(10.0, 10.0), at(x, 0.0))));
        game.steps(3);
        assert_eq!(
            [bullet, left, right, far].map(|it| game.exists(it)),
            [false, false, false, true]
        );
    }
}

mod coin {
    use super::*;
    recipe!("events.spawn_coin");

    #[test]
    fn a_coin_goes_when_two_reach_it_at_once() {
        let mut game = Game::new();
        game.run(spawn_coin);
        game.update();
        assert_eq!(game.count_at(0.0, 0.0), 1);
        let players = [-10.0, 10.0].map(|x| game.spawn((HitPoints::circle(4.0), at(x, 0.0))));
        game.steps(2);
        assert!(game.count_at(0.0, 0.0) == 0 && players.iter().all(|&it| game.exists(it)));
    }
}

mod sweeps {
    use crate::game::*;

    recipe!("events.pierce");

    #[test]
    fn it_hits_the_first_three_of_five_at_any_speed() {
        for speed in [3.0, 45.0, 900.0] {
            let mut game = Game::new();
            game.add_systems(Update, pierce);
            let row = [100.0, 20.0, 60.0, 80.0, 40.0]
                .map(|x| game.spawn((HitPoints::circle(6.0), at(x, 0.0))));
            let bullet =
                game.spawn((Piercing::default(), HitPoints::circle(1.0), Swept::default()));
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
}
