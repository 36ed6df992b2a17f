//! Waiting for other threads, with the GIL released and an ear for Ctrl-C.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const CTRL_C_CHECK: Duration = Duration::from_millis(100);

/// Call it without the GIL.
pub fn wait_for<T>(result: &Receiver<T>) -> PyResult<T> {
    loop {
        match result.recv_timeout(CTRL_C_CHECK) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
            Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("a thread panicked")),
        }
    }
}

/// For work that cannot be stopped halfway. After Ctrl-C it runs to its end, with nobody waiting.
pub fn interruptibly<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (done, result) = channel();
    std::thread::Builder::new().spawn(move || drop(done.send(work())))?;
    py.detach(move || wait_for(&result))?
}
