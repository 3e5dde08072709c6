//! Fitting a pass to a workgroup: its lines, its threads, its radices, and how its points lie in workgroup memory.

use lanework_shaders::authoring::{ScalarType, Tuning};

use crate::factors::radices;
use crate::knobs::{COLUMN_TILE, HELD, LARGEST_TILE, LEAST_COLUMNS, LONG_ROW, RADIX, ROW_TILE};

/// The threads that run in step, and the banks of workgroup memory.
const LANES: u32 = 32;

/// The knobs, in points of one precision.
#[derive(Clone, Copy)]
pub(crate) struct Room<'a> {
    pub tuning: &'a Tuning,
    pub precision: ScalarType,
}

impl Room<'_> {
    fn largest_tile(self) -> u32 {
        // Threads that hold more than they should take many seconds to compile.
        let points =
            self.tuning.get(&LARGEST_TILE).min(self.tuning.most_threads * self.tuning.get(&HELD));
        let bytes = (4 * points).min(self.tuning.workgroup_bytes);
        // A line's twiddles must fit a binding, and so must its chirp.
        let bytes = u64::from(bytes).min(self.tuning.binding_bytes / 8) as u32;
        (bytes / self.precision.size() / LANES).max(1) * LANES
    }

    /// The longest line that one pass takes, if lines lie side by side or if not.
    pub fn longest_line(self, is_across: bool) -> u32 {
        self.largest_tile() / if is_across { self.least_columns() } else { 1 }
    }

    fn least_columns(self) -> u32 {
        self.scaled(self.tuning.get(&LEAST_COLUMNS))
    }

    fn scaled(self, points: u32) -> u32 {
        (4 * points).div_ceil(self.precision.size())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub points: u32,
    pub lines: u32,
    pub threads: u32,
    pub radices: Vec<u32>,
}

/// One stage of a tile, as stage.wgsl has it.
#[derive(Clone, Copy)]
pub(crate) struct Stage {
    pub radix: u32,
    pub done: u32,
    pub is_across: bool,
}

/// The `LINE_STEP`, `POINT_STEP` and `SWIZZLE` of stage.wgsl.
pub(crate) type Layout = [u32; 3];

impl Tile {
    /// The cheapest for lines of so many `points`, which lie side by side or not where they are loaded and stored.
    pub fn new(
        room: Room<'_>,
        points: u32,
        [loads_across, stores_across]: [bool; 2],
        is_plain: bool,
    ) -> Self {
        let (tuning, most_lines) = (room.tuning, (room.largest_tile() / points).max(1));
        let lines = if loads_across || stores_across {
            let wanted = (room.scaled(tuning.get(&COLUMN_TILE)) / points).max(room.least_columns());
            vec![1 << wanted.min(most_lines).ilog2()]
        } else {
            let wanted = (room.scaled(tuning.get(&ROW_TILE)) / points).max(1);
            // Another line or two may leave fewer threads idle.
            let most = (2 * room.scaled(tuning.get(&ROW_TILE)) / points).clamp(1, most_lines);
            [wanted, wanted + 1, wanted + 2].map(|lines| lines.min(most)).into()
        };
        let is_long_row = is_plain
            && room.precision == ScalarType::F32
            && points >= tuning.get(&LONG_ROW)
            && !tuning.has_slow_compiler;
        let [held, radix] = [HELD, RADIX].map(|knob| tuning.get(&knob) << u32::from(is_long_row));
        // With one stage, a thread would store all of its line, far from its neighbours'.
        let least_stages = if stores_across || points < 8 { 1 } else { 2 };
        let ways = (least_stages..=points.ilog2())
            .chain([1])
            .map(|stages| radices(points, stages, radix.min(32)));
        let ways = { ways }.find(|ways| !ways.is_empty()).unwrap_or(vec![vec![1]]);
        let threads = (1..=tuning.most_threads.div_ceil(LANES).max(1))
            .map(|warps| (warps * LANES).min(tuning.most_threads).max(1));
        let sizes = Vec::from_iter(
            lines
                .into_iter()
                .flat_map(|lines| threads.clone().map(move |threads| (lines, threads))),
        );
        let tiles = ways.iter().flat_map(|radices| {
            sizes.iter().map(|&(lines, threads)| Self {
                points,
                lines,
                threads,
                radices: radices.clone(),
            })
        });
        let held = f64::from(room.scaled(held));
        tiles
            .min_by(|a, b| a.cost(held).total_cmp(&b.cost(held)))
            .expect("there is a way and a size")
    }

    fn held_by(&self, radix: u32) -> u32 {
        (self.lines * self.points / radix).div_ceil(self.threads) * radix
    }

    /// The most points that a thread holds.
    pub fn held(&self) -> u32 {
        self.radices.iter().map(|&radix| self.held_by(radix)).fold(1, u32::max)
    }

    /// The work for each point, idle threads' too. More points than are `wanted` crowd the registers, and with fewer, less
    /// is loaded at once.
    fn cost(&self, wanted: f64) -> f64 {
        let threads = f64::from(self.threads.next_multiple_of(LANES));
        let work: f64 = self
            .radices
            .iter()
            .map(|&radix| f64::from(self.held_by(radix)) * (4.0 + f64::from(radix).log2()))
            .sum();
        let excess = (f64::from(self.held()) / wanted).log2();
        // Of equals, take the radices that are most alike.
        let last = self.radices.last().copied().unwrap_or(1);
        let uneven = f64::from(self.radices[0] / last);
        work * threads / f64::from(self.lines * self.points)
            * (1.0 + (0.5 * excess).max(-0.1 * excess) + 0.001 * uneven)
    }

    /// The layout in which the `writer` and the `reader` meet the fewest conflicts, as their first threads show.
    pub fn layout(&self, writer: Stage, reader: Stage) -> Layout {
        let layouts = [0, 5, 4, 3, 2, 6, 7, 8]
            .into_iter()
            .flat_map(|swizzle| [[self.points, 1, swizzle], [1, self.lines, swizzle]]);
        let conflicts = |layout: &Layout| {
            self.conflicts(*layout, writer, true) + self.conflicts(*layout, reader, false)
        };
        layouts.min_by_key(conflicts).expect("there are layouts")
    }

    /// The turns that a point takes, summed over a sample of them.
    fn conflicts(
        &self,
        [line_step, point_step, swizzle]: Layout,
        stage: Stage,
        is_writing: bool,
    ) -> u32 {
        let (Stage { radix, done, is_across }, apart) = (stage, self.points / stage.radix);
        let turns = |(warp, t): (u32, u32)| {
            let mut banks = [0; LANES as usize];
            for own in (warp * LANES..(warp + 1) * LANES).filter(|&own| own < self.lines * apart) {
                let (line, first) = if is_across {
                    (own % self.lines, own / self.lines)
                } else {
                    (own / apart, own % apart)
                };
                let point = if is_writing {
                    first / done * done * radix + first % done + t * done
                } else {
                    first + t * apart
                };
                let at = line * line_step + point * point_step;
                banks[((at ^ if swizzle == 0 { 0 } else { at >> swizzle }) % LANES) as usize] += 1;
            }
            banks.into_iter().fold(0, u32::max)
        };
        (0..4).flat_map(|warp| [0, radix / 2, radix - 1].map(|t| (warp, t))).map(turns).sum()
    }
}
