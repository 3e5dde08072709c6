//! The one table of tuning constants: first those that suit every device, then a row for each class
//! of device, then how a row changes for some kinds of work.

use crate::CodePath;

/// Workgroup memory past this leaves too few workgroups resident, even where it is allowed.
pub(crate) const RESIDENT_BYTES: u32 = 16 << 10;
/// Past this, shuffling a carry word by word is slower than passing it through workgroup memory.
pub(crate) const MOST_SHUFFLED_WORDS: u32 = 9;
/// A larger carry does not stay in registers anyway, and unrolled it takes minutes to compile.
pub(crate) const MOST_UNROLLED_WORDS: u32 = 17;
/// A sort's block has a count for each digit, which is a small overhead for this many bytes of keys.
pub(crate) const SORT_BLOCK_BYTES: u32 = 11 << 10;
/// The blocks of a sort that one workgroup counts.
pub const SORT_BLOCKS_PER_SPAN: u32 = 4;
/// A histogram's workgroup ends by adding its bins to the result, which is worth it for this many tiles.
pub const HISTOGRAM_TILES: u32 = 4;
/// The most workgroups that do so.
pub const HISTOGRAM_WORKGROUPS: u32 = 2048;
/// The workgroup memory of a histogram whose bins fit it. Twice as many workgroups are then resident.
pub(crate) const SMALL_HISTOGRAM_BYTES: u32 = 8 << 10;
/// Launching this many idle workgroups costs less than an indirect dispatch and its validation.
pub const MOST_IDLE_WORKGROUPS: u32 = 4096;

/// The kinds of device that the table tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceClass {
    /// Subgroups are always 32 wide, and workgroups start in order.
    Nvidia,
    /// Any other GPU.
    Gpu,
    /// A software driver, where unrolled code costs more to compile than it saves.
    Cpu,
}

/// Constants that change speed and float rounding, and never an integer result.
///
/// The defaults suit the device. Tests shrink them so that small inputs reach every branch. Counts
/// of items are for 4-byte elements, and shrink to fit larger ones.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tuning {
    /// Which implementation runs.
    pub path: CodePath,
    /// The subgroup size, if the device has only one. This one must be true.
    pub fixed_lanes: Option<u32>,
    /// Whether a ballot has a bit for every lane. This one must be true as well.
    pub has_whole_ballots: bool,
    /// The workgroup memory that a kernel may use, in bytes.
    pub workgroup_bytes: u32,
    /// Threads in a workgroup: a power of two from 16 to 256.
    pub threads: u32,
    /// Items that a thread scans at a time: odd, up to 31.
    pub scan_items: u32,
    /// Items that a thread loads at a time to reduce, compact or count: up to 16.
    pub stream_items: u32,
    /// Keys that a thread sorts at a time: up to 16.
    pub sort_items: u32,
    /// The same in a sort of many keys: even, up to 32, or 0 to make no difference.
    pub long_sort_items: u32,
    /// How many keys are many.
    pub long_sort_keys: u32,
    /// Whether a histogram adds a run of equal keys at once, because the device would queue them.
    pub merges_runs: bool,
    /// Whether to leave out copies of code that only make it faster, for a slow compiler.
    pub keeps_code_short: bool,
    /// Tiles that a workgroup takes together: up to 8.
    pub rounds: u32,
    /// The most workgroups in a two-pass scan or a reduction: up to 4,096.
    pub spans: u32,
    /// How far the single pass reads ahead, in bytes of input: up to 64 MiB. Inputs no larger
    /// than that take two passes.
    pub look_ahead_bytes: u32,
    /// Whether workgroups draw their block from a counter, because they may start in any order.
    pub tickets: bool,
    /// How often a workgroup looks for a late total before it rebuilds it: from 1 to 4,096.
    pub spins: u32,
    /// For testing the fallback: block n never publishes its total if bit n % 32 is set.
    pub stalled_blocks: u32,
}

impl Tuning {
    /// The table. The NVIDIA figures were measured; see docs/performance.md.
    pub fn for_device(class: DeviceClass, path: CodePath, workgroup_bytes: u32) -> Self {
        let gpu = Self {
            path,
            fixed_lanes: None,
            has_whole_ballots: true,
            workgroup_bytes: match path {
                CodePath::Tuned => workgroup_bytes,
                CodePath::Portable => workgroup_bytes.min(16 << 10),
            },
            threads: 256,
            scan_items: 11,
            stream_items: 16,
            sort_items: 16,
            long_sort_items: 24,
            long_sort_keys: 1 << 21,
            merges_runs: true,
            keeps_code_short: false,
            rounds: 2,
            spans: 2048,
            look_ahead_bytes: 1 << 20,
            tickets: true,
            spins: 256,
            stalled_blocks: 0,
        };
        match class {
            DeviceClass::Gpu => gpu,
            DeviceClass::Nvidia => Self {
                fixed_lanes: Some(32),
                long_sort_items: 32,
                merges_runs: false,
                spans: 4096,
                look_ahead_bytes: 4 << 20,
                tickets: false,
                ..gpu
            },
            DeviceClass::Cpu => Self {
                threads: 128,
                scan_items: 5,
                stream_items: 4,
                sort_items: 4,
                long_sort_items: 0,
                look_ahead_bytes: 64 << 10,
                spans: 512,
                spins: 16,
                ..gpu
            },
        }
    }

    /// For Microsoft's FXC, whose time grows with the square of the items that a thread holds.
    pub fn for_fxc(&self) -> Self {
        Self {
            scan_items: self.scan_items.min(5),
            stream_items: self.stream_items.min(8),
            sort_items: self.sort_items.min(8),
            long_sort_items: 0,
            keeps_code_short: true,
            ..*self
        }
    }

    /// A reduction is fastest when all of its workgroups are resident at once.
    pub(crate) fn for_reduction(&self) -> Self {
        Self { spans: self.spans.min(1024), ..*self }
    }

    /// A selection writes less than a scan, which leaves room in the cache to look further ahead.
    pub(crate) fn for_selection(&self) -> Self {
        Self { look_ahead_bytes: self.look_ahead_bytes / 2 * 3, ..*self }
    }

    /// For a scan that carries `size` bytes from tile to tile, and that may have to stage a tile
    /// to total it too.
    pub(crate) fn for_scan(&self, size: u32, stages_twice: bool) -> Self {
        let Self { threads, scan_items, rounds, look_ahead_bytes, .. } = *self;
        // Each tile costs a workgroup scan of every word, so wide values go in longer runs on fewer threads.
        let (threads, scan_items, rounds) = match size {
            4 if threads == 256 && stages_twice => (threads, scan_items, rounds + 1),
            8 if threads == 256 && stages_twice => (128, scan_items * 3 / 2 + 1, 3 * rounds),
            12..=32 if threads == 256 => (128, 2 * scan_items, rounds + 1),
            _ => (threads, scan_items, rounds),
        };
        let is_slow_to_total = size > 8 || (size == 4 && stages_twice);
        let look_ahead_bytes =
            look_ahead_bytes + if is_slow_to_total { look_ahead_bytes / 3 } else { 0 };
        Self { threads, scan_items, rounds, look_ahead_bytes, ..*self }
    }

    /// Past what two workgroups can hold in registers, longer tiles are slower.
    pub(crate) fn long_sort_items_for(&self, key_size: u32, value_size: u32) -> Option<u32> {
        let items = match (key_size, value_size) {
            (4, 0) => self.long_sort_items,
            (4, _) => self.long_sort_items.min(22),
            _ => 0,
        };
        (items > self.sort_items).then_some(items)
    }

    /// The name of the first field that is out of its range, if any is.
    pub fn invalid_field(&self) -> Option<&'static str> {
        let power_of_two = |n: u32, least, most| n.is_power_of_two() && (least..=most).contains(&n);
        let checks = [
            ("fixed_lanes", self.fixed_lanes.is_none_or(|lanes| power_of_two(lanes, 4, 128))),
            ("threads", power_of_two(self.threads, 16, 256)),
            ("scan_items", self.scan_items % 2 == 1 && self.scan_items <= 31),
            ("stream_items", (1..=16).contains(&self.stream_items)),
            ("sort_items", (1..=16).contains(&self.sort_items)),
            (
                "long_sort_items",
                self.long_sort_items.is_multiple_of(2) && self.long_sort_items <= 32,
            ),
            ("rounds", (1..=8).contains(&self.rounds)),
            ("spans", (1..=4096).contains(&self.spans)),
            ("look_ahead_bytes", self.look_ahead_bytes <= 64 << 20),
            ("spins", (1..=4096).contains(&self.spins)),
        ];
        checks.into_iter().find(|(_, is_valid)| !is_valid).map(|(field, _)| field)
    }
}
