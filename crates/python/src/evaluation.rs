//! A benchmark run that a Python function plays.

use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::refused;

/// `evaluation` and the scorecard are JSON. `policy` takes a list of prompts, and returns a list of replies.
#[pyfunction]
pub fn evaluate(py: Python, evaluation: &str, policy: Py<PyAny>) -> PyResult<String> {
    let ask = |prompts: Vec<&str>| {
        Python::attach(|py| -> PyResult<Vec<String>> {
            py.check_signals()?;
            if prompts.is_empty() {
                return Ok(Vec::new());
            }
            let replies: Vec<Bound<PyString>> = policy.bind(py).call1((prompts,))?.extract()?;
            Ok(replies.iter().map(|reply| reply.to_string_lossy().into_owned()).collect())
        })
    };
    let card = py.detach(|| parlor::cli::evaluate(evaluation, ask));
    card.map_err(|cause| cause.downcast().unwrap_or_else(|cause| refused(format!("{cause:#}"))))
}
