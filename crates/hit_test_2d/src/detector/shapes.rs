//! What each shape is and where, by id. A plain rectangle takes up only an item and a byte.

use alloc::vec::Vec;

use glam::{Affine2, Vec2};

use super::Placement;
use super::details::{Cover, Detail, Details};
use super::formers::is_stretched;
use crate::bvh::{Flags, Item};
use crate::math::buffers::{Column, resize, trim, used_len};
use crate::math::obb::Obb;
use crate::query::Placed;
use crate::query::time_of_impact::motion::Motion;
use crate::{Geometry, Invalid, Layers, Quad, Shape};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Storage {
    /// It has no detail, and is not placed.
    #[default]
    Vacant,
    /// An upright, centred rectangle, whose box tells all.
    Plain,
    Detailed,
    /// It has a detail, but is not placed, or is invalid or empty.
    Withdrawn,
}

/// Where a shape was in a snapshot.
#[derive(Clone, Copy, Debug)]
pub(super) struct SavedPlace {
    storage: Storage,
    obb: Obb,
    /// That of its detail, if it has one.
    transform: [Vec2; 3],
}

/// Bit for bit, so that even a zero gets its sign back.
impl PartialEq for SavedPlace {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let bits = |&Self { obb: Obb { quad, tolerance }, transform: [a, b, c], .. }: &Self| {
            let vectors = [quad.center, quad.half_x, quad.half_y, Vec2::splat(tolerance), a, b, c];
            vectors.map(|it| it.to_array().map(f32::to_bits))
        };
        self.storage == other.storage && bits(self) == bits(other)
    }
}

#[derive(Debug, Default)]
pub(super) struct Shapes {
    /// As a tree wants them, and aligned: building one reads them in scattered order.
    items: Vec<Item>,
    storage: Vec<Storage>,
    details: Details,
    layers: Column<Layers>,
    spaces: Column<u32>,
}

impl Shapes {
    /// No id from this one on is known.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn make_room(&mut self, ids: usize) {
        resize(&mut self.items, ids);
        resize(&mut self.storage, ids);
    }

    pub fn describe(&mut self, id: u32, geometry: Geometry, layers: Layers, flags: Flags) {
        if !geometry.is_empty() || flags.has(Flags::SWEPT) {
            self.add_detail(id);
        }
        self.items[id as usize].label(id, flags.with(Flags::COMPILED, !geometry.is_empty()));
        self.details.set_geometry(id, geometry);
        self.layers.set(id, Some(layers).filter(|&layers| layers != Layers::DEFAULT));
    }

    /// Returns whether that is a change.
    pub fn set_space(&mut self, id: u32, space: u32) -> bool {
        self.spaces.set(id, Some(space).filter(|&space| space != 0)).unwrap_or(0) != space
    }

    pub fn set_quad(&mut self, id: u32, quad: Option<Quad>) {
        self.details.set_quad(id, quad);
    }

    #[inline]
    pub fn saved_place(&self, id: u32) -> Option<SavedPlace> {
        let storage = *self.storage.get(id as usize)?;
        let transform = match storage {
            Storage::Vacant => return None,
            Storage::Plain => [Vec2::ZERO; 3],
            Storage::Detailed | Storage::Withdrawn => self.details.columns(id),
        };
        Some(SavedPlace { storage, obb: *self.obb(id), transform })
    }

    #[inline]
    pub fn restore_place(&mut self, id: u32, place: Option<&SavedPlace>) {
        let Some(&SavedPlace { storage, obb, transform }) = place else { return self.vacate(id) };
        let item = &mut self.items[id as usize];
        item.label(id, item.flags());
        (item.obb, self.storage[id as usize]) = (obb, storage);
        if storage != Storage::Plain {
            self.details.restore(id, transform);
        }
    }

    /// For a shape that has been withdrawn and described as the default.
    pub fn vacate(&mut self, id: u32) {
        self.storage[id as usize] = Storage::Vacant;
    }

    fn add_detail(&mut self, id: u32) {
        self.storage[id as usize] = match self.storage[id as usize] {
            Storage::Vacant => Storage::Withdrawn,
            Storage::Plain => Storage::Detailed,
            Storage::Detailed | Storage::Withdrawn => return,
        };
        self.details.add(id, Motion::frame_of(&self.obb(id).quad));
    }

    /// For a placement that [`Rows::place`] has turned down. Returns whether the shape has anything
    /// to place, and leaves it as it was unless so.
    pub fn prepare(&mut self, id: u32, placement: &Placement) -> Result<bool, Invalid> {
        let Placement { quad, transform, lineage, .. } = *placement;
        let shape = Shape::of(quad, self.details.geometry(id)).at(transform);
        let Some(local) = shape.local_obb() else { return Ok(false) };
        if !Obb::new(local, transform, lineage).is_valid() {
            return Err(shape.fault());
        }
        if !Motion::shows_frame(&local) {
            self.add_detail(id);
        }
        self.details.set_quad(id, quad);
        let (item, storage) = (&mut self.items[id as usize], &mut self.storage[id as usize]);
        item.label(id, item.flags());
        *storage = match storage {
            Storage::Vacant | Storage::Plain => Storage::Plain,
            Storage::Detailed | Storage::Withdrawn => Storage::Detailed,
        };
        Ok(true)
    }

    pub fn withdraw(&mut self, id: u32) {
        let storage = &mut self.storage[id as usize];
        *storage = match storage {
            Storage::Vacant | Storage::Plain => Storage::Vacant,
            Storage::Detailed | Storage::Withdrawn => Storage::Withdrawn,
        };
    }

    #[inline(always)]
    pub fn rows(&mut self) -> Rows<'_> {
        let (details, covers, quads) = self.details.split();
        Rows { first: 0, items: &mut self.items, storage: &self.storage, details, covers, quads }
    }

    /// Whether it is placed, valid and not empty.
    #[inline]
    pub fn is_present(&self, id: u32) -> bool {
        matches!(self.storage.get(id as usize), Some(Storage::Plain | Storage::Detailed))
    }

    /// A transform that moves with the shape, if it is present.
    #[inline(always)]
    pub fn frame(&self, id: u32) -> Option<Affine2> {
        frame(id as usize, &self.storage, &self.items, self.details.all())
    }

    #[inline]
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    #[inline(always)]
    pub fn item(&self, id: u32) -> &Item {
        &self.items[id as usize]
    }

    #[inline]
    pub fn obb(&self, id: u32) -> &Obb {
        &self.items[id as usize].obb
    }

    #[inline]
    pub fn layers(&self, id: u32) -> Layers {
        self.layers.get(id).copied().unwrap_or_default()
    }

    pub fn has_layers(&self) -> bool {
        self.layers.may_have_values()
    }

    #[inline]
    pub fn space(&self, id: u32) -> u32 {
        self.spaces.get(id).copied().unwrap_or(0)
    }

    pub fn has_spaces(&self) -> bool {
        self.spaces.may_have_values()
    }

    pub fn details(&self) -> &Details {
        &self.details
    }

    #[inline(always)]
    pub fn placed(&self, item: &Item) -> Placed<'_> {
        if item.flags().has(Flags::COMPILED) {
            Placed::new(self.details.shape(item.id()), item.obb)
        } else {
            Placed::filling(item.obb)
        }
    }

    /// Keeps room for `ids` at least, and returns for how many.
    pub fn trim(&mut self, ids: usize) -> usize {
        let is_detailed =
            |storage: &Storage| matches!(storage, Storage::Detailed | Storage::Withdrawn);
        self.details.trim(used_len(&self.storage, is_detailed));
        let len = used_len(&self.storage, |&it| it != Storage::Vacant).max(self.layers.trim());
        let len = len.max(self.spaces.trim()).max(ids);
        self.items.truncate(len);
        self.storage.truncate(len);
        trim(&mut self.items);
        trim(&mut self.storage);
        len
    }
}

/// A range of ids to place shapes in. Each slice starts at `first`, and may end early.
pub(super) struct Rows<'a> {
    first: u32,
    items: &'a mut [Item],
    storage: &'a [Storage],
    details: &'a mut [Detail],
    /// These two are whole.
    covers: &'a [Cover],
    quads: &'a Column<Quad>,
}

impl Rows<'_> {
    /// Splits off the first `len` ids.
    pub fn take(&mut self, len: usize) -> Self {
        let first = self.first;
        self.first = first.saturating_add(len as u32);
        let storage = self.storage.split_off(..len.min(self.storage.len())).unwrap_or_default();
        let (items, details) = (take(&mut self.items, len), take(&mut self.details, len));
        Self { first, items, storage, details, covers: self.covers, quads: self.quads }
    }

    /// As [`Shapes::frame`] gives it.
    #[inline(always)]
    pub fn frame(&self, index: usize) -> Option<Affine2> {
        frame(index, self.storage, self.items, self.details)
    }

    #[inline(always)]
    pub fn item(&self, index: usize) -> &Item {
        &self.items[index]
    }

    /// Whether a placement would change a shape other than by moving and turning it.
    #[inline(always)]
    pub fn is_deformed_by(&self, id: u32, placement: &Placement) -> bool {
        let (index, Placement { quad, transform, .. }) = ((id - self.first) as usize, *placement);
        let now = match (self.storage.get(index), quad) {
            (Some(Storage::Plain), Some(quad)) => Motion::frame_of(&quad.transformed(transform)),
            _ => transform,
        };
        self.is_reshaped_by(id, quad)
            || self.frame(index).is_some_and(|before| is_stretched(&before, &now))
    }

    /// Whether a shape would get another rectangle, other than by what its frame shows.
    #[inline(always)]
    pub fn is_reshaped_by(&self, id: u32, quad: Option<Quad>) -> bool {
        let index = (id - self.first) as usize;
        match (self.storage.get(index), self.details.get(index)) {
            (Some(Storage::Detailed), Some(detail)) if detail.geometry().is_empty() => {
                quad.map(|it| it.transformed(detail.transform()))
                    != Some(self.items[index].obb.quad)
            }
            (Some(Storage::Detailed), _) => self.quads.get(id) != quad.as_ref(),
            _ => !quad.as_ref().is_some_and(Motion::shows_frame),
        }
    }

    /// Moves or resizes a shape, and returns whether that is a change. `None`, with nothing done,
    /// if the shape is absent, would be invalid, or needs other storage.
    ///
    /// Inlined into the caller's loop, where the placement never leaves the registers.
    #[inline(always)]
    pub fn place(&mut self, id: u32, placement: &Placement) -> Option<bool> {
        let Placement { quad, transform, lineage, .. } = *placement;
        let index = (id - self.first) as usize;
        let (local, detail) = match self.storage.get(index)? {
            Storage::Plain => (quad.filter(Motion::shows_frame)?, None),
            Storage::Detailed => {
                let detail = self.details.get_mut(index)?;
                let local = match detail.geometry() {
                    geometry if geometry.is_empty() => quad,
                    _ if self.quads.get(id) != quad.as_ref() => None,
                    _ => Some(self.covers.get(id as usize)?.quad()),
                };
                (local?, Some(detail))
            }
            Storage::Vacant | Storage::Withdrawn => return None,
        };
        let obb = Some(Obb::new(local, transform, lineage)).filter(Obb::is_valid)?;
        // What is within a box can move while the box stays.
        let has_moved = detail.is_some_and(|detail| detail.replace_transform(transform));
        Some(self.items.get_mut(index)?.obb.replace(obb) | has_moved)
    }
}

#[inline(always)]
fn frame(index: usize, storage: &[Storage], items: &[Item], details: &[Detail]) -> Option<Affine2> {
    match storage.get(index)? {
        Storage::Plain => Some(Motion::frame_of(&items[index].obb.quad)),
        Storage::Detailed => Some(details[index].transform()),
        Storage::Vacant | Storage::Withdrawn => None,
    }
}

/// Splits off the first `len` elements, or as many as there are.
pub(super) fn take<'a, T>(slice: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    slice.split_off_mut(..len.min(slice.len())).unwrap_or_default()
}
