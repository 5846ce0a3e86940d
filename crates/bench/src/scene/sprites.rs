//! Shows a scene's pictures as the cells of one atlas, and animates them.

use bevy::{
    asset::RenderAssetUsages,
    diagnostic::FrameCount,
    image::{ImagePlugin, TextureAtlasPlugin},
    prelude::*,
};
use hit_test_2d::Geometry;

use super::{Scene, Shape};
use crate::simulation::PieceId;

/// In pixels.
pub const SIDE: u32 = 64;
const FRAMES_A_CELL: u32 = 6;

#[derive(Resource)]
pub struct Atlas {
    pictures: Vec<Shape>,
    image: Handle<Image>,
    layout: Handle<TextureAtlasLayout>,
}

/// Which of the atlas's pictures a piece shows.
#[derive(Component)]
pub struct Cell(pub usize);

impl Atlas {
    pub fn install(app: &mut App, scene: &Scene) {
        app.add_plugins((AssetPlugin::default(), ImagePlugin::default(), TextureAtlasPlugin));
        let mut pictures = Vec::new();
        for piece in scene.pieces.iter().filter(|it| matches!(it.shape, Shape::Picture { .. })) {
            if !pictures.contains(&piece.shape) {
                pictures.push(piece.shape.clone());
            }
        }
        let rows = pictures.len() as u32;
        let mut image = Image::transparent();
        image.texture_descriptor.size.width = SIDE;
        image.texture_descriptor.size.height = SIDE * rows;
        image.asset_usage = RenderAssetUsages::MAIN_WORLD;
        image.data = Some(pictures.iter().flat_map(rgba).collect());
        let layout = TextureAtlasLayout::from_grid(UVec2::splat(SIDE), 1, rows, None, None);
        let world = app.world_mut();
        let (image, layout) = (world.add_asset(image), world.add_asset(layout));
        app.insert_resource(Self { pictures, image, layout });
    }

    pub fn pictures(&self) -> &[Shape] {
        &self.pictures
    }

    pub fn sprite(&self, picture: &Shape) -> Option<(Sprite, Cell)> {
        let index = self.pictures.iter().position(|known| known == picture)?;
        let atlas = TextureAtlas { layout: self.layout.clone(), index };
        Some((Sprite::from_atlas_image(self.image.clone(), atlas), Cell(index)))
    }
}

/// Tells whether a picture holds a pixel's centre.
pub fn pixels(picture: &Shape) -> impl Fn(UVec2) -> bool + use<> {
    let outline = match picture {
        Shape::Picture { vertices } => Geometry::polygon([vertices]).expect("it is valid"),
        _ => Geometry::default(),
    };
    move |pixel| {
        let center = (pixel.as_vec2() + 0.5 - SIDE as f32 / 2.0) * vec2(1.0, -1.0);
        hit_test_2d::Shape::from(&outline).contains(center)
    }
}

fn rgba(picture: &Shape) -> impl Iterator<Item = u8> + use<> {
    let is_opaque = pixels(picture);
    (0..SIDE * SIDE).flat_map(move |at| [255 * u8::from(is_opaque(uvec2(at % SIDE, at / SIDE))); 4])
}

/// The sprites take turns, so that every frame has its share of changes.
pub fn animate(
    mut sprites: Query<(&PieceId, &mut Cell, &mut Sprite, &mut Shape)>,
    atlas: Res<Atlas>,
    frame: Res<FrameCount>,
) {
    for (id, mut cell, mut sprite, mut shape) in &mut sprites {
        // A sprite and its hitbox take two ids.
        if (id.0 / 2 + frame.0).is_multiple_of(FRAMES_A_CELL) {
            cell.0 = (cell.0 + 1) % atlas.pictures.len();
            sprite.texture_atlas.iter_mut().for_each(|it| it.index = cell.0);
            shape.clone_from(&atlas.pictures[cell.0]);
        }
    }
}
