use std::ops::{Index, IndexMut};

/// A list with indices of 32 bits. They halve what a link keeps, and touching fresh memory is much of
/// the time of a process's first.
pub struct Table<T>(Vec<T>);

impl<T> Table<T> {
    pub fn len(&self) -> u32 {
        self.0.len().try_into().expect("memory runs out first")
    }

    pub fn push(&mut self, entry: T) {
        self.0.push(entry);
    }

    pub fn entries(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.0)
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Index<u32> for Table<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        &self.0[index as usize]
    }
}

impl<T> IndexMut<u32> for Table<T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.0[index as usize]
    }
}
