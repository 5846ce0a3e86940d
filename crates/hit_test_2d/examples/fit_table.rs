//! Prints the quality and timing tables for sprite fitting.
//!
//! `cargo run --release -p hit_test_2d --example fit_table`

use std::{hint::black_box, time::Instant};

use glam::Vec2;
use hit_test_2d::fit::{AlphaMask, Hull, PointSettings, fit_points};

#[expect(dead_code, reason = "the tests draw more pictures than the tables show")]
#[path = "../tests/fit/pictures.rs"]
mod pictures;

fn main() {
    println!("| Picture | 4 points | 8 | 16 | 32 | Points to reach 0.95 |");
    println!("|---|---|---|---|---|---|");
    let round = [("Ring", pictures::ring(128)), ("Disc", pictures::disc(128))];
    for (name, mask) in pictures::targets(1).into_iter().chain(round) {
        print!("| {name} |");
        for max_points in [4, 8, 16, 32] {
            let fit = fit_points(&mask, PointSettings::new(max_points).with_tolerance(0.0));
            print!(" {:.3} |", fit.quality.iou);
        }
        println!(" {} |", fit_points(&mask, PointSettings::new(64)).points.len());
    }

    println!("\n| Ship, RGBA | Read pixels | Rectangle | 16 points | 32 points |");
    println!("|---|---|---|---|---|");
    for side in [64, 256, 1024, 4096] {
        let mask = pictures::ship(side);
        let pixel = |i| [0, 0, 0, 255 * u8::from(mask.is_opaque(i % side, i / side))];
        let rgba: Vec<u8> = (0..side * side).flat_map(pixel).collect();
        let points = |most| fit_points(&mask, PointSettings::new(most).with_tolerance(0.0));
        let row_stride = 4 * side as usize;
        println!(
            "| {side}×{side} | {:.2} ms | {:.2} ms | {:.1} ms | {:.1} ms |",
            least_ms(|| AlphaMask::from_alpha_bytes(side, side, &rgba[3..], 4, row_stride, 128)),
            least_ms(|| Hull::new(&mask).smallest_rect(Vec2::ONE)),
            least_ms(|| points(16)),
            least_ms(|| points(32)),
        );
    }
}

/// The fastest of many runs, which other work on the machine disturbs least.
fn least_ms<T>(work: impl Fn() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..50).map(time).fold(f64::INFINITY, f64::min)
}
