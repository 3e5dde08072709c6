//! A user of `lanework`: its one-call helpers, a derive and the FFT.

use lanework::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable, Element)]
#[repr(C)]
struct Particle {
    position: [f32; 3],
    life: f32,
}

fn main() -> lanework::Result<()> {
    let gpu = Compute::new()?;
    let particles = [0.0, 2.0].map(|life| Particle { position: [1.0; 3], life });
    assert_eq!(gpu.filter(&particles, "item.life > 0.0")?, [particles[1]]);
    assert_eq!(gpu.real_fft(&[3.0f32, 1.0])?, [4.0, 2.0].map(Complex::from));
    Ok(())
}
