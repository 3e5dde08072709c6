use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use crate::Result;
use crate::internal::lock;

/// Builds each key's value once, while other keys build in parallel. Failures are not kept, since
/// their messages hold the names that the key leaves out.
pub(crate) struct OnceMap<K, V>(Mutex<HashMap<K, Arc<Cell<V>>>>);

type Cell<V> = Mutex<Option<Arc<V>>>;

impl<K: Clone + Eq + Hash, V> OnceMap<K, V> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn get(&self, key: K, build: impl FnOnce() -> Result<V>) -> Result<Arc<V>> {
        let cell = lock(&self.0).entry(key.clone()).or_default().clone();
        let mut value = lock(&cell);
        match &*value {
            Some(built) => Ok(built.clone()),
            None => {
                let built = build().inspect_err(|_| drop(lock(&self.0).remove(&key)))?;
                Ok(value.insert(Arc::new(built)).clone())
            }
        }
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}
