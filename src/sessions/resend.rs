//! Moves that were sent for an earlier position: answered as the first time if they were made then, and
//! otherwise as stale. Either way nothing changes.

use parlor_games::{Catalog, MoveInput, Refusal, RefusalCode};

use super::log::{Entry, Note};
use super::moves::{Made, MovePlanner, MoveRequest};
use super::position::Position;
use super::table::Session;
use super::wire::{MoveAnswer, MoveOutcome};
use crate::error::Result;

/// What a request says of the position that it is for, where that is not the session's.
#[derive(Clone, Copy)]
pub enum Earlier {
    Turn(u32),
    Actions(u32),
}

impl Earlier {
    pub fn of(request: &MoveRequest, now: &Position) -> Option<Self> {
        let actions = request.actions.filter(|&sent| now.task().is_some_and(|task| task.actions() != sent));
        actions.map(Self::Actions).or(request.turn.filter(|&sent| sent != now.turn).map(Self::Turn))
    }

    pub async fn answer(
        self,
        catalog: &Catalog,
        planner: &MovePlanner<'_>,
        session: &Session,
        request: &MoveRequest,
    ) -> Result<MoveAnswer> {
        match self {
            Self::Turn(turn) => at_turn(catalog, session, turn, request.inputs()?),
            Self::Actions(actions) => at_actions(catalog, planner, session, actions, request).await,
        }
    }
}

fn at_turn(catalog: &Catalog, session: &Session, turn: u32, inputs: &[MoveInput]) -> Result<MoveAnswer> {
    let (mut then, lines) = Position::start_of(catalog, &session.log)?;
    let mut made = Made::default();
    let mut lines = lines.peekable();
    while let Some(line) = lines.next() {
        let Some(event) = then.follow(line)?.filter(|_| then.turn > turn) else { continue };
        let count = (then.turn - turn) as usize;
        if then.play().notation().read(&inputs[count - 1]).ok().as_ref() != Some(&event.text) {
            break;
        }
        made.push(event, &then);
        while let Some(remark) = lines.next_if(|line| Entry::read(line).is_ok_and(|entry| entry.is_remark()))
        {
            then.follow(remark)?;
        }
        if count == inputs.len() || then.task().is_some_and(|task| task.is_over()) {
            return Ok(MoveAnswer::of(&session.head, made.outcome(inputs.len(), &then), &then));
        }
    }
    let now = session.position.turn;
    Ok(stale(
        session,
        format!("the game is at turn {now}, not {turn}; look at this state and send turn {now}"),
    ))
}

/// A log does not say why a move was refused, so the moves are played again from where they were first sent.
async fn at_actions(
    catalog: &Catalog,
    planner: &MovePlanner<'_>,
    session: &Session,
    actions: u32,
    request: &MoveRequest,
) -> Result<MoveAnswer> {
    let actions_of = |position: &Position| position.task().map_or(0, |task| task.actions());
    let (mut then, lines) = Position::start_of(catalog, &session.log)?;
    let mut lines = lines.peekable();
    while let Some(line) = lines.next_if(|line| actions_of(&then) < actions || !begins_action(line)) {
        then.follow(line)?;
    }
    if actions_of(&then) == actions {
        let (draft, outcome) = planner.plan(&then, request.inputs()?, request).await?;
        let is_action = |line: &&str| Entry::read(line).is_ok_and(|entry| entry.is_action());
        let mut logged = lines.filter(is_action);
        if draft.lines.lines().filter(is_action).all(|line| logged.next() == Some(line)) {
            return Ok(MoveAnswer::of(&session.head, outcome, &draft.position));
        }
    }
    let now = actions_of(&session.position);
    Ok(stale(
        session,
        format!("the task's `actions` is {now}, not {actions}; look at this state and send {now}"),
    ))
}

fn begins_action(line: &str) -> bool {
    matches!(Entry::read(line), Ok(Entry::Move(_) | Entry::Note(Note::Refused)))
}

fn stale(session: &Session, reason: String) -> MoveAnswer {
    let refusal = Refusal { reason, advice: None, code: RefusalCode::StaleTurn };
    MoveAnswer::of(&session.head, MoveOutcome::Refused { refusal, position: None }, &session.position)
}
