//! `fogbank render`: a picture or a sequence, of one scene or of many.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use fogbank::{AssetCache, ErrorKind, Image, Layer, LayerImage, Renderer, Scene, Source};

use super::args::Render;
use super::encoders::{Saving, with_encoders};
use super::failure::{Failure, Outcome};
use super::movies::{Frame, Kind, Movie};
use super::output::{self, Template};
use super::plan::{Content, Input, Plan};
use super::startup::Starting;
use super::terminal::SubframeCount;
use super::{stills, terminal, turntable};

struct Job<'a> {
    args: &'a Render,
    plan: &'a Plan,
    cache: AssetCache,
    starting: Option<Starting>,
    renderer: Option<Renderer>,
    /// Shows the progress within a picture, if the run has only one.
    progress: Option<SubframeCount>,
}

pub fn run(args: &Render) -> Outcome {
    let plan = &Plan::new(args)?;
    let starting = Some(Starting::new(args.drawing.options()));
    let job = Job { args, plan, cache: AssetCache::default(), starting, renderer: None, progress: None };
    let (scenes, frames) =
        (plan.inputs.len() as u64, plan.inputs.iter().map(|it| plan.frames_of(it).len() as u64).sum());
    match (scenes, plan.frames.as_ref().map(|_| frames)) {
        (..=1, None) => Job { progress: Some(SubframeCount::new()), ..job }.run(&|| ()),
        (_, None) => terminal::with_count("pictures", scenes, |one_more| job.run(one_more)),
        (_, Some(frames)) => terminal::with_count("frames", frames, |one_more| job.run(one_more)),
    }
}

impl Job<'_> {
    fn run(mut self, picture_saved: &(dyn Fn() + Sync)) -> Outcome {
        let (scenes, mut skipped) = (&self.plan.inputs, self.plan.barren_folders);
        with_encoders(picture_saved, |save| {
            for input in scenes {
                terminal::speak_of(Some(&input.path).filter(|_| scenes.len() > 1));
                match self.render(input, save) {
                    Err(failure) if scenes.len() > 1 && self.can_go_on_after(&failure) => {
                        terminal::say_of_scene("error", &failure.to_string());
                        skipped += 1;
                    }
                    outcome => outcome?,
                }
            }
            terminal::speak_of(None);
            // The renderer closes while the last files are being written.
            Ok(self.renderer.take().map_or(Ok(()), Renderer::close)?)
        })?;
        match skipped {
            0 => Ok(()),
            _ => Err(Failure::Arguments(format!(
                "{skipped} of {} scenes could not be drawn",
                scenes.len() + self.plan.barren_folders
            ))),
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

    fn render(&mut self, input: &Input, save: &dyn Fn(Saving) -> Outcome) -> Outcome {
        let Self { args, plan, cache, .. } = self;
        let (source, frames, is_alone) =
            (input.source.clone(), plan.frames_of(input), plan.inputs.len() == 1);
        let mut load = |source: &Source| match is_alone && plan.frames.is_none() {
            true => {
                Ok(terminal::with_spinner(format!("loading {}", source.name()), || source.load_with(cache))?)
            }
            false => Ok(source.load_with(cache)?),
        };
        let scene = match args.turntable {
            true => turntable::scene(source, frames.len() as f64 / plan.fps, plan.fps, load)?,
            false => load(&source)?,
        };
        for (_, template) in &plan.outputs {
            template.make_ready(&template.path(&input.name, frames.start))?;
        }
        if let Some(starting) = self.starting.take() {
            let renderer = self.renderer.insert(starting.wait()?);
            if let Some(mut progress) = self.progress.take() {
                renderer.on_progress(move |done, count| {
                    progress.show(done, count);
                    ControlFlow::Continue(())
                });
            }
        }
        let size = self.args.drawing.size_of(&scene);
        self.draw(&scene, size, input, save)
            .map_err(|failure| if is_alone { failure.at_size(size) } else { failure })
    }

    fn draw(
        &mut self,
        scene: &Scene,
        size: [u32; 2],
        input: &Input,
        save: &dyn Fn(Saving) -> Outcome,
    ) -> Outcome {
        let Self { args, plan, renderer, .. } = self;
        let renderer = renderer.as_mut().expect("it has started");
        renderer.forget_warnings();
        let time = |frame: u32| if plan.frames.is_some() { f64::from(frame) / plan.fps } else { args.time };
        let mut movie = None;
        let mut save_all = |frame: u32, picture: Image, layers: Vec<LayerImage>| {
            let (mut picture, mut layers) = (Some(picture), layers.into_iter());
            for (index, &(content, ref template)) in plan.outputs.iter().enumerate() {
                let path = plan.output_path(template, input, frame)?;
                let write = move |bytes: Outcome<Vec<u8>>| output::write(&path, &bytes?);
                let mut saving = match content {
                    Content::Camera => {
                        let text = terminal::json(&scene.calibration(size, time(frame))?)?;
                        Saving::new(|| Ok(text.into_bytes()), write)
                    }
                    Content::Instances => {
                        let layer = layers.next().expect("each was asked for");
                        let text = terminal::json(&scene.instances(&layer, time(frame))?)?;
                        Saving::new(|| Ok(text.into_bytes()), write)
                    }
                    Content::Mask(_) => {
                        let layer = layers.next().expect("each was asked for");
                        Saving::new(move || Ok(layer.to_png()?), write)
                    }
                    Content::Npy(_) | Content::Exr(_) => {
                        let layer = layers.next().expect("each was asked for");
                        Saving::new(
                            move || {
                                Ok(if matches!(content, Content::Exr(_)) {
                                    layer.to_exr()
                                } else {
                                    layer.to_npy()
                                })
                            },
                            write,
                        )
                    }
                    Content::Movie(kind) => {
                        let is_last =
                            frame + 1 == plan.frames_of(input).end || Template::is_numbered(&args.output);
                        let shared =
                            movie.take().unwrap_or_else(|| Arc::new(Mutex::new(Movie::new(kind, plan.fps))));
                        movie = (!is_last).then(|| shared.clone());
                        frame_of(
                            shared,
                            kind,
                            picture.take().expect("there is one picture"),
                            is_last.then_some(write),
                        )
                    }
                    Content::Png | Content::Jpeg | Content::Webp => {
                        let picture = picture.take().expect("there is one picture");
                        let encode = move || match content {
                            Content::Jpeg => stills::jpeg(&picture),
                            Content::Webp => stills::webp(&picture),
                            _ => Ok(picture.to_png()),
                        };
                        Saving::new(encode, write)
                    }
                };
                saving.completes_picture = index + 1 == plan.outputs.len();
                save(saving)?;
            }
            Ok(())
        };

        let layer_of = |(content, _): &(Content, Template)| match content {
            Content::Npy(layer) | Content::Exr(layer) | Content::Mask(layer) => Some(*layer),
            Content::Instances => Some(Layer::Instance),
            _ => None,
        };
        let (layers, mut frames): (Vec<_>, _) =
            (plan.outputs.iter().filter_map(layer_of).collect(), plan.frames_of(input));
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

/// Makes the job of saving one frame. The last frame's job also writes the whole movie.
fn frame_of(
    movie: Arc<Mutex<Movie>>,
    kind: Kind,
    picture: Image,
    write: Option<impl FnOnce(Outcome<Vec<u8>>) -> Outcome + Send + 'static>,
) -> Saving {
    let add = move |frame| {
        let mut movie = movie.lock().unwrap_or_else(PoisonError::into_inner);
        movie.add(frame)?;
        write.map_or(Ok(()), |write| write(movie.finish()))
    };
    Saving::new(move || Frame::new(kind, picture), add)
}
