use std::marker::PhantomData;

use lanework_recipes::engine;

use crate::authoring::element_type;
use crate::{Element, Error, Fragment, Operator, Result};

/// What a scan or a reduction does with its items: an [`Operator`], which converts into this, or a
/// [`Map`](crate::Map) and [then](crate::Map::then) an operator.
#[derive(Clone, Debug)]
#[must_use]
pub struct Fold<In, Out = In> {
    /// A layout error waits here until a primitive is built.
    pub(crate) resolved: Result<engine::Fold>,
    types: PhantomData<fn(In) -> Out>,
}

/// A scan, and perhaps a second one of its results.
pub(crate) type Scans = (engine::Fold, Option<engine::Fold>);

impl<In: Element, Out: Element> Fold<In, Out> {
    pub(crate) fn new<Operand: Element>(
        map: Option<Fragment>,
        operator: &Operator<Operand, Out>,
    ) -> Self {
        let resolve = || {
            Ok(engine::Fold { item: element_type::<In>()?, map, operation: operator.operation()? })
        };
        Self { resolved: resolve(), types: PhantomData }
    }

    /// As the one scan of a plain primitive.
    pub(crate) fn plain(self) -> Result<Scans> {
        Ok((self.resolved?, None))
    }

    /// As the two scans of a monotonic sum; see marked_sum.wgsl.
    pub(crate) fn monotonic(self) -> Result<Scans> {
        let reason =
            "only `Operator::sum()` of floats is made monotonic; any other needs only `new`";
        let both = self.resolved?.monotonic().map(|[marked, rising]| (marked, Some(rising)));
        both.ok_or_else(|| Error::invalid("sum", reason))
    }
}

impl<In: Element, Out: Element> From<Operator<In, Out>> for Fold<In, Out> {
    fn from(operator: Operator<In, Out>) -> Self {
        Self::new(None, &operator)
    }
}
