//! The animation's asset keeps no layers, so each file is also held as it is saved.

use aseprite_loader::loader::AsepriteFile;
use bevy::asset::{AssetLoader, LoadContext, io};
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_aseprite_ultra::prelude::Aseprite;
use bevy_hit_test::HitFrames;

use super::areas::{Areas, Placing};
use super::picture;

#[derive(Asset, TypePath)]
pub(super) struct AsepriteBytes(Vec<u8>);

/// It has no extension, and so is only ever chosen by its type.
#[derive(TypePath)]
pub(super) struct BytesLoader;

impl AssetLoader for BytesLoader {
    type Asset = AsepriteBytes;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn io::Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<AsepriteBytes> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(AsepriteBytes(bytes))
    }
}

#[derive(Resource, Default)]
pub(super) struct Files(HashMap<AssetId<Aseprite>, File>);

#[derive(Default)]
struct File {
    bytes: Handle<AsepriteBytes>,
    /// Counts the changes of either asset.
    version: u32,
    shapes: HashMap<String, Shape>,
}

struct Shape {
    areas: Areas,
    /// As it was last made, for the next entity to share.
    latest: Option<(Placing, HitFrames)>,
}

impl Files {
    fn get(&mut self, id: AssetId<Aseprite>, server: &AssetServer) -> &mut File {
        let bytes =
            || server.get_path(id).map(|path| server.load(path.into_owned())).unwrap_or_default();
        self.0.entry(id).or_insert_with(|| File { bytes: bytes(), ..default() })
    }
}

impl File {
    fn outdate(&mut self) {
        self.version += 1;
        self.shapes.clear();
    }
}

/// Every file is read as soon as its animation is, so that changing to another loses no frame.
pub(super) fn follow_files(
    mut animations: MessageReader<AssetEvent<Aseprite>>,
    mut bytes: MessageReader<AssetEvent<AsepriteBytes>>,
    mut files: ResMut<Files>,
    server: Res<AssetServer>,
) {
    for event in animations.read() {
        match *event {
            AssetEvent::Added { id } => _ = files.get(id, &server),
            AssetEvent::Modified { id } => files.get(id, &server).outdate(),
            AssetEvent::Unused { id } => _ = files.0.remove(&id),
            _ => {}
        }
    }
    for event in bytes.read() {
        files.0.values_mut().filter(|it| event.is_modified(&it.bytes)).for_each(File::outdate);
    }
}

#[derive(SystemParam)]
pub(super) struct Reader<'w> {
    files: ResMut<'w, Files>,
    server: Res<'w, AssetServer>,
    animations: Res<'w, Assets<Aseprite>>,
    bytes: Res<'w, Assets<AsepriteBytes>>,
    layouts: Res<'w, Assets<TextureAtlasLayout>>,
    images: ResMut<'w, Assets<Image>>,
}

impl Reader<'_> {
    pub fn version(&mut self, id: AssetId<Aseprite>) -> u32 {
        self.files.get(id, &self.server).version
    }

    /// `None` until the file has loaded.
    pub fn frames(
        &mut self,
        id: AssetId<Aseprite>,
        name: &str,
        placing: Placing,
    ) -> Option<HitFrames> {
        let file = self.files.get(id, &self.server);
        let (animation, bytes) = (self.animations.get(id)?, self.bytes.get(&file.bytes)?);
        if !file.shapes.contains_key(name) {
            let mut read = || {
                let saved = AsepriteFile::load(&bytes.0)?;
                let areas = Areas::named(&saved, name);
                if file.shapes.is_empty() {
                    picture::leave_out_hidden_layers(
                        &saved,
                        animation,
                        &self.layouts,
                        &mut self.images,
                    )?;
                }
                areas
            };
            let areas = read().unwrap_or_else(|error: BevyError| {
                let path = file.bytes.path().map(ToString::to_string).unwrap_or_default();
                let cause = error.to_string();
                warn!(
                    "The `AsepriteShape` {name:?} of {path:?} hits nothing: {}.",
                    cause.lines().next().unwrap_or_default()
                );
                Areas::default()
            });
            file.shapes.insert(name.into(), Shape { areas, latest: None });
        }
        let Shape { areas, latest } = file.shapes.get_mut(name)?;
        latest.take_if(|it| it.0 != placing);
        Some(latest.get_or_insert_with(|| (placing, areas.frames(animation, placing))).1.clone())
    }
}
