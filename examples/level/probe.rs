//! `--at`: what is at some pixels, with no window and no graphics card.

use std::collections::BTreeSet;
use std::str::FromStr;
use std::time::Duration;

use bevy::ecs::system::RunSystemOnce;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy_ecs_ldtk::assets::LdtkProjectData;
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_hit_test::prelude::*;
use bevy_hit_test_editors::{EditorPixels, LevelLoadFailed, NoRendererPlugin};

use crate::open::{self, LevelFile};

/// From a file's loading to its shapes, a frame each: choosing levels, their entities, their layers, and a respawn.
const FRAMES_TO_SPAWN: usize = 6;

pub struct Place {
    text: String,
    pixel: Vec2,
}

impl FromStr for Place {
    type Err = &'static str;

    /// A whole number means the middle of that pixel.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |it: &str| it.trim().parse().ok().filter(|it: &f32| it.is_finite());
        let pixel = text.split_once(',').and_then(|(x, y)| Some(vec2(number(x)?, number(y)?)));
        let pixel = pixel.ok_or("it must be two numbers, as in 40,120")?;
        Ok(Self {
            text: text.into(),
            pixel: pixel.map(|it| if it.fract() == 0.0 { it + 0.5 } else { it }),
        })
    }
}

pub fn what_is_at(file: &LevelFile, places: &[Place]) -> Result<Vec<String>, String> {
    let mut app = file.app();
    let log = LogPlugin { level: Level::WARN, ..default() };
    app.add_plugins((MinimalPlugins, log, TransformPlugin, open::assets(false), NoRendererPlugin));
    crate::add_levels(&mut app, file);
    app.finish();

    let has_loaded = app.world_mut().register_system(has_loaded);
    let mut frames_since = 0;
    while frames_since < FRAMES_TO_SPAWN {
        app.update();
        let world = app.world_mut();
        if let Some(failure) = world.query::<&LevelLoadFailed>().iter(world).next() {
            return Err(failure.0.clone());
        }
        frames_since =
            if world.run_system(has_loaded).unwrap_or(false) { frames_since + 1 } else { 0 };
        std::thread::sleep(Duration::from_millis(1));
    }
    let mut line = |place: &Place| {
        let names = app.world_mut().run_system_once_with(names_at, place.pixel).unwrap_or_default();
        format!(
            "{}: {}",
            place.text,
            if names.is_empty() { "nothing".into() } else { names.join(", ") }
        )
    };
    Ok(places.iter().map(&mut line).collect())
}

fn has_loaded(
    maps: Query<&TiledMap>,
    roots: Query<&LdtkProjectHandle>,
    projects: Res<Assets<LdtkProject>>,
    server: Res<AssetServer>,
) -> bool {
    let has_levels = |project: &LdtkProject| match project.data() {
        LdtkProjectData::Standalone(_) => true,
        LdtkProjectData::Parent(project) => project
            .level_map()
            .values()
            .all(|it| !server.load_state(it.external_handle()).is_loading()),
    };
    maps.iter().any(|it| server.is_loaded_with_dependencies(&it.0))
        || roots.iter().any(|it| {
            server.is_loaded_with_dependencies(it) && projects.get(it).is_some_and(has_levels)
        })
}

fn names_at(
    In(pixel): In<Vec2>,
    levels: Query<(&EditorPixels, &GlobalTransform, Option<&LevelIid>)>,
    (roots, projects): (Query<&LdtkProjectHandle>, Res<Assets<LdtkProject>>),
    names: Query<&Name>,
    hits: HitQuery,
) -> Vec<String> {
    let first = roots.iter().find_map(|it| projects.get(it)?.iter_raw_levels().next());
    let origin = levels.iter().find(|it| it.2.map(LevelIid::get) == first.map(|it| &it.iid));
    let point = origin.map(|(pixels, place, _)| {
        place.transform_point(pixels.transform_point2(pixel).extend(0.0))
    });
    let found = point.into_iter().flat_map(|it| hits.at_point(it.xy(), HitFilter::default()));
    // A name may hold a line break.
    let printable = |name: &Name| name.replace(char::is_control, " ");
    BTreeSet::from_iter(found.filter_map(|hit| names.get(hit.entity).ok()).map(printable))
        .into_iter()
        .collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn both_samples_have_their_shapes_where_the_editor_shows_them() {
        let places = ["8,200", "100,40", "238,158", "226,146", "408,184", "168,88"]
            .map(|it| it.parse().unwrap());
        for (extension, names) in [
            ("ldtk", ["Earth", "nothing", "Slope", "nothing", "Water", "Coin"]),
            ("tmx", ["Ground", "nothing", "Ground", "nothing", "Ground/Water", "Coin"]),
        ] {
            let file = LevelFile::at(&Path::new(crate::SAMPLE).with_extension(extension)).unwrap();
            let expected = places
                .iter()
                .zip(names)
                .map(|(it, name): (&Place, _)| format!("{}: {name}", it.text));
            assert_eq!(what_is_at(&file, &places), Ok(expected.collect()));
        }
    }
}
