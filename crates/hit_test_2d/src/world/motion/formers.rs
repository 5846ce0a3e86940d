//! What walls were before they were resized, edited or given another shape in this step. A mover keeps
//! to the side that it had then.

use alloc::vec::Vec;

use glam::Affine2;

use crate::bvh::Flags;
use crate::math::buffers::{Column, trim};
use crate::math::obb::Obb;
use crate::query::Placed;
use crate::query::time_of_impact::motion::excess;
use crate::world::colliders::Colliders;
use crate::{Geometry, Quad, Shape};

#[derive(Debug)]
struct Former {
    id: u32,
    obb: Obb,
    pose: Affine2,
    /// `None` for a lone rectangle.
    rest: Option<(Option<Quad>, Geometry)>,
    /// If not, only its transform has stretched it.
    is_reshaped: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Formers {
    /// The layers that are walls to any mover in this step.
    pub walls: u32,
    all: Vec<Former>,
    /// By id, its place among those.
    places: Column<u32>,
}

impl Formers {
    #[inline(always)]
    pub fn watches(&self, id: u32, colliders: &Colliders) -> bool {
        self.walls != 0
            && colliders.is_present(id)
            && colliders.layers(id).memberships & self.walls != 0
    }

    /// This must come before a change to a watched shape.
    pub fn keep(&mut self, id: u32, colliders: &Colliders, is_reshaped: bool) {
        if let Some(&place) = self.places.get(id) {
            return self.all[place as usize].is_reshaped |= is_reshaped;
        }
        let item = colliders.item(id);
        let rest = item
            .flags()
            .has(Flags::COMPILED)
            .then(|| (colliders.quad(id), colliders.geometry(id).clone()));
        self.places.set(id, Some(self.all.len() as u32));
        self.all.push(Former {
            id,
            obb: item.obb,
            pose: colliders.pose(id).unwrap_or_default(),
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
        let Former { obb, pose, rest, .. } = self.get(id).filter(|it| it.is_reshaped)?;
        Some(rest.as_ref().map_or(Placed::filling(*obb), |(quad, geometry)| {
            Placed::new(Shape::of(*quad, geometry).at(*pose), *obb)
        }))
    }

    /// How much farther a shape may have reached on its way than it does at its present size.
    #[inline(always)]
    pub fn excess(&self, id: u32, colliders: &Colliders) -> Option<f32> {
        let former = self.get(id)?;
        Some(excess(
            (&former.obb.quad, former.pose.translation),
            (&colliders.obb(id).quad, colliders.pose(id)?.translation),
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
