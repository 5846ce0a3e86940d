//! What each collider is and where, by id.
//!
//! Each has an [`Item`]: its box in the world, as the index wants it. That tells all about a plain
//! rectangle. Any other also has a [`Collider`] record.

pub(super) mod activity;
pub(super) mod bodies;
pub(super) mod input;
mod pool;
pub(super) mod record;
pub(super) mod rows;

use alloc::vec::Vec;

use glam::{Affine2, Vec2};

use crate::bvh::{Flags, Item};
use crate::math::buffers::{Column, resize, trim, used_len};
use crate::math::obb::Obb;
use crate::query::Placed;
use crate::query::time_of_impact::motion::Motion;
use crate::shape::Class;
use crate::{Geometry, Invalid, Layers, Quad, Shape};
use input::Placement;
use pool::Pool;
use record::{Collider, PackedPose};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Status {
    /// Whether it is placed, valid and not empty.
    is_present: bool,
    /// If not, it is an upright, centred rectangle that is not swept.
    has_record: bool,
}

/// Where a collider was in a snapshot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SavedPlace {
    status: Status,
    obb: Obb,
    /// That of its record, if it has one.
    pose: PackedPose,
}

/// Bit for bit, so that even a zero gets its sign back.
impl PartialEq for SavedPlace {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let bits =
            |&Self { obb: Obb { quad, tolerance }, pose: PackedPose([a, b, c]), .. }: &Self| {
                let vectors =
                    [quad.center, quad.half_x, quad.half_y, Vec2::splat(tolerance), a, b, c];
                vectors.map(|it| it.to_array().map(f32::to_bits))
            };
        self.status == other.status && bits(self) == bits(other)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Colliders {
    items: Vec<Item>,
    statuses: Vec<Status>,
    /// Up to the last that has one.
    records: Vec<Collider>,
    /// The rectangles of those that have geometry as well.
    quads: Column<Quad>,
    layers: Column<Layers>,
    spaces: Column<u32>,
    pool: Pool,
}

impl Colliders {
    /// No id from this one on is known.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn make_room(&mut self, ids: usize) {
        resize(&mut self.items, ids);
        resize(&mut self.statuses, ids);
    }

    pub fn define(&mut self, id: u32, geometry: Geometry, layers: Layers, flags: Flags) {
        if !geometry.is_empty() || flags.has(Flags::SWEPT) {
            self.add_record(id);
        }
        self.items[id as usize].label(id, flags.with(Flags::COMPILED, !geometry.is_empty()));
        if let Some(record) = self.records.get_mut(id as usize) {
            let former = core::mem::replace(&mut record.geometry, self.pool.share(geometry));
            self.pool.release(&former);
        }
        self.set_quad(id, self.quad(id));
        self.layers.set(id, Some(layers).filter(|&layers| layers != Layers::DEFAULT));
    }

    /// Returns whether that is a change.
    pub fn set_space(&mut self, id: u32, space: u32) -> bool {
        self.spaces.set(id, Some(space).filter(|&space| space != 0)).unwrap_or(0) != space
    }

    /// A lone rectangle is its own box, and is not kept.
    pub fn set_quad(&mut self, id: u32, quad: Option<Quad>) {
        self.quads.set(id, quad.filter(|_| !self.geometry(id).is_empty()));
        if let Some(record) = self.records.get_mut(id as usize) {
            let shape = Shape::of(self.quads.get(id).copied(), &record.geometry);
            let item = &mut self.items[id as usize];
            let flags = item.flags().without(Flags::DISC);
            item.label(id, flags.with(Flags::DISC, shape.class() == Class::Disc));
            record.set_local_box(shape.local_obb().unwrap_or_default());
        }
    }

    #[inline]
    pub fn saved_place(&self, id: u32) -> Option<SavedPlace> {
        let status = *self.statuses.get(id as usize).filter(|&&it| it != Status::default())?;
        let pose = status.has_record.then(|| self.records[id as usize].pose);
        Some(SavedPlace { status, obb: *self.obb(id), pose: pose.unwrap_or_default() })
    }

    #[inline]
    pub fn restore_place(&mut self, id: u32, place: Option<&SavedPlace>) {
        let Some(&SavedPlace { status, obb, pose }) = place else { return self.vacate(id) };
        let item = &mut self.items[id as usize];
        item.label(id, item.flags());
        (item.obb, self.statuses[id as usize]) = (obb, status);
        if status.has_record {
            self.record_or_new(id).pose = pose;
        }
    }

    /// For a collider that has been withdrawn and defined as the default.
    pub fn vacate(&mut self, id: u32) {
        self.statuses[id as usize] = Status::default();
    }

    fn add_record(&mut self, id: u32) {
        if !core::mem::replace(&mut self.statuses[id as usize].has_record, true) {
            let pose = Motion::pose_of(&self.obb(id).quad);
            self.record_or_new(id).pose.replace(pose);
        }
    }

    fn record_or_new(&mut self, id: u32) -> &mut Collider {
        if id as usize >= self.records.len() {
            resize(&mut self.records, id as usize + 1);
        }
        &mut self.records[id as usize]
    }

    /// For a placement that [`rows::Rows::place`] has turned down. Returns whether the collider has
    /// anything to place, and leaves it as it was unless so.
    pub fn prepare(&mut self, id: u32, placement: &Placement) -> Result<bool, Invalid> {
        let Placement { quad, transform, magnitude, .. } = *placement;
        let shape = Shape::of(quad, self.geometry(id)).at(transform);
        let Some(local) = shape.local_obb() else { return Ok(false) };
        if !Obb::new(local, transform, magnitude).is_valid() {
            return Err(shape.fault());
        }
        if !Motion::shows_pose(&local) {
            self.add_record(id);
        }
        self.set_quad(id, quad);
        let item = &mut self.items[id as usize];
        item.label(id, item.flags());
        self.statuses[id as usize].is_present = true;
        Ok(true)
    }

    pub fn withdraw(&mut self, id: u32) {
        self.statuses[id as usize].is_present = false;
    }

    /// Whether it is placed, valid and not empty.
    #[inline]
    pub fn is_present(&self, id: u32) -> bool {
        self.statuses.get(id as usize).is_some_and(|it| it.is_present)
    }

    /// A transform that moves with the collider, if it is present.
    #[inline(always)]
    pub fn pose(&self, id: u32) -> Option<Affine2> {
        pose(id as usize, &self.statuses, &self.items, &self.records)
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

    #[inline(always)]
    pub fn geometry(&self, id: u32) -> &Geometry {
        self.records.get(id as usize).map_or(Geometry::EMPTY, |it| &it.geometry)
    }

    /// The rectangle that it has besides its geometry.
    #[inline(always)]
    pub fn quad(&self, id: u32) -> Option<Quad> {
        self.quads.get(id).copied()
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

    #[inline(always)]
    pub fn placed(&self, item: &Item) -> Placed<'_> {
        if !item.flags().has(Flags::COMPILED) {
            return Placed::filling(item.obb);
        }
        let Collider { geometry, pose, .. } = &self.records[item.id() as usize];
        Placed::new(Shape::of(self.quad(item.id()), geometry).at(pose.get()), item.obb)
    }

    /// Brings records into the cache. The shorter this loop, the more reads are under way at once.
    pub fn warm(&self, ids: &[u32]) {
        let records = ids.iter().filter_map(|&id| self.records.get(id as usize));
        core::hint::black_box(records.fold(0, |all, it| all ^ it.pose.0[0].x.to_bits()));
    }

    /// Keeps room for `ids` at least, and returns for how many.
    pub fn trim(&mut self, ids: usize) -> usize {
        self.records.truncate(used_len(&self.statuses, |it| it.has_record));
        self.quads.trim();
        let len = used_len(&self.statuses, |&it| it != Status::default()).max(self.layers.trim());
        let len = len.max(self.spaces.trim()).max(ids);
        self.items.truncate(len);
        self.statuses.truncate(len);
        trim(&mut self.records);
        trim(&mut self.items);
        trim(&mut self.statuses);
        len
    }
}

#[inline(always)]
fn pose(
    index: usize,
    statuses: &[Status],
    items: &[Item],
    records: &[Collider],
) -> Option<Affine2> {
    Some(match statuses.get(index).filter(|it| it.is_present)?.has_record {
        true => records[index].pose.get(),
        false => Motion::pose_of(&items[index].obb.quad),
    })
}
