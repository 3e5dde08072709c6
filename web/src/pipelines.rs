//! The primitives that join others into pipelines, each beside its sequential reference.

use lanework_primitives::*;
use lanework_testkit::reference::{self, gather, inclusive_sums, stable_order};

use crate::job::{Commands, Data};

/// Ascending, with repeats.
fn sorted(data: &mut Data) -> Vec<u32> {
    let len = data.len() as u32;
    let mut keys = Vec::from_iter(data.random().into_iter().map(|word| word % len));
    keys.sort_unstable();
    keys
}

pub fn merge(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let (merge, left, right) = (Merge::<u32, u32>::new(kernels)?, sorted(data), sorted(data));
    let both = [&left[..], &right].concat();
    let order = stable_order(&both, u32::cmp);
    let (merged, order) = (data.output(gather(&both, &order))?, data.output(order)?);
    let (left, right) = (data.input(&left)?, data.input(&right)?);
    Ok(Box::new(move |rec| {
        merge
            .record(rec, &left, &right, &merged, MergeOptions::ascending().indices(&order))
            .map(drop)
    }))
}

pub fn search(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let (search, keys, mut needles) = (Search::<u32>::new(kernels)?, sorted(data), sorted(data));
    needles[..keys.len() / 2].reverse();
    let found =
        data.output(needles.iter().map(|needle| keys.partition_point(|key| key < needle) as u32))?;
    let (keys, needles) = (data.input(&keys)?, data.input(&needles)?);
    Ok(Box::new(move |rec| {
        search.record(rec, &keys, &needles, &found, SearchOptions::lower_bound()).map(drop)
    }))
}

pub fn offsets(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let (find, keys) = (SegmentOffsets::new(kernels)?, sorted(data));
    let offsets =
        data.output(reference::cell_offsets(keys.len(), keys.iter().map(|&key| key as usize)))?;
    let keys = data.input(&keys)?;
    Ok(Box::new(move |rec| find.record(rec, &keys, &offsets).map(drop)))
}

pub fn expand(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let expand = Expand::<u32, u32>::new(kernels, Map::wgsl("item % 4u"), "item + rank")?;
    let items = data.random();
    let counts = Vec::from_iter(items.iter().map(|item| item % 4));
    let outputs = reference::expansion(&counts)
        .map(|(source, rank)| items[source as usize].wrapping_add(rank));
    let (output, count) = (data.output(outputs)?, data.output([reference::sum(&counts)])?);
    let input = data.input(&items)?;
    Ok(Box::new(move |rec| expand.record(rec, &input, &output, &count).map(drop)))
}

pub fn columns<const WIDTH: usize>(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let (reduce, scan) =
        (ColumnReduce::new(kernels, Operator::sum())?, ColumnScan::new(kernels, Operator::sum())?);
    let mut items = data.random();
    items.truncate(items.len() / WIDTH * WIDTH);
    let columns =
        Vec::from_iter((0..WIDTH).map(|at| reference::column(&items, (WIDTH, WIDTH), at)));
    let scans = Vec::from_iter(columns.iter().map(|column| Vec::from_iter(inclusive_sums(column))));
    let totals = data.output(columns.iter().map(|column| reference::sum(column)))?;
    let sums = data.output((0..items.len()).map(|at| scans[at % WIDTH][at / WIDTH]))?;
    let (input, matrix) = (data.input(&items)?, Matrix::of_width(WIDTH as u32));
    Ok(Box::new(move |rec| {
        reduce.record(rec, &input, matrix, &totals)?;
        scan.record(rec, &input, matrix, &sums, Prefix::Inclusive).map(drop)
    }))
}

/// The differences of running sums are the items.
pub fn transform(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let (steps, flip) = (
        AdjacentDifference::<u32>::new(kernels)?,
        Transform::<u32>::new(kernels, Map::wgsl("~item"))?,
    );
    let items = data.random();
    let (input, output) = (
        data.input(&Vec::from_iter(inclusive_sums(&items)))?,
        data.output(items.iter().map(|item| !item))?,
    );
    Ok(Box::new(move |rec| {
        steps.record(rec, &input, &output)?;
        flip.record(rec, &output, &output).map(drop)
    }))
}

pub fn draw_arguments(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    let (indirect, len) = (IndirectArguments::new(kernels)?, data.len());
    let (count, draw) = (data.input(&[u32::MAX])?, data.output([6, len as u32, 0, 0])?);
    Ok(Box::new(move |rec| {
        indirect.record(rec, Length::counted(&count, len)?, &draw, Launch::instances(6)).map(drop)
    }))
}

/// By atomics, where the floats are whole numbers and so sum exactly, and by an operator that has none.
pub fn into_bins(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    const EDGES: [u32; 4] = [0, 1 << 28, 1 << 31, u32::MAX];
    let small = Map::<u32, f32>::wgsl("f32(item % 16u) - 7.0").then(Operator::sum());
    let sums = ReduceIntoBins::new(kernels, (Operator::sum(), small))?;
    let products =
        ReduceIntoBins::new(kernels, Map::<u32, u32>::wgsl("item | 1u").then(Operator::product()))?;
    let items = data.random();
    let bins = [0, 1, 2].map(|bin| {
        Vec::from_iter(reference::compact(&items, |item, _| {
            (EDGES[bin]..EDGES[bin + 1]).contains(&item)
        }))
    });
    let both = |bin: &Vec<u32>| {
        Totals::from((
            reference::sum(bin),
            bin.iter().map(|item| (item % 16) as i32 - 7).sum::<i32>() as f32,
        ))
    };
    let totals =
        data.output(bins.iter().map(both).flat_map(bytemuck::cast::<Totals<u32, f32>, [u32; 2]>))?;
    let multiplied = data.output(
        bins.iter().map(|bin| bin.iter().fold(1u32, |all, item| all.wrapping_mul(item | 1))),
    )?;
    let (input, edges) = (data.input(&items)?, data.input(&EDGES)?);
    Ok(Box::new(move |rec| {
        sums.record(rec, &input, &input, totals.as_slice().cast()?, Edges::listed(&edges))?;
        products.record(rec, &input, &input, &multiplied, Edges::listed(&edges))
    }))
}

/// The rows that are not null, of which a map then swaps the columns.
pub fn tables(kernels: &KernelCache, data: &mut Data) -> Result<Commands> {
    table!(Pair { left: u32, right: u32 });
    let present = CompactColumns::<Pair>::new(kernels, Keep::valid())?;
    let swap = Transform::<Pair>::new(kernels, Map::wgsl("Pair(item.right, item.left)"))?;
    let [left, right, bits] = [(); 3].map(|()| data.random());
    let [lefts, rights] = [&left, &right].map(|all| {
        Vec::from_iter(reference::compact(all, |_, at| {
            bits[(at + 3) / 32] >> ((at + 3) % 32) & 1 == 1
        }))
    });
    let count = data.output([lefts.len() as u32])?;
    let kept = [data.output(lefts.clone())?, data.output(rights.clone())?];
    let swapped = [data.output(rights)?, data.output(lefts)?];
    let (left, right, bits) = (data.input(&left)?, data.input(&right)?, data.input(&bits)?);
    Ok(Box::new(move |rec| {
        let all = Input::rows(&Pair::of(&left, &right)?)
            .validity(Bitmap::new(bits.as_slice().cast()?, 3));
        let kept = present.record(rec, all, &Pair::of(&kept[0], &kept[1])?, &count)?;
        swap.record_columns(rec, &kept, &Pair::of(&swapped[0], &swapped[1])?).map(drop)
    }))
}
