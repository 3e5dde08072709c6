//! Lists the adapters, and opens the one that `Gpu::new` chooses.

use std::process::ExitCode;

use lanework_core::Gpu;

fn main() -> ExitCode {
    for adapter in pollster::block_on(Gpu::adapters()) {
        let info = adapter.get_info();
        println!("{} ({:?}, {:?})", info.name, info.backend, info.device_type);
    }
    match Gpu::new_blocking() {
        Ok(gpu) => println!("chosen: {gpu}"),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
