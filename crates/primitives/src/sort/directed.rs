//! Kernels that order keys as numbers, or by the user's comparison.

use lanework_recipes::Variant;
use lanework_recipes::merge_sort::Comparison;

use super::Order;
use crate::plumbing::{Deferred, compared_type};
use crate::{Element, Error, Fragment, KernelCache, RadixKey, Result};

#[derive(Clone, Debug)]
pub(crate) struct Directed<T> {
    ascending: Deferred<T>,
    /// Numbers have none, since each call tells them their direction.
    descending: Option<Deferred<T>>,
}

type Build<T> = fn(&KernelCache, &Variant) -> Result<T>;

impl<T: 'static> Directed<T> {
    pub fn of_numbers<K: RadixKey>(
        kernels: &KernelCache,
        variant: impl Fn(&Comparison) -> Variant,
        build: Build<T>,
    ) -> Result<Self> {
        let ascending = Deferred::new(kernels, variant(&Comparison::Numbers(K::key_type())), build);
        ascending.get()?;
        Ok(Self { ascending, descending: None })
    }

    pub fn by_comparison<K: Element>(
        (kernels, less): (&KernelCache, Fragment),
        variant: impl Fn(&Comparison) -> Variant,
        build: Build<T>,
    ) -> Result<Self> {
        let item = compared_type::<K>()?;
        let [ascending, descending] = [false, true].map(|is_descending| {
            let comparison =
                Comparison::Less { item: item.clone(), less: less.clone(), is_descending };
            Deferred::new(kernels, variant(&comparison), build)
        });
        ascending.get()?;
        Ok(Self { ascending, descending: Some(descending) })
    }

    pub fn get(&self, order: Order) -> Result<&T> {
        let Some(descending) = &self.descending else { return self.ascending.get() };
        if order.bits.is_some() || order.is_numeric {
            let reason = "`bits` and `nan_last` are for numbers; here the comparison decides";
            return Err(Error::invalid("options", reason));
        }
        if order.is_descending { descending.get() } else { self.ascending.get() }
    }
}
