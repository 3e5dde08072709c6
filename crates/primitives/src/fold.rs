use std::marker::PhantomData;

use lanework_recipes::engine::{self, Filter, Operators};

use crate::authoring::{LARGEST_ELEMENT, element_type};
use crate::flags::ONE_KIND_OF_FLAGS;
use crate::{Element, Error, Fragment, Keep, Map, Operator, Result, Totals};

/// What a scan or a reduction does with its items. Each of these converts into one:
///
/// - an [`Operator`];
/// - a [`Map`] and [then](Map::then) an operator;
/// - a tuple of two to eight of those, which run in one pass and give [`Totals`]. Each is a module of its own, and gets
///   whichever of the input's parameters and buffers it declares. No two of their buffers may have one `@binding`.
///
/// ```
/// # use lanework_primitives::*;
/// # let gpu = Gpu::new_blocking()?;
/// let summary = Fold::from((Operator::min(), Operator::max(), Fold::count())).only(Keep::valid());
/// let summarise = Reduce::new(&KernelCache::new(&gpu), summary)?;
/// let (degrees, validity, found) = (gpu.upload(&[9.5f32, 0.0, 4.0])?, gpu.upload(&[0b101])?, gpu.zeroed(1)?);
/// gpu.run(|rec| summarise.record(rec, Input::new(&degrees).validity(Bitmap::new(&validity, 0)), &found))?;
/// assert_eq!(gpu.read(&found)?.wait()?[0].get(), (4.0, 9.5, 2));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Fold<In, Out = In> {
    /// An error waits here until a primitive is built.
    pub(crate) resolved: Result<engine::Fold>,
    types: PhantomData<fn(In) -> Out>,
}

/// A scan, and perhaps a second one of its results.
pub(crate) type Scans = (engine::Fold, Option<engine::Fold>);

impl<In: Element> Fold<In, u32> {
    /// Counts the items.
    pub fn count() -> Self {
        Map::wgsl("1u").then(Operator::sum())
    }
}

impl<In: Element, Out: Element> Fold<In, Out> {
    pub(crate) fn new<Operand: Element>(
        map: Option<Fragment>,
        operator: &Operator<Operand, Out>,
    ) -> Self {
        Self::of(|| Ok(engine::Fold::mapped(element_type::<In>()?, map, operator.operation()?)))
    }

    fn of(resolve: impl FnOnce() -> Result<engine::Fold>) -> Self {
        Self { resolved: resolve().and_then(checked), types: PhantomData }
    }

    /// Takes only the items that `keep` selects, by a predicate or by flags. The others count as the identity, so a scan
    /// repeats its last result there. The map sees no other item, but in a [`ReduceIntoBins`](crate::ReduceIntoBins).
    ///
    /// A predicate is in one module with the map and the operator.
    pub fn only(self, keep: Keep) -> Self {
        Self::of(|| match self.resolved? {
            fold @ engine::Fold { filter: Filter::All, .. } => {
                Ok(engine::Fold { filter: keep.filter()?, ..fold })
            }
            _ => Err(Error::invalid("keep", "a fold has one; join the two in a `Keep::wgsl`")),
        })
    }

    /// Lets a [`ReduceIntoBins`](crate::ReduceIntoBins) add floats in any order, so that its last bits may differ from
    /// run to run. That takes an eleventh of the scratch. No other primitive changes.
    pub fn unrepeatable(self) -> Self {
        Self::of(|| Ok(engine::Fold { is_repeatable: false, ..self.resolved? }))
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

fn checked(fold: engine::Fold) -> Result<engine::Fold> {
    let (bytes, name) = (4 * fold.tally_words(), "lanework's largest element");
    Error::check_limit(
        "the size of the running totals",
        bytes.into(),
        LARGEST_ELEMENT.into(),
        name,
    )?;
    if fold.operations().any(|operation| operation.value().columns().len() > 0) {
        return Err(Error::invalid(
            "operator",
            "it cannot give a table's row; give a tuple of operators",
        ));
    }
    let mut kinds = fold.nested().into_iter().filter_map(|part| part.filter.flagging());
    match kinds.all(|kind| Some(kind) == fold.flagging()) {
        true => Ok(fold),
        false => Err(Error::invalid("keep", ONE_KIND_OF_FLAGS)),
    }
}

impl<In: Element, Out: Element> From<Operator<In, Out>> for Fold<In, Out> {
    fn from(operator: Operator<In, Out>) -> Self {
        Self::new(None, &operator)
    }
}

macro_rules! from_tuples {
    ($last:ident $of_last:ident) => {};
    ($first:ident $of_first:ident $($part:ident $of:ident)+) => {
        impl<In: Element, $first: Element, $of_first: Into<Fold<In, $first>>, $($part: Element, $of: Into<Fold<In, $part>>),+>
            From<($of_first, $($of),+)> for Fold<In, Totals<$first, $($part),+>>
        {
            #[expect(non_snake_case, reason = "each part is named after its result")]
            fn from(($first, $($part),+): ($of_first, $($of),+)) -> Self {
                Self::of(|| {
                    let parts = vec![$first.into().resolved?, $($part.into().resolved?),+];
                    let totals = element_type::<Totals<$first, $($part),+>>()?;
                    Ok(engine::Fold::new(element_type::<In>()?, Operators::Several(parts, totals)))
                })
            }
        }
        from_tuples!($($part $of)+);
    };
}

from_tuples!(A OfA B OfB C OfC D OfD E OfE F OfF G OfG H OfH);
