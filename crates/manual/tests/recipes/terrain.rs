use crate::game::*;

mod spawn_level {
    use super::*;
    recipe!("terrain.spawn_level");

    #[test]
    fn each_cell_has_its_shape() {
        let mut game = Game::new();
        game.add_systems(Update, spawn_level.run_if(run_once));
        game.update();
        let counts =
            [(16.0, 14.0), (2.0, 9.0), (88.0, 7.0), (88.0, 9.0), (168.0, 12.0), (162.0, 12.0)];
        assert_eq!(counts.map(|(x, y)| game.count_at(x, y)), [1, 0, 1, 0, 1, 0]);
    }
}

mod dig {
    use super::*;
    recipe!("terrain.dig");

    #[test]
    fn only_the_cells_under_the_drill_go() {
        let mut game = Game::new();
        game.spawn((HitGrid::from_fn(uvec2(4, 4), Vec2::splat(16.0), |_| true), at(100.0, 0.0)));
        game.spawn((Drill, HitCapsule::upright(2.0, 20.0), at(108.0, 0.0)));
        game.update();
        game.add_systems(Update, dig);
        game.steps(2);
        let counts = [(113.0, 14.0), (113.0, -14.0), (113.0, 18.0), (98.0, 0.0)];
        assert_eq!(counts.map(|(x, y)| game.count_at(x, y)), [0, 0, 1, 1]);
    }
}

mod blast {
    use super::*;
    recipe!("terrain.blast");

    #[test]
    fn the_picture_and_the_mask_get_the_same_crater() {
        let mut game =
            Game::with((AssetPlugin::default(), ImagePlugin::default(), HitTestPlugin::default()));
        let mut image = Image::default();
        image.texture_descriptor.size.width = 100;
        image.texture_descriptor.size.height = 80;
        image.data = Some(vec![255; 100 * 80 * 4]);
        let sprite = Sprite::from_image(game.world_mut().add_asset(image));
        let terrain = game.spawn((sprite.clone(), FitSprite::pixels(), at(0.0, -40.0)));
        game.add_observer(blast);
        game.update();
        game.world_mut().trigger(Blast(vec2(10.0, 0.0)));
        let carved = game.world().get::<HitMask>(terrain).unwrap().clone();
        game.steps(3);
        assert_eq!([(10.0, -28.0), (10.0, -33.0)].map(|(x, y)| game.count_at(x, y)), [0, 1]);
        let image = game.world().resource::<Assets<Image>>().get(&sprite.image).unwrap();
        assert_eq!(FitSprite::pixels().fit_pixels(image), Ok(carved));
    }
}
