//! The arguments and their help.

use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::builder::TypedValueParser;
use clap::error::{ContextKind, ContextValue};
use clap::{Parser, Subcommand, ValueHint};
use fogbank::{Layer, Options, Scene, Source};

pub const DEFAULT_SIZE: [u32; 2] = [1280, 720];
/// The library's own limit, known here so that a refusal need not start Vulkan.
const LONGEST_SIDE: u32 = 16_384;

/// A Vulkan renderer that gets fog and transparency right, together, and fast
///
/// Without a command, shows the showcase in a window, or writes showcase.png if there is no display.
#[derive(Parser)]
#[command(
    name = "fogbank",
    version,
    after_help = "\
Examples:
  fogbank view glass                       look around a built-in scene
  fogbank render model.glb -o model.png    draw your own model
  fogbank scenes valley > mine.toml        start a scene file of your own
  fogbank view mine.toml                   see each change as you save it

Exit status: 0 done, 2 bad arguments or input, 1 anything else."
)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
}

impl Args {
    /// Exits on a mistake, or after the help.
    pub fn from_command_line(arguments: impl IntoIterator<Item = std::ffi::OsString>) -> Self {
        Self::try_parse_from(arguments).unwrap_or_else(|mut error| {
            if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
                && (Source::built_in_text(word).is_ok() || Path::new(word).is_file())
            {
                let tip = format!("to look at it, use 'fogbank view {word}'");
                error.remove(ContextKind::SuggestedSubcommand);
                error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            }
            error.exit()
        })
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Open a scene in a window
    #[command(after_help = "\
Examples:
  fogbank view fog-cubes --set fog.stage=pixel
  fogbank view model.obj --size 1920x1080")]
    View {
        #[command(flatten)]
        scene: SceneArgs,
        #[command(flatten)]
        drawing: Drawing,
        /// Quit after N frames
        #[arg(long, value_name = "N", value_parser = frame_count::<u64>, allow_negative_numbers = true)]
        frames: Option<u64>,
    },
    /// Write a picture, a sequence or a video, or one for each of many scenes; needs no display
    #[command(after_help = "\
Examples:
  fogbank render showcase -o showcase.png --size 3840x2160
  fogbank render model.glb -o cut-out.png --set 'background=[0,0,0,0]' --set samples=4
  fogbank render fog-cubes -o 'f-%04d.png' --frames 0..600
  fogbank render valley -o v.png --layer depth=depth.npy --layer id=id.exr --camera camera.json
  fogbank render model.glb -o turn.gif --turntable --size 480x360
  fogbank render chapel -o chapel.png --quality 16
  fogbank render models/ -o 'out/{name}.png' --shadow --set 'background=[1,1,1]'")]
    Render(Render),
    /// Say why a pixel has its colour: its fragments, their fog and their blends
    #[command(after_help = "\
Examples:
  fogbank explain glass --pixel 640,360
  fogbank explain mine.toml --pixel 20,35 --size 320x240 --set transparency=sorted --json")]
    Explain {
        #[command(flatten)]
        scene: SceneArgs,
        /// Its column and row, from 0,0 at the top left
        #[arg(long, value_name = "X,Y", value_parser = pixel, allow_hyphen_values = true)]
        pixel: [u32; 2],
        #[command(flatten)]
        drawing: Drawing,
        /// The moment to draw
        #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = seconds, allow_negative_numbers = true)]
        time: f64,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Compare two pictures; needs no Vulkan
    #[command(after_help = "\
Example:
  fogbank diff golden.png new.png --tolerance 2 -o heat.png

Exit status: 0 within the tolerance, 1 beyond it, 2 bad arguments or input.")]
    Diff(Diff),
    /// Time off-screen frames
    #[command(after_help = "\
Examples:
  fogbank bench glass --size 1920x1080
  fogbank bench glass --set transparency=sorted --frames 500 --json")]
    Bench {
        #[command(flatten)]
        scene: SceneArgs,
        #[command(flatten)]
        drawing: Drawing,
        /// How many frames to time, after a warm-up
        #[arg(long, value_name = "N", default_value_t = 100, value_parser = frame_count::<u32>)]
        #[arg(allow_negative_numbers = true)]
        frames: u32,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Check a scene and say what it holds; needs no Vulkan
    #[command(after_help = "Example:\n  fogbank info model.glb --json")]
    Info {
        #[command(flatten)]
        scene: SceneArgs,
        /// The moment at which the bounds are measured
        #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = seconds, allow_negative_numbers = true)]
        time: f64,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List the built-in scenes, or print one as a scene file
    #[command(after_help = "Example:\n  fogbank scenes valley > mine.toml")]
    Scenes {
        /// The scene to print
        name: Option<String>,
    },
    /// List the Vulkan devices and what each lacks
    Devices {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Draw a small scene for each feature and compare it with known values
    #[command(after_help = "\
A wrong picture is saved as selftest-NAME.png, beside the one that was expected.

Exit status: 0 all is right, 1 something is not, 2 bad arguments.")]
    Selftest {
        /// Part of a device's name, or its number in `fogbank devices` [default: discrete, then integrated, then CPU]
        #[arg(long, value_name = "NAME|INDEX", allow_negative_numbers = true)]
        device: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the JSON Schema of scene files, for editors
    #[command(after_help = "\
Example:
  fogbank schema > fogbank.schema.json
  and begin a scene file with the line  #:schema fogbank.schema.json")]
    Schema,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(fogbank completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
pub struct SceneArgs {
    /// A built-in name (see `fogbank scenes`), a scene file (.toml), a model (.gltf, .glb, .obj, .stl, .ply, .splat, .spz, .sog) or a grid (.vdb, .npy, .npz)
    #[arg(value_hint = ValueHint::FilePath)]
    scene: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

impl SceneArgs {
    pub fn source(&self) -> Source {
        self.overrides.applied_to(&self.scene)
    }
}

#[derive(clap::Args)]
pub struct Overrides {
    /// Override one scene key, as in fog.mode=exp2 or 'object.0.position=[0,1,5]'; repeatable
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
    /// Average N frames for a cleaner picture, 1 to 256; the same as --set quality=N
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=256), allow_negative_numbers = true)]
    quality: Option<u32>,
    /// Stand the model on a ground with a soft shadow, at a quality that suits a catalogue
    #[arg(long)]
    shadow: bool,
    /// Let models read files in and below this folder too, as one with ../textures needs; repeatable
    #[arg(long, value_name = "FOLDER", value_parser = clap::builder::PathBufValueParser::new().try_map(folder), value_hint = ValueHint::DirPath)]
    allow_read: Vec<PathBuf>,
}

impl Overrides {
    pub fn applied_to(&self, scene: &Path) -> Source {
        let source = self.allow_read.iter().fold(Source::new(scene), Source::with_readable_folder);
        let source = if self.shadow { source.with_shadow() } else { source };
        let quality = self.quality.map(|quality| format!("quality={quality}"));
        self.overrides.iter().chain(&quality).fold(source, Source::with_override)
    }
}

/// What the commands that draw share.
#[derive(clap::Args)]
pub struct Drawing {
    /// Width and height in pixels [default: 1280x720, or the backdrop's; a window's follows the display's scale]
    #[arg(long, value_name = "WxH", value_parser = size, allow_hyphen_values = true)]
    pub size: Option<[u32; 2]>,
    /// Part of a device's name, or its number in `fogbank devices` [default: discrete, then integrated, then CPU]
    #[arg(long, value_name = "NAME|INDEX", allow_negative_numbers = true)]
    device: Option<String>,
    /// Run under Khronos validation, synchronization included, and fail on any message
    #[arg(long)]
    validate: bool,
}

impl Drawing {
    pub fn size_of(&self, scene: &Scene) -> [u32; 2] {
        self.size.or(scene.backdrop.as_ref().map(|backdrop| backdrop.size())).unwrap_or(DEFAULT_SIZE)
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default().with_validate(self.validate);
        options.device.clone_from(&self.device);
        options
    }
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("sequence").multiple(true))]
pub struct Render {
    /// Built-in names (see `fogbank scenes`), scene files (.toml), models (.gltf, .glb, .obj, .stl, .ply, .splat, .spz, .sog), grids (.vdb, .npy, .npz) or folders, which are searched to any depth
    #[arg(value_name = "SCENE", required = true, value_hint = ValueHint::FilePath)]
    pub scenes: Vec<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub drawing: Drawing,
    /// The .png, .jpg, .webp, .exr, .gif, .mp4 or .webm file to write, or - for a PNG on standard output. %04d in it
    /// is the frame's number, and {name} the scene's name
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    pub output: PathBuf,
    /// Also write color, clear, depth, range, transmittance, transmittance_rgb, normal, id, label or instance to a .npy or .exr file, or one
    /// of the last three to a .png file; repeatable
    #[arg(long = "layer", value_name = "NAME=FILE", value_parser = layer)]
    pub layers: Vec<(Layer, PathBuf)>,
    /// Also write the camera's K and world_from_camera to a .json file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub camera: Option<PathBuf>,
    /// Also write the pose, box and visible pixels of each copy of each object to a .json file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub instances: Option<PathBuf>,
    /// The moment to draw
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = seconds)]
    #[arg(allow_negative_numbers = true, conflicts_with = "sequence")]
    pub time: f64,
    /// Write the frames A to B-1, frame n at n/fps seconds [default for a video: as long as the tracks]
    #[arg(long, value_name = "A..B", value_parser = frame_range, allow_hyphen_values = true, group = "sequence")]
    pub frames: Option<Range<u32>>,
    /// Take the camera once around, in the time of the frames [default: 4 seconds]
    #[arg(long, group = "sequence")]
    pub turntable: bool,
    /// Frames a second [default: 60; for a GIF 25, and at most 50]
    #[arg(long, value_parser = frame_rate, allow_negative_numbers = true)]
    pub fps: Option<f64>,
}

#[derive(clap::Args)]
pub struct Diff {
    /// The picture that is expected
    #[arg(value_hint = ValueHint::FilePath)]
    pub a: PathBuf,
    /// The picture to compare with it
    #[arg(value_hint = ValueHint::FilePath)]
    pub b: PathBuf,
    /// The most, of 255, by which any channel of any pixel may differ
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    pub tolerance: u8,
    /// Write a heat map of the pixels beyond the tolerance to this PNG file
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

fn folder(path: PathBuf) -> Result<PathBuf, &'static str> {
    if path.is_dir() { Ok(path) } else { Err("there is no such folder") }
}

fn layer(text: &str) -> Result<(Layer, PathBuf), String> {
    let (name, file) = text.split_once('=').ok_or("write NAME=FILE, such as depth=depth.npy")?;
    Ok((name.parse().map_err(|error| format!("{error}"))?, file.into()))
}

fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    let both = text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    both.ok_or("write X,Y in whole pixels from 0,0 at the top left, such as 640,360")
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let sides = text.split_once(['x', 'X', '×']).ok_or("write WIDTHxHEIGHT, such as 1920x1080")?;
    let side = |text: &str| {
        let pixels = text.trim().parse().ok().filter(|pixels| (1..=LONGEST_SIDE).contains(pixels));
        pixels.ok_or(format!("each side must be a whole number from 1 to the limit of {LONGEST_SIDE}"))
    };
    Ok([side(sides.0)?, side(sides.1)?])
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds: &f64| seconds.is_finite())
        .ok_or("write a finite number, such as 2 or 1.5")
}

fn frame_rate(text: &str) -> Result<f64, &'static str> {
    match text.parse::<f64>().ok().filter(|rate| rate.is_finite() && *rate > 0.0) {
        Some(rate @ 1e-9..) => Ok(rate),
        Some(_) => Err("must be at least 1e-9"),
        None => Err("write a number above 0, such as 30 or 29.97"),
    }
}

fn frame_count<T: TryFrom<u128>>(text: &str) -> Result<T, &'static str> {
    let count = text.parse::<u128>().ok().filter(|count| *count > 0);
    let count =
        count.ok_or("write how many frames, as a whole number from 1; only `render` takes a range")?;
    count.try_into().map_err(|_| "that is more frames than can be counted")
}

fn frame_range(text: &str) -> Result<Range<u32>, String> {
    const FORM: &str = "write A..B, such as 0..120 for the frames 0 to 119";
    let (first, end) = text.split_once("..").ok_or(FORM)?;
    let number = |text: &str| {
        text.parse::<u32>().map_err(|_| format!("{FORM}; A and B are whole numbers from 0 to {}", u32::MAX))
    };
    match number(first)?..number(end)? {
        range if range.start < range.end => Ok(range),
        _ => Err("holds no frame: B must be greater than A, and is itself left out".into()),
    }
}
