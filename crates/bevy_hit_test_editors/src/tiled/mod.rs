//! Shapes for the maps that bevy_ecs_tiled spawns.

#[cfg_attr(bevy_next, path = "compat_next.rs")]
mod compat;
mod facts;
mod figures;
mod file;
mod layout;
mod objects;
mod tiles;

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tiled::{Layer, LayerType};
use bevy_ecs_tiled::prelude::*;

use crate::level::{Fact, Rules, add_retries};
use crate::{EditorPixels, LevelShapesSystems, ShapeRule};
use layout::Layout;

/// Gives each Tiled map its shapes. Add it beside `TiledPlugin`.
///
/// Every collision shape of a tile is a shape, and so is every object that has an area, but for text. A
/// [`ShapeRule`] changes that. Hidden layers and objects count like any others.
///
/// An object's shape is on its own entity. Tiles are merged into a [`HitGrid`](bevy_hit_test::HitGrid)
/// beneath their layer. Each has a `Name` from the editor.
#[derive(Clone, Debug, Default)]
pub struct TiledShapesPlugin(Rules);

impl TiledShapesPlugin {
    /// With one more rule.
    #[must_use]
    pub fn with(mut self, rule: ShapeRule) -> Self {
        self.0.add(rule);
        self
    }
}

impl Plugin for TiledShapesPlugin {
    fn build(&self, app: &mut App) {
        let systems = add_shapes
            .in_set(LevelShapesSystems)
            .run_if(resource_exists::<Assets<TiledMapAsset>>)
            .after(TiledPreUpdateSystems::ProcessLoadedMaps)
            .before(TiledPreUpdateSystems::Last);
        app.register_type::<EditorPixels>()
            .insert_resource(TiledRules(self.0.clone()))
            .add_systems(PreUpdate, systems);
        add_retries::<TiledMapAsset, _>(app, TiledPreUpdateSystems::ProcessLoadedMaps);
    }

    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<TiledPlugin>() {
            error!("`TiledShapesPlugin` has nothing to do, since the app has no `TiledPlugin`.");
        }
    }
}

#[derive(Resource)]
struct TiledRules(Rules);

/// Files from before Tiled 1.2 have no ids, and then the loader leaves layers behind when it reloads.
#[derive(Component)]
struct SpawnedLayers(Vec<Entity>);

/// For the same reason, entities are told apart by the order in which they were announced.
#[derive(SystemParam)]
struct Announcements<'w, 's> {
    layers: MessageReader<'w, 's, TiledEvent<LayerCreated>>,
    objects: MessageReader<'w, 's, TiledEvent<ObjectCreated>>,
}

impl Announcements<'_, '_> {
    /// The layers and the objects of each map.
    fn by_map(&mut self) -> EntityHashMap<[Vec<Entity>; 2]> {
        let mut maps = EntityHashMap::<[Vec<Entity>; 2]>::default();
        let layers = self.layers.read().map(|it| (compat::map_of(it), 0, it.origin));
        let objects = self.objects.read().map(|it| (compat::map_of(it), 1, it.origin));
        for (map, list, entity) in layers.chain(objects) {
            map.into_iter().for_each(|map| maps.entry(map).or_default()[list].push(entity));
        }
        maps
    }
}

fn add_shapes(
    mut created: MessageReader<TiledEvent<MapCreated>>,
    mut announcements: Announcements,
    maps: Query<(&TiledMap, &TilemapAnchor, Option<&SpawnedLayers>)>,
    files: Res<Assets<TiledMapAsset>>,
    mut rules: ResMut<TiledRules>,
    mut commands: Commands,
) {
    let mut spawned = announcements.by_map();
    for map in created.read().map(|it| it.origin) {
        let Ok((handle, &anchor, former)) = maps.get(map) else { continue };
        let Some(file) = files.get(&handle.0) else { continue };
        former.iter().flat_map(|it| &it.0).for_each(|&layer| commands.entity(layer).try_despawn());
        let layers = all_layers(file.map.layers(), &[]);
        let path = file.map.source.to_string_lossy();
        rules.0.warn_of_unmatched(&path, || facts::of_map(&file.map, &layers));

        let [layer_entities, objects] = spawned.remove(&map).unwrap_or_default();
        let mut layout = Layout::new(file, anchor);
        for ((layer, around), &entity) in layers.iter().zip(&layer_entities) {
            if commands.get_spawned_entity(entity).is_ok() {
                tiles::shapes_of(layer, around, &mut layout, &rules.0).spawn(
                    &mut commands,
                    entity,
                    &rules.0,
                );
            }
        }
        let (pixels, mut objects) = (layout.editor_pixels(), objects.into_iter());
        for (layer, around) in &layers {
            let all = layer.as_object_layer().into_iter().flat_map(|it| it.objects());
            for (object, entity) in all.zip(&mut objects) {
                let Ok(mut entity) = commands.get_spawned_entity(entity) else { continue };
                objects::put_right(&object, &layout, pixels, &mut entity);
                let figures = objects::figures(&object, around, &layout, &rules.0);
                objects::insert(&object, &layer.name, figures, &rules.0, &mut entity);
            }
        }
        commands.entity(map).try_insert((EditorPixels(pixels), SpawnedLayers(layer_entities)));
    }
}

/// Each with what is said of it and of its groups. A group comes after its members.
fn all_layers<'a>(
    layers: impl Iterator<Item = Layer<'a>>,
    around: &[Fact],
) -> Vec<(Layer<'a>, Vec<Fact>)> {
    let mut all = Vec::new();
    for layer in layers {
        let facts = [around, &facts::of(&layer.name, &layer.user_type, &layer.properties)].concat();
        if let LayerType::Group(group) = layer.layer_type() {
            all.extend(all_layers(group.layers(), &facts));
        }
        all.push((layer, facts));
    }
    all
}
