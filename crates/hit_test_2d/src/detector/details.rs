//! What is kept beside the box of a shape that is more than a rectangle, swept, or off centre.

use alloc::vec::Vec;

use glam::{Affine2, Vec2};

use super::pool::Pool;
use crate::math::buffers::{Column, resize, trim};
use crate::shape::Class;
use crate::{Geometry, Quad, Shape};

/// Half a cache line.
#[derive(Clone, Debug, Default)]
#[repr(align(32))]
pub(super) struct Detail {
    geometry: Geometry,
    /// Columns, as an `Affine2` is padded.
    transform: [Vec2; 3],
}

impl Detail {
    #[inline(always)]
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// Returns whether that is a change.
    #[inline(always)]
    pub fn replace_transform(&mut self, transform: Affine2) -> bool {
        let columns = [transform.translation, transform.matrix2.x_axis, transform.matrix2.y_axis];
        let changes = self.transform != columns;
        // Not always, as a snapshot would miss a zero that only changes its sign.
        if changes {
            self.transform = columns;
        }
        changes
    }

    #[inline(always)]
    pub fn transform(&self) -> Affine2 {
        let [translation, x_axis, y_axis] = self.transform;
        Affine2::from_cols(x_axis, y_axis, translation)
    }
}

/// The upright box around a shape with geometry, in its own space. This copy spares each move a
/// scattered read of the geometry.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cover {
    center: Vec2,
    half_size: Vec2,
}

impl Cover {
    #[inline(always)]
    pub fn quad(self) -> Quad {
        let Self { center, half_size: Vec2 { x, y } } = self;
        Quad { center, half_x: Vec2::new(x, 0.0), half_y: Vec2::new(0.0, y) }
    }
}

/// By id. Only an id that was [added](Self::add) may be asked about.
#[derive(Debug, Default)]
pub(super) struct Details {
    details: Vec<Detail>,
    covers: Vec<Cover>,
    /// Those that are one circle on their origin, and so are told by their boxes.
    are_discs: Column<()>,
    quads: Column<Quad>,
    pool: Pool,
}

impl Details {
    pub fn add(&mut self, id: u32, transform: Affine2) {
        if id as usize >= self.details.len() {
            resize(&mut self.details, id as usize + 1);
            resize(&mut self.covers, id as usize + 1);
        }
        self.details[id as usize].replace_transform(transform);
    }

    /// Adds it with exactly these columns.
    pub fn restore(&mut self, id: u32, columns: [Vec2; 3]) {
        self.add(id, Affine2::IDENTITY);
        self.details[id as usize].transform = columns;
    }

    pub fn columns(&self, id: u32) -> [Vec2; 3] {
        self.details[id as usize].transform
    }

    /// Any id may be asked about.
    pub fn quad(&self, id: u32) -> Option<Quad> {
        self.quads.get(id).copied()
    }

    /// Any id may be given empty geometry.
    pub fn set_geometry(&mut self, id: u32, geometry: Geometry) {
        if geometry.is_empty() {
            self.quads.set(id, None);
        }
        if let Some(detail) = self.details.get_mut(id as usize) {
            let former = core::mem::replace(&mut detail.geometry, self.pool.share(geometry));
            self.pool.release(&former);
            self.summarize(id);
        }
    }

    /// A lone rectangle is its own box, and is not kept here.
    pub fn set_quad(&mut self, id: u32, quad: Option<Quad>) {
        self.quads.set(id, quad.filter(|_| !self.geometry(id).is_empty()));
        if (id as usize) < self.details.len() {
            self.summarize(id);
        }
    }

    fn summarize(&mut self, id: u32) {
        let shape = self.shape(id);
        let (Quad { center, half_x, half_y }, is_disc) =
            (shape.local_obb().unwrap_or_default(), shape.class() == Class::Disc);
        self.covers[id as usize] = Cover { center, half_size: Vec2::new(half_x.x, half_y.y) };
        self.are_discs.set(id, is_disc.then_some(()));
    }

    pub fn may_have_discs(&self) -> bool {
        self.are_discs.may_have_values()
    }

    /// Any id may be asked about.
    #[inline(always)]
    pub fn is_disc(&self, id: u32) -> bool {
        self.are_discs.get(id).is_some()
    }

    /// Any id may be asked about.
    #[inline(always)]
    pub fn geometry(&self, id: u32) -> &Geometry {
        self.details.get(id as usize).map_or(Geometry::EMPTY, Detail::geometry)
    }

    #[inline(always)]
    pub fn all(&self) -> &[Detail] {
        &self.details
    }

    #[inline(always)]
    pub fn shape(&self, id: u32) -> Shape<'_> {
        let detail = &self.details[id as usize];
        Shape::of(self.quads.get(id).copied(), &detail.geometry).at(detail.transform())
    }

    /// Brings shapes into the cache. The shorter this loop, the more reads are under way at once.
    pub fn warm(&self, ids: &[u32]) {
        let details = ids.iter().filter_map(|&id| self.details.get(id as usize));
        core::hint::black_box(details.fold(0, |all, detail| all ^ detail.transform[0].x.to_bits()));
    }

    /// For threads to share out.
    pub fn split(&mut self) -> (&mut [Detail], &[Cover], &Column<Quad>) {
        (&mut self.details, &self.covers, &self.quads)
    }

    pub fn trim(&mut self, ids_in_use: usize) {
        self.details.truncate(ids_in_use);
        self.covers.truncate(ids_in_use);
        trim(&mut self.details);
        trim(&mut self.covers);
        self.are_discs.trim();
        self.quads.trim();
    }
}
