mod finder;
mod options;

use std::marker::PhantomData;

use bytemuck::Pod;
use lanework_recipes::search;

use crate::authoring::check_room;
use crate::sort::Directed;
use crate::{Element, Error, Fragment, Input, KernelCache, RadixKey, Recorder, Result, Slice};
use finder::Finder;
pub use options::SearchOptions;

/// Finds where each needle belongs among sorted keys. Needles may be in any order, and sorted ones are faster.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let search = Search::<u32>::new(&KernelCache::new(&gpu))?;
/// let (keys, needles) = (gpu.upload(&[2, 5, 5, 9])?, gpu.upload(&[5, 10, 0])?);
/// let (lower, upper) = (gpu.zeroed(3)?, gpu.zeroed(3)?);
/// gpu.run(|rec| search.record(rec, &keys, &needles, &lower, SearchOptions::both_bounds(&upper)))?;
/// assert_eq!((gpu.read(&lower)?.wait()?, gpu.read(&upper)?.wait()?), (vec![1, 4, 0], vec![3, 4, 0]));
/// # Ok::<(), Error>(())
/// ```
///
/// - **Keys that are not sorted** give some index from 0 to their length.
/// - **Aliasing:** the outputs are in other buffers than the inputs.
/// - **Size:** each slice fits one binding.
/// - **Scratch:** at most an eighth of the keys, and a word for every hundred needles or more.
#[derive(Clone, Debug)]
pub struct Search<K> {
    finder: Directed<Finder>,
    key: PhantomData<fn(K)>,
}

impl<K: RadixKey> Search<K> {
    /// Compiles a search of numbers, in the order that [`Sort`](crate::Sort) gives them.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn new(kernels: &KernelCache) -> Result<Self> {
        let variant = |comparison: &_| search::variant(kernels.tuning(), comparison);
        let finder = Directed::of_numbers::<K>(kernels, variant, Finder::new::<K>)?;
        Ok(Self { finder, key: PhantomData })
    }
}

impl<K: Element> Search<K> {
    /// Compiles a search by your own `less`, as [`MergeSort::new`](crate::MergeSort::new) takes it.
    ///
    /// # Errors
    ///
    /// [Those of building a primitive](crate#errors).
    pub fn by(kernels: &KernelCache, less: impl Into<Fragment>) -> Result<Self> {
        let variant = |comparison: &_| search::variant(kernels.tuning(), comparison);
        let finder =
            Directed::by_comparison::<K>((kernels, less.into()), variant, Finder::new::<K>)?;
        Ok(Self { finder, key: PhantomData })
    }
}

impl<K: Pod> Search<K> {
    /// Writes an index of `keys` for each needle, and returns the part of `output` that is as long as `needles`.
    /// What a comparison needs in this call goes with `keys`.
    ///
    /// # Errors
    ///
    /// [Those of recording a primitive](crate#errors).
    pub fn record<'i, 'a>(
        &self,
        rec: &mut Recorder<'_>,
        keys: impl Into<Input<'i, 'i, K>>,
        needles: impl Into<Slice<'a, K>>,
        output: impl Into<Slice<'a, u32>>,
        options: SearchOptions<'_>,
    ) -> Result<Slice<'a, u32>> {
        let (keys, needles, finder) =
            (keys.into(), needles.into(), self.finder.get(options.order)?);
        let output = check_room("output", output.into(), needles.capacity())?;
        let upper =
            options.upper_bounds.map(|it| check_room("upper_bounds", it, needles.capacity()));
        let upper = upper.transpose()?;
        let mut arguments = keys.extras()?.reads("keys", keys.slice).reads("needles", needles);
        if let Some([of_keys, of_needles]) = options.segments {
            let counts = [
                of_keys.capacity(keys.slice.capacity())?,
                of_needles.capacity(needles.capacity())?,
            ];
            if counts[0] != counts[1] {
                let reason = format!("the keys have {}, and the needles {}", counts[0], counts[1]);
                return Err(Error::invalid("segments", reason));
            }
            arguments = of_keys.among(of_needles.among(arguments));
        }
        let arguments =
            upper.into_iter().fold(arguments, |all, upper| all.writes("upper_bounds", upper));
        arguments.writes("output", output).check(rec.gpu())?.check_fits_bindings(rec.gpu())?;

        let outputs =
            [(output, options.is_upper)].into_iter().chain(upper.map(|upper| (upper, true)));
        rec.batch("search", None, |rec| finder.record(rec, (&keys, needles), outputs, options))?;
        output.with_length(needles.length())
    }
}
