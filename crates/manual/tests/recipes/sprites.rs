use bevy::image::{CompressedImageFormats, ImageLoader, TextureAtlasPlugin};
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::game::*;

/// Every picture that is asked for is the showcase's ship.
fn with_pictures(names: &[&str]) -> Game {
    use bevy::asset::io::memory::{Dir, MemoryAssetReader};
    use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};

    let root = Dir::default();
    names.iter().for_each(|name| root.insert_asset(name.as_ref(), SHIP));
    let source = move |app: &mut App| {
        let root = root.clone();
        let reader =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        app.register_asset_source(AssetSourceId::Default, reader);
    };
    let assets = (source, AssetPlugin::default(), ImagePlugin::default(), TextureAtlasPlugin);
    let mut game = Game::with((assets, HitTestPlugin::default()));
    game.register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE));
    game
}

const SHIP: &[u8] = include_bytes!("../../../../assets/shapes/ship.png");

fn wait_for_fits(game: &mut Game) {
    let mut fits = game.world_mut().query::<&SpriteFit>();
    while !fits.iter(game.world()).all(SpriteFit::is_ready) {
        assert!(fits.iter(game.world()).all(|fit| fit.error().is_none()));
        game.update();
    }
}

mod spawn {
    recipe!("sprites.spawn");

    #[test]
    fn each_mode_gives_a_shape() {
        let mut game = super::with_pictures(&[
            "crate.png",
            "sword.png",
            "ship.png",
            "ladder.png",
            "island.png",
        ]);
        game.run(spawn);
        super::wait_for_fits(&mut game);
        assert_eq!(game.count_at(0.0, 0.0), 5);
        assert_eq!(game.count_at(1000.0, 0.0), 0);
    }
}

mod report {
    recipe!("sprites.report");

    #[test]
    fn the_quality_is_told_once() {
        let mut game = super::with_pictures(&["ship.png"]);
        let ship = game.world().resource::<AssetServer>().load("ship.png");
        game.add_systems(Update, report);
        game.spawn((Sprite::from_image(ship), FitSprite::points(16)));
        super::wait_for_fits(&mut game);
        game.steps(5);
        assert_eq!(game.times_logged("fits its picture to 0.9"), 1);
    }
}

mod editor {
    recipe!("sprites.cost_of_dropping_a_point");

    #[test]
    fn the_last_point_is_worth_a_little() {
        let (kind, formats) = (bevy::image::ImageType::Extension("png"), default());
        let ship = Image::from_buffer(super::SHIP, kind, formats, true, default(), default());
        assert!((0.001..0.1).contains(&cost_of_dropping_a_point(&ship.unwrap()).unwrap()));
    }
}

mod frames {
    use crate::game::*;

    recipe!("sprites.fist");

    #[test]
    fn the_fist_is_out_in_its_frames_and_flips() {
        let mut game = Game::new();
        let fighter = game.spawn(Sprite::default());
        game.spawn(fist(fighter));
        for (index, count) in [(0, 0), (1, 0), (2, 1)] {
            let texture_atlas = Some(TextureAtlas { index, ..default() });
            game.world_mut().entity_mut(fighter).insert(Sprite {
                texture_atlas,
                flip_x: true,
                ..default()
            });
            game.steps(1);
            assert_eq!(game.count_at(-40.0, 10.0), count);
        }
    }
}
