//! What the examples on files share.

use std::error::Error;
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Runs `example` from one file to another, and prints a failure as a sentence.
pub fn main(usage: &str, example: fn(&Path, &Path) -> Outcome) -> ExitCode {
    let outcome = match &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..] {
        [from, to]
            if to
                .canonicalize()
                .is_ok_and(|to| from.canonicalize().is_ok_and(|from| from == to)) =>
        {
            Err(format!("{} would be overwritten; name another output", from.display()).into())
        }
        [from, to] => example(from, to),
        _ => Err(format!("usage: {usage}").into()),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

/// `outcome`, with an error that names the file.
pub fn of_file<T>(path: &Path, outcome: Outcome<T>) -> Outcome<T> {
    outcome.map_err(|error| format!("{}: {error}", path.display()).into())
}

pub fn write_png(
    path: &Path,
    [height, width]: [usize; 2],
    colour: png::ColorType,
    bytes: &[u8],
) -> Outcome {
    let mut encoder =
        png::Encoder::new(BufWriter::new(File::create(path)?), width as u32, height as u32);
    encoder.set_color(colour);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    Ok(writer.finish()?)
}
