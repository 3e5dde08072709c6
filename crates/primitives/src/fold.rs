use std::marker::PhantomData;

use lanework_shaders::operation;

use crate::plumbing::type_of;
use crate::{Element, Fragment, Operator, Result};

/// What a scan or a reduction does with its items: an [`Operator`], which converts into this, or a
/// [`Map`](crate::Map) and [then](crate::Map::then) an operator.
#[derive(Clone, Debug)]
#[must_use]
pub struct Fold<In, Out = In> {
    /// A layout error waits here until a primitive is built.
    pub(crate) resolved: Result<operation::Fold>,
    types: PhantomData<fn(In) -> Out>,
}

impl<In: Element, Out: Element> Fold<In, Out> {
    pub(crate) fn new<Operand: Element>(
        map: Option<Fragment>,
        operator: &Operator<Operand, Out>,
    ) -> Self {
        let resolve =
            || Ok(operation::Fold { item: type_of::<In>()?, map, operator: operator.resolve()? });
        Self { resolved: resolve(), types: PhantomData }
    }
}

impl<In: Element, Out: Element> From<Operator<In, Out>> for Fold<In, Out> {
    fn from(operator: Operator<In, Out>) -> Self {
        Self::new(None, &operator)
    }
}
