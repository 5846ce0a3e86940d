//! Pictures as artists save them.

use bevy::asset::{RenderAssetUsages, uuid::Uuid};
use bevy::prelude::*;
use bevy_hit_test::FitError;
use bevy_hit_test::prelude::*;
use png::BitDepth::{Eight, Sixteen};
use png::ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};

use crate::log::logged;
use crate::rig::{Rig, l_block, picture, soft_picture, through_png};

const SIZE: UVec2 = UVec2::new(200, 100);

/// A 40×20 mark whose centre is 50 left of the picture's and 30 above.
fn mark(x: u32, y: u32) -> u8 {
    255 * u8::from((30..70).contains(&x) && (10..30).contains(&y))
}

/// Bevy exports the type of `format` only with its renderer, so it is parsed from its WebGPU name.
fn with_format(mut image: Image, name: &str) -> Image {
    image.texture_descriptor.format = ron::from_str(&format!("{name:?}")).unwrap();
    image
}

fn assert_fits(kind: &str, image: Image, expected: OrientedRect) {
    let mut rig = Rig::new();
    let sprite = Sprite::from_image(rig.add(image));
    let trimmed = rig.fit((sprite.clone(), FitSprite::trimmed()));
    assert_eq!((rig.rect(trimmed), rig.outcome(trimmed).error()), (Some(expected), None), "{kind}");
    let points = rig.fit((sprite, FitSprite::points(16)));
    assert!(rig.outcome(points).quality().unwrap().iou >= 0.95, "{kind}");
    let bounds = Rect::from_center_size(expected.offset, expected.size);
    assert!(rig.points(points).unwrap().points.iter().all(|p| bounds.contains(p.position)));
}

#[test]
fn each_kind_of_transparency_is_read() {
    let plain = |color, depth, pixel: fn(u8) -> Vec<u8>| {
        through_png(SIZE, color, depth, |_| {}, |x, y| pixel(mark(x, y)))
    };
    let palette = |encoder: &mut png::Encoder<&mut Vec<u8>>| {
        encoder.set_palette(vec![255, 255, 255, 0, 0, 0]);
        encoder.set_trns(vec![0, 255]);
    };
    let color_key = |encoder: &mut png::Encoder<&mut Vec<u8>>| encoder.set_trns(vec![0; 6]);
    let mut float = with_format(plain(Rgba, Eight, |_| vec![0; 4]), "rgba32float");
    let alphas = (0..SIZE.x * SIZE.y).map(|i| f32::from(mark(i % SIZE.x, i / SIZE.x)) / 255.0);
    float.data = Some(alphas.flat_map(|a| [1.0, 1.0, 1.0, a]).flat_map(f32::to_le_bytes).collect());
    // In 16 bits the low byte says the opposite of the high one.
    let kinds = [
        ("RGBA", plain(Rgba, Eight, |a| vec![200, 200, 200, a])),
        ("16-bit RGBA", plain(Rgba, Sixteen, |a| vec![200, 0, 200, 0, 200, 0, a, !a])),
        ("grey with alpha", plain(GrayscaleAlpha, Eight, |a| vec![200, a])),
        ("16-bit grey with alpha", plain(GrayscaleAlpha, Sixteen, |a| vec![200, 0, a, !a])),
        ("indexed", through_png(SIZE, Indexed, Eight, palette, |x, y| vec![mark(x, y) / 255])),
        ("colour key", through_png(SIZE, Rgb, Eight, color_key, |x, y| vec![mark(x, y); 3])),
        ("float", float),
    ];
    for (kind, image) in kinds {
        assert_fits(kind, image, OrientedRect::new(40.0, 20.0).with_offset(Vec2::new(-50.0, 30.0)));
    }
}

#[test]
fn a_picture_without_alpha_is_opaque_all_over() {
    let kinds =
        [(Rgb, Eight, 3), (Rgb, Sixteen, 6), (Grayscale, Eight, 1), (Grayscale, Sixteen, 2)];
    for (color, depth, bytes) in kinds {
        let image = through_png(SIZE, color, depth, |_| {}, |x, y| vec![mark(x, y); bytes]);
        assert_fits(&format!("{color:?} {depth:?}"), image, OrientedRect::new(200.0, 100.0));
    }
}

#[test]
fn the_threshold_decides_where_a_soft_edge_ends() {
    let mut rig = Rig::new();
    let sprite = Sprite::from_image(rig.add(soft_picture(256, 10, |x, _| x as u8)));
    for (threshold, width) in [(0.0, 255.0), (0.25, 192.0), (0.5, 128.0), (1.0, 1.0)] {
        let entity =
            rig.fit((sprite.clone(), FitSprite::trimmed().with_alpha_threshold(threshold)));
        assert_eq!(rig.size(entity), Some([width, 10.0]));
    }
}

#[test]
fn a_transparent_picture_hits_nothing() {
    let mut rig = Rig::new();
    let sprite = Sprite::from_image(rig.add(picture(32, 32, |_, _| false)));
    for fit in [FitSprite::trimmed(), FitSprite::points(8)] {
        let entity = rig.fit((sprite.clone(), fit));
        assert!(rig.outcome(entity).is_ready() && !rig.covers(0.0, 0.0));
    }
}

#[test]
fn unreadable_pixels_fall_back_to_the_quad_with_one_warning() {
    let gpu_only = Image { asset_usage: RenderAssetUsages::RENDER_WORLD, ..l_block() };
    let cases = [
        (with_format(l_block(), "bc3-rgba-unorm"), "uncompressed"),
        (with_format(l_block(), "rgb10a2unorm"), "uncompressed"),
        (Image { data: None, ..gpu_only.clone() }, "MAIN_WORLD"),
        (gpu_only, "MAIN_WORLD"),
        (Image { data: Some(vec![0; 9]), ..l_block() }, "ends before"),
    ];
    let mut rig = Rig::new();
    for (index, (image, remedy)) in cases.into_iter().enumerate() {
        let name = Uuid::from_u128(0xfa11_bac0 + index as u128);
        let handle = Handle::<Image>::from(name);
        for fit in [FitSprite::trimmed(), FitSprite::points(8)] {
            rig.assets().insert(&handle, image.clone()).unwrap();
            let entity = rig.fit((Sprite::from_image(handle.clone()), fit));
            assert_eq!((rig.size(entity), rig.points(entity)), (Some([64.0, 96.0]), None));
            assert!(rig.outcome(entity).error().is_some());
        }
        let warnings = logged(&name.to_string());
        assert!(matches!(&warnings[..], [only] if only.contains(remedy)), "{warnings:?}");
    }
}

#[test]
fn a_warning_names_the_file_and_a_mended_file_is_fitted() {
    let mut rig = Rig::new();
    let handle: Handle<Image> = rig.world().resource::<AssetServer>().load("packed.ktx2");
    rig.assets().insert(&handle, with_format(l_block(), "bc7-rgba-unorm")).unwrap();
    let entity = rig.fit((Sprite::from_image(handle.clone()), FitSprite::points(8)));
    assert_eq!(rig.outcome(entity).error(), Some(FitError::UnreadableFormat));
    assert_eq!(logged("cannot read packed.ktx2").len(), 1);

    rig.assets().insert(&handle, l_block()).unwrap();
    rig.update();
    assert!(rig.rect(entity).is_none() && rig.points(entity).is_some());
    assert_eq!(rig.outcome(entity).error(), None);
}
