//! What walls were before they were resized, edited or given another shape in this step. A mover keeps
//! to the side that it had then.

use alloc::vec::Vec;

use glam::{Affine2, Vec2};

use super::shapes::Shapes;
use crate::bvh::Flags;
use crate::math::buffers::{Column, trim};
use crate::math::obb::Obb;
use crate::query::Placed;
use crate::query::time_of_impact::motion::excess;
use crate::{Geometry, Quad, Shape};

#[derive(Debug)]
struct Former {
    id: u32,
    obb: Obb,
    frame: Affine2,
    /// `None` for a lone rectangle.
    rest: Option<(Option<Quad>, Geometry)>,
    /// If not, only its transform has stretched it.
    is_reshaped: bool,
}

#[derive(Debug, Default)]
pub(super) struct Formers {
    /// The layers that are walls to any mover in this step.
    pub walls: u32,
    all: Vec<Former>,
    /// By id, its place among those.
    places: Column<u32>,
}

impl Formers {
    #[inline(always)]
    pub fn watches(&self, id: u32, shapes: &Shapes) -> bool {
        self.walls != 0 && shapes.is_present(id) && shapes.layers(id).memberships & self.walls != 0
    }

    /// This must come before a change to a watched shape.
    pub fn keep(&mut self, id: u32, shapes: &Shapes, is_reshaped: bool) {
        if let Some(&place) = self.places.get(id) {
            return self.all[place as usize].is_reshaped |= is_reshaped;
        }
        let (item, details) = (shapes.item(id), shapes.details());
        let rest = item
            .flags()
            .has(Flags::COMPILED)
            .then(|| (details.quad(id), details.geometry(id).clone()));
        self.places.set(id, Some(self.all.len() as u32));
        self.all.push(Former {
            id,
            obb: item.obb,
            frame: shapes.frame(id).unwrap_or_default(),
            rest,
            is_reshaped,
        });
    }

    #[inline]
    pub fn has(&self, id: u32) -> bool {
        self.places.get(id).is_some()
    }

    /// What a shape was, if it has another now.
    #[inline]
    pub fn shape(&self, id: u32) -> Option<Placed<'_>> {
        let Former { obb, frame, rest, .. } = self.get(id).filter(|it| it.is_reshaped)?;
        Some(rest.as_ref().map_or(Placed::filling(*obb), |(quad, geometry)| {
            Placed::new(Shape::of(*quad, geometry).at(*frame), *obb)
        }))
    }

    /// How much farther a shape may have reached on its way than it does at its present size.
    #[inline(always)]
    pub fn excess(&self, id: u32, shapes: &Shapes) -> Option<f32> {
        let former = self.get(id)?;
        Some(excess(
            (&former.obb.quad, former.frame.translation),
            (&shapes.obb(id).quad, shapes.frame(id)?.translation),
        ))
    }

    pub fn forget(&mut self, id: u32) {
        self.places.set(id, None);
    }

    pub fn clear(&mut self) {
        trim(&mut self.all);
        self.all.drain(..).for_each(|it| _ = self.places.set(it.id, None));
        self.walls = 0;
    }

    pub fn trim(&mut self) {
        self.places.trim();
    }

    #[inline(always)]
    fn get(&self, id: u32) -> Option<&Former> {
        self.all.get(*self.places.get(id)? as usize)
    }
}

/// Whether a frame has been mirrored, or has changed its size by more than rounding does.
#[inline(always)]
pub(super) fn is_stretched(before: &Affine2, now: &Affine2) -> bool {
    let lengths = |it: &Affine2| Vec2::new(it.x_axis.length_squared(), it.y_axis.length_squared());
    (lengths(before) - lengths(now)).abs().cmpgt(lengths(now) * 2e-6).any()
        || before.matrix2.determinant() * now.matrix2.determinant() < 0.0
}
