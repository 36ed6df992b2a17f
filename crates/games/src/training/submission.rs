//! A row of data that is handed in for grading: which task it is about, and the answer to it.

use serde_json::{Map, Value};

use super::exported::{ExportError, ExportedTask};
use crate::{
    Answer, Catalog, DealContext, MoveInput, Play, Scenario, ScenarioError, Task, UnknownGame, move_list,
};

#[derive(Debug, thiserror::Error)]
pub enum SubmissionError {
    #[error("`game` must be a game's id")]
    GameNotText,
    #[error(transparent)]
    Game(#[from] UnknownGame),
    #[error(r#"there are no `moves` and no `reply`; give a list like ["1-4","2-4"], or text"#)]
    NoAnswer,
    #[error("`moves`: {0}")]
    Moves(serde_json::Error),
    #[error("`reply` must be text, or null")]
    ReplyNotText,
    #[error("there is no `board`, `level` or `seed` to say what was played")]
    NoBoard,
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    #[error(transparent)]
    Export(#[from] ExportError),
}

type Result<T> = std::result::Result<T, SubmissionError>;

pub struct Submission {
    pub task: Task,
    pub answer: Answer,
}

impl Submission {
    /// Reads a line of `parlor grade`, and deals its task, which may search.
    pub fn read(catalog: &Catalog, default_game: &str, mut fields: Map<String, Value>) -> Result<Self> {
        // A provider sends null for a reply without text.
        let reply = fields.remove("reply");
        fields.retain(|_, value| !value.is_null());
        let game = fields.get("game").map_or(Some(default_game), Value::as_str);
        let game = catalog.find(game.ok_or(SubmissionError::GameNotText)?)?;
        let moves = move_list(fields.remove("moves").unwrap_or_default()).map_err(SubmissionError::Moves)?;

        if let Some(exported) = ExportedTask::read(&fields)? {
            let task = exported.begin(game)?;
            let answer = match reply {
                Some(reply) => read_reply(reply)?,
                None => exported.record(moves.ok_or(SubmissionError::NoAnswer)?),
            };
            return Ok(Self { task, answer });
        }
        let answer = match moves {
            Some(moves) => Answer::Moves(moves),
            None => read_reply(reply.ok_or(SubmissionError::NoAnswer)?)?,
        };
        let task = scenario(fields)?.begin(game, DealContext::default())?;
        let answer = match answer {
            Answer::Moves(moves) => {
                Answer::Moves(moves.into_iter().flat_map(|input| separate(task.play(), input)).collect())
            }
            other => other,
        };
        Ok(Self { task, answer })
    }
}

fn read_reply(reply: Value) -> Result<Answer> {
    let text: Option<String> = serde_json::from_value(reply).map_err(|_| SubmissionError::ReplyNotText)?;
    Ok(Answer::Reply(text.unwrap_or_default()))
}

fn scenario(mut fields: Map<String, Value>) -> Result<Scenario> {
    if !["board", "level", "seed"].iter().any(|name| fields.contains_key(*name)) {
        return Err(SubmissionError::NoBoard);
    }
    // A level and a seed name one board, whichever split the line is filed under.
    if !fields.contains_key("rung") {
        fields.remove("split");
    }
    Ok(Scenario::of_row(fields)?)
}

/// A move may hold spaces, so they part moves only where every word is one.
fn separate(play: &dyn Play, input: MoveInput) -> Vec<MoveInput> {
    let words: Vec<MoveInput> =
        input.0.as_str().unwrap_or_default().split_whitespace().map(Into::into).collect();
    if words.len() > 1 && words.iter().all(|word| play.notation().read(word).is_ok()) {
        words
    } else {
        vec![input]
    }
}
