//! A scripted run through the whole level.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_hit_test::prelude::*;

use crate::{Player, game, level::Lift};

struct Run {
    app: App,
    player: Entity,
}

impl Run {
    fn get<C: Component>(&self) -> &C {
        self.app.world().get(self.player).unwrap()
    }

    fn at(&self) -> Vec2 {
        self.get::<Transform>().translation.xy()
    }

    fn stands(&self) -> bool {
        self.get::<Touching>().floor().is_some()
    }

    /// Holds some keys until something is so.
    #[track_caller]
    fn until(&mut self, held: &[KeyCode], is_done: impl Fn(&Self) -> bool) {
        let mut keys = ButtonInput::default();
        held.iter().for_each(|&key| keys.press(key));
        self.app.insert_resource(keys);
        for _ in 0..5000 {
            self.app.update();
            self.app.world_mut().resource_mut::<ButtonInput<KeyCode>>().clear();
            assert!(!self.get::<Touching>().is_crushed());
            if is_done(self) {
                return;
            }
        }
        panic!("stuck at {}", self.at());
    }
}

#[test]
fn all_coins_can_be_had_at_any_frame_rate() {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, Space};
    for rate in [30, 60, 240] {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, game))
            .init_resource::<ButtonInput<KeyCode>>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / rate));
        app.update();
        let world = app.world_mut();
        let player = world.query_filtered::<Entity, With<Player>>().single(world).unwrap();
        let lift = world.query_filtered::<Entity, With<Lift>>().single(world).unwrap();
        let mut run = Run { app, player };

        // Over the hill, with never a hop.
        run.until(&[], Run::stands);
        run.until(&[ArrowRight], |run| {
            assert!(run.stands(), "in the air at {}", run.at());
            run.at().x > 10.0
        });
        // Up through both ledges, and down again.
        for (key, height) in [(Space, -96.0), (Space, 0.0), (ArrowDown, -96.0), (ArrowDown, -192.0)]
        {
            run.until(&[key], Run::stands);
            assert!((run.at().y - 20.0 - height).abs() < 0.05, "{rate}: {}", run.at());
        }
        run.until(&[ArrowRight], |run| run.get::<Touching>().wall().is_some());
        run.until(&[ArrowLeft], |run| run.at().x < 240.0);
        // Onto the lift when it is down, and up with it.
        let height_of_lift =
            |run: &Run| run.app.world().get::<Transform>(lift).unwrap().translation.y;
        run.until(&[], |run| height_of_lift(run) < -185.0);
        run.until(&[Space], |run| {
            run.get::<Touching>().floor().is_some_and(|it| it.entity == lift)
        });
        run.until(&[], |run| {
            assert!((run.at().y - height_of_lift(run) - 25.0).abs() < 0.05, "it lags");
            height_of_lift(run) > 94.0
        });
        run.until(&[ArrowRight], |run| run.get::<Player>().coins == 4);
    }
}
