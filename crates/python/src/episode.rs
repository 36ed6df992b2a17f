//! An episode, one step at a time.

use parlor_games::words::wire_name;
use parlor_games::{MoveInput, Payout, Stepped, View};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::tasks::LazyTask;
use crate::waiting::listening;

#[pyclass(module = "parlor_games._native")]
pub struct Episode(parlor_games::Episode);

/// The observation, the reward, `terminated`, `truncated`, `ok`, the message and the actions left.
type StepTuple = (String, f64, bool, bool, bool, String, u32);

#[pymethods]
impl Episode {
    #[new]
    fn new(py: Python, start: &LazyTask, is_dense: bool, shows_prompt: bool) -> PyResult<Self> {
        let payout = if is_dense { Payout::Dense } else { Payout::Score };
        let view = if shows_prompt { View::Prompt } else { View::Board };
        Ok(Self(parlor_games::Episode::new(listening(py, || start.task())?, payout, view)))
    }

    fn step(&mut self, py: Python, action: &Bound<PyString>) -> StepTuple {
        let (episode, action) = (&mut self.0, MoveInput(action.to_string_lossy().into()));
        let Stepped { said, reward } = py.detach(|| episode.step(episode.moves_in(action)));
        let (task, is_ok) = (episode.task(), said.is_ok());
        let message = said.unwrap_or_else(|refusal| refusal.to_string());
        let (terminated, truncated) = (task.is_over() && !task.was_capped(), task.was_capped());
        (episode.text(), reward, terminated, truncated, is_ok, message, task.actions_left())
    }

    fn observation(&self) -> String {
        self.0.text()
    }

    fn board(&self) -> String {
        self.0.task().play().text()
    }

    fn rules(&self) -> String {
        self.0.rules()
    }

    fn legal_moves(&self) -> Vec<String> {
        self.0.task().play().legal_move_texts()
    }

    fn distance(&self) -> Option<u32> {
        self.0.moves_to_win()
    }

    /// `outcome`, `score`, `par` and `actions_left`.
    fn standing(&self) -> (String, f64, Option<u32>, u32) {
        let task = self.0.task();
        (wire_name(task.outcome()), task.score(), task.play().par(), task.actions_left())
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        Self(self.0.clone())
    }
}
