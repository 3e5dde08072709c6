//! What both worlds know: squares at many depths, and a camera that sees a few of them.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use lanework_bevy::prelude::*;

pub const INSTANCES: usize = 100_000;
/// The picture's width and height. A pixel is one unit of the world.
pub const VIEW: i32 = 256;
const WORLD: i32 = 1024;

#[derive(Clone, Copy, Pod, Zeroable, Element)]
#[repr(C)]
pub struct Square {
    pub corner: IVec2,
    pub side: i32,
    pub depth: f32,
}

#[derive(Component, Clone, Copy, Pod, Zeroable, Parameters)]
#[repr(C)]
pub struct Viewport {
    pub low: IVec2,
    pub high: IVec2,
}

pub fn squares() -> Vec<Square> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut square = || Square {
        corner: IVec2::new(rng.i32(0..WORLD), rng.i32(0..WORLD)),
        side: rng.i32(1..9),
        depth: rng.f32(),
    };
    (0..INSTANCES).map(|_| square()).collect()
}

impl Viewport {
    /// It pans, so that each frame has other instances.
    pub fn of_frame(frame: i32) -> Self {
        let low = IVec2::new(97 * frame, 61 * frame) % WORLD;
        Self { low, high: low + VIEW }
    }

    /// Each pixel's nearest square, counted from 1, by a depth test and with no sort; and how many squares reach the picture.
    pub fn on_cpu(self, squares: &[Square]) -> (Vec<u32>, u32) {
        let (mut nearest, mut visible) = (vec![(f32::INFINITY, 0); (VIEW * VIEW) as usize], 0);
        for (square, id) in squares.iter().zip(1..) {
            let points = (0..square.side.pow(2)).map(|at| {
                square.corner - self.low + IVec2::new(at % square.side, at / square.side)
            });
            let pixels = Vec::from_iter(
                points.filter(|point| point.min_element() >= 0 && point.max_element() < VIEW),
            );
            visible += u32::from(!pixels.is_empty());
            for pixel in pixels {
                let own = &mut nearest[(pixel.y * VIEW + pixel.x) as usize];
                if square.depth <= own.0 {
                    *own = (square.depth, id);
                }
            }
        }
        (nearest.into_iter().map(|(_, id)| id).collect(), visible)
    }
}
