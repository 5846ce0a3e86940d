//! A headless app, and pictures for it.

use std::time::Duration;

use bevy::asset::RenderAssetUsages;
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType, TextureAtlasPlugin};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hit_test::prelude::*;
use png::{BitDepth, ColorType};

#[derive(Deref, DerefMut)]
pub struct Rig(pub App);

impl Rig {
    pub fn new() -> Self {
        Self::with_assets(HitTestPlugin::default())
    }

    /// As on a game server. Each frame has one fixed step.
    pub fn without_assets(plugin: HitTestPlugin) -> Self {
        crate::log::capture();
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_micros(15_625)));
        Self(app)
    }

    pub fn with_assets(plugin: HitTestPlugin) -> Self {
        let mut rig = Self::without_assets(plugin);
        rig.add_plugins((AssetPlugin::default(), ImagePlugin::default(), TextureAtlasPlugin));
        rig
    }

    pub fn assets<A: Asset>(&mut self) -> Mut<'_, Assets<A>> {
        self.world_mut().resource_mut()
    }

    pub fn add<A: Asset>(&mut self, asset: A) -> Handle<A> {
        self.assets().add(asset)
    }

    /// Spawns an entity and runs a frame.
    pub fn fit(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.world_mut().spawn(bundle).id();
        self.update();
        entity
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    /// Inserts components and runs a frame.
    pub fn set(&mut self, entity: Entity, bundle: impl Bundle) {
        self.entity(entity).insert(bundle);
        self.update();
    }

    pub fn rect(&self, entity: Entity) -> Option<OrientedRect> {
        self.world().get(entity).copied()
    }

    pub fn size(&self, entity: Entity) -> Option<[f32; 2]> {
        self.rect(entity).map(|rect| rect.size.to_array())
    }

    pub fn points(&self, entity: Entity) -> Option<HitPoints> {
        self.world().get(entity).cloned()
    }

    pub fn outcome(&self, entity: Entity) -> &SpriteFit {
        self.world().get(entity).unwrap()
    }

    /// Whether a true point there hits anything.
    pub fn covers(&mut self, x: f32, y: f32) -> bool {
        let probe = self.fit((HitPoints::circle(0.0), Transform::from_xyz(x, y, 0.0)));
        let mut hits = self.world_mut().resource_mut::<Messages<Collision>>();
        let covered = hits.drain().any(|hit| hit.entity == probe || hit.other == probe);
        self.entity(probe).despawn();
        covered
    }
}

/// Writes a PNG file and has Bevy decode it.
pub fn through_png(
    size: UVec2,
    color: ColorType,
    depth: BitDepth,
    prepare: impl FnOnce(&mut png::Encoder<&mut Vec<u8>>),
    pixel: impl Fn(u32, u32) -> Vec<u8>,
) -> Image {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.x, size.y);
    encoder.set_color(color);
    encoder.set_depth(depth);
    prepare(&mut encoder);
    let data: Vec<u8> = (0..size.x * size.y).flat_map(|i| pixel(i % size.x, i / size.x)).collect();
    encoder.write_header().unwrap().write_image_data(&data).unwrap();
    let (kind, formats) = (ImageType::Extension("png"), CompressedImageFormats::NONE);
    Image::from_buffer(&file, kind, formats, true, ImageSampler::Default, RenderAssetUsages::all())
        .unwrap()
}

pub fn soft_picture(width: u32, height: u32, alpha: impl Fn(u32, u32) -> u8) -> Image {
    let pixel = |x, y| vec![90, 120, 200, alpha(x, y)];
    through_png(UVec2::new(width, height), ColorType::Rgba, BitDepth::Eight, |_| {}, pixel)
}

pub fn picture(width: u32, height: u32, is_opaque: impl Fn(u32, u32) -> bool) -> Image {
    soft_picture(width, height, |x, y| 255 * u8::from(is_opaque(x, y)))
}

pub fn solid(width: u32, height: u32) -> Image {
    picture(width, height, |_, _| true)
}

pub fn l_block() -> Image {
    picture(64, 96, |x, y| x < 32 || y >= 64)
}
