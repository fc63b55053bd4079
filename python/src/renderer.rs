//! The renderer, which any thread may use in its turn, and the arrays that it returns.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use fogbank::{Layer, LayerImage, Options};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use serde_json::json;

use crate::scene::Scene;
use crate::work::{self, PATIENCE, exception, lock};

enum Slot {
    Free(Box<fogbank::Renderer>),
    /// A job has the renderer, and puts it back.
    Busy,
    Closed,
}

type Shared = Arc<(Mutex<Slot>, Condvar)>;

#[pyclass(frozen, module = "fogbank._native")]
pub struct Renderer {
    shared: Shared,
    /// The process whose driver threads it needs.
    process: u32,
}

/// The renderer while a job has it. Dropping this puts it back, unless the job has panicked.
struct Turn {
    renderer: Option<Box<fogbank::Renderer>>,
    shared: Shared,
}

impl Drop for Turn {
    fn drop(&mut self) {
        *lock(&self.shared.0) =
            self.renderer.take().filter(|_| !std::thread::panicking()).map_or(Slot::Closed, Slot::Free);
        self.shared.1.notify_all();
    }
}

impl Renderer {
    /// The wait is on the calling thread. A job that waited for another could block the very thread that runs that one.
    fn wait_for_turn(&self, python: Python) -> PyResult<Turn> {
        let (slot, is_free) = &*self.shared;
        loop {
            let found = python.detach(|| {
                let waited =
                    is_free.wait_timeout_while(lock(slot), PATIENCE, |slot| matches!(slot, Slot::Busy));
                std::mem::replace(&mut *waited.unwrap_or_else(PoisonError::into_inner).0, Slot::Busy)
            });
            match found {
                Slot::Free(renderer) => {
                    return Ok(Turn { renderer: Some(renderer), shared: self.shared.clone() });
                }
                Slot::Closed => return Ok(Turn { renderer: None, shared: self.shared.clone() }),
                Slot::Busy => python.check_signals()?,
            }
        }
    }

    /// After Ctrl-C, a picture stops at its next subframe.
    fn run<T: Send + 'static>(
        &self,
        python: Python,
        job: impl FnOnce(&mut fogbank::Renderer) -> fogbank::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (mut turn, is_abandoned) = (self.wait_for_turn(python)?, Arc::new(AtomicBool::new(false)));
        let renderer =
            turn.renderer.as_mut().ok_or_else(|| PyValueError::new_err("the renderer is closed"))?;
        let flag = is_abandoned.clone();
        renderer.on_progress(move |_, _| {
            if flag.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let outcome = work::run(python, move || job(turn.renderer.as_mut().expect("it is open")));
        is_abandoned.store(true, Ordering::Relaxed);
        outcome
    }
}

#[pymethods]
impl Renderer {
    #[new]
    fn new(python: Python, device: Option<String>, validate: bool) -> PyResult<Self> {
        let mut options = Options::default().with_validate(validate);
        options.device = device;
        let renderer = work::run(python, move || fogbank::Renderer::new(&options))?;
        Ok(Self {
            shared: Arc::new((Slot::Free(renderer.into()).into(), Condvar::new())),
            process: std::process::id(),
        })
    }

    /// Returns the picture and its layers, and as JSON the camera and, with the layer `instance`, the instances.
    fn render(
        &self,
        python: Python,
        scene: &Scene,
        size: [u32; 2],
        time: f64,
        layers: Vec<String>,
    ) -> PyResult<(Vec<Buffer>, String)> {
        let layers =
            layers.iter().map(|name| name.parse()).collect::<Result<Vec<Layer>, _>>().map_err(exception)?;
        let scene = scene.0.clone();
        self.run(python, move |renderer| {
            let (picture, images) = renderer.render_layers(&scene, size, time, &layers)?;
            let numbers = images.iter().find(|image| image.layer() == Layer::Instance);
            let instances = numbers.map(|numbers| scene.instances(numbers, time)).transpose()?;
            let contents = [Content::Picture(picture.into_rgba())]
                .into_iter()
                .chain(images.into_iter().map(Content::Layer));
            let buffers = contents.map(|content| Buffer { size, content }).collect();
            Ok((buffers, json!([scene.calibration(size, time)?, instances]).to_string()))
        })
    }

    /// Returns the explanation as JSON, and as text.
    fn explain(
        &self,
        python: Python,
        scene: &Scene,
        size: [u32; 2],
        time: f64,
        pixel: [u32; 2],
    ) -> PyResult<(String, String)> {
        let scene = scene.0.clone();
        let explanation = self.run(python, move |renderer| renderer.explain(&scene, size, time, pixel))?;
        Ok((json!(explanation).to_string(), explanation.to_string()))
    }

    /// Returns JSON.
    fn stats(&self, python: Python) -> PyResult<String> {
        self.run(python, |renderer| {
            let fogbank::Stats { cpu_ms, gpu_ms, draw_calls, triangles, memory, objects_created, .. } = renderer.stats();
            let stats = json!({
                "device": renderer.device().name, "cpu_ms": cpu_ms, "gpu_ms": gpu_ms, "draw_calls": draw_calls,
                "triangles": triangles, "memory_bytes": memory, "objects_created": objects_created,
            });
            Ok(stats.to_string())
        })
    }

    fn close(&self, python: Python) -> PyResult<()> {
        let mut turn = self.wait_for_turn(python)?;
        work::run(python, move || turn.renderer.take().map_or(Ok(()), |renderer| renderer.close()))
    }
}

impl Drop for Renderer {
    /// After a fork the driver's threads are gone, so destroying its objects would wait for ever.
    fn drop(&mut self) {
        if self.process != std::process::id() {
            std::mem::forget(self.shared.clone());
        }
    }
}

enum Content {
    Picture(Vec<u8>),
    Layer(LayerImage),
}

/// Memory that NumPy uses in place. Nothing in Rust reads it afterwards.
#[pyclass(frozen, module = "fogbank._native")]
pub struct Buffer {
    size: [u32; 2],
    content: Content,
}

#[pymethods]
impl Buffer {
    #[getter]
    fn __array_interface__<'py>(&self, python: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (address, kind, channels) = match &self.content {
            Content::Picture(bytes) => (bytes.as_ptr() as usize, "|u1", 4),
            Content::Layer(image) => match (image.floats(), image.ids().unwrap_or_default()) {
                (Some(floats), _) => (floats.as_ptr() as usize, "=f4", image.layer().channels() as u32),
                (None, ids) => (ids.as_ptr() as usize, "=u4", 1),
            },
        };
        let (interface, shape) = (PyDict::new(python), [self.size[1], self.size[0], channels]);
        interface.set_item(
            "shape",
            pyo3::types::PyTuple::new(python, &shape[..if channels == 1 { 2 } else { 3 }])?,
        )?;
        interface.set_item("typestr", kind)?;
        interface.set_item("data", (address, false))?;
        interface.set_item("version", 3)?;
        Ok(interface)
    }
}

/// Returns the bytes of a PNG file. With a `path`, it also writes them there, whole or not at all.
#[pyfunction]
pub fn encode_png<'py>(
    python: Python<'py>,
    size: [u32; 2],
    rgba: &[u8],
    path: Option<PathBuf>,
) -> PyResult<Bound<'py, PyBytes>> {
    let image = fogbank::binding::image(size, rgba.to_vec()).map_err(exception)?;
    let file = work::run(python, move || {
        let file = image.to_png();
        path.map_or(Ok(()), |path| fogbank::output::write_whole(path, &file)).map(|()| file)
    })?;
    Ok(PyBytes::new(python, &file))
}
