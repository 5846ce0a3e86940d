//! The system that keeps shapes in step with sprites.

use bevy::ecs::component::Mutable;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use hit_test_2d::Mask;

use super::assets::{AssetWatches, Watch};
use super::cache::FitCache;
use super::compat::AnySprite;
use super::dirty::DirtySprites;
use super::outcome::Outcome;
use super::shape::{Loaded, Shape, fit_shape};
use super::{FitError, FitMode, FitSprite, SpriteFit};
use crate::label::label;
use crate::{FitQuality, HitMask, HitPoints, HitPolygon, OrientedRect};

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Fitted {
    name: NameOrEntity,
    settings: Ref<'static, FitSprite>,
    sprite: AnySprite,
    anchor: Option<Ref<'static, Anchor>>,
    fit: &'static mut SpriteFit,
    rect: Option<&'static mut OrientedRect>,
    points: Option<&'static mut HitPoints>,
    polygon: Option<&'static mut HitPolygon>,
    mask: Option<&'static mut HitMask>,
}

#[derive(SystemParam)]
pub(super) struct Library<'w, 's> {
    images: Option<Res<'w, Assets<Image>>>,
    layouts: Option<Res<'w, Assets<TextureAtlasLayout>>>,
    server: Option<Res<'w, AssetServer>>,
    default_image: Local<'s, Image>,
}

impl Library<'_, '_> {
    pub fn image(&self, id: AssetId<Image>) -> Loaded<'_, Image> {
        let image = self.get(self.images.as_deref().ok_or(FitError::NoImageAssets), id);
        // A plain coloured sprite needs no assets.
        if id == AssetId::default() { image.or(Ok(&self.default_image)) } else { image }
    }

    pub fn layout(&self, id: AssetId<TextureAtlasLayout>) -> Loaded<'_, TextureAtlasLayout> {
        self.get(self.layouts.as_deref().ok_or(FitError::NoAtlasAssets), id)
    }

    fn get<'a, A: Asset>(
        &self,
        assets: Result<&'a Assets<A>, FitError>,
        id: AssetId<A>,
    ) -> Loaded<'a, A> {
        let has_failed = || self.server.as_ref().is_some_and(|it| it.load_state(id).is_failed());
        assets?.get(id).ok_or_else(|| has_failed().then_some(FitError::LoadFailed))
    }
}

pub(super) fn fit_sprites(
    mut commands: Commands,
    mut sprites: ParamSet<(DirtySprites, Query<Fitted>)>,
    library: Library,
    mut watches: ResMut<AssetWatches>,
    mut cache: ResMut<FitCache>,
) {
    let assets_have_changed = std::mem::take(&mut watches.has_news);
    let dirty = sprites.p0().find().filter(|_| !assets_have_changed);
    let mut fit_if_changed = |mut entity: FittedItem| {
        let ticks = [
            Some(entity.settings.last_changed()),
            entity.sprite.last_changed(),
            entity.anchor.as_ref().map(Ref::last_changed),
        ];
        let fit = entity.fit.bypass_change_detection();
        if fit.ticks == ticks && !fit.watches.iter().flatten().any(Watch::is_stale) {
            return;
        }
        fit.ticks = ticks;
        let Some(sprite) = entity.sprite.look() else {
            fit.watches = [None, None];
            apply(&mut commands, entity, Shape::Invalid(FitError::NoSprite));
            return;
        };

        let layout = sprite.texture_atlas.as_ref().map(|atlas| atlas.layout.id());
        fit.watches = [Some(watches.watch(sprite.image.id())), layout.map(|id| watches.watch(id))];
        let (image, layout) =
            (library.image(sprite.image.id()), layout.map(|id| library.layout(id)));
        let anchor = entity.anchor.as_ref().map_or(Vec2::ZERO, |anchor| anchor.as_vec());
        let shape = fit_shape(&entity.settings, &sprite, anchor, image, layout, &mut cache);
        if let Shape::Fallback(_, error) = shape {
            cache.warn_unreadable(&sprite.image, error);
        }
        apply(&mut commands, entity, shape);
    };
    let mut sprites = sprites.p1();
    let Some(dirty) = dirty else { return sprites.iter_mut().for_each(fit_if_changed) };
    for entity in dirty {
        sprites.get_mut(entity).into_iter().for_each(&mut fit_if_changed);
    }
}

fn apply(commands: &mut Commands, mut entity: FittedItem, shape: Shape) {
    let (mut rect, mut points, mut polygon, mut mask) = (None, None, None, None);
    let mut outcome = Outcome { is_ready: true, ..default() };
    match shape {
        Shape::Awaited => outcome.is_ready = false,
        Shape::Invalid(error) => {
            if entity.fit.error() != Some(error) {
                let label = label(entity.name.entity, entity.name.name);
                warn!("{label} gets no fitted shape: {error}.");
            }
            (outcome.is_ready, outcome.error) = (false, Some(error));
        }
        Shape::Rect(fitted) => rect = fitted,
        Shape::Points(fitted, quality) => (points, outcome.quality) = (Some(fitted), Some(quality)),
        Shape::Outline(fitted, quality) => {
            (polygon, outcome.quality) = (Some(fitted), Some(quality))
        }
        Shape::Pixels(fitted) => (mask, outcome.quality) = (Some(fitted), Some(FitQuality::EXACT)),
        Shape::Fallback(quad, error) => (rect, outcome.error) = (Some(quad), Some(error)),
    }
    if entity.fit.outcome != outcome {
        entity.fit.outcome = outcome;
    }

    let SpriteFit { owned, pixels, .. } = entity.fit.bypass_change_detection();
    let former = std::mem::replace(pixels, mask.as_ref().map(|it| Box::new(it.mask().clone())));
    let mask = mask.map(|it| with_edits(it, former.as_deref(), entity.mask.as_deref()));

    // The mode's own component is the fit's from the start, even if it came from a saved world.
    *match entity.settings.mode {
        FitMode::Quad | FitMode::Trimmed => &mut owned.rect,
        FitMode::Points => &mut owned.points,
        FitMode::Outline => &mut owned.polygon,
        FitMode::Pixels => &mut owned.mask,
    } = true;
    let mut commands = commands.entity(entity.name.entity);
    write(&mut commands, entity.rect, rect, &mut owned.rect);
    write(&mut commands, entity.points, points, &mut owned.points);
    write(&mut commands, entity.polygon, polygon, &mut owned.polygon);
    write(&mut commands, entity.mask, mask, &mut owned.mask);
}

/// Craters stay while the sprite shows the same pixels, as when it is only tinted or flipped.
fn with_edits(fitted: HitMask, former: Option<&Mask>, present: Option<&HitMask>) -> HitMask {
    let is_same_picture = former.is_some_and(|former| former.has_same_pixels(fitted.mask()));
    match present.filter(|present| is_same_picture && present.size() == fitted.size()) {
        Some(present) => HitMask(present.mask().placed(fitted.offset(), fitted.pixel_size())),
        None => fitted,
    }
}

/// Makes a shape component what is `wanted`, and leaves it untouched if it already is.
fn write<C: Component<Mutability = Mutable> + PartialEq>(
    commands: &mut EntityCommands,
    present: Option<Mut<C>>,
    wanted: Option<C>,
    is_owned: &mut bool,
) {
    let was_owned = std::mem::replace(is_owned, wanted.is_some());
    match (present, wanted) {
        (Some(mut present), Some(wanted)) => _ = present.set_if_neq(wanted),
        (None, Some(wanted)) => _ = commands.try_insert(wanted),
        (Some(_), None) if was_owned => _ = commands.try_remove::<C>(),
        (_, None) => {}
    }
}
