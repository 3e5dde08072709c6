use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::{Compute, Data};
use crate::bytemuck::Pod;
use crate::{Complex, Fft, Plan, Real, Result};

/// A plan has tables as well as pipelines, so the kernel cache is not enough.
#[derive(Debug, Default)]
pub(super) struct Plans(Mutex<HashMap<Key, Box<dyn Any + Send>>>);

/// The type of an `Fft`, its length, and whether it is inverse.
type Key = (TypeId, usize, bool);

impl Compute {
    /// The spectrum of one signal. For batches, images and the rest, see [`Plan`].
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`](crate::Error::Invalid) if it is empty, and otherwise [as for all](Self#errors).
    pub fn fft<F: Real, D: Data<Complex<F>>>(&self, signal: D) -> Result<D::Many<Complex<F>>> {
        self.transformed(signal, false, |len| (Plan::forward([len]), len))
    }

    /// The signal that has this spectrum. It is normalised, as numpy's is, so it undoes [`fft`](Self::fft).
    ///
    /// # Errors
    ///
    /// As that has.
    pub fn inverse_fft<F: Real, D: Data<Complex<F>>>(
        &self,
        spectrum: D,
    ) -> Result<D::Many<Complex<F>>> {
        self.transformed(spectrum, true, |len| (Plan::inverse([len]).normalised(), len))
    }

    /// The first N / 2 + 1 bins of the spectrum of N reals.
    ///
    /// # Errors
    ///
    /// As [`fft`](Self::fft) has.
    pub fn real_fft<F: Real, D: Data<F>>(&self, signal: D) -> Result<D::Many<Complex<F>>> {
        self.transformed(signal, false, |len| (Plan::real_forward([len]), len / 2 + 1))
    }

    /// `plan` also gives the length of the result.
    fn transformed<In: Pod, Out: Pod, D: Data<In>>(
        &self,
        data: D,
        is_inverse: bool,
        plan: impl FnOnce(usize) -> (Plan<In, Out>, usize),
    ) -> Result<D::Many<Out>> {
        let output = self.with_items(data, |items| {
            let ((plan, len), key) = (
                plan(items.capacity()),
                (TypeId::of::<Fft<In, Out>>(), items.capacity(), is_inverse),
            );
            let plans = || self.plans.0.lock().unwrap_or_else(PoisonError::into_inner);
            let known =
                plans().get(&key).and_then(|fft| fft.downcast_ref::<Fft<In, Out>>().cloned());
            let fft = known.map_or_else(|| Fft::new(&self.kernels, plan), Ok)?;
            plans().insert(key, Box::new(fft.clone()));
            self.filled(len, |rec, output| fft.record(rec, items, output).map(drop))
        })?;
        D::many(self, output)
    }
}
