//! Keeps buffers or images for use again, once nothing else holds them.

use std::sync::Arc;

use crate::Result;

/// One that has waited for so many frames is freed.
const PATIENCE: u32 = 4;

/// Each comes with the frames for which it has been idle. A frame holds what it uses until its
/// fence signals, so the device is done with one that only the pool holds.
pub struct Pool<T>(Vec<(Arc<T>, u32)>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Pool<T> {
    /// An idle one that `suits`, or else a `new` one.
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
            *waited < PATIENCE
        });
    }
}
