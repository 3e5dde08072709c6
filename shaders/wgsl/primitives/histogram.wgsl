// Counts into workgroup memory where the bins fit, and straight into `counts` where they do not.
// A thread adds a run of equal bins at once, so that equal keys do not queue on one word, unless
// `MERGES_RUNS` is 0: some devices merge the increments of workgroup memory themselves, and faster.

struct HistogramParams {
    // Each bin has 2^n counters in workgroup memory, so that neighbouring threads do not collide.
    copies_log2: u32,
    // 1 if a single workgroup sees the whole input, and so need not add to cleared counts.
    overwrites: u32,
}

@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;

const TILE = THREADS * ITEMS;
const NO_BIN = 0xffffffffu;

var<workgroup> local_counts: array<atomic<u32>, LOCAL_BINS>;

struct Run {
    bin: u32,
    len: u32,
}

fn add_run(run: Run, rank: u32, is_local: bool) {
    let shift = histogram_params().copies_log2;
    if run.bin < counts_len() {
        if is_local {
            atomicAdd(&local_counts[(run.bin << shift) + (rank & ((1u << shift) - 1u))], run.len);
        } else {
            atomicAdd(&counts[counts_start() + run.bin], run.len);
        }
    }
}

fn count_tile(run: ptr<function, Run>, first: u32, rank: u32, is_local: bool, whole: bool) {
    var loaded: array<RawItem, ITEMS>;
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let i = first + rank + k * THREADS;
        loaded[k] = read_input(select(min(i, grid_len() - 1u), i, whole));
    }
    // Keeps the loads together; see engine/tiles.wgsl.
    workgroupBarrier();
    /* @unroll */ for (var k = 0u; k < ITEMS; k++) {
        let i = first + rank + k * THREADS;
        if whole | (i < grid_len()) {
            let bin = bin_of(map(unpack_item(loaded[k]), caller_index(i)));
            if is_local & (MERGES_RUNS == 0u) {
                add_run(Run(bin, 1u), rank, true);
            } else if bin == (*run).bin {
                (*run).len++;
            } else {
                add_run(*run, rank, is_local);
                *run = Run(bin, 1u);
            }
        }
    }
}

fn count_tiles(group: Workgroup, rank: u32, is_local: bool) {
    let stride = group.count.x * group.count.y * group.count.z * TILE;
    var run = Run(NO_BIN, 0u);
    var first = workgroup_index(group) * TILE;
    for (; first + TILE <= grid_len(); first += stride) {
        count_tile(&run, first, rank, is_local, true);
    }
    if first < grid_len() {
        count_tile(&run, first, rank, is_local, false);
    }
    add_run(run, rank, is_local);
}

@compute @workgroup_size(THREADS)
fn count_globally(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    count_tiles(group, rank, false);
}

@compute @workgroup_size(THREADS)
fn count_locally(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    let copies = 1u << histogram_params().copies_log2;
    for (var counter = rank; counter < counts_len() * copies; counter += THREADS) {
        atomicStore(&local_counts[counter], 0u);
    }
    workgroupBarrier();
    count_tiles(group, rank, true);
    workgroupBarrier();

    for (var bin = rank; bin < counts_len(); bin += THREADS) {
        var sum = 0u;
        for (var copy = 0u; copy < copies; copy++) {
            // Threads start at different copies to spread their reads over the memory banks.
            sum += atomicLoad(&local_counts[bin * copies + ((copy + rank) & (copies - 1u))]);
        }
        if histogram_params().overwrites != 0u {
            atomicStore(&counts[counts_start() + bin], sum);
        } else if sum != 0u {
            atomicAdd(&counts[counts_start() + bin], sum);
        }
    }
}
