//! Markdown tables that are printed a row at a time, so that a long run shows its progress.

/// Columns are padded to read well in a terminal too. All but the first are aligned right.
pub struct Table {
    widths: Vec<usize>,
}

impl Table {
    pub fn start(title: &str, explanation: &str, headers: &[&str]) -> Self {
        println!("\n## {title}\n\n{explanation}\n");
        let width = |(column, header): (usize, &&str)| {
            header.chars().count().max(if column == 0 { 10 } else { 7 })
        };
        let table = Self { widths: headers.iter().enumerate().map(width).collect() };
        table.row(headers.iter().map(ToString::to_string));
        table.row(
            table.widths.iter().enumerate().map(|(column, &width)| {
                "-".repeat(width - 1) + if column == 0 { "-" } else { ":" }
            }),
        );
        table
    }

    pub fn row(&self, cells: impl IntoIterator<Item = String>) {
        for (column, (cell, &width)) in cells.into_iter().zip(&self.widths).enumerate() {
            if column == 0 {
                print!("| {cell:<width$} |");
            } else {
                print!(" {cell:>width$} |");
            }
        }
        println!();
    }
}
