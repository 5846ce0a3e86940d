use bevy::math::Affine2;
use bevy::prelude::*;

/// The part of a transform that places a shape: x and y, as a 2D camera sees them.
#[inline]
pub fn affine_2d(transform: &GlobalTransform) -> Affine2 {
    let affine = transform.affine();
    let (matrix, translation) = (affine.matrix3, affine.translation);
    // Zero, unless the part that is dropped holds NaN or infinity, which must not go unnoticed.
    let taint = (matrix.z_axis.z + translation.z) * 0.0;
    Affine2::from_cols(matrix.x_axis.xy(), matrix.y_axis.xy(), translation.xy() + taint)
}
