use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::math::Affine2;
use bevy::prelude::*;
use hit_test_2d::{Geometry, Invalid};
use serde::{Deserialize, Serialize};

use super::{Compiler, Piece, ShapeSource};
use crate::HitShape;

/// A shape for each frame of an animation, such as a fist that is out in two frames of six.
///
/// It follows the atlas index and the flips of the entity's `Sprite`, or that of its nearest ancestor
/// that has one. A sprite with no atlas shows frame 0. A frame with no shape hits nothing, and an
/// overlap that lasts over several frames is one pair.
///
/// The shapes are compiled when they are given, and clones share them.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// fn arm(commands: &mut Commands, fighter: Entity) {
///     let jab = OrientedRect::new(20.0, 8.0).with_offset(vec2(22.0, 10.0));
///     let punch = (HitCapsule::between(vec2(8.0, 10.0), vec2(34.0, 10.0), 3.0), jab);
///     commands.spawn((ChildOf(fighter), HitFrames::default().with(1, &jab).with(2, &punch)));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, Serialize, Deserialize)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[type_path = "bevy_hit_test"]
#[serde(from = "Stored", into = "Stored")]
#[require(Transform)]
pub struct HitFrames {
    frames: Arc<BTreeMap<usize, Arc<Frame>>>,
    shown: Option<Shown>,
    pub(crate) has_warned: bool,
}

#[derive(Clone, Debug)]
struct Shown {
    index: usize,
    mirror: Affine2,
    geometry: Result<Geometry, Invalid>,
}

struct Frame {
    pieces: Vec<Piece>,
    /// By mirror, with the one that was used last in front.
    compiled: Mutex<VecDeque<(Affine2, Result<Geometry, Invalid>)>>,
}

impl HitFrames {
    /// With this shape at an atlas index, in place of any other. It is any shape that a
    /// [query](HitShape) takes, in the entity's own space and for the unflipped sprite.
    #[must_use]
    pub fn with<'a>(self, index: usize, shape: impl Into<HitShape<'a>>) -> Self {
        let mut pieces = Vec::new();
        shape.into().0.copy_to(&mut pieces);
        let mut frames = self.frames;
        Arc::make_mut(&mut frames).insert(index, Frame::new(pieces));
        Self { frames, ..default() }
    }

    /// The atlas indices that have been given a shape, in rising order.
    pub fn indices(&self) -> impl ExactSizeIterator<Item = usize> {
        self.frames.keys().copied()
    }

    /// The atlas index whose shape the last step used, if it had one.
    pub fn shown(&self) -> Option<usize> {
        self.shown.as_ref().map(|it| it.index)
    }

    /// Shows a frame as a mirror has it, and returns whether that is a change.
    pub(crate) fn show(&mut self, wanted: Option<(usize, Affine2)>) -> bool {
        if wanted == self.shown.as_ref().map(|it| (it.index, it.mirror)) {
            return false;
        }
        let shown = wanted.and_then(|(index, mirror)| {
            Some(Shown { index, mirror, geometry: self.frames.get(&index)?.mirrored(mirror) })
        });
        std::mem::replace(&mut self.shown, shown).is_some() || self.shown.is_some()
    }
}

impl Frame {
    const MOST_MIRRORS: usize = 12;

    /// Most sprites flip about the entity's origin, so those four ways are ready from the start.
    fn new(pieces: Vec<Piece>) -> Arc<Self> {
        let frame = Self { pieces, compiled: default() };
        for flips in [Vec2::NEG_ONE, vec2(1.0, -1.0), vec2(-1.0, 1.0), Vec2::ONE] {
            _ = frame.mirrored(Affine2::from_scale(flips));
        }
        Arc::new(frame)
    }

    fn mirrored(&self, mirror: Affine2) -> Result<Geometry, Invalid> {
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        let known = compiled.iter().position(|it| it.0 == mirror);
        let (_, geometry) = known.and_then(|at| compiled.remove(at)).unwrap_or_else(|| {
            let pieces = self.pieces.iter().map(|piece| piece.mirrored(mirror));
            (mirror, pieces.collect::<Result<Vec<_>, _>>().map(Geometry::union))
        });
        compiled.truncate(Self::MOST_MIRRORS - 1);
        compiled.push_front((mirror, geometry.clone()));
        geometry
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.pieces.fmt(f)
    }
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        self.pieces == other.pieces
    }
}

/// Whichever frame they show.
impl PartialEq for HitFrames {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.frames, &other.frames) || self.frames == other.frames
    }
}

impl ShapeSource for HitFrames {
    fn add_to(&self, compiler: &mut Compiler) -> Result<(), Invalid> {
        self.shown.as_ref().map_or(Ok(()), |it| compiler.add(it.geometry.clone()))
    }

    fn copy_to(&self, pieces: &mut Vec<Piece>) {
        let frame = self.shown().and_then(|index| self.frames.get(&index));
        pieces.extend(frame.into_iter().flat_map(|it| &it.pieces).cloned());
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "HitFrames", default)]
struct Stored {
    frames: Vec<(usize, Vec<Piece>)>,
}

impl From<Stored> for HitFrames {
    fn from(stored: Stored) -> Self {
        let frames = stored.frames.into_iter().map(|(index, pieces)| (index, Frame::new(pieces)));
        Self { frames: Arc::new(frames.collect()), ..default() }
    }
}

impl From<HitFrames> for Stored {
    fn from(it: HitFrames) -> Self {
        Self { frames: it.frames.iter().map(|(&index, it)| (index, it.pieces.clone())).collect() }
    }
}
