//! Fits shapes to the opaque pixels of a picture.
//!
//! Read the picture into an [`AlphaMask`], then ask for the smallest rectangle around it with
//! [`Hull`], for a few round points that cover it with [`fit_points`], or for a polygon with
//! [`fit_outline`]. A [`Mask`](crate::Mask) takes the pixels as they are.
//!
//! Results are in pixels from the picture's centre, with y up: where a centred sprite draws them.
//! The same mask and settings give the same result every time.
//!
//! ```
//! use hit_test_2d::fit::{AlphaMask, PointSettings, fit_points};
//!
//! // The letter L.
//! let mask = AlphaMask::from_fn(64, 96, |x, y| x < 32 || y >= 64)?;
//! let fit = fit_points(&mask, PointSettings::new(16));
//! assert!(fit.points.len() <= 16);
//! assert!(fit.quality.iou > 0.9);
//! # Ok::<(), hit_test_2d::fit::MaskError>(())
//! ```

mod area;
mod cover;
mod grid;
mod hull;
mod mask;
mod outline;
mod points;
mod quality;
mod search;
mod seeds;
mod trace;

pub use hull::{FittedRect, Hull};
pub use mask::{AlphaMask, MaskError};
pub use outline::{OutlineFit, fit_outline};
pub use points::{FittedPoint, PointFit, PointSettings, fit_points};
pub use quality::FitQuality;
