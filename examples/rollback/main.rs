//! Rollback with bevy_ggrs, with no window and no network.
//!
//! A sync-test session goes back several frames in every frame, plays them again, and compares a
//! checksum over all events. The app prints the outcome and exits.

mod game;
#[cfg(test)]
mod tests;

use std::time::Duration;

use bevy::ecs::entity::{EntityHashMap, MapEntities};
use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_ggrs::{LoadWorld, LoadWorldSystems, RollbackEntityMap, SaveWorld, SaveWorldSystems};
use bevy_ggrs::{RollbackDespawned, RollbackFrameCount, prelude::*};
use bevy_hit_test::prelude::*;

use game::{Config, History};

/// All that hit testing needs of a rollback.
fn snapshots(app: &mut App) {
    app.init_resource::<HitSnapshot>()
        .rollback_resource_with_clone::<HitSnapshot>()
        .add_systems(SaveWorld, save.before(SaveWorldSystems::Snapshot))
        .add_systems(LoadWorld, load.after(LoadWorldSystems::Mapping));
}

fn save(world: &mut World) {
    world.insert_resource(HitSnapshot::take(world));
}

fn load(world: &mut World) {
    // bevy_ggrs lists some pairs the other way round. The living entity is the new one.
    let old_to_new = |(a, b)| if world.get_entity(a).is_ok() { (b, a) } else { (a, b) };
    let pairs = world.resource::<RollbackEntityMap>().iter();
    let mut map: EntityHashMap<Entity> = pairs.map(old_to_new).collect();
    let mut snapshot = world.resource::<HitSnapshot>().clone();
    snapshot.map_entities(&mut map);
    snapshot.restore(world);
}

#[derive(Resource)]
struct Mismatch(i32);

/// Goes back `distance` frames in each frame. Fails with the first frame that came out differently.
fn play(frames: i32, distance: usize, extra: fn(&mut App)) -> Result<History> {
    let session = SessionBuilder::<Config>::new()
        .with_num_players(2)?
        .with_check_distance(distance)
        .add_player(PlayerType::Local, 0)?
        .add_player(PlayerType::Local, 1)?
        .start_synctest_session()?;

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, GgrsPlugin::<Config>::default()))
        .add_plugins((
            HitTestPlugin::new(GgrsSchedule).with_despawn_marker::<RollbackDespawned>(),
            game::plugin,
            extra,
        ))
        .insert_resource(Session::SyncTest(session))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .add_observer(|it: On<SyncTestMismatch>, mut commands: Commands| {
            commands.insert_resource(Mismatch(it.current_frame));
        });
    while app.world().resource::<RollbackFrameCount>().0 < frames {
        app.update();
        if let Some(Mismatch(frame)) = app.world().get_resource() {
            return Err(format!("the checksums differ at frame {frame}").into());
        }
    }
    Ok(app.world().resource::<History>().clone())
}

fn main() -> Result {
    println!("With a snapshot, every replay agrees: {:#?}", play(3000, 7, snapshots)?);
    if let Err(error) = play(3000, 7, |_| {}) {
        println!("Without one, {error}");
    }
    Ok(())
}
