//! The tables of links/chirp.wgsl.

use crate::Root;
use crate::roots::root;

/// The convolution that stands for a transform whose length has a large prime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chirp {
    /// That length.
    pub len: u32,
    /// That of the convolution, or of each half of it.
    pub padded: u32,
    /// Whether it is taken in halves.
    pub is_halved: bool,
}

impl Chirp {
    /// The chirp itself.
    pub fn points(self) -> impl ExactSizeIterator<Item = Root> {
        (0..self.len).map(move |point| root(u64::from(point).pow(2), 2 * u64::from(self.len)))
    }

    /// What has `chirp_spectrum` as its transform, given the [`points`](Self::points). It divides by the convolution's length too.
    pub fn kernel(self, points: &[Root], is_odd_half: bool) -> impl ExactSizeIterator<Item = Root> {
        let whole = u64::from(self.padded) << u32::from(self.is_halved);
        let conjugate = move |at: u32| {
            points.get(at as usize).map_or([0.0; 2], |[x, y]| [x / whole as f64, -y / whole as f64])
        };
        (0..self.padded).map(move |at| {
            // The chirp is even, and its negative side wraps round.
            let ([x, y], [far_x, far_y]) = (conjugate(at), conjugate(self.padded - at));
            if !is_odd_half {
                return [x + far_x, y + far_y];
            }
            let ([x, y], [cosine, sine]) = ([x - far_x, y - far_y], root(at.into(), whole));
            [x * cosine - y * sine, x * sine + y * cosine]
        })
    }
}
