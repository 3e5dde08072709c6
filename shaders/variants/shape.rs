use crate::library::wgsl;
use crate::link::{KEEP_LOOPS, SHORT_CODE};
use crate::tuning::{MOST_SHUFFLED_WORDS, MOST_UNROLLED_WORDS};
use crate::{CodePath, Program, Tuning};

/// How a variant deals its input to workgroups.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// Threads in a workgroup.
    pub threads: u32,
    /// Items that a thread holds at a time.
    pub items: u32,
    /// Tiles in a block.
    pub rounds: u32,
    /// The size of what is carried from tile to tile.
    pub carry_words: u32,
    /// The most workgroups that total the input.
    pub spans: u32,
    pub(super) subgroups: bool,
    /// 0 unless the subgroup size is known.
    pub(super) fixed_lanes: u32,
    pub(super) keeps_code_short: bool,
}

impl Shape {
    /// One tile a workgroup, with nothing carried.
    pub(super) fn single(threads: u32, items: u32) -> Self {
        Self {
            threads,
            items,
            rounds: 1,
            carry_words: 1,
            spans: 1,
            subgroups: false,
            fixed_lanes: 0,
            keeps_code_short: false,
        }
    }

    /// The same, with the collectives that suit a carry of this size.
    pub(super) fn carrying(self, tuning: &Tuning, carry_words: u32) -> Self {
        // Only a power of two is sure to divide into equal subgroups.
        let subgroups = tuning.path == CodePath::Tuned
            && carry_words <= MOST_SHUFFLED_WORDS
            && self.threads.is_power_of_two();
        let fixed_lanes = tuning.fixed_lanes.filter(|&lanes| lanes <= self.threads).unwrap_or(0);
        let Tuning { spans, keeps_code_short, .. } = *tuning;
        Self { carry_words, spans, subgroups, fixed_lanes, keeps_code_short, ..self }
    }

    /// The same, for work that is also ranked, which on subgroups takes ballots.
    pub(super) fn selecting(self, tuning: &Tuning, carry_words: u32) -> Self {
        let shape = self.carrying(tuning, carry_words);
        Self { subgroups: shape.subgroups && tuning.has_whole_ballots, ..shape }
    }

    /// The items that a workgroup holds at a time.
    pub fn tile(&self) -> u32 {
        self.threads * self.items
    }

    /// The items that a workgroup takes together.
    pub fn block(&self) -> u32 {
        self.tile() * self.rounds
    }

    /// How many carries the workgroup scan keeps in workgroup memory.
    pub(super) fn collective_cells(&self) -> u32 {
        match (self.subgroups, self.fixed_lanes) {
            (false, _) => self.threads / 16 * 17,
            (true, 0) => self.threads / 4,
            (true, lanes) => self.threads / lanes,
        }
    }

    pub(super) fn constants(&self) -> Program {
        // FXC unrolls such loops anyway, and far more slowly than the linker.
        let loops = match self.carry_words > MOST_UNROLLED_WORDS && !self.keeps_code_short {
            true => Program::default().with_constant(KEEP_LOOPS, 1),
            false => Program::default(),
        };
        loops
            .with_constant("THREADS", self.threads)
            .with_constant("ITEMS", self.items)
            .with_constant("ROUNDS", self.rounds)
    }

    pub(super) fn collectives(&self) -> Program {
        let shared = Program::new(wgsl!("collectives/workgroup"))
            .with_constant(SHORT_CODE, self.keeps_code_short.into())
            .with_constant("CARRY_WORDS", self.carry_words);
        if !self.subgroups {
            return shared
                .with(wgsl!("collectives/portable"))
                .with_constant("SCAN_ROWS", self.threads / 16);
        }
        shared
            .with(wgsl!("collectives/subgroup"))
            .with_constant("FIXED_LANES", self.fixed_lanes)
            .with_constant("FIXED_LANE_BITS", self.fixed_lanes.checked_ilog2().unwrap_or(0))
            .with_constant(
                "FIXED_SUBGROUPS",
                self.threads.checked_div(self.fixed_lanes).unwrap_or(0),
            )
    }

    pub(super) fn ranking(&self) -> Program {
        if !self.subgroups {
            return Program::new(wgsl!("collectives/rank_portable"));
        }
        let most_lanes =
            if self.fixed_lanes == 0 { self.threads.min(128) } else { self.fixed_lanes };
        Program::new(wgsl!("collectives/rank_subgroup"))
            .with_constant("BALLOT_WORDS", most_lanes.div_ceil(32))
    }
}

/// `items` scaled down so that a thread holds as many bytes as it would of 4-byte elements.
pub(super) fn items_of_size(items: u32, size: u32) -> u32 {
    (items * 4).div_ceil(size.max(4))
}
