use super::ShapeSource;

/// A shape to ask a [`HitQuery`](crate::HitQuery) about.
///
/// Pass a reference to any shape component. For a union, pass a reference to a tuple, array or `Vec`
/// of them, which may hold references and `Option`s.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// fn swing(hits: HitQuery) {
///     let hammer = (HitCapsule::upright(2.0, 60.0), OrientedRect::new(24.0, 12.0).with_offset(Vec2::Y * 30.0));
///     for hit in hits.overlapping(&hammer, Transform::IDENTITY, HitFilter::default()) {
///         info!("struck {}", hit.entity);
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct HitShape<'a>(pub(crate) &'a dyn ShapeSource);

impl<'a, T: ShapeSource> From<&'a T> for HitShape<'a> {
    fn from(source: &'a T) -> Self {
        Self(source)
    }
}
