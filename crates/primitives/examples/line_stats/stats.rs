//! The answer, and the plain way to get it.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub lines: u64,
    pub non_empty: u64,
    pub longest: u64,
}

impl Stats {
    pub fn add(&mut self, other: Self) {
        self.lines += other.lines;
        self.non_empty += other.non_empty;
        self.longest = self.longest.max(other.longest);
    }

    /// Counts the `len` bytes after the file's last LF, if there are any, as one more line.
    pub fn with_tail(mut self, len: u64) -> Self {
        if len > 0 {
            self.add(Self::of_line(len));
        }
        self
    }

    fn of_line(len: u64) -> Self {
        Self { lines: 1, non_empty: (len > 0).into(), longest: len }
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { lines, non_empty, longest } = self;
        write!(f, "lines: {lines}\nnon-empty: {non_empty}\nlongest: {longest}")
    }
}

/// Measures lines on the CPU, a byte at a time.
#[derive(Default)]
pub struct Reference {
    stats: Stats,
    column: u64,
    after_cr: bool,
}

impl Reference {
    pub fn feed(&mut self, piece: &[u8]) {
        for &byte in piece {
            if byte == b'\n' {
                self.stats.add(Stats::of_line(self.column - u64::from(self.after_cr)));
                self.column = 0;
            } else {
                self.column += 1;
            }
            self.after_cr = byte == b'\r';
        }
    }

    pub fn finish(self) -> Stats {
        self.stats.with_tail(self.column)
    }
}
