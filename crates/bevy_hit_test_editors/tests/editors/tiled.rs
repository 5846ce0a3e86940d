//! Where a Tiled map's shapes are. The reference works in the editor's pixels, as Tiled draws.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_hit_test::prelude::*;
use bevy_hit_test_editors::EditorPixels;
use bevy_hit_test_editors::prelude::*;

use crate::files::tmx::*;
use crate::log::logged;
use crate::rig::Rig;
use crate::test_seeds::seeded;

pub fn rig(plugin: TiledShapesPlugin) -> Rig {
    let rig = Rig::new((HitTestPlugin::default(), TiledPlugin::default(), plugin));
    rig.put("tiles.tsx", tileset(""));
    rig
}

impl Rig {
    pub fn spawn_map(&mut self, path: &str, file: impl AsRef<[u8]>) -> Entity {
        self.put(path, file);
        let map = TiledMap(self.load(path));
        self.world_mut().spawn(map).id()
    }

    #[track_caller]
    pub fn open_map(&mut self, path: &str, file: impl AsRef<[u8]>) -> Entity {
        let map = self.spawn_map(path, file);
        self.until(|rig| rig.world().get::<EditorPixels>(map).is_some());
        map
    }

    /// From the editor's pixels to the world.
    pub fn place(&self, map: Entity, x: f32, y: f32) -> Vec2 {
        let own = self.get::<EditorPixels>(map).transform_point2(vec2(x, y));
        self.get::<GlobalTransform>(map).transform_point(own.extend(0.0)).xy()
    }

    pub fn on_map(&mut self, map: Entity, x: f32, y: f32) -> String {
        self.names_at(self.place(map, x, y))
    }
}

/// Where Tiled draws the top left of a tile's picture, in each of the kinds.
fn picture_corner(kind: usize, tile: IVec2, rows: u32) -> Vec2 {
    let is_shifted = |index: i32| f32::from((index.rem_euclid(2) == 1) == kind.is_multiple_of(2));
    let Vec2 { x, y } = tile.as_vec2();
    match kind {
        0 => vec2(x, y) * TILE,
        1 => vec2((x - y + rows as f32 - 1.0) * 16.0, (x + y) * 8.0 - 16.0),
        2 | 3 => vec2(x * 24.0, y * 32.0 + 16.0 * is_shifted(tile.x)),
        _ => vec2(x * 32.0 + 16.0 * is_shifted(tile.y), y * 24.0),
    }
}

fn gid_covers(gid: u32, mut at: Vec2) -> bool {
    at = Vec2::select(BVec2::new(gid >> 31 == 1, gid >> 30 & 1 == 1), TILE - at, at);
    gid != 0 && covers((gid & 0xFF) - 1, if gid >> 29 & 1 == 1 { at.yx() } else { at })
}

#[test]
fn tiles_of_every_kind_of_map_are_where_the_editor_has_them() {
    let (mut random, mut rig) = (seeded(28), rig(default()));
    let (mut inside, mut parts) = (0, 0);
    for (round, (kind, attributes)) in KINDS.iter().enumerate().cycle().take(24).enumerate() {
        let (size, is_infinite) = (uvec2(7, 6), round / 6 % 2 == 1);
        let first =
            if is_infinite { ivec2(random.i32(-40..20), random.i32(-40..20)) } else { IVec2::ZERO };
        let gids =
            Vec::from_iter((0..42).map(|_| {
                if random.bool() { 0 } else { random.u32(1..=6) | random.u32(..8) << 29 }
            }));
        let tiles = layer(
            r#"id="1" name="Ground" offsetx="3" offsety="-5""#,
            is_infinite.then_some(first),
            size.x,
            &gids,
        );
        let group =
            format!(r#"<group id="2" name="All" offsetx="-20" offsety="7.5">{tiles}</group>"#);
        let file =
            map(&format!(r#"{attributes} infinite="{}""#, u8::from(is_infinite)), size, &group);
        let map = rig.spawn_map(&format!("{round}.tmx"), file);
        let anchor = [TilemapAnchor::None, TilemapAnchor::Center, TilemapAnchor::TopRight]
            [random.usize(..3)];
        let turned =
            Transform::from_xyz(5.0, 9.0, 0.0).with_rotation(Quat::from_rotation_z(random.f32()));
        rig.world_mut().entity_mut(map).insert((anchor, turned));
        rig.until(|rig| rig.world().get::<EditorPixels>(map).is_some());

        let corner = |index: i32| {
            picture_corner(kind, first + ivec2(index % 7, index / 7), size.y) + vec2(-17.0, 2.5)
        };
        let is_covered =
            |at: Vec2| (0..).zip(&gids).any(|(index, &gid)| gid_covers(gid, at - corner(index)));
        let points = (0..600)
            .map(|_| corner(random.i32(0..42)) + vec2(random.f32(), random.f32()) * 64.0 - 16.0);
        let near = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        let points = Vec::from_iter(
            points.filter(|&at| near.iter().all(|it| is_covered(at + it * 0.05) == is_covered(at))),
        );
        let placed = points.iter().map(|it| rig.place(map, it.x, it.y)).collect();
        for (at, found) in points.into_iter().zip(rig.at_points(placed)) {
            assert_eq!(found.len(), usize::from(is_covered(at)), "round {round} at {at}");
            inside += found.len();
        }
        assert_eq!(rig.all::<With<HitGrid>>().len(), 1);
        parts += rig.all::<Or<(With<HitPolygon>, With<OrientedRect>)>>().len();
        rig.world_mut().despawn(map);
    }
    assert!(
        inside > 2000 && (1..200).contains(&parts),
        "{inside} points, and {parts} parts beside the grids"
    );
}

#[test]
fn a_contact_names_the_tile_and_few_tiles_in_a_large_map_do_too() {
    for side in [3, 40] {
        let mut gids = vec![0; side * side];
        gids[side + 2] = 1;
        let mut rig = rig(default());
        rig.open_map(
            "map.tmx",
            map(
                SQUARE,
                UVec2::splat(side as u32),
                &layer(r#"name="Ground""#, None, side as u32, &gids),
            ),
        );
        let [grid, tile] = [rig.all::<With<HitGrid>>()[0], rig.all::<With<TilePos>>()[0]];
        assert!(rig.get::<HitGrid>(grid).get(rig.get::<TilePos>(tile).into()).is_solid());
    }
}

const OBJECTS: &str = r#"<objectgroup id="1" name="Things" offsetx="10" visible="0">
<object id="1" name="Tür ❤" x="0" y="0" width="40" height="10" rotation="90"/>
<object id="2" type="Pond" x="100" y="0" width="40" height="20"><ellipse/></object>
<object id="3" x="200" y="0" width="20" height="20"><ellipse/></object>
<object id="4" name="Pill" x="300" y="0" width="60" height="20"><capsule/></object>
<object id="5" name="Roof" x="0" y="100" rotation="180"><polygon points="0,0 30,0 0,30"/></object>
<object id="6" name="Route" x="100" y="100"><polyline points="0,0 30,0"/></object>
<object id="7" name="Start" x="200" y="100"><point/></object>
<object id="8" name="Sign" x="300" y="100" width="50" height="20"><text>Hello</text></object>
<object id="9" name="Wedge" gid="2147483650" x="0" y="264" width="64" height="64"/>
<object id="10" name="Pair" gid="3" x="100" y="232"/>
<object id="11" gid="6" x="200" y="232" width="32" height="32" rotation="90">
<properties><property name="weight" type="int" value="3"/></properties></object>
</objectgroup>"#;

#[test]
fn every_object_with_an_area_is_a_shape_named_as_in_the_editor() {
    let mut rig = rig(default());
    let map = rig.open_map("map.tmx", map(SQUARE, uvec2(12, 9), OBJECTS));
    for (x, y, name) in [
        (-5.0, 35.0, "Tür ❤"),
        (5.0, 5.0, ""),
        (138.0, 10.0, "Pond"),
        (138.0, 2.0, ""),
        (210.0, 19.0, "Things"),
        (312.0, 1.0, "Pill"),
        (301.0, 1.0, ""),
        (-5.0, 95.0, "Roof"),
        (-25.0, 75.0, ""),
        (310.0, 110.0, ""),
        (54.0, 232.0, "Wedge"),
        (10.0, 232.0, ""),
        (105.0, 216.0, "Pair"),
        (120.0, 209.0, "Pair"),
        (120.0, 225.0, ""),
        (216.0, 248.0, "Bush"),
    ] {
        assert_eq!(rig.on_map(map, x + 10.0, y), name, "{x}, {y}");
    }
    assert_eq!(
        [
            rig.all::<With<HitPoints>>().len(),
            rig.all::<With<HitCapsule>>().len(),
            rig.all::<With<HitPolyline>>().len()
        ],
        [1, 1, 0]
    );
}

#[test]
fn objects_lie_among_the_tiles_as_in_the_editor_on_every_kind_of_map() {
    let mut rig = rig(default());
    rig.put("tiles.tsx", tileset("").replace("<tileset ", r#"<tileset objectalignment="center" "#));
    for (kind, attributes) in KINDS.iter().enumerate() {
        let objects = r#"<objectgroup id="2" name="Things"><object id="1" name="Zone" x="32" y="16" width="32" height="16"/>
<object id="2" name="Crate" gid="1" x="160" y="160" width="20" height="20"/></objectgroup>"#;
        let layers =
            layer(r#"id="1" name="Ground""#, None, 3, &[0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0])
                + objects;
        let map = rig.open_map(&format!("{kind}.tmx"), map(attributes, uvec2(3, 4), &layers));
        let seen =
            |x: f32, y: f32| if kind == 1 { vec2(x - y + 64.0, (x + y) / 2.0) } else { vec2(x, y) };
        for (at, name) in [
            (seen(33.0, 17.0), "Zone"),
            (seen(63.0, 31.0), "Zone"),
            (seen(63.0, 15.0), ""),
            (seen(65.0, 31.0), ""),
            (seen(160.0, 160.0) + 9.0, "Crate"),
            (seen(160.0, 160.0) - 9.0, "Crate"),
            (picture_corner(kind, ivec2(0, 3), 4) + vec2(1.0, 31.0), "Ground"),
        ] {
            assert_eq!(rig.on_map(map, at.x, at.y), name, "kind {kind} at {at}");
        }
        rig.world_mut().despawn(map);
    }
}

#[test]
fn slopes_that_were_drawn_by_hand_are_walked_up_and_down_with_default_settings() {
    const DOWN: u32 = 7 | 1 << 31;
    let gids = [[0, 0, 0, 7, 1, DOWN, 0, 0, 0], [0, 0, 7, 1, 1, 1, DOWN, 0, 0], [1; 9]].concat();
    let mut rig = rig(default());
    let map = rig
        .open_map("map.tmx", map(SQUARE, uvec2(9, 3), &layer(r#"name="Ground""#, None, 9, &gids)));
    let (end, airborne) = rig.walk(12.0, rig.place(map, 16.0, 57.9), vec2(2.0, -0.5), 128);
    assert!(end.abs_diff_eq(rig.place(map, 272.0, 58.0), 0.5) && airborne == 0, "{end} {airborne}");
}

#[derive(Component, Clone)]
struct Marked<const N: u8>;

#[test]
fn rules_choose_by_name_class_and_property() {
    let mut rig = rig(TiledShapesPlugin::default()
        .with(ShapeRule::name("Scenery").without_shape())
        .with(ShapeRule::name("Ledges").one_way())
        .with(ShapeRule::name("Filled").with_shape())
        .with(ShapeRule::name("Route").one_way())
        .with(ShapeRule::name("Start").insert(Marked::<1>))
        .with(ShapeRule::class("Pond").without_shape())
        .with(ShapeRule::class("Rail").insert(Marked::<2>))
        .with(ShapeRule::property("weight", 3).insert(Marked::<3>))
        .with(ShapeRule::all().insert(HitLayers::new(0b101, HitLayers::NONE))));
    let row = |name: &str, y: u32, gids: &[u32]| {
        layer(&format!(r#"id="{y}" name="{name}" offsety="{}""#, 100 * y), None, 3, gids)
    };
    let scenery = format!(r#"<group id="9" name="Scenery">{}</group>"#, row("Far", 3, &[1, 1, 1]));
    let layers =
        [OBJECTS.into(), scenery, row("Ledges", 4, &[1, 1, 6]), row("Filled", 5, &[6, 0, 8])]
            .concat();
    let map = rig.open_map("map.tmx", map(SQUARE, uvec2(3, 1), &layers));

    let found = [(16.0, 316.0), (16.0, 416.0), (80.0, 416.0), (16.0, 516.0), (130.0, 10.0)]
        .map(|(x, y)| rig.on_map(map, x, y));
    assert_eq!(found, ["", "Ledges", "", "Filled/Bush", ""]);
    assert_eq!(rig.all::<(With<Marked<1>>, With<HitPoints>)>().len(), 1);
    assert_eq!(rig.all::<(With<Marked<2>>, With<HitBody>)>().len(), 1);
    assert_eq!(rig.all::<(With<Marked<3>>, With<OrientedRect>)>().len(), 1);
    assert_eq!(rig.all::<(With<OneWay>, With<HitPolyline>)>().len(), 1);
    assert!(rig.all::<(With<HitGrid>, Without<HitLayers>)>().is_empty());

    let [below, above] = [450.0, 380.0].map(|y| rig.place(map, 32.0, y));
    assert!(rig.walk(8.0, below, Vec2::Y * 7.0, 10).0.abs_diff_eq(above, 0.1));
    assert!(
        rig.walk(8.0, above, Vec2::Y * -7.0, 10).0.abs_diff_eq(rig.place(map, 32.0, 396.0), 0.1)
    );
}

#[test]
fn a_rule_that_matches_nothing_gets_one_warning_with_the_names_that_exist() {
    let rules =
        [ShapeRule::class("Pnod"), ShapeRule::name("Boss").optional(), ShapeRule::class("Rail")];
    let mut rig = rig(rules.into_iter().fold(default(), TiledShapesPlugin::with));
    for path in ["unmatched.tmx", "unmatched_too.tmx"] {
        rig.open_map(path, map(SQUARE, UVec2::ONE, &OBJECTS.replace("Sign", "Si&#10;gn")));
    }
    let [warning] = &logged("nothing in \"unmatched")[..] else {
        panic!("{:?}", logged("unmatched"))
    };
    for words in
        [r#"class "Pnod""#, r#"class "Pond""#, r#"name "Si\ngn""#, r#"property "weight" = "3""#]
    {
        assert!(warning.contains(words), "{warning}");
    }
}
