//! Recycles buffers or images once nothing else holds them.

use std::sync::Arc;

use crate::Result;

/// An item that has been idle for this many frames is freed.
const MAX_IDLE_FRAMES: u32 = 4;

/// Each item has a count of its idle frames. A frame holds what it uses until its fence signals, so the
/// device is done with an item that only the pool holds.
pub struct Pool<T>(Vec<(Arc<T>, u32)>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Pool<T> {
    /// Returns an idle item that `suits`, or else a `new` one.
    pub fn get(
        &mut self,
        suits: impl Fn(&T) -> bool,
        new: impl FnOnce() -> Result<Arc<T>>,
    ) -> Result<&mut Arc<T>> {
        let idle = self.0.iter().position(|(item, _)| Arc::strong_count(item) == 1 && suits(item));
        let index = idle.unwrap_or(self.0.len());
        if idle.is_none() {
            self.0.push((new()?, 0));
        }
        let (item, waited) = &mut self.0[index];
        *waited = 0;
        Ok(item)
    }

    pub fn age(&mut self) {
        self.0.retain_mut(|(item, waited)| {
            *waited += u32::from(Arc::strong_count(item) == 1);
            *waited < MAX_IDLE_FRAMES
        });
    }
}
