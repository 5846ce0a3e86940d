use bevy::prelude::*;

pub const TILE: f32 = 32.0;

/// Each tile's class and collision objects. The first four stay within the tile.
const TILES: [(&str, &str); 8] = [
    ("", r#"<object x="0" y="0" width="32" height="32"/>"#),
    ("", r#"<object x="4" y="28"><polygon points="0,0 24,0 0,-14"/></object>"#),
    (
        "",
        r#"<object x="0" y="0" width="10" height="32"/><object x="16" y="4" width="14" height="6" rotation="30"/>"#,
    ),
    ("", r#"<object x="4" y="8" width="24" height="12"><ellipse/></object>"#),
    ("", r#"<object x="-10" y="20" width="52" height="20"/>"#),
    ("Bush", ""),
    // Drawn by hand: it misses each corner, and is steeper than 45°.
    ("", r#"<object x="0.45" y="31.7"><polygon points="0,0 31.2,-31.9 31.4,0.1"/></object>"#),
    ("Rail", r#"<object x="0" y="16"><polyline points="0,0 32,0"/></object>"#),
];

/// The same shapes, worked out by hand, in a tile's pixels.
pub fn covers(tile: u32, at: Vec2) -> bool {
    let is_in = |at: Vec2, width, height| Rect::new(0.0, 0.0, width, height).contains(at);
    match tile {
        0 => is_in(at, 32.0, 32.0),
        1 => at.x > 4.0 && at.y < 28.0 && (at.x - 4.0) / 24.0 + (28.0 - at.y) / 14.0 < 1.0,
        2 => {
            is_in(at, 10.0, 32.0) || is_in(Rot2::degrees(-30.0) * (at - vec2(16.0, 4.0)), 14.0, 6.0)
        }
        3 => ((at - vec2(16.0, 14.0)) / vec2(12.0, 6.0)).length() < 1.0,
        4 => is_in(at - vec2(-10.0, 20.0), 52.0, 20.0),
        _ => false,
    }
}

pub fn tileset(more: &str) -> String {
    let tile = |(id, (class, objects))| {
        format!("<tile id=\"{id}\" type=\"{class}\"><objectgroup>{objects}</objectgroup></tile>\n")
    };
    let tiles: String = TILES.into_iter().enumerate().map(tile).collect();
    format!(
        r#"<tileset name="tiles" tilewidth="32" tileheight="32" tilecount="8" columns="8">{more}
<image source="tiles.png" width="256" height="32"/>
{tiles}</tileset>"#
    )
}

pub const SQUARE: &str = r#"orientation="orthogonal" tilewidth="32" tileheight="32""#;

/// The attributes of each kind of map whose grid suits the tiles.
pub const KINDS: [&str; 6] = [
    SQUARE,
    r#"orientation="isometric" tilewidth="32" tileheight="16""#,
    r#"orientation="hexagonal" tilewidth="32" tileheight="32" hexsidelength="16" staggeraxis="x" staggerindex="odd""#,
    r#"orientation="hexagonal" tilewidth="32" tileheight="32" hexsidelength="16" staggeraxis="x" staggerindex="even""#,
    r#"orientation="hexagonal" tilewidth="32" tileheight="32" hexsidelength="16" staggeraxis="y" staggerindex="odd""#,
    r#"orientation="hexagonal" tilewidth="32" tileheight="32" hexsidelength="16" staggeraxis="y" staggerindex="even""#,
];

pub fn map(attributes: &str, size: UVec2, layers: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" {attributes} width="{}" height="{}">
<tileset firstgid="1" source="tiles.tsx"/>
{layers}
</map>
"#,
        size.x, size.y
    )
}

/// In an infinite map, it has the place of its first tile.
pub fn layer(attributes: &str, first: Option<IVec2>, width: u32, gids: &[u32]) -> String {
    let size = format!(r#"width="{width}" height="{}""#, gids.len() as u32 / width);
    let mut data = Vec::from_iter(gids.iter().map(u32::to_string)).join(",");
    if let Some(IVec2 { x, y }) = first {
        data = format!(r#"<chunk x="{x}" y="{y}" {size}>{data}</chunk>"#);
    }
    format!("<layer {attributes} {size}>\n<data encoding=\"csv\">{data}</data>\n</layer>\n")
}
