//! Grids and masks are stored as runs of equal values, which is compact for anything but noise.

use std::fmt;

use hit_test_2d::Invalid;
use serde::{Deserialize, Serialize};

/// How often each value is repeated.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Runs<T>(pub Vec<(u32, T)>);

/// Why a stored grid or mask is refused.
pub(super) enum Damage {
    WrongLength { expected: u64, found: u64 },
    UnknownCell(u32),
    Invalid(Invalid),
}

impl<T: Copy + PartialEq> Runs<T> {
    pub fn of(values: impl Iterator<Item = T>) -> Self {
        let mut runs: Vec<(u32, T)> = Vec::new();
        values.for_each(|value| match runs.last_mut() {
            Some((count, last)) if *last == value => *count += 1,
            _ => runs.push((1, value)),
        });
        Self(runs)
    }

    /// The values, if there are as many as the stored size needs.
    pub fn values(&self, expected: u64) -> Result<impl Iterator<Item = T>, Damage> {
        let found = self.0.iter().map(|&(count, _)| u64::from(count)).sum();
        let values =
            self.0.iter().flat_map(|&(count, value)| std::iter::repeat_n(value, count as usize));
        if found == expected { Ok(values) } else { Err(Damage::WrongLength { expected, found }) }
    }
}

impl From<Invalid> for Damage {
    fn from(invalid: Invalid) -> Self {
        Self::Invalid(invalid)
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a saved HitGrid or HitMask is damaged: ")?;
        match self {
            Self::WrongLength { expected, found } => {
                write!(f, "its size needs {expected} values, but its runs hold {found}")
            }
            Self::UnknownCell(code) => write!(f, "cell {code} is not among its polygons"),
            Self::Invalid(invalid) => invalid.fmt(f),
        }
    }
}
