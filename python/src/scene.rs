//! Scenes, and what makes them from their keys.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex};

use fogbank::AssetCache;
use fogbank::binding::{self, Step};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::keys::{self, Given};
use crate::work::{self, exception, lock};

/// The files of the scenes that were built last, so that a new scene need not read them again.
static RECENT: LazyLock<Mutex<AssetCache>> = LazyLock::new(Mutex::default);

#[pyclass(frozen, module = "fogbank._native")]
pub struct Editor {
    editor: Arc<binding::Editor>,
    /// The files of its own scene, which other scenes cannot push out. `None` before the first build.
    cache: Mutex<Option<AssetCache>>,
}

#[pyclass(frozen, module = "fogbank._native")]
pub struct Scene(pub Arc<fogbank::Scene>);

#[pymethods]
impl Editor {
    #[new]
    fn new(keys: &Bound<PyDict>, readable_folders: Vec<PathBuf>, adds_shadow: bool) -> PyResult<Self> {
        let editor =
            binding::Editor::new(&keys::table(keys, &mut Given::new())?, readable_folders, adds_shadow);
        Ok(Self { editor: editor.map_err(exception)?.into(), cache: Mutex::default() })
    }

    #[staticmethod]
    fn open(
        python: Python,
        path: PathBuf,
        readable_folders: Vec<PathBuf>,
        adds_shadow: bool,
    ) -> PyResult<(Self, Bound<PyAny>, Scene)> {
        let mut cache = lock(&RECENT).clone();
        let ((editor, table, scene), cache) = work::run(python, move || {
            Ok((binding::Editor::open(&path, readable_folders, adds_shadow, &mut cache)?, cache))
        })?;
        *lock(&RECENT) = cache.clone();
        let editor = Self { editor: editor.into(), cache: Some(cache).into() };
        Ok((editor, keys::to_python(python, &table.into())?, Scene(scene.into())))
    }

    fn build(&self, python: Python, keys: &Bound<PyDict>) -> PyResult<Scene> {
        let (editor, mut given, own) = (self.editor.clone(), Given::new(), lock(&self.cache).clone());
        let (table, is_first) = (keys::table(keys, &mut given)?, own.is_none());
        let mut cache = own.unwrap_or_else(|| lock(&RECENT).clone());
        let (scene, cache) = work::run(python, move || Ok((editor.build(table, given, &mut cache)?, cache)))?;
        if is_first {
            *lock(&RECENT) = cache.clone();
        }
        *lock(&self.cache) = Some(cache);
        Ok(Scene(scene.into()))
    }

    #[getter]
    fn name(&self) -> &str {
        &self.editor.name
    }

    fn to_json(&self) -> PyResult<String> {
        serde_json::to_string(&*self.editor).map_err(|error| PyValueError::new_err(error.to_string()))
    }

    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        let editor = serde_json::from_str(text).map_err(|error| PyValueError::new_err(error.to_string()))?;
        Ok(Self { editor: Arc::new(editor), cache: Mutex::default() })
    }
}

#[pymethods]
impl Scene {
    fn value<'py>(
        &self,
        python: Python<'py>,
        path: Vec<Bound<PyAny>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let step =
            |step: &Bound<PyAny>| step.extract().map(Step::Entry).or_else(|_| step.extract().map(Step::Key));
        let (scene, path) = (self.0.clone(), path.iter().map(step).collect::<PyResult<Vec<_>>>()?);
        let value = work::run(python, move || Ok(binding::Editor::value_in(&scene, &path)))?;
        value.map(|value| keys::to_python(python, &value)).transpose()
    }

    /// Returns JSON, and the scene's warnings.
    fn info(&self, python: Python, name: String, time: f64) -> PyResult<(String, Vec<String>)> {
        let scene = self.0.clone();
        work::run(python, move || {
            Ok((serde_json::json!(fogbank::cli::Info::of(&scene, name, time)).to_string(), scene.check()?))
        })
    }

    #[getter]
    fn backdrop_size(&self) -> Option<(u32, u32)> {
        self.0.backdrop.as_ref().map(|backdrop| backdrop.size().into())
    }

    fn save(&self, python: Python, path: PathBuf) -> PyResult<()> {
        let scene = self.0.clone();
        work::run(python, move || scene.save(path))
    }
}
