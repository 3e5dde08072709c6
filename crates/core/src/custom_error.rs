use std::any::TypeId;
use std::error::Error;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

/// What [`Error::Custom`](crate::Error::Custom) holds. Two are equal if their types and messages are.
///
/// ```
/// # use lanework_core::*;
/// let Error::Custom(own) = Error::custom(std::fmt::Error) else { unreachable!() };
/// assert_eq!(own.to_string(), std::fmt::Error.to_string());
/// ```
pub struct CustomError {
    // It is only ever read, so a panic cannot leave it half changed.
    error: AssertUnwindSafe<Arc<dyn Error + Send + Sync>>,
    type_id: TypeId,
}

impl CustomError {
    pub(crate) fn new<E: Error + Send + Sync + 'static>(error: E) -> Self {
        Self { error: AssertUnwindSafe(Arc::new(error)), type_id: TypeId::of::<E>() }
    }

    pub(crate) fn inner(&self) -> &(dyn Error + Send + Sync + 'static) {
        &*self.error.0
    }
}

impl Clone for CustomError {
    fn clone(&self) -> Self {
        Self { error: AssertUnwindSafe(self.error.0.clone()), ..*self }
    }
}

impl PartialEq for CustomError {
    fn eq(&self, other: &Self) -> bool {
        self.type_id == other.type_id && self.to_string() == other.to_string()
    }
}

impl Eq for CustomError {}

impl fmt::Debug for CustomError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.inner(), f)
    }
}

impl fmt::Display for CustomError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.inner(), f)
    }
}

impl Error for CustomError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.inner().source()
    }
}
