//! The Rust code for what is shown.

use bevy::prelude::*;
use bevy_hit_test::geometry::fit::FittedPoint;

use super::compare::Mode;

pub fn for_mode(mode: Mode, points: &[FittedPoint], most_vertices: usize, picture: Vec2) -> String {
    // Enough to be within a thousandth of the picture.
    let decimals = (3.0 - picture.max_element().log10().floor()).max(1.0) as usize;
    // Adding zero makes a negative zero plain.
    let number = |it: f32| {
        format!(
            "{:.decimals$}",
            bevy_egui::egui::emath::round_to_decimals(it.into(), decimals) + 0.0
        )
    };
    let line = |it: &FittedPoint| {
        let [x, y, radius] = [it.position.x, it.position.y, it.radius].map(number);
        format!("    (Vec2::new({x}, {y}), {radius}),\n")
    };
    match mode {
        Mode::Rectangle => "FitSprite::trimmed()".into(),
        Mode::Points => {
            format!("HitPoints::with_radii([\n{}])", String::from_iter(points.iter().map(line)))
        }
        Mode::Outline => format!("FitSprite::outline({most_vertices})"),
        Mode::Pixels => "FitSprite::pixels()".into(),
    }
}

#[cfg(test)]
mod tests {
    use bevy_hit_test::{geometry::Geometry, prelude::*};

    use super::*;
    use crate::fitter::{BUNDLED, compare::Comparison, picture::Picture};

    /// Compiles a snippet, which must be what is offered.
    macro_rules! offered {
        ($offered:expr, $($snippet:tt)*) => {{
            let dense = |text: &str| text.replace(char::is_whitespace, "");
            assert_eq!(dense(&$offered), dense(stringify!($($snippet)*)));
            $($snippet)*
        }};
    }

    #[test]
    fn the_points_compile_to_what_is_shown_for_any_size_of_picture() {
        let points = [(vec2(-0.04, 12.26), 7.0), (vec2(-30.5, -0.0), 0.26)];
        let points = points.map(|(position, radius)| FittedPoint { position, radius });
        let code = |points, side| for_mode(Mode::Points, points, 0, Vec2::splat(side));
        let large = offered!(
            code(&points, 128.0),
            HitPoints::with_radii([(Vec2::new(0.0, 12.3), 7.0), (Vec2::new(-30.5, 0.0), 0.3),])
        );
        let small = offered!(
            code(&points, 16.0),
            HitPoints::with_radii([
                (Vec2::new(-0.04, 12.26), 7.00),
                (Vec2::new(-30.50, 0.00), 0.26),
            ])
        );
        for (shape, slack) in [(large, 0.128), (small, 0.016)] {
            let is_near = |(a, b): (&HitPoint, FittedPoint)| {
                a.position.abs_diff_eq(b.position, slack) && (a.radius - b.radius).abs() < slack
            };
            assert!(shape.points.iter().zip(points).all(is_near));
        }
        assert!(offered!(code(&[], 16.0), HitPoints::with_radii([])).points.is_empty());
    }

    #[test]
    fn the_other_snippets_fit_what_is_shown() {
        let code = |mode| for_mode(mode, &[], 32, Vec2::ONE);
        let trimmed = offered!(code(Mode::Rectangle), FitSprite::trimmed());
        let outline = offered!(code(Mode::Outline), FitSprite::outline(32));
        let pixels = offered!(code(Mode::Pixels), FitSprite::pixels());
        for (name, file) in BUNDLED {
            let (image, picture) =
                (file.decode().unwrap(), Picture::read(file.into(), &mut default()).unwrap());
            let shown = Comparison::new(&picture, 32);
            let rect = trimmed.fit_rect(&image).unwrap().unwrap();
            for (mode, fitted) in [
                (Mode::Rectangle, Geometry::polygon([rect.quad().corners()])),
                (Mode::Outline, outline.fit_outline(&image).unwrap().0.geometry()),
                (Mode::Pixels, pixels.fit_pixels(&image).unwrap().geometry()),
            ] {
                assert!(fitted.as_ref() == Ok(shown.geometry(mode)), "{name} as {mode:?}");
            }
        }
    }
}
