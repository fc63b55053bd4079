//! Catches what the library logs.

use std::cell::RefCell;

thread_local! {
    static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Catcher;

impl log::Log for Catcher {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        WARNINGS.with_borrow_mut(|warnings| warnings.push(record.args().to_string()));
    }

    fn flush(&self) {}
}

/// The warnings and errors that this thread logs during `work`, one to a line.
pub fn warnings_during(work: impl FnOnce()) -> String {
    if log::set_logger(&Catcher).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
    WARNINGS.take();
    work();
    WARNINGS.take().join("\n")
}
