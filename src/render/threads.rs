//! How work on the host is shared among threads.

/// The chunk size for processing `items` in parallel. Small chunks are not worth waking a thread for.
pub fn items_per_thread(items: usize) -> usize {
    items.div_ceil(rayon::current_num_threads()).max(16_384)
}
