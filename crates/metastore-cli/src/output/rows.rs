//! Aligned columns, in bounded memory.

use std::borrow::Cow;

use anyhow::Result;
use unicode_width::UnicodeWidthStr;

use super::Output;

/// Rows are buffered until there are this many, to measure them. Columns never narrow.
const ROWS_PER_PAGE: usize = 1000;
/// A cell wider than this, such as a big struct type, pushes only its own row out of line.
const MAX_WIDTH: usize = 60;
const GAP: usize = 2;

pub(crate) struct Rows<'a> {
    output: &'a mut Output,
    /// Makes a cell safe to print.
    escape: fn(&str) -> Cow<'_, str>,
    widths: Vec<usize>,
    /// The buffered cells, each ended by a tab and each row by a line feed.
    page: String,
    rows: usize,
}

impl<'a> Rows<'a> {
    pub(super) fn new(output: &'a mut Output, escape: fn(&str) -> Cow<'_, str>) -> Self {
        Self {
            output,
            escape,
            widths: Vec::new(),
            page: String::new(),
            rows: 0,
        }
    }

    pub(crate) fn push<'c>(&mut self, cells: impl IntoIterator<Item = &'c str>) -> Result<()> {
        for (column, cell) in cells.into_iter().enumerate() {
            let cell = (self.escape)(cell);
            if column == self.widths.len() {
                self.widths.push(0);
            }
            let width = get_display_width(&cell);
            if width <= MAX_WIDTH {
                self.widths[column] = self.widths[column].max(width);
            }
            self.page.extend([&cell, "\t"]);
        }
        self.page.push('\n');
        self.rows += 1;
        if self.rows.is_multiple_of(ROWS_PER_PAGE) {
            self.print_page()?;
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.print_page()
    }

    /// Writes the buffered rows now, for a result whose next rows are slow to come.
    #[cfg(feature = "datafusion")]
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.print_page()?;
        self.output.flush()
    }

    fn print_page(&mut self) -> Result<()> {
        let mut line = String::new();
        for row in self.page.lines() {
            line.clear();
            let mut padding = 0;
            for (cell, column) in row.trim_end_matches('\t').split('\t').zip(&self.widths) {
                line.extend(std::iter::repeat_n(' ', padding));
                line.push_str(cell);
                padding = column.saturating_sub(get_display_width(cell)) + GAP;
            }
            self.output.print_trusted_line(&line)?;
        }
        self.page.clear();
        Ok(())
    }
}

fn get_display_width(cell: &str) -> usize {
    if cell.is_ascii() {
        cell.len()
    } else {
        cell.width()
    }
}
