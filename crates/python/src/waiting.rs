//! Waiting for long work, with the GIL released and an ear for Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use parlor_games::{Pace, all_cores, paced};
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

/// For work that may search for long. After Ctrl-C a deal of a rung stops, and anything else runs to its end.
pub fn interruptibly<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let ((done, result), switch) = (channel(), Switch::on(all_cores()));
    let pace = switch.clone();
    thread::Builder::new().spawn(move || paced(pace, || drop(done.send(work()))))?;
    py.detach(move || wait_for(&result)).inspect_err(|_| switch.turn_off())?
}

/// For work that is quick unless it deals a high rung, and so is not worth a thread.
pub fn listening<T: Send>(py: Python, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    let ear = Arc::new(Ear {
        thread: thread::current().id(),
        last_check: Mutex::default(),
        heard: OnceLock::new(),
    });
    let result = py.detach(|| paced(ear.clone(), work));
    result.unwrap_or_else(|| Err(ear.heard.get().expect("only Ctrl-C stops it").clone_ref(py)))
}

/// Lets one thread stop the deals of others.
pub struct Switch {
    is_on: AtomicBool,
    cores: usize,
}

impl Switch {
    pub fn on(cores: usize) -> Arc<Self> {
        Arc::new(Self { is_on: true.into(), cores })
    }

    pub fn turn_off(&self) {
        self.is_on.store(false, Ordering::Relaxed);
    }
}

impl Pace for Switch {
    fn goes_on(&self) -> bool {
        self.is_on.load(Ordering::Relaxed)
    }

    fn cores(&self) -> usize {
        self.cores
    }
}

/// Python runs its signal handlers only on the thread that called.
struct Ear {
    thread: ThreadId,
    last_check: Mutex<Option<Instant>>,
    heard: OnceLock<PyErr>,
}

impl Pace for Ear {
    fn goes_on(&self) -> bool {
        if thread::current().id() == self.thread {
            let mut last_check = self.last_check.lock().expect("no other thread locks it");
            if last_check.get_or_insert_with(Instant::now).elapsed() > CTRL_C_CHECK {
                *last_check = None;
                let _ =
                    Python::attach(|py| py.check_signals()).map_err(|interrupt| self.heard.set(interrupt));
            }
        }
        self.heard.get().is_none()
    }

    fn cores(&self) -> usize {
        all_cores()
    }
}
