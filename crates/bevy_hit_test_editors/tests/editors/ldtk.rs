//! LDtk projects.

use bevy::prelude::*;
use bevy_ecs_ldtk::ldtk::{FieldInstance, LdtkJson, Level, World};
use bevy_ecs_ldtk::prelude::*;
use bevy_hit_test::prelude::*;
use bevy_hit_test_editors::prelude::*;
use bevy_hit_test_editors::{EditorPixels, LevelLoadFailed};
use serde_json::{Value, json, to_string, to_string_pretty, to_value};

use crate::files::ldtk::*;
use crate::log::logged;
use crate::rig::Rig;

fn rig(rules: impl IntoIterator<Item = ShapeRule>) -> Rig {
    let mut rig = Rig::new((
        HitTestPlugin::default(),
        LdtkPlugin,
        rules.into_iter().fold(default(), LdtkShapesPlugin::with),
    ));
    let level_spawn_behavior =
        LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors: false };
    rig.insert_resource(LdtkSettings { level_spawn_behavior, ..default() });
    rig
}

impl Rig {
    fn spawn_project(&mut self, path: &str, file: impl AsRef<[u8]>) -> Entity {
        self.put(path, file);
        let (ldtk_handle, level_set) =
            (self.load(path).into(), LevelSet::from_iids(["A", "B", "C"]));
        self.world_mut().spawn(LdtkWorldBundle { ldtk_handle, level_set, ..default() }).id()
    }

    #[track_caller]
    fn open(&mut self, project: &LdtkJson) {
        self.spawn_project("world.ldtk", to_string(project).unwrap());
        self.until(|rig| !rig.all::<With<EditorPixels>>().is_empty());
    }

    /// In the editor's world, with y down.
    fn at(&mut self, x: f32, y: f32) -> String {
        self.names_at(vec2(x, -y))
    }
}

fn plain() -> LdtkJson {
    project(vec![level("A", IVec2::ZERO, &["#..", "123"])])
}

fn shapes(rig: &mut Rig) -> [String; 4] {
    [(16.0, 16.0), (48.0, 16.0), (48.0, 48.0), (80.0, 48.0)].map(|(x, y)| rig.at(x, y))
}

const SHAPES: [&str; 4] = ["Rock", "", "水", "Ground 3"];

#[test]
fn each_value_is_one_grid_with_its_name_and_the_cells_of_its_layer() {
    let mut rig = rig([]);
    rig.open(&plain());
    assert_eq!(shapes(&mut rig), SHAPES);
    let grids = rig.all::<With<HitGrid>>();
    assert_eq!(grids.len(), 3);
    for cell in rig.all::<With<IntGridCell>>() {
        let at = IVec2::from(*rig.get::<GridCoords>(cell)).as_uvec2();
        assert_eq!(
            grids.iter().filter(|&&it| rig.get::<HitGrid>(it).get(at).is_solid()).count(),
            1
        );
    }
}

#[test]
fn offsets_and_a_height_that_is_not_whole_cells_are_as_in_the_editor() {
    let mut level = Level { px_hei: 50, ..level("A", ivec2(100, -200), &["1.", ".."]) };
    (layers(&mut level)[2].px_total_offset_x, layers(&mut level)[2].px_total_offset_y) = (8, 4);
    add_entity(&mut level, "Door", ivec2(40, 4), ivec2(8, 32));
    let mut rig = rig([ShapeRule::name("Door")]);
    rig.open(&project(vec![level]));
    for (y, names) in
        [(3.5, ["", ""]), (4.5, ["Rock", "Door"]), (35.5, ["Rock", "Door"]), (36.5, ["", ""])]
    {
        assert_eq!([139.5, 140.5].map(|x| rig.at(x, y - 200.0)), names);
    }
}

#[derive(Component, Clone)]
struct Marked;

#[test]
fn entities_get_shapes_by_name_tag_and_field() {
    let mut level = level("A", IVec2::ZERO, &["......"]);
    for (index, name) in (0..).zip(["Coin", "Door", "Door", "Door"]) {
        add_entity(&mut level, name, ivec2(40 * index, 0), ivec2(32, 16));
    }
    let doors = &mut layers(&mut level)[0].entity_instances;
    doors[1].tags.push("solid".into());
    let field = json!({ "__identifier": "locked", "__type": "Bool", "__value": true, "defUid": 0, "realEditorValues": [] });
    doors[2].field_instances.push(serde_json::from_value::<FieldInstance>(field).unwrap());
    let mut file = to_value(project(vec![level])).unwrap();
    file["levels"][0]["layerInstances"][0]["entityInstances"][2]["fieldInstances"][0]["__value"] =
        true.into();

    let mut rig = rig([
        ShapeRule::name("Coin"),
        ShapeRule::class("solid").one_way(),
        ShapeRule::property("locked", true),
        ShapeRule::name("Things").insert(Marked),
    ]);
    rig.spawn_project("world.ldtk", file.to_string());
    rig.until(|rig| rig.all::<With<Marked>>().len() == 3);
    assert_eq!([31.0, 71.0, 111.0, 151.0].map(|x| rig.at(x, 8.0)), ["Coin", "Door", "Door", ""]);
    assert_eq!([30.0, 70.0].map(|x| rig.at(x, 1.0)), ["", "Door"]);
    assert_eq!(rig.all::<With<OneWay>>().len(), 1);
}

#[test]
fn tagged_tiles_make_slopes_and_ledges_and_neighbours_have_no_seam() {
    let west = level("A", IVec2::ZERO, &["=..s", "../#", "####"]);
    let east = level("B", ivec2(128, -32), &["....", "....", "#\\..", "####"]);
    let mut rig = rig([
        ShapeRule::class("Slope").cell(HitCell::slope(0.0, 1.0)),
        ShapeRule::class("Ledge").one_way(),
        ShapeRule::class("Walls").insert(Marked),
    ]);
    rig.open(&project(vec![west, east]));
    let found = [(90.0, 58.0), (70.0, 38.0), (165.0, 58.0), (186.0, 38.0), (122.0, 26.0)]
        .map(|(x, y)| rig.at(x, y));
    assert_eq!(found, ["Rock", "", "Rock", "", "Slope"]);
    assert_eq!(rig.all::<With<Marked>>().len(), 3);
    assert!(rig.walk(8.0, vec2(16.0, -50.0), Vec2::Y * 7.0, 10).0.y > 19.0);
    assert!((rig.walk(8.0, vec2(16.0, 20.0), Vec2::Y * -7.0, 10).0.y - 4.0).abs() < 0.1);

    let lone = rig.at_points(vec![vec2(122.0, -26.0)])[0][0];
    rig.world_mut().despawn(lone);
    let (end, airborne) = rig.walk(12.0, vec2(44.0, -57.9), vec2(2.0, -0.5), 96);
    assert!(end.abs_diff_eq(vec2(236.0, -58.0), 0.5) && airborne == 0, "{end} {airborne}");
}

#[test]
fn only_the_selected_depth_and_world_are_in_the_players_space() {
    let [a, b, c] = [("A", "1"), ("B", "2"), ("C", "3")]
        .map(|(name, value)| level(name, IVec2::ZERO, &[value]));
    let worlds = [vec![a, Level { world_depth: -1, ..b }], vec![c]]
        .map(|levels| World { levels, ..default() });
    let mut rig = rig([]);
    rig.open(&LdtkJson { worlds: worlds.into(), ..project(vec![]) });
    assert_eq!(rig.at(16.0, 16.0), "Rock");
    let spaces =
        Vec::from_iter(rig.all::<With<HitSpace>>().into_iter().map(|it| *rig.get::<HitSpace>(it)));
    assert!(matches!(spaces[..], [first, second] if first != second));

    let root = rig.all::<With<LevelSet>>()[0];
    rig.world_mut().entity_mut(root).insert(LevelSet::from_iids(["B", "C"]));
    rig.until(|rig| rig.at(16.0, 16.0) == "水");
    rig.insert_resource(LevelSelection::iid("C"));
    rig.until(|rig| rig.at(16.0, 16.0) == "Ground 3");
}

fn without(value: &mut Value, keys: &[&str]) {
    match value {
        Value::Object(object) => {
            object.retain(|key, _| !keys.contains(&key.as_str()));
            object.values_mut().for_each(|it| without(it, keys));
        }
        Value::Array(all) => all.iter_mut().for_each(|it| without(it, keys)),
        _ => {}
    }
}

#[test]
fn every_form_of_a_file_gives_the_same_shapes_and_saving_reloads_them() {
    let (pretty, mut older) = (to_string_pretty(&plain()).unwrap(), to_value(plain()).unwrap());
    let newer = [
        "a",
        "toc",
        "dummyWorldIid",
        "groupUid",
        "intGridValuesGroups",
        "allowOutOfBounds",
        "uiFilterTags",
    ];
    without(&mut older, &newer);
    let forms = [
        to_string(&plain()).unwrap(),
        pretty.replace('\n', "\r\n"),
        format!("\u{feff}{pretty}"),
        pretty.replace("tiles.png", "absent.png"),
        older.to_string(),
    ];
    for form in forms {
        let mut rig = rig([]);
        rig.spawn_project("world.ldtk", &form);
        rig.until(|rig| shapes(rig) == SHAPES);
        rig.save("world.ldtk", form.replace("Rock", "Stone"));
        rig.until(|rig| shapes(rig) == ["Stone", "", "水", "Ground 3"]);
        assert_eq!(rig.all::<With<HitGrid>>().len(), 3);
    }
}

#[test]
fn a_broken_level_file_is_named_while_the_others_go_on_and_each_reloads_alone() {
    let levels = [("A", 0), ("B", 32)].map(|(name, x)| level(name, ivec2(x, 0), &["1"]));
    let stub = |it: &Level| Level {
        layer_instances: None,
        external_rel_path: Some(format!("own/{}.ldtkl", it.iid)),
        ..it.clone()
    };
    let mut rig = rig([]);
    rig.put("own/A.ldtkl", "{ \"identifier\": ");
    rig.put("own/B.ldtkl", to_string(&levels[1]).unwrap());
    rig.open(&LdtkJson { external_levels: true, ..project(levels.iter().map(stub).collect()) });
    rig.until(|rig| [16.0, 48.0].map(|x| rig.at(x, 16.0)) == ["", "Rock"]);
    assert!(logged("own/A.ldtkl").iter().any(|it| it.contains("EOF")));

    rig.save("own/A.ldtkl", to_string(&levels[0]).unwrap());
    rig.save("own/B.ldtkl", to_string(&level("B", ivec2(32, 0), &["2"])).unwrap());
    rig.until(|rig| [16.0, 48.0].map(|x| rig.at(x, 16.0)) == ["Rock", "水"]);
    assert_eq!(rig.all::<With<HitGrid>>().len(), 2);
}

#[test]
fn a_file_that_is_no_project_and_a_rule_that_matches_nothing_are_named() {
    let mut rig = rig([ShapeRule::name("Rocks"), ShapeRule::name("Door")]);
    let root = rig.spawn_project("other.ldtk", "{}");
    rig.until(|rig| rig.world().get::<LevelLoadFailed>(root).is_some());
    let message = &rig.get::<LevelLoadFailed>(root).0;
    assert!(message.contains("other.ldtk") && message.contains("no LDtk project"), "{message}");

    rig.spawn_project("misnamed.ldtk", to_string(&plain()).unwrap());
    rig.until(|rig| shapes(rig) == SHAPES);
    assert!(
        matches!(&logged("misnamed.ldtk")[..], [it] if it.contains("\"Rocks\"") && it.contains("name \"Rock\""))
    );
}
