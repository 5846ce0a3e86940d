use bevy::prelude::*;
use bevy_ecs_ldtk::ldtk::*;

const TILESET: i32 = 1;
const GROUND: i32 = 2;
const PICTURE: i32 = 3;
const THINGS: i32 = 4;

/// Tiles of 32 pixels. Tile 1 is tagged `Slope`, and tile 2 has the custom data `Ledge`.
pub fn project(levels: Vec<Level>) -> LdtkJson {
    let value = |value, name: Option<&str>, group_uid| IntGridValueDefinition {
        value,
        identifier: name.map(Into::into),
        group_uid,
        ..default()
    };
    let layer = |uid, name: &str| LayerDefinition {
        uid,
        identifier: name.into(),
        grid_size: 32,
        ..default()
    };
    let entity = |uid, name: &str, render_mode| EntityDefinition {
        uid,
        identifier: name.into(),
        width: 16,
        height: 16,
        render_mode,
        ..default()
    };
    let ground = LayerDefinition {
        int_grid_values: vec![
            value(1, Some("Rock"), 1),
            value(2, Some("水"), 0),
            value(3, None, 0),
        ],
        int_grid_values_groups: vec![IntGridValueGroupDefinition {
            uid: 1,
            identifier: Some("Walls".into()),
            color: None,
        }],
        purple_type: Type::IntGrid,
        ..layer(GROUND, "Ground")
    };
    let picture =
        LayerDefinition { auto_source_layer_def_uid: Some(GROUND), ..layer(PICTURE, "Picture") };
    let tileset = TilesetDefinition {
        uid: TILESET,
        rel_path: Some("tiles.png".into()),
        tile_grid_size: 32,
        enum_tags: vec![EnumTagValue { enum_value_id: "Slope".into(), tile_ids: vec![1] }],
        custom_data: vec![TileCustomMetadata { data: "wooden\r\nLedge".into(), tile_id: 2 }],
        ..default()
    };
    let defs = Definitions {
        layers: vec![layer(THINGS, "Things"), picture, ground],
        entities: vec![
            entity(5, "Door", RenderMode::Rectangle),
            entity(6, "Coin", RenderMode::Ellipse),
        ],
        tilesets: vec![tileset],
        ..default()
    };
    LdtkJson { json_version: "1.5.3".into(), defs, levels, ..default() }
}

/// A digit is an IntGrid value. `/`, `\` and `=` are rock under a tagged tile, `#` is rock under a plain
/// one, and `s` is a slope's tile over no value. Its layers are the things, the picture and the ground.
pub fn level(name: &str, place: IVec2, rows: &[&str]) -> Level {
    let (c_wid, c_hei) = (rows[0].len() as i32, rows.len() as i32);
    let layer = |layer_def_uid, name: &str, layer_instance_type| LayerInstance {
        layer_def_uid,
        identifier: name.into(),
        layer_instance_type,
        c_wid,
        c_hei,
        grid_size: 32,
        opacity: 1.0,
        visible: true,
        ..default()
    };
    let signs = rows.concat();
    let value =
        |sign: char| sign.to_digit(10).map_or("/\\=#".contains(sign).into(), |it| it as i32);
    let tile = |(index, sign): (i32, char)| {
        let t = ["#", "/\\s", "="].iter().position(|it| it.contains(sign))? as i32;
        Some(TileInstance {
            px: ivec2(index % c_wid, index / c_wid) * 32,
            t,
            f: (sign == '\\').into(),
            a: 1.0,
            ..default()
        })
    };
    let picture = LayerInstance {
        tileset_def_uid: Some(TILESET),
        auto_layer_tiles: (0..).zip(signs.chars()).filter_map(tile).collect(),
        ..layer(PICTURE, "Picture", Type::AutoLayer)
    };
    let ground = LayerInstance {
        int_grid_csv: signs.chars().map(value).collect(),
        ..layer(GROUND, "Ground", Type::IntGrid)
    };
    Level {
        identifier: name.into(),
        iid: name.into(),
        world_x: place.x,
        world_y: place.y,
        px_wid: c_wid * 32,
        px_hei: c_hei * 32,
        layer_instances: Some(vec![layer(THINGS, "Things", Type::Entities), picture, ground]),
        ..default()
    }
}

/// With its top left there.
pub fn add_entity(level: &mut Level, name: &str, px: IVec2, size: IVec2) {
    let things = &mut layers(level)[0].entity_instances;
    let (iid, def_uid) = (format!("{name}{}", things.len()), if name == "Door" { 5 } else { 6 });
    things.push(EntityInstance {
        identifier: name.into(),
        iid,
        def_uid,
        px,
        width: size.x,
        height: size.y,
        ..default()
    });
}

pub fn layers(level: &mut Level) -> &mut [LayerInstance] {
    level.layer_instances.as_deref_mut().unwrap_or_default()
}
