use core::fmt;

use crate::{MAX_CELL_VERTICES, MAX_CELLS_A_SIDE, MAX_COORDINATE, MAX_CROSSINGS, MAX_VERTICES};

/// Why a shape cannot be tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Invalid {
    /// The transform holds NaN or infinity.
    TransformNotFinite,
    /// A size, offset, angle, position or radius is NaN or infinite.
    ShapeNotFinite,
    /// A radius is negative.
    NegativeRadius,
    /// The shape reaches beyond [`MAX_COORDINATE`].
    OutOfRange,
    /// A [`CollisionWorld`](crate::world::CollisionWorld) was given an id of 2²⁷ or more, or 2²⁴ on a 32-bit
    /// target.
    IdTooLarge,
    /// A polygon or polyline has more than [`MAX_VERTICES`].
    TooManyVertices,
    /// A polygon's sides cross or touch more than [`MAX_CROSSINGS`] times, or crowd as badly.
    TooTangled,
    /// A grid or mask is wider or taller than [`MAX_CELLS_A_SIDE`].
    TooManyCells,
    /// A vertex of a [`Cell`](crate::Cell)'s polygon is more than a whole cell outside it, or NaN.
    OutsideCell,
    /// A cell's polygon has more than [`MAX_CELL_VERTICES`].
    TooManyCellVertices,
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TransformNotFinite => f.write_str("its transform holds NaN or infinity"),
            Self::ShapeNotFinite => f.write_str("its shape holds NaN or infinity"),
            Self::NegativeRadius => f.write_str("its shape has a negative radius"),
            Self::IdTooLarge => f.write_str("its id is too large to index an array with"),
            Self::TooManyVertices => {
                write!(f, "its outline has more than {MAX_VERTICES} vertices; split or simplify it")
            }
            Self::TooTangled => write!(
                f,
                "its polygon's sides cross more than {MAX_CROSSINGS} times, or nearly do; check \
                 the order of its vertices"
            ),
            Self::TooManyCells => write!(
                f,
                "its grid or mask is over {MAX_CELLS_A_SIDE} cells or pixels a side; split it"
            ),
            Self::OutsideCell => f.write_str(
                "a vertex lies far outside its cell, or is NaN; give it in shares of the cell, from 0 to 1",
            ),
            Self::TooManyCellVertices => {
                write!(f, "a cell's polygon has more than {MAX_CELL_VERTICES} vertices; simplify it")
            }
            Self::OutOfRange => {
                write!(f, "it reaches more than {MAX_COORDINATE:e} units from the origin")
            }
        }
    }
}

impl core::error::Error for Invalid {}
