// The total of the items from `first` to `end`, in order, by way of the stage.

fn total_of(thread: Thread, first: u32, end: u32) -> Carry {
    var total = carry_none();
    for (var tile = first; tile < end; tile += TILE) {
        let run = scan_own_run(thread, tile, fetch_tile(thread, tile));
        total = carry_join(total, lanework_reduce(thread, run[ITEMS - 1u]));
    }
    return total;
}
