//! What the loader needs help with, to open and reload every project that LDtk saves.

use bevy::asset::LoadContext;
use bevy::prelude::*;
use bevy_ecs_ldtk::assets::LdtkProjectData;
use bevy_ecs_ldtk::ldtk::*;
use bevy_ecs_ldtk::prelude::{
    LdtkExternalLevel, LdtkProject, LdtkProjectHandle, LevelIid, Respawn,
};
use serde_json::{Value, json, to_value};

use crate::level::LevelFile;

impl LevelFile for LdtkProject {
    type Holder = LdtkProjectHandle;
    type Respawn = Respawn;

    fn holder(handle: Handle<Self>) -> LdtkProjectHandle {
        handle.into()
    }

    /// The loader wants every setting of the latest LDtk, so those that are newer than the file get their
    /// defaults. What a level holds is never made up.
    async fn mend(file: Vec<u8>, _: &mut LoadContext<'_>) -> Result<Vec<u8>> {
        let mut project: Value =
            serde_json::from_slice(file.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&file))?;
        if !["jsonVersion", "defs", "levels"].iter().all(|key| project.get(key).is_some()) {
            return Err(
                "it is no LDtk project, as it lacks `jsonVersion`, `defs` or `levels`".into()
            );
        }
        let (field, opaque) = (to_value(FieldDefinition::default())?, json!({ "a": 1.0 }));
        for (path, defaults) in [
            ("", to_value(LdtkJson::default())?),
            ("toc", to_value(LdtkTableOfContentEntry::default())?),
            ("defs/entities", to_value(EntityDefinition::default())?),
            ("defs/entities/fieldDefs", field.clone()),
            ("defs/levelFields", field),
            ("defs/enums", to_value(EnumDefinition::default())?),
            ("defs/externalEnums", to_value(EnumDefinition::default())?),
            ("defs/tilesets", to_value(TilesetDefinition::default())?),
            ("defs/layers", to_value(LayerDefinition::default())?),
            ("defs/layers/intGridValues", to_value(IntGridValueDefinition::default())?),
            ("defs/layers/autoRuleGroups", to_value(AutoLayerRuleGroup::default())?),
            ("defs/layers/autoRuleGroups/rules", to_value(AutoLayerRuleDefinition::default())?),
            ("levels/layerInstances/gridTiles", opaque.clone()),
            ("levels/layerInstances/autoLayerTiles", opaque.clone()),
            ("worlds/levels/layerInstances/gridTiles", opaque.clone()),
            ("worlds/levels/layerInstances/autoLayerTiles", opaque),
        ] {
            fill(&mut project, path, &defaults);
        }
        Ok(serde_json::to_vec_pretty(&project)?)
    }
}

/// Gives each object at the end of a path the keys that it lacks.
fn fill(value: &mut Value, path: &str, defaults: &Value) {
    let (step, rest) = path.split_once('/').unwrap_or((path, ""));
    match value {
        Value::Array(all) => all.iter_mut().for_each(|it| fill(it, path, defaults)),
        Value::Object(object) if path.is_empty() => {
            for (key, default) in defaults.as_object().into_iter().flatten() {
                object.entry(key).or_insert_with(|| default.clone());
            }
        }
        Value::Object(object) => {
            object.get_mut(step).into_iter().for_each(|it| fill(it, rest, defaults))
        }
        _ => {}
    }
}

/// The loader does not notice when a level's own file changes, or comes later than the level's entity.
pub(super) fn respawn_separate_levels(
    mut events: MessageReader<AssetEvent<LdtkExternalLevel>>,
    levels: Query<(Entity, &LevelIid, &ChildOf, Has<Children>)>,
    roots: Query<&LdtkProjectHandle>,
    projects: Res<Assets<LdtkProject>>,
    mut commands: Commands,
) {
    let file_of = |iid: &LevelIid, parent: &ChildOf| match projects
        .get(roots.get(parent.parent()).ok()?)?
        .data()
    {
        LdtkProjectData::Parent(project) => {
            Some(project.level_map().get(iid.get())?.external_handle().id())
        }
        LdtkProjectData::Standalone(_) => None,
    };
    for event in events.read() {
        for (level, iid, parent, is_spawned) in &levels {
            if file_of(iid, parent)
                .is_some_and(|it| event.is_modified(it) || event.is_added(it) && !is_spawned)
            {
                commands.entity(level).try_insert(Respawn);
            }
        }
    }
}
