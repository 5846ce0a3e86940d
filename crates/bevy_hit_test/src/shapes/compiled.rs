//! Turns any mix of shape components into plain geometry.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Mutex;

use bevy::math::Affine2;
use hit_test_2d::{Geometry, Invalid, Quad, Shape};

use super::Piece;
use crate::{HitCapsule, HitPoints};

/// A shape component, or a tuple, array, `Vec` or `Option` of them.
// Public only so that `HitShape` can be made from one. Other crates cannot name it.
pub trait ShapeSource: Debug + Sync + RefUnwindSafe {
    fn add_to(&self, compiler: &mut Compiler) -> Result<(), Invalid>;

    fn copy_to(&self, pieces: &mut Vec<Piece>);
}

/// In its own space.
pub(crate) struct Compiled {
    pub quad: Option<Quad>,
    pub geometry: Geometry,
}

impl Compiled {
    #[inline]
    pub fn new(source: &dyn ShapeSource, recent: Option<&RecentShapes>) -> Result<Self, Invalid> {
        let mut compiler =
            Compiler { quad: None, first: Geometry::default(), others: Vec::new(), recent };
        source.add_to(&mut compiler)?;
        let Compiler { quad, first, others, .. } = compiler;
        let geometry = if others.is_empty() {
            first
        } else {
            Geometry::union([first].into_iter().chain(others))
        };
        Ok(Self { quad, geometry })
    }

    #[inline]
    pub fn at(&self, transform: Affine2) -> Shape<'_> {
        Shape::of(self.quad, &self.geometry).at(transform)
    }
}

pub struct Compiler<'a> {
    quad: Option<Quad>,
    /// Apart from the others, so that a lone shape takes no allocation.
    first: Geometry,
    others: Vec<Geometry>,
    recent: Option<&'a RecentShapes>,
}

impl Compiler<'_> {
    pub(super) fn add(&mut self, geometry: Result<Geometry, Invalid>) -> Result<(), Invalid> {
        if self.first.is_empty() {
            self.first = geometry?;
        } else {
            self.others.push(geometry?);
        }
        Ok(())
    }

    pub(super) fn add_points(&mut self, points: &HitPoints) -> Result<(), Invalid> {
        self.add(Recent::compile(self.recent.map(|it| &it.points), points, HitPoints::geometry))
    }

    pub(super) fn add_capsule(&mut self, capsule: &HitCapsule) -> Result<(), Invalid> {
        self.add(Recent::compile(self.recent.map(|it| &it.capsules), capsule, HitCapsule::geometry))
    }

    /// A shape has room for one rectangle.
    pub(super) fn add_rect(&mut self, quad: Quad) -> Result<(), Invalid> {
        if self.quad.is_none() {
            self.quad = Some(quad);
            return Ok(());
        }
        self.add(as_geometry(quad))
    }
}

/// A polygon, or a line if it has no area.
pub(super) fn as_geometry(quad: Quad) -> Result<Geometry, Invalid> {
    let polygon = Geometry::polygon([quad.corners()])?;
    if polygon.is_empty() { Geometry::polyline(&quad.corners(), 0.0) } else { Ok(polygon) }
}

/// The geometry of the latest shapes of one kind that were asked about, so that asking again builds nothing.
struct Recent<S>(Mutex<VecDeque<(S, Geometry)>>);

impl<S> Default for Recent<S> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<S: Clone + PartialEq> Recent<S> {
    const MOST: usize = 16;

    fn compile(
        recent: Option<&Self>,
        shape: &S,
        compile: fn(&S) -> Result<Geometry, Invalid>,
    ) -> Result<Geometry, Invalid> {
        // Compiling is quicker than waiting for another thread.
        let Some(Ok(mut recent)) = recent.map(|it| it.0.try_lock()) else { return compile(shape) };
        if let Some((_, geometry)) = recent.iter().find(|(known, _)| known == shape) {
            return Ok(geometry.clone());
        }
        let geometry = compile(shape)?;
        recent.truncate(Self::MOST - 1);
        recent.push_front((shape.clone(), geometry.clone()));
        Ok(geometry)
    }
}

/// For the kinds that do not keep their geometry themselves.
#[derive(Default)]
pub(crate) struct RecentShapes {
    points: Recent<HitPoints>,
    capsules: Recent<HitCapsule>,
}

impl<T: ShapeSource> ShapeSource for &T {
    fn add_to(&self, compiler: &mut Compiler) -> Result<(), Invalid> {
        T::add_to(self, compiler)
    }

    fn copy_to(&self, pieces: &mut Vec<Piece>) {
        T::copy_to(self, pieces);
    }
}

macro_rules! collections {
    ($([$($generics:tt)*] $collection:ty,)*) => {$(
        impl<T: ShapeSource, $($generics)*> ShapeSource for $collection {
            fn add_to(&self, compiler: &mut Compiler) -> Result<(), Invalid> {
                self.iter().try_for_each(|source| source.add_to(compiler))
            }

            fn copy_to(&self, pieces: &mut Vec<Piece>) {
                self.iter().for_each(|source| source.copy_to(pieces));
            }
        }
    )*};
}

collections! { [] Option<T>, [] Vec<T>, [const N: usize] [T; N], }

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[allow(non_snake_case)]
        impl<$first: ShapeSource, $($rest: ShapeSource),*> ShapeSource for ($first, $($rest),*) {
            fn add_to(&self, compiler: &mut Compiler) -> Result<(), Invalid> {
                let ($first, $($rest),*) = self;
                $first.add_to(compiler)$(.and_then(|()| $rest.add_to(compiler)))*
            }

            fn copy_to(&self, pieces: &mut Vec<Piece>) {
                let ($first, $($rest),*) = self;
                $first.copy_to(pieces);
                $($rest.copy_to(pieces);)*
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);
