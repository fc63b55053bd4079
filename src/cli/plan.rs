//! What `render` is to read and to write, checked before any work.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use fogbank::{Layer, Source};

use super::args::Render;
use super::failure::{Failure, Outcome};
use super::movies::{Kind, MOST_GIF_FPS};
use super::output::{self, Template};
use super::{terminal, turntable};

/// What one of a picture's files holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Png,
    Jpeg,
    Webp,
    /// All frames, unless its name has a place for their numbers.
    Movie(Kind),
    Npy(Layer),
    Exr(Layer),
    Camera,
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

pub struct Plan {
    /// With their files in place of folders.
    pub inputs: Vec<PathBuf>,
    /// Among many inputs, the folders that gave none.
    pub barren_folders: usize,
    /// The picture is last, so that where it exists, all do.
    pub outputs: Vec<(Content, Template)>,
    pub frames: Option<Range<u32>>,
    pub fps: f64,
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
        if is_gif && fps > MOST_GIF_FPS {
            return Err(Failure::Arguments(format!(
                "a GIF's --fps is at most {MOST_GIF_FPS}, not {fps}; for more, write .mp4 or .webm"
            )));
        }
        let usual_turn = 0..(turntable::USUAL_SECONDS * fps).round().max(1.0) as u32;
        let frames = args.frames.clone().or(args.turntable.then_some(usual_turn));
        if frames.is_none() && matches!(picture, Content::Movie(_)) && !is_gif {
            return Err(Failure::Arguments(format!(
                "the video {} needs frames: give --frames 0..120, or --turntable",
                args.output.display()
            )));
        }
        let mut plan = Self { inputs: Vec::new(), barren_folders: 0, outputs: Vec::new(), frames, fps };
        plan.find_inputs(&args.scenes)?;
        plan.add_outputs(args, picture)?;
        plan.check_that_names_differ()?;
        Ok(plan)
    }

    fn find_inputs(&mut self, given: &[PathBuf]) -> Outcome {
        for input in given {
            // A built-in scene's name means that scene, even beside a folder of pictures with that name.
            let is_folder =
                input.is_dir() && input.to_str().is_none_or(|name| Source::built_in_text(name).is_err());
            match if is_folder { Source::files_in(input) } else { Ok(vec![input.clone()]) } {
                Ok(files) => self.inputs.extend(files),
                Err(error) if given.len() == 1 => return Err(error.into()),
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
            output::check_name(path, &["npy", "exr"], "layers are NumPy or OpenEXR files")?;
            outputs.push((
                if has_ending(path, "exr") { Content::Exr(*layer) } else { Content::Npy(*layer) },
                path,
            ));
        }
        if let Some(path) = &args.camera {
            output::check_name(path, &["json"], "the camera is a JSON file")?;
            outputs.push((Content::Camera, path));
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

    fn check_that_names_differ(&self) -> Outcome {
        let (mut writers, frame) = (HashMap::new(), self.frames().start);
        for (scene, index) in self.inputs.iter().zip(0..) {
            for path in self.outputs.iter().map(|(_, template)| template.path(scene, frame)) {
                let Some(other) = writers.insert(std::path::absolute(&path).unwrap_or(path.clone()), index)
                else {
                    continue;
                };
                let writers = match other == index {
                    true => "two of the outputs".to_owned(),
                    false => format!("{} and {}", self.inputs[other].display(), scene.display()),
                };
                return Err(Failure::Arguments(format!("{writers} would both write {}", path.display())));
            }
        }
        Ok(())
    }

    /// A single picture is frame 0.
    pub fn frames(&self) -> Range<u32> {
        self.frames.clone().unwrap_or(0..1)
    }
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending))
}
