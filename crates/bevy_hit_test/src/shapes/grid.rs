use std::collections::HashMap;

use bevy::prelude::*;
use hit_test_2d::{Cell, Geometry, Grid, Invalid};
use serde::{Deserialize, Serialize};

use super::runs::{Damage, Runs};
use super::{Compiled, Compiler, Piece, ShapeSource};
use crate::{HitShape, affine_2d};

/// A whole tile map as one shape. Each [`HitCell`](crate::HitCell) is empty, solid or a polygon, and
/// there are no seams between them.
///
/// It is centred on its entity, with cell (0, 0) at the bottom left, as Bevy's `TilemapChunk` is.
/// Whatever overlaps it makes one pair, and [`Part::cell`](crate::Part::cell) names a cell of the
/// contact.
///
/// Reading, setting and cloning take constant time. An edit leaves clones as they were.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// let mut level = HitGrid::from_fn(uvec2(500, 200), Vec2::splat(16.0), |cell| cell.y < 3);
/// level.set(uvec2(20, 3), HitCell::slope(0.0, 1.0));
/// level.set(uvec2(21, 3), true);
/// assert!(level.get(uvec2(21, 3)).is_solid());
/// ```
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[type_path = "bevy_hit_test"]
#[serde(try_from = "Stored", into = "Stored")]
#[require(Transform)]
pub struct HitGrid(pub(super) Result<Grid, Invalid>);

impl HitGrid {
    /// With every cell empty, for [`set`](Self::set) to fill. It has the limits of [`from_fn`](Self::from_fn).
    pub fn new(size: UVec2, cell_size: Vec2) -> Self {
        Self(Grid::new(size, cell_size))
    }

    /// Asks for each cell, row by row from the bottom. The answer is a `HitCell` or a `bool`.
    ///
    /// With more than 16,384 cells a side, nothing is asked. Then, or if `cell_size` is not finite,
    /// the grid has no cells, and [`geometry`](Self::geometry) and a warning say why.
    pub fn from_fn<C: Into<Cell>>(
        size: UVec2,
        cell_size: Vec2,
        cell: impl FnMut(UVec2) -> C,
    ) -> Self {
        Self(Grid::from_fn(size, cell_size, cell))
    }

    /// Its columns and rows.
    pub fn size(&self) -> UVec2 {
        self.grid().size()
    }

    /// The width and height of one cell.
    pub fn cell_size(&self) -> Vec2 {
        self.grid().cell_size()
    }

    /// What a cell holds. Beyond the grid, that is nothing.
    pub fn get(&self, cell: UVec2) -> &Cell {
        self.grid().get(cell)
    }

    /// Puts a `HitCell` or a `bool` there, and returns whether that is a change. Beyond the grid,
    /// it does nothing.
    pub fn set(&mut self, cell: UVec2, contents: impl Into<Cell>) -> bool {
        self.0.as_mut().is_ok_and(|grid| grid.set(cell, contents))
    }

    /// The cell, empty or not, that a point of the entity's own space is in.
    pub fn cell_at(&self, point: Vec2) -> Option<UVec2> {
        self.grid().cell_at(point)
    }

    /// The middle of a cell, in the entity's own space.
    pub fn cell_center(&self, cell: UVec2) -> Vec2 {
        self.grid().cell_center(cell)
    }

    /// The cells whose contents a shape overlaps, row by row. The grid is placed by `transform`, and
    /// the shape by `shape_transform`.
    ///
    /// Unlike [`HitQuery::overlapping_cells`](crate::HitQuery::overlapping_cells), it suits a system
    /// that goes on to change them.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hit_test::prelude::*;
    /// # #[derive(Component)] struct Drill;
    /// fn dig(level: Single<(&mut HitGrid, &GlobalTransform)>, drill: Single<(&HitCapsule, &GlobalTransform), With<Drill>>) {
    ///     let (mut grid, &place) = level.into_inner();
    ///     for cell in grid.overlapping_cells(place, drill.0, *drill.1) {
    ///         grid.set(cell, false);
    ///     }
    /// }
    /// ```
    pub fn overlapping_cells<'a>(
        &self,
        transform: impl Into<GlobalTransform>,
        shape: impl Into<HitShape<'a>>,
        shape_transform: impl Into<GlobalTransform>,
    ) -> Vec<UVec2> {
        let Ok(shape) = Compiled::new(shape.into().0, None) else { return Vec::new() };
        let shape = shape.at(affine_2d(&shape_transform.into()));
        self.grid().overlapping_cells(affine_2d(&transform.into()), &shape)
    }

    /// The grid as plain geometry, in the entity's own space.
    ///
    /// # Errors
    ///
    /// If it was too large, or its cell size not finite or out of range.
    pub fn geometry(&self) -> Result<Geometry, Invalid> {
        self.0.as_ref().map(Geometry::from).map_err(|invalid| *invalid)
    }

    fn grid(&self) -> &Grid {
        static EMPTY: Grid = Grid::EMPTY;
        self.0.as_ref().unwrap_or(&EMPTY)
    }
}

impl Default for HitGrid {
    fn default() -> Self {
        Self(Ok(Grid::EMPTY))
    }
}

impl ShapeSource for HitGrid {
    fn add_to(&self, compiler: &mut Compiler) -> Result<(), Invalid> {
        compiler.add(self.geometry())
    }

    fn copy_to(&self, pieces: &mut Vec<Piece>) {
        pieces.push(Piece::Grid(self.clone()));
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "HitGrid")]
struct Stored {
    size: [u32; 2],
    cell_size: [f32; 2],
    polygons: Vec<StoredCell>,
    /// Row by row from the bottom: 0 is empty, 1 is solid, and the polygons follow.
    cells: Runs<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "HitCell")]
struct StoredCell {
    vertices: Vec<[f32; 2]>,
    one_way: bool,
}

impl TryFrom<Stored> for HitGrid {
    type Error = Damage;

    fn try_from(Stored { size, cell_size, polygons, cells }: Stored) -> Result<Self, Damage> {
        let polygons = polygons.into_iter().map(|StoredCell { vertices, one_way }| {
            let cell = Cell::polygon(vertices.into_iter().map(Vec2::from));
            cell.map(|cell| if one_way { cell.one_way() } else { cell })
        });
        let palette = [Ok(Cell::EMPTY), Ok(Cell::SOLID)].into_iter().chain(polygons);
        let palette = palette.collect::<Result<Vec<_>, _>>()?;
        if let Some(&(_, code)) = cells.0.iter().find(|&&(_, code)| code as usize >= palette.len())
        {
            return Err(Damage::UnknownCell(code));
        }
        let mut codes = cells.values(u64::from(size[0]) * u64::from(size[1]))?;
        let cell = |_| &palette[codes.next().unwrap_or(0) as usize];
        Ok(Self(Ok(Grid::from_fn(size.into(), cell_size.into(), cell)?)))
    }
}

impl From<HitGrid> for Stored {
    fn from(grid: HitGrid) -> Self {
        let (size, mut polygons, mut codes) = (grid.size(), Vec::new(), HashMap::new());
        let code = |cell: &Cell| {
            cell.vertices().map_or(cell.is_solid().into(), |ring| {
                let bits: Vec<_> = ring.iter().map(|it| it.to_array().map(f32::to_bits)).collect();
                *codes.entry((bits, cell.is_one_way())).or_insert_with(|| {
                    let vertices = ring.iter().map(|vertex| vertex.to_array()).collect();
                    polygons.push(StoredCell { vertices, one_way: cell.is_one_way() });
                    polygons.len() as u32 + 1
                })
            })
        };
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
        let cells = Runs::of(places.map(|cell| grid.get(cell)).map(code));
        Self { size: size.into(), cell_size: grid.cell_size().into(), polygons, cells }
    }
}
