//! `fogbank render`: a picture or a sequence, of one scene or of many.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use fogbank::{AssetCache, ErrorKind, Image, Layer, LayerImage, Renderer, Scene};

use super::args::Render;
use super::encoders::{File, with_encoders};
use super::failure::{Failure, Outcome};
use super::output::{self, Template};
use super::{Starting, terminal};

/// What one of a picture's files holds.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Png,
    Npy(Layer),
    Exr(Layer),
    Camera,
}

struct Job<'a> {
    args: &'a Render,
    /// The picture is last, so that where it exists, all do.
    outputs: Vec<(Content, Template)>,
    cache: AssetCache,
    starting: Option<Starting>,
    renderer: Option<Renderer>,
}

pub fn run(args: &Render) -> Outcome {
    let outputs = outputs(args)?;
    check_that_names_differ(args, &outputs)?;
    let job = Job {
        args,
        outputs,
        cache: AssetCache::default(),
        starting: Some(Starting::new(args.drawing.options())),
        renderer: None,
    };
    let (scenes, frames) = (args.scenes.len() as u64, args.frames.as_ref().map(|frames| frames.len() as u64));
    match (scenes, frames) {
        (1, None) => job.run(&|| ()),
        (_, None) => terminal::with_count("pictures", scenes, |one_more| job.run(one_more)),
        (_, Some(frames)) => terminal::with_count("frames", scenes * frames, |one_more| job.run(one_more)),
    }
}

fn outputs(args: &Render) -> Outcome<Vec<(Content, Template)>> {
    let is_exr =
        |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exr"));
    let mut outputs = Vec::new();
    for (layer, path) in &args.layers {
        if path.extension().is_none() {
            return Err(Failure::Arguments(format!(
                "cannot write the layer to `{}`: end the name in .npy or .exr",
                path.display()
            )));
        }
        output::check_name(path, &["npy", "exr"], "layers are NumPy or OpenEXR files")?;
        outputs.push((if is_exr(path) { Content::Exr(*layer) } else { Content::Npy(*layer) }, path));
    }
    if let Some(path) = &args.camera {
        output::check_name(path, &["json"], "the camera is a JSON file")?;
        outputs.push((Content::Camera, path));
    }
    output::check_name(&args.output, &["png", "exr"], "pictures are PNG or OpenEXR files")?;
    output::check_is_no_terminal(&args.output)?;
    outputs
        .push((if is_exr(&args.output) { Content::Exr(Layer::Color) } else { Content::Png }, &args.output));
    let checked = |(content, path): (Content, &PathBuf)| {
        Ok((content, Template::new(path, args.frames.is_some(), args.scenes.len())?))
    };
    outputs.into_iter().map(checked).collect()
}

fn check_that_names_differ(args: &Render, outputs: &[(Content, Template)]) -> Outcome {
    let (mut writers, frame) = (HashMap::new(), args.frames.as_ref().map_or(0, |frames| frames.start));
    for (scene, index) in args.scenes.iter().zip(0..) {
        for path in outputs.iter().map(|(_, template)| template.path(scene, frame)) {
            let Some(other) = writers.insert(std::path::absolute(&path).unwrap_or(path.clone()), index)
            else {
                continue;
            };
            let writers = match other == index {
                true => "two of the outputs".to_owned(),
                false => format!("{} and {}", args.scenes[other].display(), scene.display()),
            };
            return Err(Failure::Arguments(format!("{writers} would both write {}", path.display())));
        }
    }
    Ok(())
}

impl Job<'_> {
    fn run(mut self, picture_saved: &(dyn Fn() + Sync)) -> Outcome {
        let (scenes, mut skipped) = (&self.args.scenes, 0);
        with_encoders(picture_saved, |save| {
            for input in scenes {
                terminal::speak_of(Some(input).filter(|_| scenes.len() > 1));
                match self.render(input, save) {
                    Err(failure) if scenes.len() > 1 && self.can_go_on_after(&failure) => {
                        terminal::say_of_scene("error", &failure.to_string());
                        skipped += 1;
                    }
                    outcome => outcome?,
                }
            }
            terminal::speak_of(None);
            // Meanwhile the last files are written.
            Ok(self.renderer.take().map_or(Ok(()), Renderer::close)?)
        })?;
        match skipped {
            0 => Ok(()),
            _ => Err(Failure::Arguments(format!("{skipped} of {} scenes could not be drawn", scenes.len()))),
        }
    }

    /// Whether the fault is this scene's alone.
    fn can_go_on_after(&self, failure: &Failure) -> bool {
        let has_a_device = self.starting.is_some() || self.renderer.is_some();
        has_a_device
            && match failure {
                Failure::Library(error) => matches!(error.kind(), ErrorKind::Input | ErrorKind::OutOfMemory),
                other => matches!(other, Failure::Arguments(_)),
            }
    }

    fn render(&mut self, input: &Path, save: &dyn Fn(File) -> Outcome) -> Outcome {
        let Self { args, outputs, cache, .. } = self;
        let source = args.overrides.applied_to(input);
        let scene = match args.scenes.len() == 1 && args.frames.is_none() {
            true => terminal::with_spinner(format!("loading {}", source.name()), || source.load_with(cache))?,
            false => source.load_with(cache)?,
        };
        let frames = args.frames.clone().unwrap_or(0..1);
        for (_, template) in &*outputs {
            let (path, originals) =
                (template.path(input, frames.start), scene.backdrop.as_ref().and_then(|it| it.files()));
            output::check_is_none_of(&path, originals.into_iter().flatten(), "the scene's own backdrop")?;
            template.make_ready(&path)?;
        }
        if let Some(starting) = self.starting.take() {
            self.renderer = Some(starting.wait()?);
        }
        let size = self.args.drawing.size_of(&scene);
        self.draw(&scene, size, input, save).map_err(|failure| match self.args.scenes.len() {
            1 => failure.at_size(size),
            _ => failure,
        })
    }

    fn draw(
        &mut self,
        scene: &Scene,
        size: [u32; 2],
        input: &Path,
        save: &dyn Fn(File) -> Outcome,
    ) -> Outcome {
        let Self { args, outputs, renderer, .. } = self;
        let renderer = renderer.as_mut().expect("it has started");
        renderer.forget_warnings();
        let time = |frame: u32| if args.frames.is_some() { f64::from(frame) / args.fps } else { args.time };
        let save_all = |frame: u32, picture: Image, layers: Vec<LayerImage>| {
            let (mut picture, mut layers) = (Some(picture), layers.into_iter());
            for (index, (content, template)) in outputs.iter().enumerate() {
                let encode: Box<dyn FnOnce() -> Vec<u8> + Send> = match *content {
                    Content::Png => {
                        let picture = picture.take().expect("there is one PNG");
                        Box::new(move || picture.to_png())
                    }
                    Content::Camera => {
                        let text = terminal::json(&scene.calibration(size, time(frame))?)?;
                        Box::new(|| text.into_bytes())
                    }
                    Content::Npy(_) | Content::Exr(_) => {
                        let (layer, is_exr) =
                            (layers.next().expect("each was asked for"), matches!(content, Content::Exr(_)));
                        Box::new(move || if is_exr { layer.to_exr() } else { layer.to_npy() })
                    }
                };
                save(File {
                    path: template.path(input, frame),
                    encode,
                    completes_picture: index + 1 == outputs.len(),
                })?;
            }
            Ok(())
        };

        let layer_of = |(content, _): &(Content, Template)| {
            if let Content::Npy(layer) | Content::Exr(layer) = content { Some(*layer) } else { None }
        };
        let (layers, mut frames): (Vec<_>, _) =
            (outputs.iter().filter_map(layer_of).collect(), args.frames.clone().unwrap_or(0..1));
        if layers.is_empty() {
            // While the device draws one frame, the one before is read back.
            let times = frames.clone().map(time);
            return renderer.render_sequence(scene, size, times, |picture| {
                frames.next().map_or(Ok(()), |frame| save_all(frame, picture, Vec::new()))
            });
        }
        frames.try_for_each(|frame| {
            let (picture, layers) = renderer.render_layers(scene, size, time(frame), &layers)?;
            save_all(frame, picture, layers)
        })
    }
}
