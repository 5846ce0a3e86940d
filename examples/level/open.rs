//! Loads a file from anywhere, and chooses which of its levels to show. A game would load one from `assets`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::asset::io::file::{FileAssetReader, FileWatcher};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId};
use bevy::asset::{AssetMetaCheck, AssetPath};
use bevy::prelude::*;
use bevy::tasks::IoTaskPool;
use bevy_ecs_ldtk::ldtk::{Level, WorldLayout};
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tiled::prelude::*;

#[derive(Resource, Clone)]
pub struct LevelFile {
    /// That of the whole drive, as a map may name files in any folder.
    root: PathBuf,
    path: PathBuf,
    is_ldtk: bool,
}

impl LevelFile {
    pub fn at(given: &Path) -> Result<Self, String> {
        let path = given.canonicalize().map_err(|error| format!("{given:?}: {error}"))?;
        let is_ldtk = match given.extension().map(|it| it.to_ascii_lowercase()) {
            Some(it) if it == "ldtk" || it == "tmx" => it == "ldtk",
            _ => return Err(format!("{given:?} is neither an .ldtk nor a .tmx file")),
        };
        let root = PathBuf::from(path.ancestors().last().unwrap_or(&path));
        Ok(Self { path: path.strip_prefix(&root).unwrap_or(&path).into(), root, is_ldtk })
    }

    pub fn is_sample(&self) -> bool {
        self.path.with_extension("").ends_with("assets/levels/meadow")
    }

    /// With no plugins yet.
    pub fn app(&self) -> App {
        let (root, folder) =
            (self.root.clone(), self.path.parent().map(PathBuf::from).unwrap_or_default());
        let watched = root.join(&folder);
        let source = AssetSourceBuilder::new(move || Box::new(FileAssetReader::new(&root)))
            .with_watcher(move |server| {
                // Only the file's own folder is watched, so what is heard needs its full path.
                let ((sender, changes), folder) = (async_channel::unbounded(), folder.clone());
                let forward = async move {
                    use AssetSourceEvent::*;
                    while let Ok(change) = changes.recv().await {
                        if let AddedAsset(path)
                        | ModifiedAsset(path)
                        | RenamedAsset { new: path, .. } = change
                        {
                            _ = server.send(ModifiedAsset(folder.join(path))).await;
                        }
                    }
                };
                IoTaskPool::get().spawn(forward).detach();
                Some(Box::new(
                    FileWatcher::new(watched.clone(), sender, Duration::from_millis(300)).ok()?,
                ))
            });
        let mut app = App::new();
        app.register_asset_source(AssetSourceId::Default, source).insert_resource(self.clone());
        app
    }
}

pub fn assets(watches: bool) -> AssetPlugin {
    AssetPlugin {
        watch_for_changes_override: Some(watches),
        meta_check: AssetMetaCheck::Never,
        ..default()
    }
}

/// Which of an LDtk project's levels is shown, along with all others of its world and depth.
#[derive(Resource, Default)]
pub struct Chosen(pub usize);

impl Chosen {
    pub fn level<'a>(&self, project: &'a LdtkProject) -> Option<(LevelIndices, &'a Level)> {
        project
            .iter_raw_levels_with_indices()
            .nth(self.0.checked_rem(project.iter_raw_levels().count())?)
    }
}

pub fn plugin(app: &mut App) {
    let level_spawn_behavior =
        LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors: false };
    app.insert_resource(LdtkSettings { level_spawn_behavior, ..default() })
        .init_resource::<Chosen>()
        .add_systems(Startup, load)
        .add_systems(Update, show_floor)
        .add_systems(PostUpdate, line_up.before(TransformSystems::Propagate));
}

fn load(file: Res<LevelFile>, assets: Res<AssetServer>, mut commands: Commands) {
    let path = AssetPath::from_path_buf(file.path.clone());
    if file.is_ldtk {
        commands.spawn(LdtkWorldBundle { ldtk_handle: assets.load(path).into(), ..default() });
    } else {
        commands.spawn((TiledMap(assets.load(path)), TilemapAnchor::Center));
    }
}

fn show_floor(
    root: Single<(&LdtkProjectHandle, &mut LevelSet)>,
    projects: Res<Assets<LdtkProject>>,
    chosen: Res<Chosen>,
) {
    let (handle, mut shown) = root.into_inner();
    let Some(project) = projects.get(handle) else { return };
    let floor = |(indices, level): (LevelIndices, &Level)| (indices.world, level.world_depth);
    let wanted = chosen.level(project).map(floor);
    let levels = project.iter_raw_levels_with_indices().filter(|&it| Some(floor(it)) == wanted);
    shown.set_if_neq(LevelSet::from_iids(levels.map(|(_, level)| &level.iid)));
}

/// In a linear layout, levels are saved with no place.
fn line_up(
    mut levels: Query<(&LevelIid, &mut Transform), Added<LevelIid>>,
    handle: Single<&LdtkProjectHandle>,
    projects: Res<Assets<LdtkProject>>,
) {
    let Some(project) = projects.get(*handle) else { return };
    let worlds = project.worlds().iter().map(|it| (it.world_layout, &it.levels[..]));
    for (layout, row) in worlds.chain([(project.json_data().world_layout, project.root_levels())]) {
        let way = match layout {
            Some(WorldLayout::LinearHorizontal) => Vec3::X,
            Some(WorldLayout::LinearVertical) => Vec3::NEG_Y,
            _ => continue,
        };
        for (iid, mut transform) in &mut levels {
            let Some(place) = row.iter().position(|it| it.iid == *iid.get()) else { continue };
            let sizes = row[..place].iter().map(|it| ivec3(it.px_wid, it.px_hei, 0).as_vec3());
            transform.translation += way * sizes.sum::<Vec3>();
        }
    }
}
