//! Tasks before their first move: dealt from a seed, or read from a data set's row.

use std::sync::OnceLock;

use parlor_games::{AnyGame, Dataset, LevelFile, Submission, Task};
use pyo3::prelude::*;
use serde_json::{Map, Value, json};

use crate::waiting::interruptibly;
use crate::{CATALOG, refused};

#[pyclass(frozen, module = "parlor_games._native")]
pub struct LazyTask {
    /// JSON. Reading it searches for par, so that waits for the thread that needs the task.
    row: String,
    task: OnceLock<Result<Task, String>>,
}

#[pymethods]
impl LazyTask {
    #[new]
    fn of_row(row: String) -> Self {
        Self { row, task: OnceLock::new() }
    }
}

impl LazyTask {
    fn of_task(task: Task) -> Self {
        Self { row: String::new(), task: Ok(task).into() }
    }

    /// This may search.
    pub fn task(&self) -> PyResult<Task> {
        let read = || {
            let mut fields: Map<String, Value> =
                serde_json::from_str(&self.row).map_err(|cause| cause.to_string())?;
            fields.insert("reply".to_owned(), Value::Null);
            let submission = Submission::read(&CATALOG, LevelFile::DEFAULT_GAME, fields);
            submission.map(|submission| submission.task).map_err(|cause| cause.to_string())
        };
        self.task.get_or_init(read).as_ref().cloned().map_err(refused)
    }
}

#[pyclass(frozen, module = "parlor_games._native")]
pub struct Boards {
    game: &'static dyn AnyGame,
    dataset: Dataset<'static>,
    /// Only to be pickled.
    options: String,
}

#[pymethods]
impl Boards {
    #[new]
    fn new(game: &str, options: String) -> PyResult<Self> {
        let game = CATALOG.find(game).map_err(refused)?;
        let dataset =
            Dataset::read(game, serde_json::from_str(&options).map_err(refused)?).map_err(refused)?;
        Ok(Self { game, dataset, options })
    }

    fn __getnewargs__(&self) -> (&str, &str) {
        (self.game.about().id, &self.options)
    }

    fn start(this: Py<Self>, py: Python, seed: u64) -> PyResult<LazyTask> {
        Self::deal(this, py, move |boards| {
            Ok(LazyTask::of_task(boards.dataset.deal(seed).map_err(refused)?.task))
        })
    }

    /// A data set's task, with its row as JSON.
    fn example(this: Py<Self>, py: Python, seed: u64, index: u64) -> PyResult<(String, LazyTask)> {
        Self::deal(this, py, move |Self { game, dataset, .. }| {
            let example = dataset.example(seed, index).map_err(refused)?;
            Ok((json!(example.row(*game)).to_string(), LazyTask::of_task(example.task)))
        })
    }
}

impl Boards {
    /// A thread would take longer to start than most deals take.
    fn deal<T: Send + 'static>(
        this: Py<Self>,
        py: Python,
        work: impl FnOnce(&Self) -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        if this.get().dataset.may_be_slow() {
            interruptibly(py, move || work(this.get()))
        } else {
            py.detach(|| work(this.get()))
        }
    }
}
