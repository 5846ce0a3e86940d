//! What is kept beside the box of a shape that has points, is swept, or is off centre.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::{Affine2, Vec2};

use crate::buffers::{Column, resize, trim};
use crate::narrow::FewCircles;
use crate::{PointSet, Quad, Shape};

/// Half a cache line.
#[derive(Clone, Debug, Default)]
#[repr(align(32))]
pub(super) struct Detail {
    points: Option<Arc<PointSet>>,
    /// Columns, as an `Affine2` is padded.
    transform: [Vec2; 3],
}

impl Detail {
    #[inline(always)]
    pub fn points(&self) -> Option<&PointSet> {
        self.points.as_deref()
    }

    /// Returns whether that is a change.
    #[inline(always)]
    pub fn replace_transform(&mut self, transform: Affine2) -> bool {
        let columns = [transform.translation, transform.matrix2.x_axis, transform.matrix2.y_axis];
        let changes = self.transform != columns;
        self.transform = columns;
        changes
    }

    #[inline(always)]
    fn transform(&self) -> Affine2 {
        let [translation, x_axis, y_axis] = self.transform;
        Affine2::from_cols(x_axis, y_axis, translation)
    }
}

/// By id. Only an id that was [added](Self::add) may be asked about.
#[derive(Debug, Default)]
pub(super) struct Details {
    details: Vec<Detail>,
    quads: Column<Quad>,
    /// Games have many copies of few shapes. Equal points are kept once, and so stay in the cache.
    by_fingerprint: BTreeMap<u64, Arc<PointSet>>,
}

impl Details {
    pub fn add(&mut self, id: u32, transform: Affine2) {
        if id as usize >= self.details.len() {
            resize(&mut self.details, id as usize + 1);
        }
        self.details[id as usize].replace_transform(transform);
    }

    /// Any id may be given no points.
    pub fn set_points(&mut self, id: u32, points: PointSet) {
        let points = (!points.is_empty()).then(|| self.share(points));
        if points.is_none() {
            self.quads.set(id, None);
        }
        if let Some(detail) = self.details.get_mut(id as usize) {
            let former = core::mem::replace(&mut detail.points, points);
            self.release(former);
        }
    }

    /// A lone rectangle is its own box, and is not kept here.
    pub fn set_quad(&mut self, id: u32, quad: Option<Quad>) {
        self.quads.set(id, quad.filter(|_| self.points(id).is_some()));
    }

    #[inline(always)]
    pub fn points(&self, id: u32) -> Option<&PointSet> {
        self.details.get(id as usize)?.points()
    }

    #[inline(always)]
    pub fn transform(&self, id: u32) -> Affine2 {
        self.details[id as usize].transform()
    }

    #[inline(always)]
    pub fn shape(&self, id: u32) -> Shape<'_> {
        let transform = self.details[id as usize].transform();
        Shape::new(self.quads.get(id).copied(), self.points(id)).at(transform)
    }

    /// The shape, if that is all it is.
    #[inline(always)]
    pub fn few_circles(&self, id: u32) -> Option<FewCircles<'_>> {
        let points = self.points(id).filter(|_| self.quads.get(id).is_none())?;
        FewCircles::new(points, self.details[id as usize].transform())
    }

    /// Brings shapes into the cache. The shorter this loop, the more reads are under way at once.
    pub fn warm(&self, ids: &[u32]) {
        let details = ids.iter().filter_map(|&id| self.details.get(id as usize));
        core::hint::black_box(details.fold(0, |all, detail| all ^ detail.transform[0].x.to_bits()));
    }

    /// For threads to share out.
    pub fn split(&mut self) -> (&mut [Detail], &Column<Quad>) {
        (&mut self.details, &self.quads)
    }

    pub fn trim(&mut self, ids_in_use: usize) {
        self.details.truncate(ids_in_use);
        trim(&mut self.details);
        self.quads.trim();
    }

    fn share(&mut self, points: PointSet) -> Arc<PointSet> {
        let fingerprint = points.fingerprint();
        if let Some(known) = self.by_fingerprint.get(&fingerprint).filter(|set| ***set == points) {
            return known.clone();
        }
        let points = Arc::new(points);
        self.by_fingerprint.insert(fingerprint, points.clone());
        points
    }

    fn release(&mut self, points: Option<Arc<PointSet>>) {
        // This one and the map's.
        if let Some(points) = points.filter(|points| Arc::strong_count(points) == 2) {
            let fingerprint = points.fingerprint();
            if self.by_fingerprint.get(&fingerprint).is_some_and(|set| Arc::ptr_eq(set, &points)) {
                self.by_fingerprint.remove(&fingerprint);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dot(radius: f32) -> PointSet {
        PointSet::new([(Vec2::ZERO, radius)]).unwrap()
    }

    #[test]
    fn equal_points_are_kept_once_and_only_while_in_use() {
        let mut details = Details::default();
        for (id, radius) in [(0, 1.0), (1, 2.0), (2, 1.0)] {
            details.add(id, Affine2::IDENTITY);
            details.set_points(id, dot(radius));
        }
        let points = |id| details.points(id).unwrap();
        assert!(core::ptr::eq(points(0), points(2)));
        assert_eq!(*points(1), dot(2.0));

        details.set_points(0, PointSet::default());
        details.set_points(1, dot(3.0));
        assert_eq!(details.points(2), Some(&dot(1.0)));
        assert_eq!(details.by_fingerprint.len(), 2);
        details.set_points(1, PointSet::default());
        details.set_points(2, PointSet::default());
        assert!(details.by_fingerprint.is_empty());
    }
}
