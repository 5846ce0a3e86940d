//! What the loader needs help with, to open and reload every map that Tiled saves.

use std::path::PathBuf;

use bevy::asset::LoadContext;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::regex::{Captures, Regex};
use bevy_ecs_tiled::prelude::tiled::{ChunkData, Layer, LayerType, Map, TileLayer};
use bevy_ecs_tiled::prelude::*;

use crate::level::LevelFile;

const CHUNK: IVec2 = ivec2(ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);

impl LevelFile for TiledMapAsset {
    type Holder = TiledMap;
    type Respawn = RespawnTiledMap;

    fn holder(handle: Handle<Self>) -> TiledMap {
        TiledMap(handle)
    }

    async fn mend(file: Vec<u8>, context: &mut LoadContext<'_>) -> Result<Vec<u8>> {
        let text = String::from_utf8(file)?;
        let is_of_kind = |kind: &&str| text.contains(&format!(r#" orientation="{kind}""#));
        if let Some(kind) = ["staggered", "oblique"].into_iter().find(is_of_kind) {
            return Err(format!("bevy_ecs_tiled cannot open {kind} maps").into());
        }
        let text = with_tilesets_embedded(&with_csv_for_xml(&text)?, context).await?;
        // The loader finds one template on each line, and Tiled can save a map as one line.
        Ok(text.replace("<object ", "\n<object ").into())
    }

    /// The loader sizes an infinite map by the layers that are in no group, and panics at a tile beyond
    /// those. So it is given an empty layer that spans all.
    fn remedy(&self) -> Option<impl FnOnce(Vec<u8>) -> Vec<u8>> {
        // This is asked in every frame, and most maps show at a glance that they are sized.
        let is_plain = |layer: Layer| match layer.layer_type() {
            LayerType::Tiles(TileLayer::Infinite(tiles)) => tiles.chunk_data().len() > 0,
            kind => !matches!(kind, LayerType::Group(_)),
        };
        if !self.map.infinite() || self.map.layers().all(is_plain) {
            return None;
        }
        let needed = chunk_span(self.map.layers(), true);
        let is_sized = match (chunk_span(self.map.layers(), false), needed) {
            (Some(seen), Some(needed)) => seen.union(needed) == seen,
            (None, None) => self.map.layers().all(|it| it.as_tile_layer().is_none()),
            _ => false,
        };
        let span = needed.unwrap_or_default();
        (!is_sized).then_some(move |file: Vec<u8>| {
            let chunks = [span.min * CHUNK, span.max * CHUNK].map(|IVec2 { x, y }| {
                format!(r#"<chunk x="{x}" y="{y}" width="1" height="1">0</chunk>"#)
            });
            let data = format!(r#"<data encoding="csv">{}</data>"#, chunks.concat());
            let layer = format!(
                r#"<layer id="{}" name="" width="0" height="0">{data}</layer></map>"#,
                u32::MAX
            );
            String::from_utf8_lossy(&file).replace("</map>", &layer).into()
        })
    }

    fn can_be_stale(&self) -> bool {
        self.map.tilesets().iter().any(|it| it.source != self.map.source)
    }
}

/// The loader takes no layers in Tiled's XML format, which lists the same numbers.
fn with_csv_for_xml(text: &str) -> Result<String> {
    let run = Regex::new(r#"(?:<tile(?: gid="\d+")? ?/>\s*)+"#)?;
    let tile = Regex::new(r#"<tile(?: gid="(\d+))?"#)?;
    let text = run.replace_all(text, |run: &Captures| {
        let gids = tile.captures_iter(&run[0]).map(|it| it.get(1).map_or("0", |gid| gid.as_str()));
        Vec::from_iter(gids).join(",")
    });
    Ok(text.replace("<data>", r#"<data encoding="csv">"#))
}

/// The loader finds one tileset on each line, and never reads one again. Reading it here has it watched.
async fn with_tilesets_embedded(text: &str, context: &mut LoadContext<'_>) -> Result<String> {
    let reference = Regex::new(r#"<tileset (firstgid="\d+") source="(([^"]*/)?[^"]*)" ?/>"#)?;
    let relative_path = Regex::new(r#" (source|template)="([^/])"#)?;
    let (mut whole, mut done) = (String::new(), 0);
    for found in reference.captures_iter(text) {
        let path =
            context.path().resolve_embed(&PathBuf::from(found[2].replace("&amp;", "&")).into());
        let tileset = String::from_utf8(context.read_asset_bytes(&path).await?)?;
        let (_, rest) = (tileset.split_once("<tileset "))
            .ok_or_else(|| format!("its tileset {path} is not saved as TSX"))?;
        let folder = found.get(3).map_or("", |it| it.as_str());
        let rest = relative_path
            .replace_all(rest, |it: &Captures| format!(r#" {}="{folder}{}"#, &it[1], &it[2]));
        let span = found.get_match().range();
        whole.extend([&text[done..span.start], "<tileset ", &found[1], " ", &rest]);
        done = span.end;
    }
    Ok(whole + &text[done..])
}

/// The first and the last chunk.
fn chunk_span<'a>(layers: impl Iterator<Item = Layer<'a>>, with_groups: bool) -> Option<IRect> {
    let span = |layer: Layer| match layer.layer_type() {
        LayerType::Tiles(TileLayer::Infinite(tiles)) => {
            let chunks = tiles.chunk_data().map(|(at, _)| IRect { min: at.into(), max: at.into() });
            chunks.reduce(|a, b| a.union(b))
        }
        LayerType::Group(group) if with_groups => chunk_span(group.layers(), true),
        _ => None,
    };
    layers.filter_map(span).reduce(|a, b| a.union(b))
}

/// The editor's column and row of the tile that the loader puts at the top left.
pub(super) fn first_tile(map: &Map) -> IVec2 {
    chunk_span(map.layers(), false).unwrap_or_default().min * CHUNK
}
