// Bins of one width from `low` up to, but not including, `high`.

struct BinParams {
    low: f32,
    high: f32,
    bins_per_unit: f32,
}

fn bin_of(key: f32) -> u32 {
    let bins = bin_params();
    // By bits, because a driver may assume that floats are never NaN or infinite.
    let is_finite = (bitcast<u32>(key) & 0x7fffffffu) < 0x7f800000u;
    let is_inside = is_finite & (key >= bins.low) & (key < bins.high);
    // Rounding can carry a key just under `high` past the last bin.
    return select(NO_BIN, min(u32((key - bins.low) * bins.bins_per_unit), counts_len() - 1u), is_inside);
}
