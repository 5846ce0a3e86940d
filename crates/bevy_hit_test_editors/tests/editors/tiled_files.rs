//! Tiled maps as people save them, break them and save them again.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;
use bevy_hit_test_editors::{EditorPixels, LevelLoadFailed};

use crate::files::tmx::*;
use crate::rig::Rig;
use crate::tiled::rig;

const CSV: &str = r#"<data encoding="csv">1,0,0,2147483650</data>"#;
const SHAPES: [&str; 5] = ["Sol", "", "Sol", "", "Zone"];

fn clean() -> String {
    let objects = r#"<objectgroup id="2" name="Things">
<object id="1" type="Zone" x="70" y="0" width="9" height="9"/>
</objectgroup>"#;
    map(
        SQUARE,
        uvec2(2, 2),
        &(layer(r#"id="1" name="Sol""#, None, 2, &[1, 0, 0, 2 | 1 << 31]) + objects),
    )
}

fn shapes(rig: &mut Rig, map: Entity) -> [String; 5] {
    [(16.0, 16.0), (48.0, 16.0), (58.0, 50.0), (38.0, 50.0), (75.0, 5.0)]
        .map(|(x, y)| rig.on_map(map, x, y))
}

/// On one line, with the tileset that is used after another.
fn compact() -> String {
    let other = r#"<tileset firstgid="100" source="other.tsx"/><tileset firstgid="1""#;
    clean().replace(r#"<tileset firstgid="1""#, other).replace('\n', "")
}

fn with_no_ids() -> String {
    clean().replace(r#" id="1""#, "").replace(r#" id="2""#, "").replace("1.10", "1.0")
}

#[test]
fn every_form_of_a_file_gives_the_same_shapes() {
    let base64 = |compression: &str, data: &str| {
        clean()
            .replace(CSV, &format!("<data encoding=\"base64\"{compression}>\n   {data}\n  </data>"))
    };
    let embedded = tileset("").replace("<tileset ", r#"<tileset firstgid="1" "#);
    let forms = [
        clean(),
        clean().replace('\n', "\r\n"),
        clean().replace('\n', "\n\t  "),
        format!("\u{feff}{}", clean()),
        compact(),
        with_no_ids(),
        clean().replace("type=", "class="),
        clean().replace(r#"<tileset firstgid="1" source="tiles.tsx"/>"#, &embedded),
        clean().replace("tiles.tsx", "плитки 瓦.tsx"),
        clean().replace("tiles.tsx", "no picture.tsx"),
        clean()
            .replace(CSV, r#"<data><tile gid="1"/><tile/><tile/><tile gid="2147483650"/></data>"#),
        base64("", "AQAAAAAAAAAAAAAAAgAAgA=="),
        base64(r#" compression="zlib""#, "eJxjZEAAJgaGBgAAqACE"),
        base64(r#" compression="gzip""#, "H4sIAAAAAAACA2NkQAAmBoYGAG+RYgUQAAAA"),
        base64(r#" compression="zstd""#, "KLUv/SAQgQAAAQAAAAAAAAAAAAAAAgAAgA=="),
    ];
    for (index, form) in forms.iter().enumerate() {
        let mut rig = rig(default());
        ["other.tsx", "плитки 瓦.tsx"].into_iter().for_each(|path| rig.put(path, tileset("")));
        rig.put("no picture.tsx", tileset("").replace("tiles.png", "absent.png"));
        let map = rig.spawn_map("map.tmx", form);
        rig.until(|rig| !rig.all::<Or<(With<EditorPixels>, With<LevelLoadFailed>)>>().is_empty());
        assert_eq!(rig.world().get::<LevelLoadFailed>(map), None, "form {index}");
        assert_eq!(shapes(&mut rig, map), SHAPES, "form {index}");
    }
}

#[test]
fn a_broken_file_is_named_with_the_cause_and_opens_once_it_is_mended() {
    let mut rig = rig(default());
    let good = rig.open_map("good.tmx", clean());
    for (path, file, cause) in [
        ("cut.tmx", clean()[..200].to_owned(), "TMX"),
        ("lost.tmx", clean().replace("tiles.tsx", "lost.tsx"), "lost.tsx"),
        ("typo.tmx", clean().replace("csv", "cvs"), "cvs"),
        ("zigzag.tmx", clean().replace("orthogonal", "staggered"), "staggered"),
    ] {
        let map = rig.spawn_map(path, file);
        rig.until(|rig| rig.world().get::<LevelLoadFailed>(map).is_some());
        let message = &rig.get::<LevelLoadFailed>(map).0;
        assert!(message.contains(path) && message.contains(cause), "{message}");
        assert_eq!(shapes(&mut rig, good), SHAPES);

        rig.save(path, clean());
        rig.until(|rig| {
            rig.all::<With<HitGrid>>().len() == 2 && rig.all::<With<LevelLoadFailed>>().is_empty()
        });
        rig.world_mut().despawn(map);
    }
}

#[test]
fn saving_a_map_or_its_tileset_reloads_the_shapes_and_leaves_none_behind() {
    for (file, picture) in [
        (clean(), "tiles.png"),
        (clean(), "absent.png"),
        (compact(), "tiles.png"),
        (with_no_ids(), "tiles.png"),
    ] {
        let mut rig = rig(default());
        let tiles = tileset("").replace("tiles.png", picture);
        ["tiles.tsx", "other.tsx"].into_iter().for_each(|path| rig.put(path, &tiles));
        let map = rig.open_map("map.tmx", &file);
        (0..3).for_each(|_| rig.update());

        rig.save(
            "tiles.tsx",
            tiles.replace(r#"width="32" height="32"/>"#, r#"width="8" height="8"/>"#),
        );
        rig.until(|rig| shapes(rig, map) == ["", "", "Sol", "", "Zone"]);
        rig.save("map.tmx", "<map");
        rig.until(|rig| rig.world().get::<LevelLoadFailed>(map).is_some());
        assert_eq!(shapes(&mut rig, map), ["", "", "Sol", "", "Zone"]);
        rig.save("map.tmx", file.replace("Zone", "Area").replace("2147483650", "2"));
        rig.until(|rig| shapes(rig, map) == ["", "", "", "Sol", "Area"]);
        assert_eq!(rig.all::<Or<(With<HitGrid>, With<OrientedRect>)>>().len(), 2);
    }
}

#[test]
fn a_mended_map_finds_the_picture_of_a_tileset_in_another_folder() {
    let mut rig = rig(default());
    rig.put("sets & more/other.tsx", tileset("").replace("tiles.png", "own.png"));
    rig.put("sets & more/own.png", include_bytes!("../../../../assets/levels/tiles.png"));
    rig.put("maps/tiles.tsx", tileset("").replace(r#"name="tiles""#, r#"name="plain""#));
    let map = rig
        .open_map("maps/map.tmx", compact().replace("other.tsx", "../sets &amp; more/other.tsx"));
    assert_eq!(shapes(&mut rig, map), SHAPES);
    let server = rig.world().resource::<AssetServer>();
    assert!(server.get_handle::<Image>("maps/../sets & more/own.png").is_some());
}
