//! Grading replies, with the GIL released.

use std::num::NonZero;
use std::sync::mpsc::channel;

use parlor_games::words::wire_name;
use parlor_games::{Answer, Marks, Pace, TaskResult, all_cores, paced};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use rayon::prelude::*;
use serde_json::json;

use crate::refused;
use crate::tasks::LazyTask;
use crate::waiting::{Switch, listening, wait_for};

/// Starting a thread takes about as long as grading this many easy replies.
const REPLIES_PER_THREAD: usize = 4;

/// `score`, `reward`, `progress`, `outcome`, `actions` and `refused`.
type Figures = (Option<f64>, Option<f64>, Option<f64>, String, u32, u32);

/// A model may write half a surrogate pair, which is no reason to stop its trainer.
fn answer(reply: &Bound<PyString>) -> Answer {
    Answer::Reply(reply.to_string_lossy().into_owned())
}

fn figures(start: &LazyTask, answer: &Answer) -> PyResult<Figures> {
    let TaskResult { score, reward, progress, outcome, actions, refused, .. } =
        Marks::of(start.task()?, answer).result;
    Ok((score, reward, progress, wire_name(outcome), actions, refused))
}

#[pyfunction]
pub fn grade(py: Python, start: &LazyTask, reply: &Bound<PyString>) -> PyResult<Figures> {
    let answer = answer(reply);
    listening(py, || figures(start, &answer))
}

#[pyfunction]
pub fn opens_thought(prompt: &Bound<PyString>) -> bool {
    parlor_games::opens_thought(&prompt.to_string_lossy())
}

/// As JSON.
#[pyfunction]
pub fn review(py: Python, start: &LazyTask, reply: &Bound<PyString>) -> PyResult<String> {
    let answer = answer(reply);
    listening(py, || Ok(json!(Marks::reviewed(start.task()?, &answer).review).to_string()))
}

#[pyfunction]
pub fn grade_batch(
    py: Python,
    starts: Vec<Bound<LazyTask>>,
    replies: Vec<Bound<PyString>>,
    threads: Option<NonZero<usize>>,
) -> PyResult<Vec<Figures>> {
    let jobs: Vec<_> =
        starts.iter().zip(&replies).map(|(start, reply)| (start.get(), answer(reply))).collect();
    let threads = threads.map_or_else(all_cores, NonZero::get);
    // A pool that outlived the call would have no threads after a fork, and data loaders fork.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(jobs.len() / REPLIES_PER_THREAD + 1));
    let pool = pool.build().map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?;
    let switch = Switch::on(1);
    let grade_all = || -> Vec<_> {
        let wanted = jobs.par_iter().filter(|_| switch.goes_on());
        wanted.filter_map(|(start, answer)| paced(switch.clone(), || figures(start, answer))).collect()
    };
    let graded = py.detach(|| {
        let (done, graded) = channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(done.send(grade_all())));
            wait_for(&graded).inspect_err(|_| switch.turn_off())
        })
    })?;
    let numbered = |(index, figures): (usize, PyResult<_>)| {
        figures.map_err(|error| refused(format!("task {index}: {}", error.value(py))))
    };
    graded.into_iter().enumerate().map(numbered).collect()
}
