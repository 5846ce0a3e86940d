//! A second try at a file that its loader gives up on.
//!
//! The loaders spawn nothing if one picture or level is missing, refuse a few forms that the editors do
//! save, and miss some edits. So the same loader is given a mended copy, and what it makes of that waits
//! for no other file.

use std::marker::PhantomData;
use std::sync::Arc;

use bevy::asset::io::{Reader, VecReader};
use bevy::asset::{
    AssetLoader, AssetTrackingSystems, ErasedAssetLoader, LoadContext, LoadState, LoadedAsset,
};
use bevy::ecs::component::Mutable;
use bevy::ecs::schedule::SystemSet;
use bevy::prelude::*;
use bevy::tasks::ConditionalSendFuture;
use bevy::tasks::futures::now_or_never;

/// Why the file of this Tiled map or LDtk project cannot be opened.
///
/// The entity stays, with any level that it had. This goes once the file has been saved and opened again.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[type_path = "bevy_hit_test_editors"]
pub struct LevelLoadFailed(pub String);

pub(crate) trait LevelFile: Asset + Sized {
    /// The component with the handle.
    type Holder: Component<Mutability = Mutable> + std::ops::Deref<Target = Handle<Self>>;
    /// Has the loader spawn it anew.
    type Respawn: Component + Default;

    fn holder(handle: Handle<Self>) -> Self::Holder;

    /// The same file in a form that the loader takes.
    fn mend(
        file: Vec<u8>,
        context: &mut LoadContext,
    ) -> impl ConditionalSendFuture<Output = Result<Vec<u8>>>;

    /// If the loader has read a file that it would fail to spawn: how to mend that.
    fn remedy(&self) -> Option<impl FnOnce(Vec<u8>) -> Vec<u8>> {
        None::<fn(_) -> _>
    }

    /// Whether it holds other files that the loader reads only once, however often they are saved.
    fn can_be_stale(&self) -> bool {
        false
    }
}

/// `spawning` is where the loader looks at the handles.
pub(crate) fn add_retries<A: LevelFile, M>(app: &mut App, spawning: impl IntoSystemSet<M>) {
    let spawning = spawning.into_system_set().intern();
    app.register_type::<LevelLoadFailed>().init_asset::<Mended<A>>().add_systems(
        PreUpdate,
        retry::<A>
            .run_if(resource_exists::<Assets<A>>)
            .after(AssetTrackingSystems)
            .before(spawning),
    );
}

#[derive(Asset, TypePath)]
struct Mended<A: LevelFile>(Handle<A>);

#[derive(Component)]
struct Retry<A: LevelFile> {
    original: Handle<A>,
    mended: Handle<Mended<A>>,
    /// What the holder was last given. The default handle keeps the loader waiting.
    given: AssetId<A>,
}

fn retry<A: LevelFile>(
    mut holders: Query<(Entity, &mut A::Holder, Option<&mut Retry<A>>, Has<LevelLoadFailed>)>,
    server: Res<AssetServer>,
    (files, copies): (Res<Assets<A>>, Res<Assets<Mended<A>>>),
    mut events: MessageReader<AssetEvent<A>>,
    (mut has_loader, mut has_reloaded): (Local<bool>, Local<bool>),
    mut commands: Commands,
) {
    let is_reload = |event: &AssetEvent<A>| matches!(event, AssetEvent::Modified { .. });
    *has_reloaded |= events.read().any(is_reload) && server.watching_for_changes();
    let is_unusable = |file: AssetId<A>| {
        server.recursive_dependency_load_state(file).is_failed()
            || files
                .get(file)
                .is_some_and(|it| *has_reloaded && it.can_be_stale() || it.remedy().is_some())
    };
    for (entity, mut holder, retry, has_failed) in &mut holders {
        let mut entity = commands.entity(entity);
        let had_retry = retry.is_some();
        // The app may have chosen another file.
        let Some(mut retry) = retry.filter(|it| it.given == holder.id()) else {
            if had_retry {
                entity.try_remove::<(Retry<A>, LevelLoadFailed)>();
            }
            let Some(path) = holder.path().filter(|_| is_unusable(holder.id())) else { continue };
            if !std::mem::replace(&mut *has_loader, true)
                && let Some(Ok(loader)) =
                    now_or_never(server.get_asset_loader_with_asset_type::<A>())
            {
                server.register_loader(MendingLoader::<A>(loader, PhantomData));
            }
            let mended = server.load(path.clone());
            entity.try_insert(Retry { original: Handle::clone(&holder), mended, given: default() });
            *holder = A::holder(default());
            continue;
        };

        if server.is_loaded_with_dependencies(&retry.original) && !is_unusable(retry.original.id())
        {
            *holder = A::holder(retry.original.clone());
            entity.try_remove::<(Retry<A>, LevelLoadFailed)>().try_insert(A::Respawn::default());
        } else if let LoadState::Failed(error) = server.load_state(&retry.mended) {
            // Any further lines are a backtrace.
            let cause =
                || LevelLoadFailed(error.to_string().lines().next().unwrap_or_default().into());
            (!has_failed).then(|| entity.try_insert(cause()));
        } else if let Some(Mended(copy)) = copies.get(&retry.mended)
            && (has_failed || retry.given != copy.id())
        {
            let path = retry.original.path().map(ToString::to_string).unwrap_or_default();
            info!("{path:?} is opened from a mended copy, without any file that failed to load.");
            (*holder, retry.given) = (A::holder(copy.clone()), copy.id());
            entity.try_remove::<LevelLoadFailed>().try_insert(A::Respawn::default());
        }
    }
}

/// It has no extension, and so is only ever chosen by its type.
#[derive(TypePath)]
struct MendingLoader<A: LevelFile>(Arc<dyn ErasedAssetLoader>, PhantomData<A>);

impl<A: LevelFile> MendingLoader<A> {
    async fn read(&self, file: &[u8], context: &LoadContext<'_>) -> Result<LoadedAsset<A>> {
        let (meta, mut reader) = (self.0.default_meta(), VecReader::new(file.into()));
        let settings = meta.loader_settings().ok_or("its loader has no settings")?;
        let loaded = self.0.load(&mut reader, settings, context.begin_labeled_asset()).await?;
        Ok(loaded.downcast().map_err(|_| "its loader gave another kind of asset")?)
    }
}

impl<A: LevelFile> AssetLoader for MendingLoader<A> {
    type Asset = Mended<A>;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Mended<A>> {
        let mut file = Vec::new();
        reader.read_to_end(&mut file).await?;
        let file = A::mend(file, context).await?;
        let mut loaded = self.read(&file, context).await?;
        let remedied = loaded.get().remedy().map(|remedy| remedy(file));
        if let Some(file) = remedied {
            loaded = self.read(&file, context).await?;
        }
        if loaded.get().remedy().is_some() {
            return Err("its loader has read it, but would place its tiles outside the map".into());
        }

        for label in loaded.iter_labels() {
            keep::<Image, A>(&loaded, label, context);
            keep::<TextureAtlasLayout, A>(&loaded, label, context);
        }
        Ok(Mended(context.add_labeled_asset("mended", loaded.take())))
    }
}

fn keep<T: Asset + Clone, A: Asset>(
    loaded: &LoadedAsset<A>,
    label: &str,
    context: &mut LoadContext,
) {
    if let Some(asset) = loaded.get_labeled(label).and_then(|it| it.get::<T>()) {
        context.add_labeled_asset(label.to_owned(), asset.clone());
    }
}
