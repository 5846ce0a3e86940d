//! A level of any size, with slopes.

use bevy::prelude::*;

use super::lattices::CELL;

/// The ground's height at a cell's left and right border. Each is 0 or 1.
pub type Heights = [f32; 2];
pub const EMPTY: Heights = [0.0; 2];
pub const SOLID: Heights = [1.0; 2];

/// It is centred on its origin.
#[derive(PartialEq)]
pub struct Map {
    pub size: UVec2,
    cells: Vec<Heights>,
    /// The same for the peers: solid cells merged into few boxes, and a triangle for each slope.
    pub boxes: Vec<Rect>,
    pub slopes: Vec<[Vec2; 3]>,
}

impl Map {
    pub fn from_fn(size: UVec2, cell: impl FnMut(UVec2) -> Heights) -> Self {
        let places = || (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
        let cells = places().map(cell).collect();
        let mut map = Self { size, cells, boxes: Vec::new(), slopes: Vec::new() };
        let mut unmerged: Vec<_> = map.cells.iter().map(|&it| it == SOLID).collect();
        for at in places() {
            let [left, right] = map.heights(at);
            if left != right {
                let corners = [Vec2::ZERO, Vec2::X, vec2(right, 1.0)];
                map.slopes.push(corners.map(|it| map.place(at.as_vec2() + it)));
            }
            let row = |y: u32| (y * size.x + at.x) as usize..((y + 1) * size.x) as usize;
            let width = unmerged[row(at.y)].iter().take_while(|&&it| it).count();
            let mut top = at.y;
            while width > 0 && top < size.y && !unmerged[row(top)][..width].contains(&false) {
                unmerged[row(top)][..width].fill(false);
                top += 1;
            }
            if width > 0 {
                let corners =
                    [at, uvec2(at.x + width as u32, top)].map(|it| map.place(it.as_vec2()));
                map.boxes.push(Rect::from_corners(corners[0], corners[1]));
            }
        }
        map
    }

    pub fn heights(&self, cell: UVec2) -> Heights {
        self.cells[(cell.y * self.size.x + cell.x) as usize]
    }

    /// From cells to the world.
    pub fn place(&self, at: Vec2) -> Vec2 {
        (at - self.size.as_vec2() / 2.0) * CELL
    }

    pub fn area(&self) -> Rect {
        Rect::from_center_size(Vec2::ZERO, self.size.as_vec2() * CELL)
    }

    pub fn holds(&self, point: Vec2) -> bool {
        let at = point / CELL + self.size.as_vec2() / 2.0;
        (at.cmpge(Vec2::ZERO) & at.cmplt(self.size.as_vec2())).all() && {
            let [left, right] = self.heights(at.as_uvec2());
            at.y.fract() < left.lerp(right, at.x.fract())
        }
    }

    /// Whether the nine cells around a point are empty.
    pub fn has_room_at(&self, point: Vec2) -> bool {
        (0..9).all(|it| !self.holds(point + (ivec2(it % 3, it / 3) - 1).as_vec2() * CELL))
    }

    pub fn convex_parts(&self) -> impl Iterator<Item = Vec<Vec2>> {
        let corners = |&Rect { min, max }| vec![min, vec2(max.x, min.y), max, vec2(min.x, max.y)];
        self.boxes.iter().map(corners).chain(self.slopes.iter().map(|it| it.to_vec()))
    }
}
