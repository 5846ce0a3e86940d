//! Merges the shapes of a layer's tiles into grids, which have no seams.
//!
//! Square, isometric and hexagonal tiles all sit on a lattice of upright cells, if those are small
//! enough. A tile's shape is cut into cells once, as a *stamp*, and each cell of a grid is the union of
//! what is stamped on it. What cells cannot hold becomes a part of its own.

use bevy::math::Affine2;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_hit_test::geometry::MAX_CELLS_A_SIDE;
use bevy_hit_test::prelude::*;

use super::rules::Role;
use super::{Figure, Rules, stamp};

/// Setting one cell of a grid costs about as much as making this many in a row.
const COST_OF_SETTING: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Lattice {
    pub size: UVec2,
    pub cell: Vec2,
    /// Its bottom left, in the layer's space.
    pub corner: Vec2,
}

impl Lattice {
    fn index(&self, at: IVec2) -> Option<usize> {
        let is_within = at.as_uvec2().cmplt(self.size).all();
        is_within.then(|| at.y as usize * self.size.x as usize + at.x as usize)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct StampId(u32);

struct Stamp {
    figure: Figure,
    grid: usize,
    cells: Option<Vec<(IVec2, Code)>>,
}

/// What will be one entity.
struct Grid {
    name: String,
    role: Role,
    stamped: Vec<(IVec2, StampId)>,
}

pub(crate) struct TileShapes {
    lattice: Lattice,
    stamps: Vec<Stamp>,
    grids: Vec<Grid>,
    grid_of: HashMap<(String, Role), usize>,
    palette: Palette,
}

impl TileShapes {
    pub fn new(lattice: Lattice) -> Self {
        Self { lattice, stamps: vec![], grids: vec![], grid_of: default(), palette: Palette::new() }
    }

    /// The figure is measured from the bottom left of the cell that it will be put on.
    pub fn stamp(&mut self, name: &str, role: &Role, figure: Figure) -> StampId {
        let grid = *self.grid_of.entry((name.into(), role.clone())).or_insert_with(|| {
            self.grids.push(Grid { name: name.into(), role: role.clone(), stamped: Vec::new() });
            self.grids.len() - 1
        });
        let fits = self.lattice.size.max_element() <= MAX_CELLS_A_SIDE;
        let cells = stamp::cut(&figure, self.lattice.cell).filter(|_| fits).map(|cells| {
            cells.into_iter().map(|(at, cell)| (at, self.palette.add(cell))).collect()
        });
        self.stamps.push(Stamp { figure, grid, cells });
        StampId(self.stamps.len() as u32 - 1)
    }

    pub fn put(&mut self, stamp: StampId, at: IVec2) {
        self.grids[self.stamps[stamp.0 as usize].grid].stamped.push((at, stamp));
    }

    pub fn spawn(mut self, commands: &mut Commands, layer: Entity, rules: &Rules) {
        let Lattice { size, cell, corner } = self.lattice;
        let half = size.as_vec2() * cell / 2.0;
        for Grid { name, role, stamped } in std::mem::take(&mut self.grids) {
            let place = Transform::from_translation((corner + half).extend(0.0));
            let entity = commands.spawn((Name::new(name), place, ChildOf(layer))).id();
            let (grid, loose) = self.merge(stamped, role.is_one_way);
            for &(at, stamp) in &loose {
                let place = Transform::from_translation((at.as_vec2() * cell - half).extend(0.0));
                let mut part = commands.spawn((place, ChildOf(entity)));
                self.stamps[stamp.0 as usize].figure.insert(&mut part);
                part.insert_if(OneWay::default(), || role.is_one_way);
            }
            let mut entity = commands.entity(entity);
            grid.into_iter().for_each(|grid| _ = entity.insert(grid));
            entity.insert_if(HitBody, || !loose.is_empty());
            rules.insert(&role, &mut entity);
        }
    }

    /// Also returns what it could not take in.
    fn merge(
        &mut self,
        mut stamped: Vec<(IVec2, StampId)>,
        is_one_way: bool,
    ) -> (Option<HitGrid>, Vec<(IVec2, StampId)>) {
        let lattice @ Lattice { size, cell, .. } = self.lattice;
        let area = size.x as usize * size.y as usize;
        let (mut codes, mut filled, mut changes) = (Vec::new(), Vec::new(), Vec::new());
        let mut take_in = |at: IVec2, stamp: StampId| {
            let cells = self.stamps[stamp.0 as usize].cells.as_ref()?;
            if codes.is_empty() {
                codes = vec![EMPTY; area];
            }
            changes.clear();
            for &(offset, code) in cells {
                let index = lattice.index(at + offset)?;
                changes.push((index, self.palette.union(codes[index], code)?));
            }
            for &(index, code) in &changes {
                if std::mem::replace(&mut codes[index], code) == EMPTY {
                    filled.push(index as u32);
                }
            }
            Some(())
        };
        stamped.retain(|&(at, stamp)| take_in(at, stamp).is_none());
        if filled.is_empty() {
            return (None, stamped);
        }

        let one_ways =
            is_one_way.then(|| Vec::from_iter(self.palette.cells.iter().map(HitCell::one_way)));
        let cells = one_ways.as_ref().unwrap_or(&self.palette.cells);
        let contents = |index: u32| &cells[codes[index as usize] as usize];
        if filled.len() * COST_OF_SETTING > area {
            return (
                Some(HitGrid::from_fn(size, cell, |at| contents(at.y * size.x + at.x))),
                stamped,
            );
        }
        let mut grid = HitGrid::new(size, cell);
        for index in filled {
            grid.set(uvec2(index % size.x, index / size.x), contents(index));
        }
        (Some(grid), stamped)
    }
}

impl Figure {
    /// From a centred square of side 1 onto a tile.
    #[must_use]
    pub fn on_tile(self, size: Vec2, center: Vec2) -> Self {
        self.then(Affine2::from_translation(center) * Affine2::from_scale(size))
    }
}

/// A place in the [`Palette`].
type Code = u32;

const EMPTY: Code = 0;
const SOLID: Code = 1;

/// A map has many tiles and few different ones, so each union is worked out once.
struct Palette {
    cells: Vec<HitCell>,
    unions: HashMap<[Code; 2], Option<Code>>,
}

impl Palette {
    fn new() -> Self {
        Self { cells: vec![HitCell::EMPTY, HitCell::SOLID], unions: default() }
    }

    fn add(&mut self, cell: HitCell) -> Code {
        if cell.is_solid() {
            return SOLID;
        }
        self.cells.push(cell);
        self.cells.len() as Code - 1
    }

    /// `None` if that has too many vertices.
    #[inline]
    fn union(&mut self, a: Code, b: Code) -> Option<Code> {
        match [a.min(b), a.max(b)] {
            [EMPTY, other] => Some(other),
            [SOLID, _] => Some(SOLID),
            pair => self.unions.get(&pair).copied().unwrap_or_else(|| {
                let union = HitCell::union(pair.map(|it| &self.cells[it as usize]));
                let code = union.ok().map(|cell| self.add(cell));
                self.unions.insert(pair, code);
                code
            }),
        }
    }
}
