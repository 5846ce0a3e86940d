//! Pictures drawn in code.

use std::f32::consts::TAU;

use glam::Vec2;
use hit_test_2d::fit::AlphaMask;

/// Draws `inside`, which takes a pixel's centre from the picture's centre with y up.
pub fn draw(width: u32, height: u32, inside: impl Fn(Vec2) -> bool) -> AlphaMask {
    AlphaMask::from_fn(width, height, |x, y| {
        inside(Vec2::new(x as f32 + 0.5 - width as f32 / 2.0, height as f32 / 2.0 - y as f32 - 0.5))
    })
    .unwrap()
}

fn in_polygon(corners: &[Vec2], point: Vec2) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let crossings = edges.filter(|&(a, b)| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    });
    crossings.count() % 2 == 1
}

/// Square cells with sharp corners and no margin, which is the hardest case for round points.
pub fn block(rows: &[&str], cell: u32) -> AlphaMask {
    let (width, height) = (rows[0].len() as u32 * cell, rows.len() as u32 * cell);
    AlphaMask::from_fn(width, height, |x, y| {
        rows[(y / cell) as usize].as_bytes()[(x / cell) as usize] == b'#'
    })
    .unwrap()
}

pub fn disc(side: u32) -> AlphaMask {
    draw(side, side, |p| p.length() < side as f32 / 2.0)
}

pub fn ring(side: u32) -> AlphaMask {
    draw(side, side, |p| (0.3..0.5).contains(&(p.length() / side as f32)))
}

pub fn star(side: u32) -> AlphaMask {
    let corner = |i: u32| {
        let reach = if i.is_multiple_of(2) { 0.5 } else { 0.2 };
        Vec2::from_angle(TAU * (0.25 + i as f32 / 10.0)) * reach * side as f32
    };
    let corners: Vec<_> = (0..10).map(corner).collect();
    draw(side, side, |p| in_polygon(&corners, p))
}

pub fn crescent(side: u32) -> AlphaMask {
    draw(side, side, |p| {
        let p = p / side as f32;
        p.length() < 0.5 && p.distance(Vec2::X * 0.22) > 0.42
    })
}

pub fn ship(side: u32) -> AlphaMask {
    let half = [
        (0.0, 0.5),
        (0.1, 0.25),
        (0.13, 0.05),
        (0.46, -0.25),
        (0.46, -0.42),
        (0.15, -0.3),
        (0.1, -0.45),
        (0.0, -0.45),
    ]
    .map(Vec2::from);
    draw(side, side, |p| in_polygon(&half, Vec2::new(p.x.abs(), p.y) / side as f32))
}

/// A band that rises and falls one and a half times.
pub fn wave(width: u32) -> AlphaMask {
    draw(width, width / 3, |p| {
        let p = p / width as f32 * 120.0;
        (p.y - 11.0 * (p.x / 80.0 * TAU).cos()).abs() < 9.0
    })
}

/// The pictures that the quality targets name, `scale` times their usual size.
pub fn targets(scale: u32) -> Vec<(&'static str, AlphaMask)> {
    let cell = 32 * scale;
    vec![
        ("I block", block(&["####"], cell)),
        ("O block", block(&["##", "##"], cell)),
        ("T block", block(&["###", ".#."], cell)),
        ("S block", block(&[".##", "##."], cell)),
        ("Z block", block(&["##.", ".##"], cell)),
        ("J block", block(&[".#", ".#", "##"], cell)),
        ("L block", block(&["#.", "#.", "##"], cell)),
        ("Wave", wave(120 * scale)),
        ("Ship", ship(128 * scale)),
        ("Star", star(128 * scale)),
        ("Crescent", crescent(128 * scale)),
    ]
}

/// Discs and turned bars added and cut away at random.
pub fn blob(rng: &mut fastrand::Rng) -> AlphaMask {
    let (width, height) = (rng.u32(24..160), rng.u32(24..160));
    let size = Vec2::new(width as f32, height as f32);
    let parts: Vec<_> = (0..rng.usize(1..7))
        .map(|index| {
            let center = (Vec2::new(rng.f32(), rng.f32()) - 0.5) * size * 0.7;
            let half = (Vec2::new(rng.f32(), rng.f32()) * 0.25 + 0.08) * size.min_element();
            let turn = Vec2::from_angle(rng.f32() * TAU);
            (center, half, turn, rng.bool(), index % 3 != 2)
        })
        .collect();
    draw(width, height, |p| {
        let holds = |&&(center, half, turn, round, _): &&(Vec2, Vec2, Vec2, bool, bool)| {
            let local = turn.rotate(p - center).abs() / half;
            (if round { local.length() } else { local.max_element() }) < 1.0
        };
        parts.iter().rfind(holds).is_some_and(|part| part.4)
    })
}

/// Tiny, empty, full, speckled and sparse pictures.
pub fn speckle(rng: &mut fastrand::Rng) -> AlphaMask {
    let mut side = || {
        let most = [3, 12, 200][rng.usize(..3)];
        rng.u32(0..most)
    };
    let (width, height) = (side(), side());
    let density = [0.0, 0.001, 0.05, 0.5, 0.95, 1.0][rng.usize(..6)];
    AlphaMask::from_fn(width, height, |_, _| rng.f32() < density).unwrap()
}
