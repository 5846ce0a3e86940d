use std::fmt::Display;

const MOST_LISTED: usize = 60;

/// For a warning that tells what a file does have.
pub(crate) fn listing(items: impl ExactSizeIterator<Item = impl Display>) -> String {
    let count = items.len();
    let listed = Vec::from_iter(items.take(MOST_LISTED).map(|it| it.to_string())).join(", ");
    match count {
        0 => "none".into(),
        1..=MOST_LISTED => listed,
        _ => format!("{listed} and {} more", count - MOST_LISTED),
    }
}
