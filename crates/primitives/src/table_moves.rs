//! Gather, scatter and compaction of every column of a table.

use std::marker::PhantomData;

use lanework_recipes::moves::Route;

use crate::authoring::{Arguments, check_room, element_type};
use crate::gather::{Side, record_moves, scattering};
use crate::plumbing::Mover;
use crate::{Columns, Compact, Input, Keep, KernelCache, Recorder, Result, Slice, Table};

fn movers<T: Table>(kernels: &KernelCache, route: Route) -> Result<Vec<Mover>> {
    let mover = |bits| Mover::deferred(kernels, bits, route)?.compiled();
    element_type::<T>()?.columns().map(|(_, ty)| mover(ty.map_or(1, |ty| 8 * ty.size()))).collect()
}

/// A [`Gather`](crate::Gather) of each column of a [`table!`](crate::table!), its bitmaps too. So an index out of range gives
/// a null, as the unmatched rows of an outer join need.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// table!(Sale { store: u8, cents: i32 });
/// let (gather, rows) = (GatherColumns::new(&kernels)?, gpu.upload(&[1])?);
/// let (from, to) = ((gpu.upload(&[3, 7])?, gpu.upload(&[250, 40])?), (gpu.zeroed(1)?, gpu.zeroed(1)?));
/// gpu.run(|rec| gather.record(rec, &Sale::of(&from.0, &from.1)?, &rows, &Sale::of(&to.0, &to.1)?))?;
/// assert_eq!((gpu.read(&to.0)?.wait()?, gpu.read(&to.1)?.wait()?), (vec![7], vec![40]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GatherColumns<T> {
    movers: Vec<Mover>,
    table: PhantomData<fn(T) -> T>,
}

impl<T: Table> GatherColumns<T> {
    /// Compiles a gather.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        Ok(Self { movers: movers::<T>(kernels, Route::Gather)?, table: PhantomData })
    }

    /// Gathers a row for each index, and returns the part of `output` that is as long as `indices`.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: &Columns<'_, T>,
        indices: impl Into<Slice<'a, u32>>,
        output: &Columns<'a, T>,
    ) -> Result<Columns<'a, T>> {
        let indices = indices.into();
        check_room("output", output.each().0, indices.capacity())?;
        let written = output.with_length(indices.length())?;
        record_moves(
            rec,
            (Route::Gather, &self.movers),
            (input.into(), (&written).into()),
            indices,
        )?;
        Ok(written)
    }
}

/// A [`Scatter`](crate::Scatter) of each column of a [`table!`](crate::table!). Where indices repeat, a row may get a mix of
/// theirs.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// # let kernels = KernelCache::new(&gpu);
/// table!(Sale { store: u8, cents: i32 });
/// let (scatter, rows) = (ScatterColumns::new(&kernels)?, gpu.upload(&[1])?);
/// let (from, to) = ((gpu.upload(&[7])?, gpu.upload(&[40])?), (gpu.zeroed(2)?, gpu.zeroed(2)?));
/// gpu.run(|rec| scatter.record(rec, &Sale::of(&from.0, &from.1)?, &rows, &Sale::of(&to.0, &to.1)?))?;
/// assert_eq!((gpu.read(&to.0)?.wait()?, gpu.read(&to.1)?.wait()?), (vec![0, 7], vec![0, 40]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ScatterColumns<T> {
    movers: Vec<Mover>,
    table: PhantomData<fn(T) -> T>,
}

impl<T: Table> ScatterColumns<T> {
    /// Compiles a scatter.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        Ok(Self { movers: movers::<T>(kernels, Route::Scatter)?, table: PhantomData })
    }

    /// Scatters `input` by `indices`, which has the same capacity. The shorter GPU length counts.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: &Columns<'a, T>,
        indices: impl Into<Slice<'a, u32>>,
        output: &Columns<'_, T>,
    ) -> Result<()> {
        let indices = scattering(indices.into(), input.length())?;
        record_moves(rec, (Route::Scatter, &self.movers), (input.into(), output.into()), indices)
    }
}

/// A [`Compact`] of each column of a [`table!`](crate::table!), whose rows a predicate sees. Scratch is a word more for each
/// row that may be kept, and those must fit one buffer.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// table!(Orders { cents: u32, region: u8 });
/// let filter = CompactColumns::<Orders>::new(&KernelCache::new(&gpu), Keep::wgsl("item.region == 3u"))?;
/// let (cents, regions) = (gpu.upload(&[250, 999, 40])?, gpu.upload(&[3, 1, 3])?);
/// let (kept_cents, kept_regions, count) = (gpu.zeroed(3)?, gpu.zeroed(3)?, gpu.zeroed(1)?);
/// let (all, kept) = (Orders::of(&cents, &regions)?, Orders::of(&kept_cents, &kept_regions)?);
/// gpu.run(|rec| filter.record(rec, &all, &kept, &count))?;
/// assert_eq!(gpu.read(kept_cents.counted(&count)?)?.wait()?, [250, 40]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CompactColumns<T> {
    select: Compact<T, u32>,
    movers: Vec<Mover>,
}

impl<T: Table> CompactColumns<T> {
    /// Compiles a compaction.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache, keep: Keep) -> Result<Self> {
        Ok(Self {
            select: Compact::indices(kernels, keep)?,
            movers: movers::<T>(kernels, Route::Gather)?,
        })
    }

    /// Writes the rows that are kept to `output`, and how many there are to `count`. Returns `output` with that GPU
    /// length. If it is too small it gets as many as fit, and `count` exceeds its capacity.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'i, 'a>(
        &self,
        rec: &mut Recorder<'_>,
        input: impl Into<Input<'i, 'i, T>>,
        output: &Columns<'a, T>,
        count: impl Into<Slice<'a, u32>>,
    ) -> Result<Columns<'a, T>> {
        let (input, count) = (input.into(), count.into());
        let output = output.slice(..input.slice.capacity().min(output.length().capacity()))?;
        let all = Side(input.table()?.to_vec(), input.slice.length());
        Arguments::new().writes_columns(output.each().1).check_scalar(
            rec.gpu(),
            "count",
            &count.untyped(),
        )?;
        rec.batch("compact_columns", None, |rec| {
            // `count` is written last, since it may be the input's length or lie within it.
            let (indices, kept) = (rec.scratch(output.length().capacity())?, rec.scratch(1)?);
            let indices = self.select.record(rec, input.clone(), &indices, &kept)?;
            let written = output.with_length(indices.length())?;
            record_moves(rec, (Route::Gather, &self.movers), (all, (&written).into()), indices)?;
            self.select.relay.copy(rec, kept.as_slice(), count.uncounted())
        })?;
        output.counted(count)
    }
}
