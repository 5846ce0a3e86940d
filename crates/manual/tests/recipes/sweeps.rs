use crate::game::*;

recipe!("sweeps.bounce");

#[test]
fn twenty_fast_balls_stay_in_a_closed_box_for_half_a_minute() {
    for (seed, angle) in [(1, 0.0), (2, 0.4)] {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut game = Game::with(plugin);
        let room = game.spawn(Transform::from_rotation(Quat::from_rotation_z(angle)));
        for side in [-100.0, 100.0] {
            game.spawn((OrientedRect::new(2.0, 202.0), at(side, 0.0), ChildOf(room)));
            game.spawn((OrientedRect::new(202.0, 2.0), at(0.0, side), ChildOf(room)));
        }
        let ball = |index: u8| {
            let place = at(f32::from(index % 5) * 20.0 - 40.0, f32::from(index / 5) * 20.0 - 30.0);
            let velocity = Velocity(Vec2::from_angle(rng.f32() * 6.3) * 2000.0);
            game.spawn((HitPoints::circle(5.0), Swept::starting_at(place), place, velocity))
        };
        let balls: Vec<_> = (0..20).map(ball).collect();

        let mut travelled = [0.0; 20];
        for step in 0..30 * 64 {
            let before: Vec<_> = balls.iter().map(|&ball| game.place(ball)).collect();
            game.update();
            for ((&ball, before), travelled) in balls.iter().zip(before).zip(&mut travelled) {
                let in_room = Vec2::from_angle(-angle).rotate(game.place(ball));
                assert!(in_room.abs().max_element() < 94.01, "{in_room} in step {step}");
                *travelled += game.place(ball).distance(before);
            }
        }
        // None is stuck.
        assert!(travelled.iter().all(|&distance| distance > 30_000.0), "{travelled:?}");
    }
}
