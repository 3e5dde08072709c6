// Selects from segments that fit a tile, by sorting them in workgroup memory.

import lanework::lib::grid::{Workgroup, workgroup_index};
import linker::grid_len;
import package::merge_sort::batch::batch_of;
import package::merge_sort::stage::stage;
import package::merge_sort::tile::sort_batch;
import package::sort::keys::read_key;
import package::sort::params::index_of;
import package::sort::segments::{extent_of, segment_at};
import package::top_k::places::{place_count, rank_for, stride, write_place};
import workgroup::THREADS;

// What fills the hook of the merge path.
import package::merge_sort::stage::right_goes_first;

@compute @workgroup_size(THREADS)
fn select_in_batches(group: Workgroup, @builtin(local_invocation_index) rank: u32) {
    if workgroup_index(group) >= grid_len() {
        return;
    }
    let batch = batch_of(workgroup_index(group));
    if batch.len == 0u {
        return;
    }
    sort_batch(rank, batch);

    // The threads of a segment's keys share its places.
    for (var item = batch.first + rank; item < batch.first + batch.len; item += THREADS) {
        let segment = segment_at(item, batch.segments);
        let extent = extent_of(segment, segment + 1u);
        let begin = clamp(extent.x, batch.first, item);
        let len = clamp(extent.y, item + 1u, batch.first + batch.len) - begin;
        for (var place = item - begin; place < place_count(len); place += len) {
            let wanted = rank_for(place, len);
            if wanted < len {
                let source = batch.first + stage[begin - batch.first + wanted];
                write_place(segment * stride() + place, read_key(source), index_of(source, begin));
            }
        }
    }
}
