//! What `render` is to read and to write, checked before any work.

use std::ops::Range;
use std::path::{Path, PathBuf};

use fogbank::{Layer, Source};
use rayon::prelude::*;

use super::args::Render;
use super::claims::Claims;
use super::failure::{Failure, Outcome};
use super::movies::{Kind, MAX_GIF_FPS};
use super::output::{self, Template};
use super::{terminal, turntable};

/// What one of a picture's files holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Png,
    Jpeg,
    Webp,
    /// All frames in one file, unless the name has a placeholder for their numbers.
    Movie(Kind),
    Npy(Layer),
    Exr(Layer),
    /// A layer of whole numbers as a PNG file.
    Mask(Layer),
    Camera,
    Instances,
}

const PICTURES: [(&str, Content); 8] = [
    ("png", Content::Png),
    ("jpg", Content::Jpeg),
    ("jpeg", Content::Jpeg),
    ("webp", Content::Webp),
    ("exr", Content::Exr(Layer::Color)),
    ("gif", Content::Movie(Kind::Gif)),
    ("mp4", Content::Movie(Kind::Mp4)),
    ("webm", Content::Movie(Kind::Webm)),
];

/// A run that writes more files checks the later ones only as it comes to them.
const MAX_FILES_CHECKED_AHEAD: usize = 200_000;

/// One scene of a run.
pub struct Input {
    /// The path as the user gave it, or a path below the folder that the user gave.
    pub path: PathBuf,
    /// What `{name}` stands for: the path within that folder, or else the file's name, without its ending.
    pub name: PathBuf,
    pub source: Source,
    /// The frames that its tracks last, if the run names none.
    tracked_frames: Option<Range<u32>>,
}

pub struct Plan {
    /// The inputs, with each folder replaced by the files in it.
    pub inputs: Vec<Input>,
    /// The number of input folders that had no scenes, in a run with several inputs.
    pub barren_folders: usize,
    /// The picture is written last, so that if it exists, its other outputs do too.
    pub outputs: Vec<(Content, Template)>,
    /// The frames of the longest sequence.
    pub frames: Option<Range<u32>>,
    pub fps: f64,
    /// All that the run reads, and all that it writes in the frames before `first_unclaimed_frame`.
    claims: Claims,
    first_unclaimed_frame: u32,
}

impl Plan {
    pub fn new(args: &Render) -> Outcome<Self> {
        output::check_name(
            &args.output,
            &PICTURES.map(|(ending, _)| ending),
            "that is no format for pictures or video",
        )?;
        output::check_is_no_terminal(&args.output)?;
        let picture = PICTURES
            .into_iter()
            .find(|(ending, _)| has_ending(&args.output, ending))
            .map_or(Content::Png, |(_, content)| content);
        let is_gif = picture == Content::Movie(Kind::Gif);
        let fps = args.fps.unwrap_or(if is_gif { 25.0 } else { 60.0 });
        if is_gif && fps > MAX_GIF_FPS {
            return Err(Failure::Arguments(format!(
                "a GIF's --fps is at most {MAX_GIF_FPS}, not {fps}; for more, write .mp4 or .webm"
            )));
        }
        let usual_turn = 0..(turntable::USUAL_SECONDS * fps).round().max(1.0) as u32;
        let frames = args.frames.clone().or(args.turntable.then_some(usual_turn));
        let mut plan = Self {
            inputs: Vec::new(),
            barren_folders: 0,
            outputs: Vec::new(),
            frames,
            fps,
            claims: Claims::default(),
            first_unclaimed_frame: 0,
        };
        plan.find_inputs(args)?;
        let is_sequence = matches!(picture, Content::Movie(_)) || Template::is_numbered(&args.output);
        if plan.frames.is_none() && is_sequence && args.time == 0.0 {
            plan.last_as_long_as_tracks();
        }
        if plan.frames.is_none() && matches!(picture, Content::Movie(_)) && !is_gif {
            // A mistake in the scene may be what hides its tracks.
            if let [only] = &plan.inputs[..] {
                only.source.load_without_pixels()?;
            }
            return Err(Failure::Arguments(format!(
                "the video {} needs frames: give --frames 0..120, --turntable, or a scene with tracks",
                args.output.display()
            )));
        }
        if plan.frames.is_none() && args.fps.is_some() {
            let advice = "give --frames 0..120, --turntable, or a scene with tracks and a name like shot.mp4";
            return Err(Failure::Arguments(format!("--fps needs a sequence: {advice}")));
        }
        plan.add_outputs(args, picture)?;
        plan.claim_files()?;
        Ok(plan)
    }

    /// Among scenes with tracks, one without any gets a single frame.
    fn last_as_long_as_tracks(&mut self) {
        let ends: Vec<_> = self.inputs.par_iter().map(|input| input.source.tracks_end()).collect();
        let frames = |end: f64| 0..(end * self.fps).round().max(1.0) as u32;
        self.frames = ends.iter().flatten().copied().reduce(f64::max).map(frames);
        for (input, end) in self.inputs.iter_mut().zip(ends) {
            input.tracked_frames = Some(frames(end.unwrap_or(0.0)));
        }
    }

    fn find_inputs(&mut self, args: &Render) -> Outcome {
        for given in &args.scenes {
            // A built-in scene's name means that scene, even beside a folder of pictures with that name.
            if !given.is_dir() || given.to_str().is_some_and(|name| Source::built_in_text(name).is_ok()) {
                let name = given.file_stem().unwrap_or_default().into();
                self.inputs.push(Input {
                    path: given.clone(),
                    name,
                    source: args.overrides.applied_to(given),
                    tracked_frames: None,
                });
                continue;
            }
            let found = |path: PathBuf| Input {
                name: path.strip_prefix(given).unwrap_or(&path).with_extension(""),
                source: args.overrides.applied_to(&path).confined_to(given),
                tracked_frames: None,
                path,
            };
            match Source::files_in(given) {
                Ok(files) => self.inputs.extend(files.into_iter().map(found)),
                Err(error) if args.scenes.len() == 1 => return Err(error.into()),
                Err(error) => {
                    terminal::say("error", &error);
                    self.barren_folders += 1;
                }
            }
        }
        Ok(())
    }

    fn add_outputs(&mut self, args: &Render, picture: Content) -> Outcome {
        let mut outputs = Vec::new();
        for (layer, path) in &args.layers {
            if path.extension().is_none() {
                return Err(Failure::Arguments(format!(
                    "cannot write the layer to `{}`: end the name in .npy or .exr",
                    path.display()
                )));
            }
            let is_mask = layer.is_mask() && has_ending(path, "png");
            if !is_mask {
                output::check_name(path, &["npy", "exr"], "layers are NumPy or OpenEXR files")?;
            }
            let form = if is_mask {
                Content::Mask
            } else if has_ending(path, "exr") {
                Content::Exr
            } else {
                Content::Npy
            };
            outputs.push((form(*layer), path));
        }
        if let Some(path) = &args.camera {
            output::check_name(path, &["json"], "the camera is a JSON file")?;
            outputs.push((Content::Camera, path));
        }
        if let Some(path) = &args.instances {
            output::check_name(path, &["json"], "the instances are a JSON file")?;
            outputs.push((Content::Instances, path));
        }
        for (content, path) in outputs.into_iter().chain([(picture, &args.output)]) {
            let holds_all_frames = matches!(content, Content::Movie(_)) && !Template::is_numbered(path);
            self.outputs.push((
                content,
                Template::new(path, self.frames.is_some() && !holds_all_frames, self.inputs.len())?,
            ));
        }
        Ok(())
    }

    /// Fails if an output would replace a file that any of the scenes names, or another output.
    fn claim_files(&mut self) -> Outcome {
        let named: Vec<_> = self.inputs.par_iter().map(|input| input.source.named_files()).collect();
        for (input, files) in self.inputs.iter().zip(named) {
            for file in files {
                self.claims.add_input(&file, || format!("an input of {}", input.path.display()));
            }
        }
        // If two numbered names collide, one of them belongs to an early frame, and so is among the claims.
        let files_per_frame = (self.inputs.len() * self.outputs.len()).max(1);
        let frames = self.frames().take(MAX_FILES_CHECKED_AHEAD.div_ceil(files_per_frame));
        self.first_unclaimed_frame = self.frames().start + frames.len() as u32;
        for input in &self.inputs {
            for (_, template) in &self.outputs {
                let frames = frames.clone().take(if template.has_frame_number() { usize::MAX } else { 1 });
                for path in frames.map(|frame| template.path(&input.name, frame)) {
                    self.claims.add_output(&path, &input.path)?;
                }
            }
        }
        Ok(())
    }

    /// The path of one output file. Fails if it is a late frame's, and would replace a file that the run needs.
    pub fn output_path(&self, template: &Template, input: &Input, frame: u32) -> Outcome<PathBuf> {
        let path = template.path(&input.name, frame);
        if frame >= self.first_unclaimed_frame && template.has_frame_number() {
            self.claims.check_output(&path, &input.path)?;
        }
        Ok(path)
    }

    pub fn frames_of(&self, input: &Input) -> Range<u32> {
        input.tracked_frames.clone().unwrap_or(self.frames())
    }

    /// A single picture is frame 0.
    fn frames(&self) -> Range<u32> {
        self.frames.clone().unwrap_or(0..1)
    }
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending))
}
