use crate::game::*;

mod wheel {
    use super::*;
    recipe!("dragging.turn_with_wheel");

    #[test]
    fn a_held_body_turns_about_the_grabbed_spot() {
        let mut game = Game::with_pointer((
            |app: &mut App| _ = app.init_resource::<AccumulatedMouseScroll>(),
            plugin,
        ));
        let body = game.spawn((bevy_hit_test::OrientedRect::new(50.0, 50.0), Draggable::default()));
        game.update();
        game.press(vec2(20.0, 0.0));
        game.move_pointer(vec2(100.0, 0.0));
        game.world_mut().resource_mut::<AccumulatedMouseScroll>().delta.y = 3.0;
        game.steps(2000);
        let transform = game.transform(body);
        assert!(transform.rotation.angle_between(Quat::from_rotation_z(200.0)) < 0.01);
        assert!(transform.transform_point(Vec3::X * 20.0).abs_diff_eq(Vec3::X * 100.0, 0.01));
        assert!(transform.rotation.is_normalized());
    }
}

mod deck {
    use super::*;
    recipe!("dragging.deal");

    #[test]
    fn a_dealt_card_follows_until_it_is_put_down() {
        let mut game = Game::with_pointer(());
        game.world_mut().spawn(bevy_hit_test::OrientedRect::new(50.0, 50.0)).observe(deal);
        game.update();
        game.press(Vec2::ZERO);
        game.move_pointer(Vec2::X * 100.0);
        game.run(put_all_down);
        game.move_pointer(Vec2::X * 200.0);
        let world = game.world_mut();
        let card = world.query_filtered::<Entity, With<Draggable>>().single(world).unwrap();
        assert!(game.place(card).abs_diff_eq(Vec2::X * 100.0, 0.01));
    }
}

mod table {
    use crate::game::*;

    recipe!("dragging.spawn_slot");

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
}
