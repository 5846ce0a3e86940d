use crate::game::*;

mod snap {
    use super::*;
    recipe!("dragging.snap_to_grid");

    #[test]
    fn a_body_ends_on_the_grid_with_or_without_inertia() {
        let mut rng = fastrand::Rng::with_seed(1);
        for has_inertia in [false, true] {
            let mut game = Game::with_pointer(plugin);
            let body =
                game.spawn((bevy_hit_test::OrientedRect::new(50.0, 50.0), Draggable::default()));
            if has_inertia {
                game.world_mut()
                    .entity_mut(body)
                    .insert(Inertia::default().with_damping(12.0, 12.0));
            }
            for _ in 0..15 {
                game.update();
                let (from, to) = (game.place(body), (vec2(rng.f32(), rng.f32()) - 0.5) * 200.0);
                game.press(from);
                (1..=10_u8)
                    .for_each(|step| game.move_pointer(from.lerp(to, f32::from(step) / 10.0)));
                game.release(to);
                game.steps(60);
                let (place, cell) = (game.place(body), (to / 32.0).round() * 32.0);
                assert!(
                    place % 32.0 == Vec2::ZERO && (has_inertia || place == cell),
                    "{place} for {to}"
                );
                assert!(place.distance(to) < 150.0);
            }
        }
    }
}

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
