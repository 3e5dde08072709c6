//! Bins of any kind, and what histogram/bins.wgsl binds for them.

use bytemuck::{Pod, Zeroable};
use lanework_recipes::histogram;

use super::bins::{Estimate, Integers};
use crate::authoring::Arguments;
use crate::plumbing::Deferred;
use crate::{
    Argument, BinKey, Bindings, Bins, Error, Grid, Kernel, KernelCache, Lease, Recorder, Result,
    Slice, Tiling, parameters,
};

/// Where bins begin and end: as a list on the GPU has it, or as [`Bins`] do, which convert into this.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let histogram = Histogram::<u8>::new(&KernelCache::new(&gpu))?;
/// let (ages, edges, counts) = (gpu.upload(&[3, 18, 40, 70])?, gpu.upload(&[0, 18, 65, 120])?, gpu.zeroed(3)?);
/// gpu.run(|rec| histogram.record_between(rec, &ages, &counts, Edges::listed(&edges)))?;
/// assert_eq!(gpu.read(&counts)?.wait()?, [1, 2, 1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Edges<'a, K>(Kind<'a, K>);

#[derive(Clone, Copy, Debug)]
enum Kind<'a, K> {
    Regular(Bins<K>),
    Listed { edges: Slice<'a, K>, includes_end: bool },
}

impl<'a, K: BinKey> Edges<'a, K> {
    /// Bin b takes the keys from `edges[b]` up to `edges[b + 1]`, so there is one more edge than there are bins. They never
    /// fall, and may be infinite. Otherwise each key is in some bin or in none. They fit one binding, and have no GPU length.
    pub fn listed(edges: impl Into<Slice<'a, K>>) -> Self {
        Self(Kind::Listed { edges: edges.into(), includes_end: false })
    }

    /// The same, but the last bin takes the last edge too, as in numpy.
    pub fn listed_inclusive(edges: impl Into<Slice<'a, K>>) -> Self {
        Self(Kind::Listed { edges: edges.into(), includes_end: true })
    }

    pub(super) fn is_listed(&self) -> bool {
        matches!(self.0, Kind::Listed { .. })
    }

    /// `arguments` with any list, if these are the edges of so many `bins` in the output `name`.
    pub(super) fn among(
        &self,
        arguments: Arguments<'a>,
        (name, bins): (&str, usize),
    ) -> Result<Arguments<'a>> {
        if bins == 0 {
            return Err(Error::Length { argument: name.into(), len: 0, needed: 1 });
        }
        match self.0 {
            Kind::Regular(regular) => regular.even_bins(bins).map(|_| arguments),
            Kind::Listed { edges, .. } if edges.length().count().is_some() => Err(Error::invalid(
                "edges",
                "their number is the output's and one more, so it cannot be on the GPU",
            )),
            Kind::Listed { edges, .. } => edges
                .untyped()
                .check_capacity("edges", bins + 1)
                .map(|()| arguments.reads("edges", edges)),
        }
    }
}

impl<K> From<Bins<K>> for Edges<'_, K> {
    fn from(bins: Bins<K>) -> Self {
        Self(Kind::Regular(bins))
    }
}

/// As in bins.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Listing {
    includes_end: u32,
}

parameters!(Listing { includes_end });

/// Edges that are ready to bind.
pub(super) enum Ready<'a, K> {
    Integers(Integers),
    Even(Estimate, Lease<i32>),
    Listed(Listing, Slice<'a, K>),
}

impl<K: Pod> Ready<'_, K> {
    pub fn bind<'s>(&'s self, bindings: Bindings<'s>) -> Bindings<'s> {
        let (bindings, params) = match self {
            Self::Integers(params) => (bindings, Argument::checked_params(params)),
            Self::Even(params, edges) => {
                (bindings.bind("edges", edges), Argument::checked_params(params))
            }
            Self::Listed(params, edges) => {
                (bindings.bind("listed", *edges), Argument::checked_params(params))
            }
        };
        bindings.bind("bin_params", params)
    }
}

/// Finds the exact edges of even bins.
#[derive(Clone, Debug)]
pub(super) struct EdgeFinder(Deferred<Kernel>, Tiling);

impl EdgeFinder {
    pub fn new<K: BinKey>(kernels: &KernelCache) -> Result<Self> {
        let variant = histogram::edges(kernels.tuning());
        // A thread for each bin where the grid allows, since lavapipe cuts long loops short.
        let tiling = Tiling::of(variant.shape.threads()).at_most(kernels.tuning().most_workgroups);
        let kernel = Deferred::entry(kernels, &variant, "find_edges");
        if K::KIND.is_float() {
            kernel.get()?;
        }
        Ok(Self(kernel, tiling))
    }

    /// Readies the edges of so many `bins`. If they are even, that clears any `counts` too.
    pub fn record<'a, K: BinKey>(
        &self,
        rec: &mut Recorder<'_>,
        (Edges(kind), bins): (Edges<'a, K>, usize),
        counts: Option<Slice<'_, u32>>,
    ) -> Result<Ready<'a, K>> {
        let regular = match kind {
            Kind::Regular(regular) => regular,
            Kind::Listed { edges, includes_end } => {
                return Ok(Ready::Listed(Listing { includes_end: includes_end.into() }, edges));
            }
        };
        let Some(even) = regular.even_bins(bins)? else {
            return Ok(Ready::Integers(regular.integers()));
        };
        let edges = rec.scratch(bins)?;
        let arguments = (counts, &edges, Argument::checked_params(&even.range));
        self.0.get()?.record(rec, arguments, Grid::tiled(bins, self.1))?;
        Ok(Ready::Even(even.estimate, edges))
    }
}
