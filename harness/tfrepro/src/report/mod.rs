//! Everything that tfrepro prints or writes as a report.

pub mod cache;
pub mod evidence;
pub mod json;
pub mod junit;
pub mod live;
pub mod snippet;
pub mod summary;

use std::io::Write;

use anstyle::{AnsiColor, Style};

const GOOD: Style = AnsiColor::Green.on_default();
const NOTABLE: Style = AnsiColor::Yellow.on_default();
const BAD: Style = AnsiColor::Red.on_default().bold();
const HEADING: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

/// Colour reaches only a terminal, and not under `NO_COLOR`. A closed pipe is not our failure.
pub fn to_stdout(text: &str) {
    let _ = anstream::stdout().write_all(text.as_bytes());
}

pub fn to_stderr(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn without_colour(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Rows as lines, with each column padded to its widest cell.
fn table(indent: &str, rows: &[Vec<String>]) -> String {
    let width = |cell: &String| without_colour(cell).chars().count();
    let column_width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(width).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(column_width).collect();
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).map(|(cell, widest)| format!("{cell}{}", " ".repeat(widest - width(cell) + 2)));
        format!("{indent}{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}
