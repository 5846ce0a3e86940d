//! What one cell of a grid holds.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::fmt;

use glam::{Vec2, vec2};
use i_overlay::core::overlay_rule::OverlayRule;

use super::WAYS;
use super::rings::{SQUARE, STEPS, as_one, overlay, point_within};
use crate::Invalid;
use crate::shape::fingerprint;
use crate::shape::polygon::untangled;

/// The most vertices that a [`Cell`]'s polygon may have. Each crossing of its sides counts as two.
pub const MAX_CELL_VERTICES: usize = 64;

/// A vertex may be this far outside its cell through rounding.
const SLACK: f32 = 1e-4;

/// A vertex that is farther outside its cell than this was not given in shares of the cell.
const MOST_OVERHANG: f32 = 1.0;

/// What one cell of a grid holds: nothing, a solid square, or a polygon. Clones are cheap.
///
/// A polygon is given in shares of the cell, from (0, 0) at its bottom left to (1, 1).
///
/// ```
/// use hit_test_2d::{Cell, glam::vec2};
///
/// let up = Cell::slope(0.0, 1.0);
/// let down = up.flipped_x();
/// let ceiling = Cell::slope(0.5, 0.5).flipped_y();
/// let spike = Cell::polygon([vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.5, 0.8)])?;
/// assert_eq!(Cell::from(true), Cell::SOLID);
/// # Ok::<(), hit_test_2d::Invalid>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Cell(Contents);

#[derive(Clone, Default, PartialEq, Eq)]
enum Contents {
    #[default]
    Empty,
    Solid,
    Polygon(Arc<Tile>),
}

/// A polygon's sides, sorted by whether a neighbour can bury them.
pub(crate) struct Tile {
    pub fingerprint: u64,
    is_one_way: bool,
    /// As they were given.
    pub vertices: Box<[Vec2]>,
    /// They have the inside on their left. Those that cross the cell come first, and are this many.
    sides: Box<[[Vec2; 2]]>,
    inner_count: usize,
    /// For each of the [`WAYS`], the stretches of that border that it lies against, ascending.
    borders: [Box<[[f32; 2]]>; 4],
}

impl Tile {
    /// The sides that cross the cell.
    #[inline]
    pub fn inner(&self) -> &[[Vec2; 2]] {
        &self.sides[..self.inner_count]
    }
}

impl Cell {
    /// Nothing.
    pub const EMPTY: Self = Self(Contents::Empty);
    /// The whole cell.
    pub const SOLID: Self = Self(Contents::Solid);

    /// Any outline, filled by the even-odd rule and clipped to the cell. With no area it is empty.
    ///
    /// # Errors
    ///
    /// If a vertex is more than a whole cell outside or not finite, or there are more than
    /// [`MAX_CELL_VERTICES`].
    pub fn polygon(vertices: impl IntoIterator<Item = Vec2>) -> Result<Self, Invalid> {
        let mut vertices: Vec<_> = vertices.into_iter().take(MAX_CELL_VERTICES + 1).collect();
        let are_within = |margin: f32| {
            vertices
                .iter()
                .all(|vertex| (vertex - 0.5).abs().cmple(Vec2::splat(0.5 + margin)).all())
        };
        if !are_within(MOST_OVERHANG) {
            return Err(Invalid::OutsideCell);
        } else if !are_within(SLACK) && vertices.len() <= MAX_CELL_VERTICES {
            vertices = as_one(overlay([&vertices, &SQUARE], OverlayRule::Intersect));
        }
        let vertices: Box<[_]> = vertices.into_iter().map(rounded).collect();
        let sides = untangled([&vertices])?;
        if vertices.len().max(sides.segments().len()) > MAX_CELL_VERTICES {
            return Err(Invalid::TooManyCellVertices);
        }
        Ok(Self::with_sides(
            vertices,
            sides.segments().iter().map(|side| side.ends.map(rounded)),
            false,
        ))
    }

    /// All that any of some cells holds, as for a tile with several collision shapes. It is one-way
    /// if all of them are.
    ///
    /// # Errors
    ///
    /// If that has more than [`MAX_CELL_VERTICES`]. Each further island or hole takes two more.
    pub fn union(cells: impl IntoIterator<Item = impl Into<Self>>) -> Result<Self, Invalid> {
        let (mut ring, mut is_one_way) = (Vec::new(), true);
        for cell in cells.into_iter().map(Into::into).filter(|it: &Self| !it.is_empty()) {
            ring = as_one(overlay([&ring, cell.ring()], OverlayRule::Union));
            is_one_way &= cell.is_one_way();
        }
        Self::polygon(ring).map(|cell| if is_one_way { cell.one_way() } else { cell })
    }

    /// Ground that is `left` high at the cell's left border and `right` high at the other, each
    /// from 0 to 1. Equal heights make a half tile. Other heights are clamped, and NaN is 0.
    pub fn slope(left: f32, right: f32) -> Self {
        let [left, right] =
            [left, right].map(|height| if height > 0.0 { height.min(1.0) } else { 0.0 });
        let ring = [Vec2::ZERO, Vec2::X, vec2(1.0, right), vec2(0.0, left)];
        Self::polygon(ring).unwrap_or_default()
    }

    /// With left and right swapped.
    #[must_use]
    pub fn flipped_x(&self) -> Self {
        self.oriented(0b100)
    }

    /// With top and bottom swapped.
    #[must_use]
    pub fn flipped_y(&self) -> Self {
        self.oriented(0b010)
    }

    /// Turned anticlockwise.
    #[must_use]
    pub fn turned(&self, quarter_turns: i32) -> Self {
        self.oriented([0b000, 0b011, 0b110, 0b101][quarter_turns.rem_euclid(4) as usize])
    }

    /// In one of the eight tile orientations, as tile maps give them: Bevy's `TileOrientation as u8`,
    /// or the top three bits of a tile in Tiled.
    ///
    /// Bit 0 swaps the top-right and bottom-left corners. After that, bit 1 swaps top and bottom,
    /// and bit 2 left and right. Higher bits are ignored.
    #[must_use]
    pub fn oriented(&self, orientation: u8) -> Self {
        let Some(tile) = self.tile().filter(|_| orientation & 0b111 != 0) else {
            return self.clone();
        };
        let [diagonal, y, x] = [0, 1, 2].map(|bit| orientation >> bit & 1 != 0);
        let place = |vertex: Vec2| {
            let vertex = if diagonal { 1.0 - vec2(vertex.y, vertex.x) } else { vertex };
            Vec2::select(glam::BVec2::new(x, y), 1.0 - vertex, vertex)
        };
        let sides = self
            .sides()
            .iter()
            .map(|&[from, to]| if diagonal ^ x ^ y { [to, from] } else { [from, to] }.map(place));
        Self::with_sides(tile.vertices.iter().copied().map(place).collect(), sides, tile.is_one_way)
    }

    /// The same, but movers pass through it unless they come from above, as on a ledge. That is
    /// toward the grid's top in any orientation. To all else it is solid.
    #[must_use]
    pub fn one_way(&self) -> Self {
        Self::with_sides(self.ring().into(), self.sides().iter().copied(), true)
    }

    /// Whether it was made by [`one_way`](Self::one_way).
    #[inline]
    pub fn is_one_way(&self) -> bool {
        self.tile().is_some_and(|tile| tile.is_one_way)
    }

    /// Whether it holds nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self.0, Contents::Empty)
    }

    /// Whether it is [`Self::SOLID`].
    #[inline]
    pub fn is_solid(&self) -> bool {
        matches!(self.0, Contents::Solid)
    }

    /// Its polygon as it now lies, unless it is [`Self::EMPTY`] or [`Self::SOLID`].
    pub fn vertices(&self) -> Option<&[Vec2]> {
        self.tile().map(|tile| &*tile.vertices)
    }

    /// A point in both, unless they only touch or overlap by less than the `margin`.
    pub(crate) fn point_shared_with(&self, other: &Self, margin: f32) -> Option<Vec2> {
        if self.is_solid() && other.is_solid() {
            return Some(Vec2::splat(0.5));
        }
        let shared = overlay([self.ring(), other.ring()], OverlayRule::Intersect);
        point_within(&shared, margin)
    }

    fn ring(&self) -> &[Vec2] {
        self.vertices().unwrap_or(if self.is_solid() { &SQUARE } else { &[] })
    }

    #[inline]
    pub(crate) fn tile(&self) -> Option<&Tile> {
        if let Contents::Polygon(tile) = &self.0 { Some(tile) } else { None }
    }

    /// All its sides, buried or not.
    #[inline]
    pub(crate) fn sides(&self) -> &[[Vec2; 2]] {
        use glam::Vec2 as V;
        match &self.0 {
            Contents::Empty => &[],
            Contents::Solid => &[[V::ZERO, V::X], [V::X, V::ONE], [V::ONE, V::Y], [V::Y, V::ZERO]],
            Contents::Polygon(tile) => &tile.sides,
        }
    }

    /// The stretches of one border that it lies against, ascending.
    #[inline]
    pub(super) fn border(&self, way: usize) -> &[[f32; 2]] {
        match &self.0 {
            Contents::Empty => &[],
            Contents::Solid => &[[0.0, 1.0]],
            Contents::Polygon(tile) => &tile.borders[way],
        }
    }

    fn with_sides(
        vertices: Box<[Vec2]>,
        sides: impl Iterator<Item = [Vec2; 2]>,
        is_one_way: bool,
    ) -> Self {
        let (mut inner, mut borders) = (Vec::new(), [const { Vec::new() }; 4]);
        for side @ [from, to] in sides.filter(|[from, to]| from != to) {
            let stretch = |way: usize| [from.min(to)[way % 2], from.max(to)[way % 2]];
            match (0..4).find(|&way| along(way, stretch(way)) == side) {
                Some(way) => borders[way].push(stretch(way)),
                None => inner.push(side),
            }
        }
        let is_filled = borders.iter().all(|border| !border.is_empty());
        if inner.is_empty() && !(is_filled && is_one_way) {
            return Self::from(is_filled);
        }
        // Equal vertices then give equal tiles, whichever way they were come by.
        inner.sort_by_key(|side| side.map(|end| end.to_array().map(f32::to_bits)));
        let borders: [Box<[_]>; 4] = borders.map(|mut border| {
            border.sort_by(|a, b| a[0].total_cmp(&b[0]));
            border.into()
        });
        let fingerprint = fingerprint(vertices.iter().flat_map(|vertex| vertex.to_array()))
            ^ u64::from(is_one_way);
        let outer = (0..4).flat_map(|way| borders[way].iter().map(move |&it| along(way, it)));
        Self(Contents::Polygon(Arc::new(Tile {
            fingerprint,
            is_one_way,
            vertices,
            inner_count: inner.len(),
            sides: inner.into_iter().chain(outer).collect(),
            borders,
        })))
    }
}

/// A stretch of one border, as a side with the cell on its left.
#[inline]
pub(super) fn along(way: usize, [low, high]: [f32; 2]) -> [Vec2; 2] {
    let way = WAYS[way].as_vec2();
    let start = (-way.perp()).max(Vec2::ZERO);
    if way.max_element() > 0.0 { [low, high] } else { [high, low] }.map(|at| start + way.abs() * at)
}

fn rounded(vertex: Vec2) -> Vec2 {
    // Adding zero makes a negative zero positive.
    vertex.map(|share| libm::roundf(share.clamp(0.0, 1.0) * STEPS) / STEPS + 0.0)
}

impl From<bool> for Cell {
    #[inline]
    fn from(is_solid: bool) -> Self {
        if is_solid { Self::SOLID } else { Self::EMPTY }
    }
}

impl From<&Self> for Cell {
    fn from(cell: &Self) -> Self {
        cell.clone()
    }
}

impl PartialEq for Tile {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint && self.vertices == other.vertices
    }
}

impl Eq for Tile {}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Contents::Empty => f.write_str("Empty"),
            Contents::Solid => f.write_str("Solid"),
            Contents::Polygon(tile) => f
                .debug_tuple(if tile.is_one_way { "OneWay" } else { "Polygon" })
                .field(&tile.vertices)
                .finish(),
        }
    }
}
