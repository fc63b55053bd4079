//! How work on the host is shared among threads.

/// How many of `items` one thread takes. Waking another thread pays only for a great many.
pub fn share_of_a_thread(items: usize) -> usize {
    items.div_ceil(rayon::current_num_threads()).max(16_384)
}
