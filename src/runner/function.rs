//! A function of the program that Parlor runs in, as a player. It may take the prompts of all open tasks at once.

use std::cell::{Cell, RefCell};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tokio::sync::{mpsc, oneshot};

use super::completion::Completion;

/// A journal keeps only that a function played.
#[derive(Clone, Serialize, Deserialize)]
pub struct Function {
    #[serde(skip)]
    rounds: Option<mpsc::UnboundedSender<Round>>,
    #[serde(skip)]
    is_batched: bool,
}

/// One prompt, or as a batch one for each open task, in the order of the tasks.
pub type Round = Vec<Request>;

pub struct Request {
    task: usize,
    pub prompt: String,
    pub reply: oneshot::Sender<String>,
}

impl Function {
    /// Whoever holds the receiver calls the function.
    pub fn new(is_batched: bool) -> (Self, mpsc::UnboundedReceiver<Round>) {
        let (rounds, received) = mpsc::unbounded_channel();
        (Self { rounds: Some(rounds), is_batched }, received)
    }
}

/// Holds a batch back until every open task has a prompt, so that the rounds do not depend on timing.
pub struct Gatherer {
    rounds: mpsc::UnboundedSender<Round>,
    is_batched: bool,
    open_tasks: Cell<usize>,
    waiting: RefCell<Round>,
}

/// A task that each round waits for, until this is dropped.
pub struct Seat<'a>(&'a Gatherer);

impl Gatherer {
    pub fn new(Function { rounds, is_batched }: Function) -> Result<Self> {
        let rounds = rounds.context("a Python function played this run; call `evaluate` again")?;
        Ok(Self { rounds, is_batched, open_tasks: Cell::default(), waiting: RefCell::default() })
    }

    /// For a batch, seat all of a wave's tasks before any asks, and play them all at once.
    pub fn seat(&self) -> Seat<'_> {
        self.open_tasks.update(|count| count + 1);
        Seat(self)
    }

    pub async fn complete(&self, task: usize, prompt: &str) -> Result<Completion> {
        let (reply, replied) = oneshot::channel();
        self.waiting.borrow_mut().push(Request { task, prompt: prompt.to_owned(), reply });
        self.send_if_whole();
        Ok(Completion::of_function(replied.await.context("the function gave no reply")?))
    }

    fn send_if_whole(&self) {
        let count = self.waiting.borrow().len();
        if count > 0 && (!self.is_batched || count == self.open_tasks.get()) {
            let mut round = self.waiting.take();
            round.sort_by_key(|request| request.task);
            // If nobody listens, each task finds its request dropped.
            let _ = self.rounds.send(round);
        }
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.0.open_tasks.update(|count| count - 1);
        self.0.send_if_whole();
    }
}
