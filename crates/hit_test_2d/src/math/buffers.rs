//! Storage that is reused from step to step.

use alloc::vec::Vec;

/// Makes room for `len` items in all. Doubling would leave up to half of a large buffer unused.
#[inline]
pub(crate) fn make_room<T>(buffer: &mut Vec<T>, len: usize) {
    if len > buffer.capacity() {
        buffer.reserve_exact(len + len / 32 + 16 - buffer.len());
    }
}

#[inline]
pub(crate) fn push<T>(buffer: &mut Vec<T>, item: T) {
    make_room(buffer, buffer.len() + 1);
    buffer.push(item);
}

/// Sets the length, filling with defaults.
pub(crate) fn resize<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    make_room(buffer, len);
    buffer.resize(len, T::default());
}

/// Gives back the memory of a buffer that is mostly unused.
pub(crate) fn trim<T>(buffer: &mut Vec<T>) {
    if buffer.capacity() > 4 * buffer.len() + 64 {
        buffer.shrink_to(2 * buffer.len());
    }
}

/// The length of a list without the unused items at its end.
pub(crate) fn used_len<T>(items: &[T], is_used: impl Fn(&T) -> bool) -> usize {
    items.iter().rposition(is_used).map_or(0, |last| last + 1)
}

/// A value for each id that most shapes go without. It takes no memory until one has it.
#[derive(Debug)]
pub(crate) struct Column<T>(Vec<Option<T>>);

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Column<T> {
    #[inline]
    pub fn get(&self, id: u32) -> Option<&T> {
        self.0.get(id as usize)?.as_ref()
    }

    /// Exact only after a trim.
    pub fn may_have_values(&self) -> bool {
        !self.0.is_empty()
    }

    /// Returns the former value.
    #[inline]
    pub fn set(&mut self, id: u32, value: Option<T>) -> Option<T> {
        let index = id as usize;
        if index >= self.0.len() {
            value.as_ref()?;
            make_room(&mut self.0, index + 1);
            self.0.resize_with(index + 1, || None);
        }
        core::mem::replace(&mut self.0[index], value)
    }

    /// Returns one more than the highest id that has a value.
    pub fn trim(&mut self) -> usize {
        self.0.truncate(used_len(&self.0, Option::is_some));
        trim(&mut self.0);
        self.0.len()
    }
}

/// Splits off the first `len` elements, or as many as there are.
pub(crate) fn take<'a, T>(slice: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    slice.split_off_mut(..len.min(slice.len())).unwrap_or_default()
}
