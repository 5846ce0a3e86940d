use aseprite_loader::binary::chunks::layer::LayerFlags;
use aseprite_loader::loader::{AsepriteFile, LayerSelection};
use bevy::prelude::*;
use bevy_aseprite_ultra::prelude::Aseprite;

use super::areas::within;

/// bevy_aseprite_ultra 0.9 draws hidden layers, and so would show every hitbox.
pub(super) fn leave_out_hidden_layers(
    file: &AsepriteFile,
    animation: &Aseprite,
    layouts: &Assets<TextureAtlasLayout>,
    images: &mut Assets<Image>,
) -> Result {
    let hidden = within(&file.file.layers, |layer| !layer.flags.contains(LayerFlags::VISIBLE));
    let layout = layouts.get(&animation.atlas_layout).filter(|_| hidden.contains(&true));
    let (Some(layout), Some(mut atlas)) = (layout, images.get_mut(&animation.atlas_image)) else {
        return Ok(());
    };
    let shown = LayerSelection::Mask(hidden.iter().map(|is_hidden| !is_hidden).collect());
    let (canvas, atlas_width) =
        (uvec2(file.size().0.into(), file.size().1.into()), atlas.width() as usize);
    let row = 4 * canvas.x as usize;
    for frame in 0..file.frames().len().min(animation.frame_durations.len()) {
        let place = layout.textures.get(animation.get_atlas_index(frame));
        let (Some(place), Some(data)) = (place.filter(|it| it.size() == canvas), &mut atlas.data)
        else {
            continue;
        };
        let mut pixels = vec![0; row * canvas.y as usize];
        file.render_frame(frame, &mut pixels, &shown)?;
        let rows = data.chunks_exact_mut(4 * atlas_width).skip(place.min.y as usize);
        for (target, pixels) in rows.zip(pixels.chunks_exact(row)) {
            target[4 * place.min.x as usize..][..row].copy_from_slice(pixels);
        }
    }
    Ok(())
}
