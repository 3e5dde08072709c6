//! Counts and measures the lines of any file, with a custom kernel, a scan, a compaction and a
//! reduction.
//!
//! A line ends in LF, CRLF or the end of the file. Its length is in bytes, without the ending.
//!
//! ```text
//! cargo run --example line_stats -- FILE
//! ```

mod counter;
mod stats;
#[path = "../support/mod.rs"]
mod support;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use lanework_primitives::{Gpu, KernelCache, Profiler};

use counter::Counter;
use stats::Reference;
use support::{Outcome, check, exit_code};

/// Pieces keep memory bounded whatever the file's size. One fits the storage binding that
/// WebGPU promises.
const PIECE_BYTES: u64 = 16 << 20;

fn main() -> ExitCode {
    exit_code(run())
}

fn run() -> Outcome {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let [path] = &arguments[..] else { return Err("usage: line_stats FILE".into()) };
    let unreadable = |error: io::Error| format!("cannot read {path:?}: {error}");
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    let mut piece = Vec::new();
    // A folder opens, and fails only here. Find that out before compiling anything.
    let mut next_byte = read_piece(&mut file, &mut piece).map_err(unreadable)?;

    let gpu = Gpu::new_blocking()?;
    let kernels = KernelCache::new(&gpu);
    let (profiler, unprofiled) = (Profiler::new(&gpu).unwrap_or_default(), Profiler::default());
    if profiler.is_enabled() {
        // Some drivers finish compiling at the first dispatch, which would swamp the profile.
        Counter::new(&kernels)?.feed(&piece, next_byte, &unprofiled)?;
    }

    // Every piece takes the same passes, so the first one's profile stands for all.
    let (mut counter, mut reference) = (Counter::new(&kernels)?, Reference::default());
    let profiled_bytes = piece.len();
    counter.feed(&piece, next_byte, &profiler)?;
    reference.feed(&piece);
    while next_byte.is_some() {
        next_byte = read_piece(&mut file, &mut piece).map_err(unreadable)?;
        counter.feed(&piece, next_byte, &unprofiled)?;
        reference.feed(&piece);
    }
    let stats = counter.finish()?;
    check("stats", &[stats], &[reference.finish()])?;

    let profile = match profiler.is_enabled() {
        true => format!("the first {profiled_bytes} bytes\n{}", profiler.end_frame().wait()?),
        false => "none, since this adapter has no timestamps".to_owned(),
    };
    // One write, so that a pipe into `head` cannot close halfway.
    let report = format!("{stats}\nadapter: {gpu}\nprofile: {profile}\n");
    Ok(io::stdout().write_all(report.as_bytes())?)
}

/// Replaces `piece` with the file's next, and peeks at the byte after it.
fn read_piece(file: &mut impl BufRead, piece: &mut Vec<u8>) -> io::Result<Option<u8>> {
    piece.clear();
    file.take(PIECE_BYTES).read_to_end(piece)?;
    Ok(file.fill_buf()?.first().copied())
}
