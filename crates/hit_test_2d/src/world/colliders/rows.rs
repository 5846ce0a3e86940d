//! The one place where colliders get their poses. Threads can each be lent a range of ids.

use glam::Affine2;

use super::input::Placement;
use super::record::Collider;
use super::{Colliders, Status, pose};
use crate::Quad;
use crate::bvh::Item;
use crate::math::buffers::{Column, take};
use crate::math::obb::Obb;
use crate::query::time_of_impact::motion::{Motion, is_stretched};

/// Each slice starts at `first`, and may end early.
pub(crate) struct Rows<'a> {
    first: u32,
    items: &'a mut [Item],
    statuses: &'a [Status],
    records: &'a mut [Collider],
    /// These are whole.
    quads: &'a Column<Quad>,
}

impl Colliders {
    #[inline(always)]
    pub fn rows(&mut self) -> Rows<'_> {
        let Self { items, statuses, records, quads, .. } = self;
        Rows { first: 0, items, statuses, records, quads }
    }
}

impl Rows<'_> {
    /// Splits off the first `len` ids.
    pub fn take(&mut self, len: usize) -> Self {
        let first = self.first;
        self.first = first.saturating_add(len as u32);
        let statuses = self.statuses.split_off(..len.min(self.statuses.len())).unwrap_or_default();
        let (items, records) = (take(&mut self.items, len), take(&mut self.records, len));
        Self { first, items, statuses, records, quads: self.quads }
    }

    /// As [`Colliders::pose`] gives it.
    #[inline(always)]
    fn pose(&self, index: usize) -> Option<Affine2> {
        pose(index, self.statuses, self.items, self.records)
    }

    #[inline(always)]
    pub fn item(&self, index: usize) -> &Item {
        &self.items[index]
    }

    #[inline(always)]
    fn record(&self, index: usize) -> Option<&Collider> {
        self.records.get(index).filter(|_| self.statuses[index].has_record)
    }

    /// Whether a placement would change a present collider other than by moving and turning it.
    #[inline(always)]
    pub fn is_deformed_by(&self, id: u32, placement: &Placement) -> bool {
        let (index, Placement { quad, transform, .. }) = ((id - self.first) as usize, *placement);
        let now = match (self.record(index), quad) {
            (None, Some(quad)) => Motion::pose_of(&quad.transformed(transform)),
            _ => transform,
        };
        self.is_reshaped_by(id, quad)
            || self.pose(index).is_some_and(|before| is_stretched(&before, &now))
    }

    /// Whether a present collider would get another rectangle, other than by what its pose shows.
    #[inline(always)]
    pub fn is_reshaped_by(&self, id: u32, quad: Option<Quad>) -> bool {
        let index = (id - self.first) as usize;
        match self.record(index) {
            Some(record) if record.geometry.is_empty() => {
                quad.map(|it| it.transformed(record.pose.get())) != Some(self.items[index].obb.quad)
            }
            Some(_) => self.quads.get(id) != quad.as_ref(),
            None => !quad.as_ref().is_some_and(Motion::shows_pose),
        }
    }

    /// Moves or resizes a collider, and returns its poses before and after if that is a change.
    /// `None`, with nothing done, if it is absent, would be invalid, or needs a change to its record.
    ///
    /// Inlined into the caller's loop, where the placement never leaves the registers.
    #[inline(always)]
    pub fn place(&mut self, id: u32, placement: &Placement) -> Option<Option<[Affine2; 2]>> {
        let Placement { quad, transform, magnitude, .. } = *placement;
        let index = (id - self.first) as usize;
        let (local, record) = if self.statuses.get(index).filter(|it| it.is_present)?.has_record {
            let record = self.records.get_mut(index)?;
            let local = match record.geometry.is_empty() {
                true => quad,
                false => (self.quads.get(id) == quad.as_ref()).then(|| record.local_box()),
            };
            (local?, Some(record))
        } else {
            (quad.filter(Motion::shows_pose)?, None)
        };
        let obb = Some(Obb::new(local, transform, magnitude)).filter(Obb::is_valid)?;
        let own = &mut self.items.get_mut(index)?.obb;
        let poses = match &record {
            Some(record) => [record.pose.get(), transform],
            None => [Motion::pose_of(&own.quad), Motion::pose_of(&obb.quad)],
        };
        // What is within a box can move while the box stays.
        let has_moved = record.is_some_and(|it| it.pose.replace(transform));
        Some((own.replace(obb) | has_moved).then_some(poses))
    }
}
