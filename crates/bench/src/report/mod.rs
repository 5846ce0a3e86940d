//! How results are shown.

pub mod chart;
pub mod table;

/// `None` if either is missing, or is a cost so small that noise has made it negative.
pub fn ratio(numerator: Option<f64>, denominator: Option<f64>) -> Option<f64> {
    let positive = |value: Option<f64>| value.filter(|&value| value > 0.0);
    Some(positive(numerator)? / positive(denominator)?)
}

/// The lesser of those that are present.
pub fn lesser(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    a.into_iter().chain(b).reduce(f64::min)
}

/// Three significant digits, or more if they come before the point. A dash if it is missing.
pub fn number(value: Option<f64>) -> String {
    let Some(value) = value else {
        return "–".into();
    };
    let decimals = match value.abs() {
        0.0 | 100.0.. => 0,
        10.0.. => 1,
        1.0.. => 2,
        _ => 3,
    };
    format!("{value:.decimals$}")
}

pub fn milliseconds(seconds: Option<f64>) -> String {
    number(seconds.map(|seconds| seconds * 1e3))
}

pub fn times(ratio: Option<f64>) -> String {
    number(ratio) + if ratio.is_some() { "×" } else { "" }
}

/// With commas between thousands. A dash if it is missing.
pub fn count(count: impl Into<Option<usize>>) -> String {
    match count.into() {
        None => number(None),
        Some(small @ ..1000) => small.to_string(),
        Some(large) => format!("{},{:03}", self::count(large / 1000), large % 1000),
    }
}
