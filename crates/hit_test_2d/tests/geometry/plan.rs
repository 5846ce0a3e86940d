//! A grid or a mask as a plain list of cells, and random ones.

use fastrand::Rng;
use hit_test_2d::glam::{DAffine2, DVec2, UVec2, Vec2, uvec2, vec2};
use hit_test_2d::{Cell, Grid, Mask};

use crate::random::{between, within};
use crate::reference::Outline;

#[derive(Clone)]
pub struct Plan {
    pub size: UVec2,
    /// From one cell to the next. A mask's rows go down.
    pub step: Vec2,
    /// Row by row.
    pub cells: Vec<Cell>,
}

impl Plan {
    pub fn from_fn(size: UVec2, step: Vec2, cell: impl FnMut(UVec2) -> Cell) -> Self {
        Self { size, step, cells: places(size).map(cell).collect() }
    }

    /// Up to about 40 units across, as the next is.
    pub fn tiles(rng: &mut Rng, has_polygons: bool) -> Self {
        let (size, density) = (uvec2(rng.u32(1..7), rng.u32(1..7)), between(rng, 0.3, 1.0));
        let step = vec2(between(rng, 3.0, 7.0), between(rng, 3.0, 7.0));
        Self::from_fn(size, step, |_| match rng.f32() < density {
            true if has_polygons && rng.bool() => tile(rng),
            is_solid => is_solid.into(),
        })
    }

    /// Discs, with a few pixels flipped.
    pub fn pixels(rng: &mut Rng) -> Self {
        let size = uvec2(rng.u32(4..14), rng.u32(4..14));
        let discs =
            [(); 3].map(|()| (size.as_vec2() * 0.5 + within(rng, 5.0), between(rng, 1.0, 5.0)));
        let step = vec2(if rng.bool() { 1.0 } else { -1.0 }, -1.0) * between(rng, 1.0, 3.0);
        Self::from_fn(size, step, |at| {
            let is_inside =
                discs.iter().any(|&(center, radius)| center.distance(at.as_vec2()) < radius);
            (is_inside != (rng.u8(..16) == 0)).into()
        })
    }

    pub fn cell(&mut self, at: UVec2) -> &mut Cell {
        &mut self.cells[(at.y * self.size.x + at.x) as usize]
    }

    pub fn grid(&self) -> Grid {
        let mut cells = self.cells.iter();
        Grid::from_fn(self.size, self.step, |_| cells.next().unwrap()).unwrap()
    }

    pub fn mask(&self) -> Mask {
        let mut cells = self.cells.iter();
        let mask = Mask::from_fn(self.size, |_| cells.next().unwrap().is_solid()).unwrap();
        mask.placed(Vec2::ZERO, self.step * vec2(1.0, -1.0)).unwrap()
    }

    /// The convex parts of a cell, if it held this.
    pub fn outlines_of(&self, at: UVec2, cell: &Cell, transform: DAffine2) -> Vec<Outline> {
        let corner = (at.as_dvec2() - self.size.as_dvec2() * 0.5) * self.step.as_dvec2();
        let place =
            transform * DAffine2::from_scale_angle_translation(self.step.into(), 0.0, corner);
        match cell.vertices() {
            Some(ring) => Outline::even_odd(&[ring.iter().map(|&it| it.into()).collect()], place),
            None if cell.is_empty() => Vec::new(),
            None => vec![Outline::convex(&[DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y], place)],
        }
    }

    pub fn outlines(&self, transform: DAffine2) -> Vec<Outline> {
        let cells = places(self.size).zip(&self.cells);
        cells.flat_map(|(at, cell)| self.outlines_of(at, cell, transform)).collect()
    }
}

impl std::fmt::Debug for Plan {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let letter = |cell: &Cell| match cell.vertices() {
            Some(ring) => format!("{ring:?}"),
            None => if cell.is_solid() { "#" } else { "." }.into(),
        };
        let rows =
            self.cells.chunks(self.size.x as usize).map(|row| row.iter().map(letter).collect());
        (self.step, rows.collect::<Vec<String>>()).fmt(f)
    }
}

pub fn places(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
}

/// A slope, a half tile or a scribble, in any orientation.
pub fn tile(rng: &mut Rng) -> Cell {
    let (is_slope, orientation) = (rng.u8(..3) > 0, rng.u8(..8));
    // Thirds are rounded, which would leave a scribble with slivers too thin for the reference.
    let odd = if is_slope { 1.0 / 3.0 } else { 0.25 };
    let mut share = || [0.0, 0.0, odd, 0.5, 1.0, 1.0][rng.usize(..6)];
    let cell = if is_slope {
        Cell::slope(share(), share())
    } else {
        Cell::polygon([(); 5].map(|()| vec2(share(), share()))).unwrap()
    };
    cell.oriented(orientation)
}
