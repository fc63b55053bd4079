//! Results to standard output; warnings, errors and progress to standard error.
//!
//! Nothing here uses `println!`, which panics when its reader has gone.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use log::{Level, LevelFilter, Log, Metadata, Record};

use super::failure::{Failure, Outcome};

/// The log target under which the library says what it is loading.
const PROGRESS: &str = "fogbank::progress";

/// The bar or spinner on screen, which has to step aside for messages.
static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);
/// The scene that is being drawn, where there are many; and the warnings so far.
static SUBJECT: Mutex<Option<String>> = Mutex::new(None);
static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

pub fn print(result: impl AsRef<[u8]>) -> Outcome {
    let mut out = io::stdout().lock();
    out.write_all(result.as_ref()).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ReaderLeft,
        _ => Failure::Other(format!("cannot write to standard output: {error}")),
    })
}

pub fn json(value: &impl serde::Serialize) -> Outcome<String> {
    Ok(serde_json::to_string_pretty(value).map_err(|error| Failure::Other(error.to_string()))? + "\n")
}

pub fn print_json(result: &impl serde::Serialize) -> Outcome {
    print(json(result)?)
}

/// Prints labels and their values in two columns.
pub fn print_table(rows: &[(&str, String)]) -> Outcome {
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    print(rows.iter().map(|(label, value)| format!("{label:width$}  {value}\n")).collect::<String>())
}

pub fn say(label: &str, message: &dyn Display) {
    // If standard error fails, there is nowhere left to say so.
    let write = || drop(io::stderr().write_all(format!("{label}: {message}\n").as_bytes()));
    match shown() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Makes messages name `scene`, which is one of many.
pub fn speak_of(scene: Option<&PathBuf>) {
    *SUBJECT.lock().unwrap_or_else(PoisonError::into_inner) = scene.map(|scene| scene.display().to_string());
    SAID.lock().unwrap_or_else(PoisonError::into_inner).clear();
}

/// As [`say`], with the name of the scene, if there are many and `message` lacks it.
pub fn say_of_scene(label: &str, message: &str) {
    let subject = SUBJECT.lock().unwrap_or_else(PoisonError::into_inner).clone();
    match subject.filter(|subject| !message.starts_with(subject)) {
        Some(subject) => say(label, &format_args!("{subject}: {message}")),
        None => say(label, &message),
    }
}

/// Says `warning` unless it has been said before, as it may be for each frame or each reload.
pub fn warn(warning: String) {
    if SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(warning.clone()) {
        say_of_scene("warning", &warning);
    }
}

/// Shows the library's warnings, or what `FOGBANK_LOG` asks for.
pub fn show_logs() {
    let wishes = std::env::var("FOGBANK_LOG").ok().filter(|wishes| !wishes.is_empty());
    let filter =
        env_logger::Builder::new().parse_filters(wishes.as_deref().unwrap_or("fogbank=warn")).build();
    log::set_max_level(filter.filter().max(LevelFilter::Info));
    log::set_logger(Box::leak(Box::new(Logger { filter }))).expect("no other logger is set");
}

struct Logger {
    filter: env_logger::Logger,
}

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target() == PROGRESS || self.filter.enabled(metadata)
    }

    fn log(&self, record: &Record) {
        if let Some(spinner) = shown().filter(|_| record.target() == PROGRESS) {
            spinner.set_message(record.args().to_string());
        } else if self.filter.matches(record) {
            match record.level() {
                // Another library's failures that matter are reported again as errors of our own.
                _ if !record.target().starts_with("fogbank") => {
                    say("note", &format_args!("{}: {}", record.target(), record.args()))
                }
                Level::Warn => warn(record.args().to_string()),
                level => say(&level.as_str().to_lowercase(), record.args()),
            }
        }
    }

    fn flush(&self) {}
}

/// Shows a spinner on a terminal once `work` has taken long enough to make someone wonder.
pub fn with_spinner<T>(message: String, work: impl FnOnce() -> T) -> T {
    const PATIENCE: Duration = Duration::from_millis(400);
    if !io::stderr().is_terminal() {
        return work();
    }
    let spinner = ProgressBar::hidden().with_style(style("{spinner} {wide_msg}")).with_message(message);
    let (working, done) = mpsc::channel::<()>();
    showing(&spinner, || {
        std::thread::scope(|scope| {
            let spinner = &spinner;
            scope.spawn(move || {
                if done.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    spinner.set_draw_target(ProgressDrawTarget::stderr());
                    spinner.enable_steady_tick(Duration::from_millis(100));
                }
            });
            let _until_done = working;
            work()
        })
    })
}

/// Hands `work` a function to call after each of `total` things. Shows a bar on a terminal, and
/// elsewhere, as in a render farm's log, a line for each tenth.
pub fn with_count<T>(things: &str, total: u64, work: impl FnOnce(&(dyn Fn() + Sync)) -> T) -> T {
    let (bar, count) = (counting_bar(things, total), Mutex::new(0));
    let one_more = || {
        let mut done = count.lock().unwrap_or_else(PoisonError::into_inner);
        *done += 1;
        count_up_to(&bar, *done);
    };
    showing(&bar, || work(&one_more))
}

/// Shows how far one picture has come, as [`with_count`] does, once it has taken long enough to make someone wonder.
pub struct SubframeCount {
    start: Instant,
    bar: Option<ProgressBar>,
}

impl SubframeCount {
    const PATIENCE: Duration = Duration::from_secs(2);

    pub fn new() -> Self {
        Self { start: Instant::now(), bar: None }
    }

    pub fn show(&mut self, done: u32, total: u32) {
        if self.bar.is_none() && done < total && self.start.elapsed() > Self::PATIENCE {
            self.bar = Some(counting_bar("subframes", total.into()));
            set_shown(self.bar.clone());
        }
        if let Some(bar) = &self.bar {
            count_up_to(bar, done.into());
        }
        if let Some(bar) = self.bar.take_if(|_| done == total) {
            set_shown(None);
            bar.finish_and_clear();
        }
    }
}

fn counting_bar(things: &str, total: u64) -> ProgressBar {
    let style = style("{pos}/{len} {prefix} {wide_bar} {eta} left");
    ProgressBar::new(total).with_style(style).with_prefix(things.to_owned())
}

fn count_up_to(bar: &ProgressBar, done: u64) {
    let total = bar.length().unwrap_or(done);
    bar.set_position(done);
    if bar.is_hidden() && done * 10 / total > (done - 1) * 10 / total {
        say(&bar.prefix(), &format_args!("{done}/{total}"));
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates in this file are sound")
}

fn shown() -> Option<ProgressBar> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

fn set_shown(bar: Option<ProgressBar>) {
    *SHOWN.lock().unwrap_or_else(PoisonError::into_inner) = bar;
}

fn showing<T>(bar: &ProgressBar, work: impl FnOnce() -> T) -> T {
    set_shown(Some(bar.clone()));
    let result = work();
    set_shown(None);
    bar.finish_and_clear();
    result
}
