//! What has moved since the last step and takes colliders along. Two on one frame are swept as seen from it.

use alloc::vec::Vec;
use core::iter::successors;

use glam::Affine2;

use crate::ROUNDING;
use crate::math::buffers::Column;
use crate::query::time_of_impact::motion::{Motion, is_mirrored};

/// How many frames above a collider are searched for one that it shares with another. This keeps a
/// long chain of joints linear.
const MOST_FRAMES: usize = 8;

/// Something that has moved since the last step and takes shapes along, such as a ship.
///
/// It comes from [`CollisionWorld::move_frame`](crate::world::CollisionWorld::move_frame), and lasts for one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReferenceFrame(u32);

#[derive(Debug)]
pub(crate) struct FrameMotion {
    within: Option<ReferenceFrame>,
    pub before: Affine2,
    pub now: Affine2,
}

impl FrameMotion {
    /// About its own origin.
    pub fn motion(&self) -> Option<Motion> {
        Motion::between(self.before, self.now, self.now.translation)
    }

    #[inline]
    pub fn is_mirrored(&self) -> bool {
        is_mirrored(&self.before, &self.now)
    }

    fn has_kept_its_axes_on(&self, parent: &Self) -> bool {
        let carried = parent.now.matrix2 * parent.before.matrix2.inverse() * self.before.matrix2;
        let size = self.now.matrix2.x_axis.abs().max(self.now.matrix2.y_axis.abs()).max_element();
        carried.abs_diff_eq(self.now.matrix2, 64.0 * ROUNDING * size)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Frames {
    all: Vec<FrameMotion>,
    /// By id, the frame on which a collider has kept its place.
    nearest: Column<ReferenceFrame>,
    /// The most in one step since the last trim.
    busiest: usize,
}

impl Frames {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    #[inline]
    pub fn add(
        &mut self,
        within: Option<ReferenceFrame>,
        before: Affine2,
        now: Affine2,
    ) -> ReferenceFrame {
        self.all.push(FrameMotion { within, before, now });
        ReferenceFrame(self.all.len() as u32 - 1)
    }

    #[inline]
    pub fn get(&self, frame: ReferenceFrame) -> Option<&FrameMotion> {
        self.all.get(frame.0 as usize)
    }

    #[inline]
    pub fn attach(&mut self, id: u32, frame: Option<ReferenceFrame>) {
        // One that was kept from an earlier step would never be cleared away.
        self.nearest.set(id, frame.filter(|&it| self.get(it).is_some()));
    }

    /// A collider's frames, the nearest first.
    #[inline]
    pub fn of(&self, id: u32) -> impl Iterator<Item = ReferenceFrame> {
        let nearest = self.nearest.get(id).copied();
        successors(nearest, |&frame| self.get(frame)?.within).take(MOST_FRAMES)
    }

    #[inline]
    pub fn shared_by(&self, [a, b]: [u32; 2]) -> Option<ReferenceFrame> {
        self.of(a).find(|&frame| self.of(b).any(|it| it == frame))
    }

    /// The outermost of a collider's frames that has been mirrored, with all those within it.
    #[inline]
    pub fn flipped(&self, id: u32) -> Option<&FrameMotion> {
        self.of(id).map_while(|it| self.get(it).filter(|it| it.is_mirrored())).last()
    }

    /// A collider's motion if one of its frames had been all along where it is now.
    pub fn seen_from(&self, frame: ReferenceFrame, id: u32) -> Option<Motion> {
        let own = *self.nearest.get(id).filter(|&&own| own != frame)?;
        let outer @ FrameMotion { before, now, .. } = self.get(frame)?;
        let own = self.flipped(id).filter(|_| !outer.is_mirrored()).or(self.get(own))?;
        // What has only shifted on its parent swings with that.
        let swings_with = |child: &&FrameMotion| {
            let parent = self.get(child.within.filter(|&it| it != frame)?)?;
            child.has_kept_its_axes_on(parent).then_some(parent)
        };
        let pivot = successors(Some(own), swings_with).take(MOST_FRAMES).last()?.now.translation;
        let from = Some(before.as_daffine2()).filter(|it| it.matrix2.determinant().is_normal())?;
        let before = (now.as_daffine2() * from.inverse() * own.before.as_daffine2()).as_affine2();
        Motion::between(before, own.now, pivot)
    }

    /// No collider but the `moving` ones is on a frame.
    pub fn clear(&mut self, moving: &[u32]) {
        if !self.is_empty() {
            moving.iter().for_each(|&id| self.attach(id, None));
        }
        self.busiest = self.busiest.max(self.all.len());
        self.all.clear();
    }

    pub fn trim(&mut self) {
        self.nearest.trim();
        self.all.shrink_to(2 * core::mem::take(&mut self.busiest));
    }
}
