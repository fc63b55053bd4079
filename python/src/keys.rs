//! Turns Python's dicts and lists into a scene file's tables, and back.

use std::collections::HashMap;

use fogbank::binding::toml::{Table, Value};
use fogbank::binding::{self, Editor};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString};

use crate::assets::Asset;
use crate::work::exception;

pub type Given = HashMap<String, binding::Asset>;

/// `keys` holds only what `_values.py` has let through. Each array in it gets a name, under which it is added to `given`.
pub fn table(keys: &Bound<PyDict>, given: &mut Given) -> PyResult<Table> {
    keys.iter().map(|(key, item)| Ok((key.extract()?, value(&item, given)?))).collect()
}

fn value(item: &Bound<PyAny>, given: &mut Given) -> PyResult<Value> {
    Ok(if let Ok(number) = item.cast::<PyFloat>() {
        number.value().into()
    } else if let Ok(list) = item.cast::<PyList>() {
        Value::Array(list.iter().map(|item| value(&item, given)).collect::<PyResult<_>>()?)
    } else if let Ok(keys) = item.cast::<PyDict>() {
        table(keys, given)?.into()
    } else if let Ok(flag) = item.cast::<PyBool>() {
        flag.is_true().into()
    } else if item.is_instance_of::<PyInt>() {
        item.extract::<i64>()?.into()
    } else if item.is_instance_of::<PyString>() {
        item.extract::<String>()?.into()
    } else {
        let asset = item.getattr("native")?.cast_into::<Asset>()?;
        let Asset { name, content } = asset.get();
        given.insert(name.clone(), content.clone());
        name.clone().into()
    })
}

pub fn to_python<'py>(python: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::String(text) => text.into_bound_py_any(python),
        Value::Integer(number) => number.into_bound_py_any(python),
        Value::Float(number) => number.into_bound_py_any(python),
        Value::Boolean(flag) => flag.into_bound_py_any(python),
        Value::Datetime(date) => date.to_string().into_bound_py_any(python),
        Value::Array(list) => list
            .iter()
            .map(|it| to_python(python, it))
            .collect::<PyResult<Vec<_>>>()?
            .into_bound_py_any(python),
        Value::Table(table) => {
            let keys = PyDict::new(python);
            table.iter().try_for_each(|(key, value)| keys.set_item(key, to_python(python, value)?))?;
            Ok(keys.into_any())
        }
    }
}

/// This is quick and uses no other thread, so it runs right here.
#[pyfunction]
pub fn check_alone(keys: &Bound<PyDict>) -> PyResult<()> {
    Editor::check_alone(table(keys, &mut Given::new())?).map_err(exception)
}
