// The engine behind every primitive that carries something along its input. A workgroup holds a
// tile at a time, and takes whole blocks of tiles. A primitive supplies:
//
//   fn input_length() -> u32
//   fn load(i: u32) -> Loaded                       memory reads only
//   fn carry_of(loaded: Loaded, i: u32) -> Carry
//   fn seed() -> Carry                              what comes before the input
//   fn fetch_tile(thread, first) -> Fetched         starts loading a tile before it is needed
//   fn emit_tile(thread, first, fetched, before)    writes a tile's results; returns the carry after it
//   fn finish(total: Carry)                         called once, by one thread
//
// `load` is apart from `carry_of` so that a barrier can stand between them. Without one, drivers
// sink each load into the first branch that uses it, and the loads no longer overlap.

const TILE = THREADS * ITEMS;
const BLOCK = TILE * ROUNDS;

// An empty input still has one block, whose workgroup calls `finish`.
fn block_count() -> u32 {
    return max((input_length() + BLOCK - 1u) / BLOCK, 1u);
}

// `whole` says that `i` is known to be in range. Callers pass a literal, so the tests fold away.
fn load_clamped(i: u32, whole: bool) -> Loaded {
    return load(select(min(i, input_length() - 1u), i, whole));
}

fn carry_or_none(loaded: Loaded, i: u32, whole: bool) -> Carry {
    var carry = carry_none();
    if whole | (i < input_length()) {
        carry = carry_of(loaded, i);
    }
    return carry;
}
