//! The shapes of levels and of Aseprite layers, against what their own plugins draw.
//!
//! Each tile's picture is white exactly where its collision shape is, so all that is drawn must be solid.

use std::io::Cursor;
use std::path::Path;
use std::time::Instant;

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_aseprite_ultra::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_hit_test::prelude::*;
use bevy_hit_test_editors::prelude::*;

use crate::files::{aseprite, ldtk, tmx};
use crate::{photograph, renderer};

const SIDE: u32 = 512;
/// A picture's pixels make stairs of a slope, and those of tile objects are scaled by up to 1.5.
const SLACK: f32 = 1.1;

/// Keeps the borders of sprites off the centres of pixels, where the renderer reads the next tile.
const NUDGE: Vec3 = vec3(0.137, 0.071, 0.0);

struct Studio {
    app: App,
    target: Handle<Image>,
    folder: Dir,
    faults: Vec<String>,
}

impl Studio {
    fn new() -> Self {
        let (mut app, folder) = (App::new(), Dir::default());
        let root = folder.clone();
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        app.register_asset_source(AssetSourceId::Default, source);
        let wedge = HitCell::polygon(
            [vec2(4.0, 4.0), vec2(28.0, 4.0), vec2(4.0, 18.0)].map(|it| it / tmx::TILE),
        );
        let ldtk = LdtkShapesPlugin::default().with(ShapeRule::class("Slope").cell(wedge.unwrap()));
        let plugins = (LdtkPlugin, ldtk, TiledPlugin::default(), TiledShapesPlugin::default());
        let (app, target) =
            renderer(app, SIDE, (plugins, AsepriteUltraPlugin, AsepriteShapesPlugin));

        let picture = image::RgbaImage::from_fn(256, 32, |x, y| {
            [255, 255, 255, 255 * u8::from(tmx::covers(x / 32, uvec2(x % 32, y).as_vec2() + 0.5))]
                .into()
        });
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
        folder.insert_asset(Path::new("tiles.png"), png.into_inner());
        Self { app, target, folder, faults: Vec::new() }
    }

    fn load<A: Asset>(&self, name: &str, contents: impl Into<Vec<u8>>) -> Handle<A> {
        self.folder.insert_asset(Path::new(name), contents.into());
        self.app.world().resource::<AssetServer>().load(name.to_owned())
    }

    fn compare(&mut self, title: &str, scene: impl Bundle) {
        let (root, start) = (self.app.world_mut().spawn(scene).id(), Instant::now());
        let is_ready = |hits: HitQuery| hits.nearest(Vec2::ZERO, HitFilter::default()).is_some();
        self.app.update();
        while !self.app.world_mut().run_system_once(is_ready).unwrap() {
            assert!(start.elapsed().as_secs() < 60, "{title} got no shapes");
            self.app.update();
        }
        let photo = photograph(&mut self.app, &self.target);
        let count = move |hits: HitQuery| -> [usize; 2] {
            let around =
                (-2..=2).flat_map(|y| (-2..=2).map(move |x| ivec2(x, y).as_vec2() * SLACK / 2.0));
            let (mut drawn, mut wrong) = (0, 0);
            for pixel in (0..SIDE * SIDE).step_by(3) {
                let at = (uvec2(pixel % SIDE, pixel / SIDE).as_vec2() + 0.5 - SIDE as f32 / 2.0)
                    * vec2(1.0, -1.0);
                let is_drawn = photo[4 * pixel as usize] > 127;
                let differs =
                    |shift| hits.at_point(at + shift, HitFilter::default()).is_empty() == is_drawn;
                drawn += usize::from(is_drawn);
                wrong += usize::from(around.clone().all(differs));
            }
            [drawn, wrong]
        };
        let [drawn, wrong] = self.app.world_mut().run_system_once(count).unwrap();
        self.faults.extend(
            (drawn < 300 || wrong > 0).then(|| format!("{title}: {wrong} wrong and {drawn} drawn")),
        );
        // The tile renderer at times never draws a layer that comes after a despawned one.
        self.app.world_mut().entity_mut(root).insert((Visibility::Hidden, HitDisabled));
    }
}

fn tiled_maps(studio: &mut Studio) {
    // Each of the four pictured tiles in each of its eight orientations.
    let gids = Vec::from_iter(
        (0..35).map(|index| if index < 32 { (1 + index % 4) | (index / 4) << 29 } else { 0 }),
    );
    let objects = r#"<objectgroup id="3" name="Things" offsetx="4">
<object id="1" gid="2147483650" x="0" y="-20" width="48" height="40"/>
<object id="2" gid="1073741827" x="90" y="-50" width="32" height="44" rotation="25"/></objectgroup>"#;
    let small = r#"orientation="orthogonal" tilewidth="20" tileheight="24""#;
    let shifted = tmx::tileset(r#"<tileoffset x="3" y="-6"/>"#);
    studio.folder.insert_asset_text(Path::new("tiles.tsx"), &tmx::tileset(""));
    studio.folder.insert_asset_text(Path::new("shifted.tsx"), &shifted);
    for (index, kind) in tmx::KINDS.into_iter().chain([small]).enumerate() {
        for is_infinite in [false, true] {
            let tiles = tmx::layer(
                r#"id="1" name="Ground" offsety="9""#,
                is_infinite.then_some(ivec2(-4, -3)),
                7,
                &gids,
            );
            let layers =
                format!(r#"<group id="2" name="All" offsetx="-13">{tiles}</group>{objects}"#);
            let file = tmx::map(
                &format!(r#"{kind} infinite="{}""#, u8::from(is_infinite)),
                uvec2(7, 5),
                &layers,
            );
            let (file, anchor, place) = match is_infinite {
                true => {
                    (file.replace("tiles.tsx", "shifted.tsx"), TilemapAnchor::Center, Vec3::ZERO)
                }
                false => (file, TilemapAnchor::BottomLeft, vec3(-130.0, -120.0, 0.0)),
            };
            let name = format!("{index} {is_infinite}.tmx");
            studio.compare(
                &name,
                (
                    TiledMap(studio.load(&name, file)),
                    anchor,
                    Transform::from_translation(place + NUDGE),
                ),
            );
        }
    }
}

fn ldtk_levels(studio: &mut Studio) {
    let mut levels = [("A", ivec2(-200, -90)), ("B", ivec2(-40, -60))]
        .map(|(name, place)| ldtk::level(name, place, &["#./\\#", ".s#..", "##.\\/"]));
    levels[1].px_hei -= 11;
    ldtk::layers(&mut levels[1])[1].auto_layer_tiles[1].f = 3;
    ldtk::layers(&mut levels[1])
        .iter_mut()
        .for_each(|it| (it.px_total_offset_x, it.px_total_offset_y) = (5, -7));
    let file = serde_json::to_string(&ldtk::project(levels.into())).unwrap();
    studio.app.insert_resource(LdtkSettings {
        level_spawn_behavior: LevelSpawnBehavior::UseWorldTranslation {
            load_level_neighbors: false,
        },
        int_grid_rendering: IntGridRendering::Invisible,
        level_background: LevelBackground::Nonexistent,
        ..default()
    });
    let (ldtk_handle, level_set) =
        (studio.load("world.ldtk", file).into(), LevelSet::from_iids(["A", "B"]));
    studio.compare("LDtk", LdtkWorldBundle { ldtk_handle, level_set, ..default() });
}

fn aseprite_layers(studio: &mut Studio) {
    use aseprite::*;
    let layers = [layer("body", true, false, 0), layer("hidden", false, false, 0)];
    let cels = [cel(0, ivec2(3, 1), &["##..#", ".####", ".#..."]), cel(1, ivec2(9, 6), &["###"])];
    let aseprite = studio.load("body.aseprite", file(&[&[layers, cels].concat()]));
    for (flip_x, flip_y, anchor) in [
        (false, false, Anchor::CENTER),
        (true, false, Anchor::BOTTOM_LEFT),
        (true, true, Anchor::TOP_CENTER),
    ] {
        let sprite = Sprite { flip_x, flip_y, custom_size: Some(vec2(208.0, 180.0)), ..default() };
        let animation = AseAnimation { aseprite: aseprite.clone(), ..default() };
        studio.compare(
            &format!("{anchor:?}"),
            (animation, sprite, anchor, children![AsepriteShape::new("body")]),
        );
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn shapes_from_editors_are_where_their_pictures_are_drawn() {
    let mut studio = Studio::new();
    tiled_maps(&mut studio);
    ldtk_levels(&mut studio);
    aseprite_layers(&mut studio);
    assert!(studio.faults.is_empty(), "{}", studio.faults.join("\n"));
}
