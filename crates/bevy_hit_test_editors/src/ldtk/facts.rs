//! What LDtk says of things, for rules to match.

use bevy_ecs_ldtk::ldtk::{
    Definitions, EntityInstance, FieldValue, LayerDefinition, Level, TilesetDefinition,
};

use crate::level::Fact;

/// A value with no identifier goes by its layer and its number.
pub(super) fn name_of_value(layer: &LayerDefinition, value: i32) -> String {
    let definition = layer.int_grid_values.iter().find(|it| it.value == value);
    definition
        .and_then(|it| it.identifier.clone())
        .unwrap_or_else(|| format!("{} {value}", layer.identifier))
}

pub(super) fn of_value(layer: &LayerDefinition, value: i32) -> Vec<Fact> {
    let group = layer.int_grid_values.iter().find(|it| it.value == value).and_then(|value| {
        layer.int_grid_values_groups.iter().find(|it| it.uid == value.group_uid)?.identifier.clone()
    });
    [Fact::Name(name_of_value(layer, value))].into_iter().chain(group.map(Fact::Class)).collect()
}

/// Each tag and each line of custom data, with its tile.
pub(super) fn classes_of_tiles(tileset: &TilesetDefinition) -> impl Iterator<Item = (i32, &str)> {
    let tags = tileset
        .enum_tags
        .iter()
        .flat_map(|tag| tag.tile_ids.iter().map(|&id| (id, &*tag.enum_value_id)));
    let lines = tileset
        .custom_data
        .iter()
        .flat_map(|it| it.data.lines().map(|line| (it.tile_id, line.trim())));
    tags.chain(lines).filter(|(_, class)| !class.is_empty())
}

pub(super) fn of_entity(entity: &EntityInstance) -> Vec<Fact> {
    let mut facts = vec![Fact::Name(entity.identifier.clone())];
    facts.extend(entity.tags.iter().cloned().map(Fact::Class));
    for field in &entity.field_instances {
        facts.extend(
            texts(&field.value).into_iter().map(|it| Fact::Property(field.identifier.clone(), it)),
        );
    }
    facts
}

/// An array has each of its values.
fn texts(value: &FieldValue) -> Vec<String> {
    fn all<'a, T: ToString + 'a>(values: impl IntoIterator<Item = &'a T>) -> Vec<String> {
        values.into_iter().map(T::to_string).collect()
    }
    use FieldValue::{
        Bool, Bools, Enum, Enums, FilePath, FilePaths, Float, Floats, Int, Ints, Strings,
    };
    match value {
        Bool(it) => all([it]),
        Bools(it) => all(it),
        Int(it) => all(it),
        Ints(it) => all(it.iter().flatten()),
        Float(it) => all(it),
        Floats(it) => all(it.iter().flatten()),
        FieldValue::String(it) | Enum(it) | FilePath(it) => all(it),
        Strings(it) | Enums(it) | FilePaths(it) => all(it.iter().flatten()),
        _ => Vec::new(),
    }
}

pub(super) fn of_project<'a>(
    definitions: &Definitions,
    levels: impl Iterator<Item = &'a Level>,
) -> Vec<Fact> {
    let mut facts = Vec::new();
    for layer in &definitions.layers {
        facts.push(Fact::Name(layer.identifier.clone()));
        facts.extend(layer.int_grid_values.iter().flat_map(|it| of_value(layer, it.value)));
    }
    for entity in &definitions.entities {
        facts.push(Fact::Name(entity.identifier.clone()));
        facts.extend(entity.tags.iter().cloned().map(Fact::Class));
    }
    facts.extend(
        definitions
            .tilesets
            .iter()
            .flat_map(classes_of_tiles)
            .map(|(_, it)| Fact::Class(it.into())),
    );
    let layers = levels.flat_map(|it| it.layer_instances.iter().flatten());
    facts.extend(layers.flat_map(|it| &it.entity_instances).flat_map(of_entity));
    facts
}
