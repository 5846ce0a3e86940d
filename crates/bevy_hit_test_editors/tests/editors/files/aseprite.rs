use bevy::prelude::*;

pub const CANVAS: UVec2 = uvec2(16, 12);

pub fn layer(name: &str, is_visible: bool, is_group: bool, level: u16) -> Vec<u8> {
    let head = words([is_visible.into(), is_group.into(), level, 0, 0, 0]);
    chunk(0x2004, &[&head, &[255, 0, 0, 0], &text(name)])
}

/// `#` is opaque, `+` is faint, and anything else is transparent.
pub fn cel(layer: u16, corner: IVec2, rows: &[&str]) -> Vec<u8> {
    let alpha = |sign| [255, 255, 255, if sign == '#' { 255 } else { u8::from(sign == '+') * 20 }];
    let pixels = Vec::from_iter(rows.concat().chars().flat_map(alpha));
    let size = words([rows[0].len() as u16, rows.len() as u16]);
    chunk(
        0x2005,
        &[&words([layer, corner.x as u16, corner.y as u16]), &[255], &[0; 9], &size, &pixels],
    )
}

/// Each key is a frame, a corner and a size.
pub fn slice(name: &str, keys: &[[i32; 5]]) -> Vec<u8> {
    let longs = |all: &[i32]| Vec::from_iter(all.iter().flat_map(|it| it.to_le_bytes()));
    chunk(0x2022, &[&longs(&[keys.len() as i32, 0, 0]), &text(name), &longs(&keys.concat())])
}

/// Each frame is its chunks, and lasts 20 ms.
pub fn file(frames: &[&[Vec<u8>]]) -> Vec<u8> {
    let frame = |chunks: &&[Vec<u8>]| {
        sized(&[
            &words([0xF1FA, chunks.len() as u16, 20, 0, chunks.len() as u16, 0]),
            &chunks.concat(),
        ])
    };
    let mut header = words([0xA5E0, frames.len() as u16, CANVAS.x as u16, CANVAS.y as u16, 32, 1]);
    header.resize(124, 0);
    sized(&[&header, &Vec::from_iter(frames.iter().flat_map(frame))])
}

fn words<const N: usize>(words: [u16; N]) -> Vec<u8> {
    words.into_iter().flat_map(u16::to_le_bytes).collect()
}

fn text(text: &str) -> Vec<u8> {
    [&words([text.len() as u16]), text.as_bytes()].concat()
}

fn sized(parts: &[&[u8]]) -> Vec<u8> {
    let data = parts.concat();
    [&(data.len() as u32 + 4).to_le_bytes()[..], &data].concat()
}

fn chunk(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
    sized(&[&kind.to_le_bytes(), &parts.concat()])
}
