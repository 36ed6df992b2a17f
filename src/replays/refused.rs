//! The moves that a task refused, each of which cost it an action.

use schemars::JsonSchema;
use serde::Serialize;

use crate::error::Result;
use crate::sessions::Position;
use crate::sessions::{Entry, Note};

#[derive(Serialize, JsonSchema)]
pub struct RefusedMove {
    /// How many moves had been accepted before it
    after: usize,
    /// Left out if it could not be read as a move, or the log does not hold it
    #[serde(skip_serializing_if = "Option::is_none")]
    r#move: Option<String>,
    /// Why the rules forbid `move`
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

/// Follows `lines` for as long as `position` is a task that has not ended.
pub fn refused_moves(mut position: Position, lines: &[&str]) -> Result<Vec<RefusedMove>> {
    let (mut refused, mut after, mut tried) = (Vec::new(), 0, None);
    for line in lines {
        if position.task().is_none_or(|task| task.is_over()) {
            break;
        }
        match Entry::read(line)? {
            Entry::Tried(text) => tried = Some(text),
            Entry::Note(Note::Refused) => {
                let text = tried.take();
                let refusal = text.and_then(|text| position.play().boxed_clone().apply(&text.into()).err());
                let reason = refusal.map(|refusal| refusal.reason);
                refused.push(RefusedMove { after, r#move: text.map(str::to_owned), reason });
            }
            _ => {}
        }
        after += usize::from(position.follow(line)?.is_some());
    }
    Ok(refused)
}
