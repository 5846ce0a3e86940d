//! Tells fitted sprites when an asset that they depend on has changed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::asset::{UntypedAssetId, UntypedAssetLoadFailedEvent};
use bevy::ecs::message::MessageCursor;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::cache::FitCache;

/// A flag that all sprites of one asset share, so that none has to look the asset up to learn
/// that it is unchanged. Once raised it stays so, however long a sprite is disabled.
#[derive(Clone, Debug, Default)]
pub(super) struct Watch(Arc<AtomicBool>);

impl Watch {
    pub fn is_stale(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Resource, Default)]
pub(super) struct AssetWatches {
    watches: HashMap<UntypedAssetId, Watch>,
    /// Whether any has been raised since the sprites were last fitted.
    pub has_news: bool,
}

impl AssetWatches {
    pub fn watch(&mut self, asset: impl Into<UntypedAssetId>) -> Watch {
        self.watches.entry(asset.into()).or_default().clone()
    }

    fn raise(&mut self, asset: impl Into<UntypedAssetId>) {
        if let Some(watch) = self.watches.remove(&asset.into()) {
            watch.0.store(true, Ordering::Relaxed);
            self.has_news = true;
        }
    }
}

#[derive(Default)]
pub(super) struct Cursors {
    images: MessageCursor<AssetEvent<Image>>,
    layouts: MessageCursor<AssetEvent<TextureAtlasLayout>>,
    failures: MessageCursor<UntypedAssetLoadFailedEvent>,
}

pub(super) fn follow_asset_events(
    image_events: Option<Res<Messages<AssetEvent<Image>>>>,
    layout_events: Option<Res<Messages<AssetEvent<TextureAtlasLayout>>>>,
    failures: Option<Res<Messages<UntypedAssetLoadFailedEvent>>>,
    mut cursors: Local<Cursors>,
    mut watches: ResMut<AssetWatches>,
    mut cache: ResMut<FitCache>,
) {
    for event in
        image_events.as_ref().map(|events| cursors.images.read(events)).into_iter().flatten()
    {
        match *event {
            AssetEvent::Modified { id } => cache.forget_fits(id),
            AssetEvent::Removed { id } | AssetEvent::Unused { id } => cache.forget_image(id),
            // A fit made before this event arrived was already made from the added image.
            AssetEvent::Added { .. } | AssetEvent::LoadedWithDependencies { .. } => {}
        }
        watches.raise(asset_of(event));
    }
    if let Some(events) = layout_events {
        cursors.layouts.read(&events).for_each(|event| watches.raise(asset_of(event)));
    }
    if let Some(events) = failures {
        cursors.failures.read(&events).for_each(|failure| watches.raise(failure.id));
    }
}

fn asset_of<A: Asset>(event: &AssetEvent<A>) -> AssetId<A> {
    let (AssetEvent::Added { id }
    | AssetEvent::Modified { id }
    | AssetEvent::Removed { id }
    | AssetEvent::Unused { id }
    | AssetEvent::LoadedWithDependencies { id }) = event;
    *id
}
