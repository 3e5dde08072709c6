//! A user of `lanework-core` and nothing else.

use lanework_core::{Gpu, Result};

fn main() -> Result<()> {
    let gpu = Gpu::new_blocking()?;
    let (original, copy) = (gpu.upload(&[1u32, 2, 3])?, gpu.zeroed(2)?);
    gpu.run(|rec| rec.copy(original.slice(1..)?, &copy))?;
    assert_eq!(gpu.read(&copy)?.wait()?, [2, 3]);
    Ok(())
}
