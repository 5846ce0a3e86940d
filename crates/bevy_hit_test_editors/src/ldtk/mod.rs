//! Shapes for the levels that bevy_ecs_ldtk spawns.

mod entities;
mod facts;
mod file;
mod floors;
mod layers;

use bevy::ecs::entity::EntityIndexSet;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine2;
use bevy::prelude::*;
use bevy_ecs_ldtk::assets::LdtkProjectData;
use bevy_ecs_ldtk::ldtk::{Level, Type};
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_ldtk::systems::process_ldtk_levels;

use crate::level::{Rules, add_retries};
use crate::{EditorPixels, LevelShapesSystems, ShapeRule};

/// Gives each LDtk level its shapes. Add it beside `LdtkPlugin`.
///
/// Each IntGrid value becomes a [`HitGrid`](bevy_hit_test::HitGrid) beneath its layer, with the value's
/// `Name`. Entities and tagged tiles get a shape from a [`ShapeRule`].
///
/// Levels at another depth or in another world than the selected one are kept out of the way, each such
/// floor in a [`HitSpace`](bevy_hit_test::HitSpace) of its own.
#[derive(Clone, Debug, Default)]
pub struct LdtkShapesPlugin(Rules);

impl LdtkShapesPlugin {
    /// With one more rule.
    #[must_use]
    pub fn with(mut self, rule: ShapeRule) -> Self {
        self.0.add(rule);
        self
    }
}

impl Plugin for LdtkShapesPlugin {
    fn build(&self, app: &mut App) {
        let systems =
            (add_shapes, add_editor_pixels, floors::separate_floors, file::respawn_separate_levels)
                .run_if(resource_exists::<Assets<LdtkProject>>)
                .in_set(LevelShapesSystems)
                .after(process_ldtk_levels);
        app.register_type::<EditorPixels>()
            .insert_resource(LdtkRules(self.0.clone()))
            .add_systems(PreUpdate, systems);
        add_retries::<LdtkProject, _>(app, process_ldtk_levels);
    }

    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<LdtkPlugin>() {
            error!("`LdtkShapesPlugin` has nothing to do, since the app has no `LdtkPlugin`.");
        }
    }
}

#[derive(Resource)]
struct LdtkRules(Rules);

#[derive(SystemParam)]
struct Files<'w> {
    projects: Res<'w, Assets<LdtkProject>>,
    levels: Res<'w, Assets<LdtkExternalLevel>>,
}

impl Files<'_> {
    /// With its layers, wherever those are saved.
    fn level<'a>(&'a self, project: &'a LdtkProject, iid: &String) -> Option<&'a Level> {
        let level = match project.data() {
            LdtkProjectData::Standalone(project) => project.get_loaded_level_by_iid(iid),
            LdtkProjectData::Parent(project) => {
                project.get_external_level_by_iid(&self.levels, iid)
            }
        };
        level.map(|it| it.raw())
    }
}

#[derive(SystemParam)]
struct Spawned<'w, 's> {
    new_layers: Query<'w, 's, &'static ChildOf, Added<LayerMetadata>>,
    levels: Query<'w, 's, (&'static LevelIid, &'static ChildOf, &'static Children)>,
    projects: Query<'w, 's, &'static LdtkProjectHandle>,
    layers: Query<
        'w,
        's,
        (Entity, &'static LayerMetadata, &'static mut Transform, Option<&'static Children>),
    >,
    entities:
        Query<'w, 's, (Entity, &'static EntityIid, &'static Transform), Without<LayerMetadata>>,
}

fn add_shapes(
    mut spawned: Spawned,
    files: Files,
    mut rules: ResMut<LdtkRules>,
    mut commands: Commands,
) {
    for entity in EntityIndexSet::from_iter(spawned.new_layers.iter().map(ChildOf::parent)) {
        let Ok((iid, parent, children)) = spawned.levels.get(entity) else { continue };
        let Ok(handle) = spawned.projects.get(parent.parent()) else { continue };
        let Some(project) = files.projects.get(handle) else { continue };
        let Some(level) = files.level(project, iid.get()) else { continue };
        let definitions = &project.json_data().defs;
        let path =
            handle.handle.path().map(|it| it.without_label().to_string()).unwrap_or_default();
        rules.0.warn_of_unmatched(&path, || {
            facts::of_project(
                definitions,
                project.iter_raw_levels().filter_map(|it| files.level(project, &it.iid)),
            )
        });

        let all = level.layer_instances.as_deref().unwrap_or_default();
        for layer in all {
            // Stacked tiles make several entities of one layer.
            let mut is_first = true;
            for child in children.iter() {
                let Ok((entity, metadata, mut transform, members)) = spawned.layers.get_mut(child)
                else {
                    continue;
                };
                if metadata.layer_def_uid != layer.layer_def_uid {
                    continue;
                }
                if layer.layer_instance_type == Type::Entities {
                    let members = members
                        .into_iter()
                        .flatten()
                        .filter_map(|&it| spawned.entities.get(it).ok());
                    entities::add_shapes(layer, definitions, members, &rules.0, &mut commands);
                    continue;
                }
                // The loader lines layers up with the level's bottom, and the editor with its top.
                transform.translation.y -= (layer.c_hei * layer.grid_size - level.px_hei) as f32;
                if std::mem::take(&mut is_first) {
                    layers::shapes_of(layer, all, definitions, &rules.0).spawn(
                        &mut commands,
                        entity,
                        &rules.0,
                    );
                }
            }
        }
    }
}

fn add_editor_pixels(
    levels: Query<(Entity, &LevelIid, &ChildOf), Added<LevelIid>>,
    roots: Query<&LdtkProjectHandle>,
    projects: Res<Assets<LdtkProject>>,
    mut commands: Commands,
) {
    for (entity, iid, parent) in &levels {
        let project = roots.get(parent.parent()).ok().and_then(|it| projects.get(it));
        if let Some(level) = project.and_then(|it| it.get_raw_level_by_iid(iid.get())) {
            let pixels = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y * level.px_hei as f32);
            commands.entity(entity).try_insert(EditorPixels(pixels));
        }
    }
}
