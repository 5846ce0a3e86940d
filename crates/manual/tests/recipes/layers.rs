use crate::game::*;

mod ship {
    use super::*;
    recipe!("layers.spawn_ship");

    #[test]
    fn its_parts_are_found_as_one_and_do_not_hit_each_other() {
        let mut game = Game::new();
        game.run(spawn_ship);
        game.update();
        assert_eq!([0.0, 40.0, 50.0].map(|x| game.count_at(x, -10.0)), [1, 1, 0]);
        assert!(game.world().resource::<Messages<Collision>>().is_empty());
    }
}

mod fighter {
    use super::*;
    recipe!("layers.spawn_fighter");

    #[test]
    fn a_punch_starts_a_pair_with_a_rival_who_already_touches() {
        let mut game = Game::new();
        game.run(spawn_fighter);
        game.spawn((OrientedRect::new(40.0, 90.0), at(35.0, 0.0)));
        game.add_observer(|_: On<CollisionStart>| info!("one side"));
        game.update();
        assert_eq!(game.times_logged("one side"), 2);
        game.run(throw_punch);
        game.update();
        assert_eq!(game.times_logged("one side"), 4);
    }
}

mod swing {
    use super::*;
    recipe!("layers.strike");

    #[test]
    fn each_victim_is_struck_once_in_each_swing() {
        let mut game = Game::new();
        game.add_systems(Update, strike);
        let fighter = game.spawn((
            HitGroup,
            HitPoints::circle(5.0),
            children![(HitPoints::circle(5.0), at(20.0, 0.0))],
        ));
        let barrel = game.spawn((HitPoints::circle(5.0), at(40.0, 0.0)));
        let blade = game.spawn(HitPoints::circle(3.0));
        for swing in 1..=2 {
            game.world_mut().entity_mut(blade).insert(Swing::default());
            for x in [0.0, 10.0, 20.0, 40.0, 90.0, 40.0, 0.0, 90.0] {
                game.world_mut().entity_mut(blade).insert(at(x, 0.0));
                game.update();
            }
            assert_eq!(
                [fighter, barrel].map(|it| game.times_logged(&format!("strikes {it}"))),
                [swing; 2]
            );
        }
    }
}
