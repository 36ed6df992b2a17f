//! What an agent's process may ask about its task, and the answers. None holds an id that leads further.

use anyhow::Result;
use parlor_games::MoveInput;
use parlor_games::words::{counted, wire_name};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;

use crate::bench::TaskSession;
use crate::runner::host::Host;
use crate::runner::prompt;
use crate::runner::wire::State;

/// Of the answer to a move, all that the agent gets.
const TOLD_OF_A_MOVE: [&str; 9] =
    ["ok", "event", "error", "code", "position", "losing_move", "state", "outcome", "score"];

/// An MCP endpoint for one task.
pub struct Port {
    pub url: String,
    /// The part of the URL that cannot be guessed.
    pub secret: String,
    pub questions: mpsc::Receiver<(Question, oneshot::Sender<Told>)>,
    pub _server: AbortOnDropHandle<()>,
}

pub type OpenPort = fn() -> std::io::Result<Port>;

pub enum Question {
    /// The agent has connected.
    Greeting,
    State,
    Rules,
    /// As SVG.
    Picture,
    Moves {
        moves: Vec<MoveInput>,
        is_brief: bool,
    },
}

#[derive(Default)]
pub struct Told {
    pub text: String,
    pub json: Option<Value>,
}

pub struct Desk<'a> {
    host: &'a Host,
    task: &'a TaskSession,
    replay: &'a str,
    rules: String,
    pub state: State,
}

impl<'a> Desk<'a> {
    pub async fn open(host: &'a Host, task: &'a TaskSession, replay: &'a str) -> Result<Self> {
        let (game, state) = (prompt::game(&task.game)?.about(), host.state(task).await?);
        let rules = format!("{}\n\n{}", game.task_rules.trim_end(), state.terms()?.scoring.rules());
        Ok(Self { host, task, replay, rules, state })
    }

    /// It starts with a letter, so that no program takes it for a flag.
    pub fn prompt(&self) -> Result<String> {
        Ok(format!(
            "You are playing {}, a puzzle, as a scored task.\n\n{}\n\nThe board now:\n{}\n\nPlay with the make_move tool of \
             the MCP server \"parlor\". It takes one move, or a list of them in `moves`, and shows the new board, as \
             get_state does. Moves that you only write in a reply do not count. Nobody will answer a question. Play \
             until the tool says that the task is over, and then stop.",
            prompt::game(&self.task.game)?.about().name,
            self.rules,
            board(&self.state),
        ))
    }

    pub async fn answer(&mut self, question: Question) -> Result<Told> {
        Ok(match question {
            Question::Greeting => Told::default(),
            Question::Rules => Told { text: self.rules.clone(), json: Some(json!({ "rules": self.rules })) },
            Question::Picture => Told { text: self.host.picture(self.replay).await?, json: None },
            Question::State => {
                self.refresh().await?;
                Told { text: board(&self.state), json: Some(json!({ "state": self.state })) }
            }
            Question::Moves { .. } if !self.state.is_pending() => {
                let text = board(&self.state);
                Told {
                    json: Some(json!({ "ok": false, "error": text, "outcome": self.state.task.outcome })),
                    text,
                }
            }
            Question::Moves { moves, is_brief } => self.play(&moves, is_brief).await?,
        })
    }

    pub fn warn(&self, text: impl std::fmt::Display) {
        self.host.retry.warn(text);
    }

    pub async fn refresh(&mut self) -> Result<()> {
        self.state = self.host.state(self.task).await?;
        Ok(())
    }

    async fn play(&mut self, moves: &[MoveInput], is_brief: bool) -> Result<Told> {
        let answer: Value =
            self.host.play(self.task, &self.state, json!({ "moves": moves, "brief": is_brief })).await?;
        self.state = State::deserialize(&answer["state"])?;
        let happened = match answer["error"].as_str() {
            Some(error) => format!("Refused: {error}."),
            None => answer["event"]["message"].as_str().unwrap_or_default().to_owned(),
        };
        let told = TOLD_OF_A_MOVE.into_iter().filter_map(|name| Some((name, answer.get(name)?.clone())));
        Ok(Told { text: format!("{happened}\n{}", board(&self.state)), json: Some(told.collect()) })
    }
}

fn board(state: &State) -> String {
    if !state.is_pending() {
        return format!("The task is over: {}. There is nothing more to do.", wire_name(state.task.outcome));
    }
    let lines = [
        Some(state.text.trim_end().to_owned()),
        state.legal_move_texts().map(|moves| format!("Legal now: {}.", moves.join(", "))),
        state.solver_moves.map(|par| format!("The fewest moves that win from the start: {par}.")),
        Some(format!("This task ends after {}.", counted(state.task.actions_left, "more action"))),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
