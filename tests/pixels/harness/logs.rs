//! Catches what the library logs.

use std::cell::RefCell;

use log::Level;

thread_local! {
    static LINES: RefCell<Vec<(Level, String)>> = const { RefCell::new(Vec::new()) };
}

struct Catcher;

impl log::Log for Catcher {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() <= Level::Warn || metadata.target().starts_with("fogbank")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            LINES.with_borrow_mut(|lines| lines.push((record.level(), record.args().to_string())));
        }
    }

    fn flush(&self) {}
}

/// What this thread logs during `work`, at `level` or a graver one.
pub fn logged_during(level: Level, work: impl FnOnce()) -> Vec<String> {
    if log::set_logger(&Catcher).is_ok() {
        log::set_max_level(log::LevelFilter::Debug);
    }
    let earlier = LINES.with_borrow(Vec::len);
    work();
    LINES.with_borrow(|lines| {
        lines[earlier..].iter().filter(|line| line.0 <= level).map(|line| line.1.clone()).collect()
    })
}

/// The warnings and errors that this thread logs during `work`, one to a line.
pub fn warnings_during(work: impl FnOnce()) -> String {
    logged_during(Level::Warn, work).join("\n")
}
