//! What Tiled says of things, for rules to match.

use bevy_ecs_tiled::prelude::tiled::{
    Layer, Map, ObjectData, Properties, PropertyValue, Tile, TileData,
};

use crate::level::Fact;

pub(super) fn of(name: &str, class: &str, properties: &Properties) -> Vec<Fact> {
    let mut facts = vec![Fact::Name(name.into()), Fact::Class(class.into())];
    for (key, value) in properties {
        facts.extend(texts(value).into_iter().map(|text| Fact::Property(key.clone(), text)));
    }
    facts.retain(|fact| !fact.is_blank());
    facts
}

/// A list has each of its values, and a class the name of its type.
fn texts(value: &PropertyValue) -> Vec<String> {
    use PropertyValue::*;
    vec![match value {
        BoolValue(it) => it.to_string(),
        FloatValue(it) => it.to_string(),
        IntValue(it) => it.to_string(),
        ObjectValue(it) => it.to_string(),
        ColorValue(it) => format!("#{:02x}{:02x}{:02x}{:02x}", it.alpha, it.red, it.green, it.blue),
        StringValue(it) | FileValue(it) | ClassValue { property_type: it, .. } => it.clone(),
        ListValue(all) => return all.iter().flat_map(texts).collect(),
    }]
}

pub(super) fn of_object(object: &ObjectData) -> Vec<Fact> {
    of(&object.name, &object.user_type, &object.properties)
}

pub(super) fn of_tile(tile: &TileData) -> Vec<Fact> {
    of("", &tile.user_type, &tile.properties)
}

/// A tileset counts as a layer around its tiles.
pub(super) fn of_tileset(tile: &Tile) -> Vec<Fact> {
    let tileset = tile.tileset();
    of(&tileset.name, &tileset.user_type, &tileset.properties)
}

pub(super) fn of_map(map: &Map, layers: &[(Layer, Vec<Fact>)]) -> Vec<Fact> {
    let mut facts = Vec::new();
    let mut tiles: Vec<_> =
        map.tilesets().iter().flat_map(|it| it.tiles()).map(|it| it.1).collect();
    for (layer, said) in layers {
        facts.extend_from_slice(said);
        for object in layer.as_object_layer().into_iter().flat_map(|it| it.objects()) {
            facts.extend(of_object(&object));
            tiles.extend(object.get_tile().and_then(|it| it.get_tile()));
        }
    }
    for tile in tiles {
        facts.extend(of_tile(&tile).into_iter().chain(of_tileset(&tile)));
        facts.extend(tile.collision.iter().flat_map(|it| it.object_data()).flat_map(of_object));
    }
    facts
}
