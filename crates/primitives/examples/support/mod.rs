//! How the examples check themselves and exit.

use std::fmt::Debug;
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Prints a failure as a sentence, where returning it from `main` would print its `Debug` form.
pub fn exit_code(outcome: Outcome) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

/// Fails at the first place where the two results differ.
pub fn check<T: PartialEq + Debug>(what: &str, gpu: &[T], cpu: &[T]) -> Outcome {
    let difference = match gpu.iter().zip(cpu).position(|(gpu, cpu)| gpu != cpu) {
        Some(i) => format!("{what}[{i}] is {:?} on the GPU and {:?} on the CPU", gpu[i], cpu[i]),
        None if gpu.len() == cpu.len() => return Ok(()),
        None => format!("{what} has {} items on the GPU and {} on the CPU", gpu.len(), cpu.len()),
    };
    Err(difference.into())
}
