//! An X server with a working folder, and the programs that run on it.
//!
//! Nothing here sleeps for a fixed time and hopes: each step waits for what it expects to see.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::server::{Process, Server};
use crate::{SIZE, picture};

const PATIENCE: Duration = Duration::from_secs(300);

/// Asks `probe` until it has an answer, or `None` when patience has run out.
pub fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(answer) = probe() {
            return Some(answer);
        }
        std::thread::sleep((start.elapsed() / 8).clamp(Duration::from_millis(20), Duration::from_secs(1)));
    }
    None
}

pub struct Desktop {
    pub device: &'static str,
    pub server: Server,
    folder: tempfile::TempDir,
}

impl Desktop {
    pub fn start(device: &'static str) -> Self {
        let desktop = Self { device, server: Server::start(), folder: tempfile::tempdir().unwrap() };
        desktop.xdotool("mousemove 1399 999");
        desktop
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Saves as careful editors do.
    pub fn write_by_renaming(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.write("draft~", contents);
        fs::rename(self.path("draft~"), self.path(name)).unwrap();
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.folder.path())
            .env("DISPLAY", &self.server.display)
            .env("WINIT_X11_SCALE_FACTOR", "1");
        command
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WAYLAND_SOCKET")
            .env("XDG_RUNTIME_DIR", self.folder.path());
        command
    }

    /// Takes words with spaces between them, and returns what it prints.
    pub fn xdotool(&self, words: &str) -> String {
        let output = self
            .command("xdotool")
            .args(words.split(' '))
            .output()
            .expect("xdotool is missing: run scripts/setup");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// `fogbank WORDS` at `size`, on this desktop's device, under validation.
    pub fn fogbank(&self, words: &str, [width, height]: [u32; 2]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_fogbank"));
        command.args(words.split(' ')).args(["--size", &format!("{width}x{height}")]);
        command.args(["--device", self.device, "--validate"]).env("FOGBANK_LOG", "fogbank=info");
        command
    }

    /// The PNG that `fogbank render WORDS` writes.
    pub fn render(&self, words: &str, size: [u32; 2]) -> RgbImage {
        let output = self.fogbank(&format!("render {words} -o expected.png"), size).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        picture::from_png(&self.path("expected.png"))
    }

    pub fn view(&self, words: &str) -> Program<'_> {
        self.open(&mut self.fogbank(&format!("view {words}"), SIZE), "fogbank")
    }

    /// Starts a program, and gives the focus to the window whose title matches `title`.
    pub fn open(&self, command: &mut Command, title: &str) -> Program<'_> {
        let mut program = self.launch(command);
        program.attach(title);
        program.wait_for_picture("a first frame", |shot| shot.pixels().any(|pixel| pixel.0 != [0; 3]));
        program
    }

    pub fn launch(&self, command: &mut Command) -> Program<'_> {
        let log = tempfile::NamedTempFile::new().unwrap();
        let output = || File::options().append(true).open(&log).unwrap();
        let process = Process::start(command.stdout(output()).stderr(output()));
        Program { desktop: self, process, log, window: String::new(), last_shot: RgbImage::new(1, 1) }
    }
}

pub struct Program<'a> {
    desktop: &'a Desktop,
    process: Process,
    log: tempfile::NamedTempFile,
    /// The id of the X window that shows it.
    pub window: String,
    last_shot: RgbImage,
}

impl Program<'_> {
    pub fn attach(&mut self, title: &str) {
        // Also by class, since xdotool cannot read Weston's title.
        let search = format!("search --onlyvisible --limit 1 --name --class {title}");
        self.window = self
            .wait("a window", |program| Some(program.desktop.xdotool(&search)).filter(|id| !id.is_empty()));
        self.control("windowfocus --sync");
    }

    /// Standard output and standard error so far.
    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// Waits for `probe` to answer while the program runs. On failure, keeps the last screenshot.
    pub fn wait<T>(&mut self, what: &str, mut probe: impl FnMut(&mut Self) -> Option<T>) -> T {
        let answer = eventually(|| {
            let ended = self.process.0.try_wait().unwrap();
            assert!(ended.is_none(), "{ended:?} while waiting for {what}:\n{}", self.log());
            probe(self)
        });
        answer.unwrap_or_else(|| {
            let test = std::thread::current().name().unwrap_or_default().replace("::", "-");
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test).with_extension("png");
            self.last_shot.save(&path).unwrap();
            panic!("waited in vain for {what}; see {}\n{}", path.display(), self.log())
        })
    }

    pub fn wait_for_picture(&mut self, what: &str, fits: impl Fn(&RgbImage) -> bool) -> RgbImage {
        self.wait(what, |program| {
            let dump = program.desktop.command("xwd").args(["-silent", "-id", &program.window]).output();
            program.last_shot = picture::from_xwd(&dump.expect("xwd is missing: run scripts/setup").stdout)?;
            fits(&program.last_shot).then(|| program.last_shot.clone())
        })
    }

    /// Waits until the window holds the very bytes that `fogbank render WORDS` writes.
    pub fn wait_to_show(&mut self, words: &str) -> RgbImage {
        self.wait_to_show_at(words, SIZE)
    }

    pub fn wait_to_show_at(&mut self, words: &str, size: [u32; 2]) -> RgbImage {
        let expected = self.desktop.render(words, size);
        self.wait_for_picture(&format!("{words} at {size:?}"), |shot| *shot == expected)
    }

    pub fn wait_for_file(&mut self, name: &str) -> PathBuf {
        self.wait(name, |program| Some(program.desktop.path(name)).filter(|path| path.exists()))
    }

    pub fn wait_for_title(&mut self, part: &str) {
        self.wait(part, |program| {
            let title = program.control("getwindowname");
            (title.contains("fogbank") && title.contains(part)).then_some(())
        });
    }

    /// Waits for a whole second in which no thread of the program uses a tick of the CPU.
    pub fn wait_for_rest(&mut self) {
        self.wait("a second of rest", |program| {
            let before = program.cpu_ticks();
            std::thread::sleep(Duration::from_secs(1));
            (program.cpu_ticks() == before).then_some(())
        });
    }

    pub fn cpu_ticks(&self) -> u64 {
        self.kernel_figure(14) + self.kernel_figure(15)
    }

    pub fn resident_pages(&self) -> u64 {
        self.kernel_figure(24)
    }

    /// Those of the resident pages that are shared with other processes, or backed by files.
    pub fn shared_pages(&self) -> u64 {
        let figures = fs::read_to_string(format!("/proc/{}/statm", self.process.0.id())).unwrap();
        figures.split(' ').nth(2).unwrap().parse().unwrap()
    }

    /// The field of `/proc/PID/stat` that its manual gives this number.
    fn kernel_figure(&self, number: usize) -> u64 {
        let figures = fs::read_to_string(format!("/proc/{}/stat", self.process.0.id())).unwrap();
        figures.split(' ').nth(number - 1).unwrap().parse().unwrap()
    }

    /// Runs an xdotool command on the window.
    pub fn control(&self, command: &str) -> String {
        self.desktop.xdotool(&format!("{command} {}", self.window))
    }

    pub fn resize(&self, [width, height]: [u32; 2]) {
        self.desktop.xdotool(&format!("windowsize {} {width} {height}", self.window));
    }

    pub fn press(&self, keys: &str) {
        self.desktop.xdotool(&format!("key {keys}"));
    }

    pub fn click(&self, [x, y]: [u32; 2]) {
        self.desktop.xdotool(&format!("mousemove {x} {y} click 1"));
    }

    pub fn drag(&self, button: u8, [x, y]: [u32; 2], [to_x, to_y]: [u32; 2]) {
        self.desktop.xdotool(&format!(
            "mousemove {x} {y} mousedown {button} mousemove {to_x} {to_y} mouseup {button}"
        ));
    }

    /// Presses Ctrl S, and returns the scene that was saved as `name`.
    pub fn save_scene(&mut self, name: &str) -> fogbank::Scene {
        self.press("ctrl+s");
        fogbank::Scene::load(self.wait_for_file(name)).unwrap()
    }

    /// Presses Escape, and expects success. Any validation message would have made it a failure.
    pub fn quit(self) -> String {
        self.press("Escape");
        self.succeed()
    }

    pub fn succeed(mut self) -> String {
        let status = eventually(|| self.process.0.try_wait().unwrap());
        assert!(status.is_some_and(|status| status.success()), "{status:?}:\n{}", self.log());
        self.log()
    }
}
