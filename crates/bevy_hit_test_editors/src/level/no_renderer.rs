use bevy::image::{CompressedImageFormats, ImageLoader};
use bevy::prelude::*;

/// Lets levels load in an app with no renderer, such as a server or a test, even if the loaders were
/// built with their `render` features.
///
/// Add it after `AssetPlugin`, and before `LdtkPlugin` or `TiledPlugin`. It takes the place of
/// `ImagePlugin`, `TextureAtlasPlugin` and `TilemapPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoRendererPlugin;

impl Plugin for NoRendererPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<Image>()
            .init_asset::<TextureAtlasLayout>()
            .register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE))
            .init_resource::<ClearColor>();
    }

    /// The loaders add the plugin of this name unless it is there, and it panics with no renderer.
    fn name(&self) -> &str {
        "bevy_ecs_tilemap::TilemapPlugin"
    }
}
