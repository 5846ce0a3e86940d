//! The limits of `f32` that hit testing works within.

/// How far a shape's edge may be off through rounding, as a share of its coordinates and size.
///
/// Each shape is allowed `ROUNDING × (largest coordinate + half width + half height)`, and an
/// overlap counts only if it is deeper than both allowances together. That is four to eight units
/// in the last place: enough for tiles laid flush under any rotation. For two 32-unit tiles it
/// comes to 0.0005 units at a distance of 1,000 from the origin, and 0.5 at a million.
pub const ROUNDING: f32 = 2.0 * f32::EPSILON;

/// The farthest from the origin that a shape may reach, as the sum of its coordinates and size.
///
/// Products of two such lengths stay finite.
pub const MAX_COORDINATE: f32 = 1e15;

/// Lengths below this count as zero, since their squares are about to underflow.
pub(crate) const MIN_LENGTH: f32 = 1e-15;
