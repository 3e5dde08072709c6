//! What each primitive gives, worked out one item after another.

use std::cmp::Ordering;

use bytemuck::Pod;

/// The n + 1 prefixes of `values`, from `initial` to the total.
pub fn prefixes<T: Copy>(
    initial: T,
    values: impl IntoIterator<Item = T>,
    combine: impl Fn(T, T) -> T,
) -> Vec<T> {
    let mut all = vec![initial];
    for value in values {
        all.push(combine(all[all.len() - 1], value));
    }
    all
}

/// The results of a scan, one at a time.
pub fn scan<T: Copy>(
    initial: T,
    values: impl IntoIterator<Item = T>,
    combine: impl Fn(T, T) -> T,
    is_inclusive: bool,
) -> impl Iterator<Item = T> {
    values.into_iter().scan(initial, move |total, value| {
        let before = std::mem::replace(total, combine(*total, value));
        Some(if is_inclusive { *total } else { before })
    })
}

/// The wrapping sum.
pub fn sum(words: &[u32]) -> u32 {
    words.iter().fold(0, |sum, &word| sum.wrapping_add(word))
}

/// The wrapping sum of the words before each.
pub fn exclusive_sums(words: &[u32]) -> impl Iterator<Item = u32> {
    scan(0, words.iter().copied(), u32::wrapping_add, false)
}

/// The same with each word's own.
pub fn inclusive_sums(words: &[u32]) -> impl Iterator<Item = u32> {
    scan(0, words.iter().copied(), u32::wrapping_add, true)
}

/// The items that are kept, in order. `keep` is given each item's index too.
pub fn compact<T: Copy>(items: &[T], keep: impl Fn(T, usize) -> bool) -> impl Iterator<Item = T> {
    items.iter().enumerate().filter(move |&(index, &item)| keep(item, index)).map(|(_, &item)| item)
}

/// The same, followed by the others.
pub fn partition<T: Copy>(items: &[T], keep: impl Fn(T, usize) -> bool) -> Vec<T> {
    compact(items, &keep).chain(compact(items, |item, index| !keep(item, index))).collect()
}

/// How often each of so many `bins` comes in `hits`.
pub fn histogram(bins: usize, hits: impl IntoIterator<Item = usize>) -> Vec<u32> {
    let mut counts = vec![0; bins];
    hits.into_iter().for_each(|bin| counts[bin] += 1);
    counts
}

/// Each run of neighbours with the same bytes.
pub fn runs<K: Pod>(keys: &[K]) -> impl Iterator<Item = &[K]> {
    keys.chunk_by(|a, b| bytemuck::bytes_of(a) == bytemuck::bytes_of(b))
}

/// The key of each run.
pub fn run_keys<K: Pod>(keys: &[K]) -> impl Iterator<Item = K> {
    runs(keys).map(|run| run[0])
}

/// The length of each run.
pub fn run_lengths<K: Pod>(keys: &[K]) -> impl Iterator<Item = u32> {
    runs(keys).map(|run| run.len() as u32)
}

/// Where each run starts, and where the last ends.
pub fn run_offsets<K: Pod>(keys: &[K]) -> Vec<u32> {
    prefixes(0, run_lengths(keys), u32::wrapping_add)
}

/// The items between each pair of `offsets`. One past the end counts as the end.
pub fn segments<'a, T>(items: &'a [T], offsets: &'a [u32]) -> impl Iterator<Item = &'a [T]> {
    let within = |offset: u32| items.len().min(offset as usize);
    offsets.windows(2).map(move |ends| &items[within(ends[0])..within(ends[1])])
}

/// The total of each segment.
pub fn segment_totals<T: Copy>(
    items: &[T],
    offsets: &[u32],
    identity: T,
    combine: impl Fn(T, T) -> T,
) -> Vec<T> {
    segments(items, offsets)
        .map(|segment| segment.iter().copied().fold(identity, &combine))
        .collect()
}

/// The scan of each segment, one after another.
pub fn segment_scans<T: Copy>(
    (items, offsets): (&[T], &[u32]),
    identity: T,
    combine: impl Fn(T, T) -> T,
    is_inclusive: bool,
) -> Vec<T> {
    let each = |segment: &[T]| scan(identity, segment.to_vec(), &combine, is_inclusive);
    segments(items, offsets).flat_map(each).collect()
}

/// The indices of `keys` in the order of a stable sort.
pub fn stable_order<K>(keys: &[K], compare: impl Fn(&K, &K) -> Ordering) -> Vec<u32> {
    let mut order: Vec<_> = (0..keys.len() as u32).collect();
    order.sort_by(|&a, &b| compare(&keys[a as usize], &keys[b as usize]));
    order
}

/// The item at each of `indices`.
pub fn gather<T: Copy>(items: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().map(|&index| items[index as usize]).collect()
}

/// The source and the rank of each output, where item i has `counts[i]` of them.
pub fn expansion(counts: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    (0..).zip(counts).flat_map(|(source, &count)| (0..count).map(move |rank| (source, rank)))
}

/// Where each of `cells` cells begins among items that are sorted by cell, and where the last ends.
pub fn cell_offsets(cells: usize, of_items: impl IntoIterator<Item = usize>) -> Vec<u32> {
    let counts = histogram(cells, of_items.into_iter().filter(|&cell| cell < cells));
    [0].into_iter().chain(inclusive_sums(&counts)).collect()
}

/// The items of one column of a matrix, whose last row needs no padding.
pub fn column<T: Copy>(items: &[T], (width, pitch): (usize, usize), column: usize) -> Vec<T> {
    items.chunks(pitch).filter(|row| row.len() >= width).map(|row| row[column]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_gives_what_was_worked_by_hand() {
        assert!(exclusive_sums(&[u32::MAX, 2, 3]).eq([0, u32::MAX, 1]));
        assert!(inclusive_sums(&[1, 2, 3]).eq([1, 3, 6]));
        assert_eq!(partition(&[7, 8, 9, 6], |item, _| item % 2 == 0), [8, 6, 7, 9]);
        assert_eq!(histogram(3, [2, 0, 2]), [1, 0, 2]);
        assert_eq!(run_offsets(&[0.0f32, -0.0, -0.0, 0.0]), [0, 1, 3, 4]);
        assert_eq!(segment_totals(&[1, 2, 4], &[0, 2, 2, 9], 0, |a, b| a + b), [3, 0, 4]);
        assert_eq!(segment_scans((&[1, 2, 4], &[0, 2, 3]), 0, |a, b| a + b, false), [0, 1, 0]);
        assert_eq!(stable_order(&[257, 256, 257, 256], u32::cmp), [1, 3, 0, 2]);
    }
}
