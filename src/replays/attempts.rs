//! A log read as a list of attempts, with the moves and the review of one of them.

use std::sync::Arc;

use parlor_games::{
    Catalog, Event, Outlook, Review, Reviewer, Rung, SEARCH_BUDGET, Status, TaskDeal, WireEvent,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::overview::Overview;
use super::refused::{RefusedMove, refused_moves};
use crate::error::{Error, Result};
use crate::limits;
use crate::search::SolverPolicy;
use crate::sessions::Position;
use crate::sessions::{Assignment, Damaged, Entry, Opening, State};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReplayQuery {
    /// From 1; default: the last one with a move
    #[schemars(range(min = 1))]
    pub attempt: Option<usize>,
    /// Add `steps` from this move on, counted from 0, and at most 500
    pub steps: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Replay {
    #[serde(flatten)]
    pub overview: Overview,
    /// Every attempt of the session: `retry` and `next` each begin one
    pub attempts: Vec<AttemptSummary>,
    /// Which of them the fields below describe, from 1
    pub attempt: usize,
    pub start: State,
    /// Its accepted moves, as short texts
    pub moves: Vec<String>,
    /// When asked for: each move's event and the state after it
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<ReplayStep>>,
    /// In a benchmark task: the moves that were refused, if any
    #[serde(skip_serializing_if = "Vec::is_empty")]
    refused: Vec<RefusedMove>,
    /// Once a benchmark task has ended: all that it takes to play it again
    #[serde(flatten)]
    task: Option<TaskDeal>,
    /// Once the attempt has ended
    pub review: Option<Arc<Review>>,
}

#[derive(Serialize, JsonSchema)]
pub struct AttemptSummary {
    level: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rung: Option<u8>,
    pub status: Status,
    moves: u32,
}

#[derive(Serialize, JsonSchema)]
pub struct ReplayStep {
    #[schemars(with = "WireEvent")]
    pub event: Event,
    pub state: State,
    /// What an ARC agent said of the move, as plain text
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning: Option<String>,
}

/// Where an attempt lies in a log.
struct Span {
    summary: AttemptSummary,
    lines: std::ops::Range<usize>,
    has_moves: bool,
}

/// Which attempt a replay describes if the query names none.
#[derive(Clone, Copy)]
pub enum Fallback {
    LastPlayed,
    LastEnded,
}

/// An attempt that has ended, and so may be reviewed.
pub struct Ended<'a> {
    pub start: &'a Position,
    lines: &'a [&'a str],
    /// Where in the log it ends, in lines.
    pub end: usize,
}

impl Replay {
    /// Replays the whole log. `review` is asked if the attempt has ended.
    pub fn of(
        catalog: &Catalog,
        overview: Overview,
        log: &str,
        query: &ReplayQuery,
        fallback: Fallback,
        policy: SolverPolicy,
        review: impl FnOnce(Ended) -> Result<Option<Arc<Review>>>,
    ) -> Result<Self> {
        let (opening, lines) = Position::start_of(catalog, log)?;
        let lines: Vec<&str> = lines.collect();
        let spans = spans(opening.clone(), &lines)?;
        let has_ended = |index: usize| {
            index + 1 < spans.len() || policy.may_review(spans[index].summary.status) || !overview.live
        };
        let mut played = (0..spans.len()).rev().filter(|&index| spans[index].has_moves);
        let index = match (query.attempt, fallback) {
            (Some(number), _) if (1..=spans.len()).contains(&number) => number - 1,
            (Some(_), _) => {
                return Err(Error::Invalid(format!("`attempt` must be from 1 to {}", spans.len())));
            }
            (None, Fallback::LastEnded) => played.find(|&index| has_ended(index)).ok_or(Error::NotEnded)?,
            (None, Fallback::LastPlayed) => played.next().unwrap_or(spans.len() - 1),
        };
        let span = spans[index].lines.clone();
        let start = opening.follow_all(lines[..span.start].iter().copied())?;
        let (end, lines) = (span.end, &lines[span]);
        let (moves, steps) = moves_and_steps(start.clone(), lines, query.steps)?;
        let refused = refused_moves(start.clone(), lines)?;
        let review = if has_ended(index) { review(Ended { start: &start, lines, end })? } else { None };
        let ended = overview.state.assigned().filter(|assigned| assigned.task.is_over());
        let task = match ended.map(|assigned| assigned.assignment) {
            Some(Assignment { goal, terms, .. }) => {
                Some(TaskDeal { deal: Opening::read(catalog, log)?.0.deal, goal, terms })
            }
            None => None,
        };
        let attempts = spans.into_iter().map(|span| span.summary).collect();
        Ok(Self {
            overview,
            attempts,
            attempt: index + 1,
            start: State::of(&start),
            moves,
            steps,
            refused,
            task,
            review,
        })
    }
}

fn spans(mut position: Position, lines: &[&str]) -> Result<Vec<Span>> {
    let span = |position: &Position, lines, has_moves| {
        let play = position.play();
        Span {
            summary: AttemptSummary {
                level: play.deal().level,
                rung: play.deal().rung.map(Rung::number),
                status: play.status(),
                moves: play.moves(),
            },
            lines,
            has_moves,
        }
    };
    let (mut spans, mut start, mut has_moves) = (Vec::new(), 0, false);
    for (index, line) in lines.iter().enumerate() {
        let entry = Entry::read(line)?;
        if entry.begins_attempt() {
            spans.push(span(&position, start..index, has_moves));
            (start, has_moves) = (index + 1, false);
        } else {
            has_moves |= matches!(entry, Entry::Move(_));
        }
        position.follow(line)?;
    }
    spans.push(span(&position, start..lines.len(), has_moves));
    Ok(spans)
}

fn moves_and_steps(
    mut position: Position,
    lines: &[&str],
    from: Option<usize>,
) -> Result<(Vec<String>, Option<Vec<ReplayStep>>)> {
    let (mut moves, mut steps) = (Vec::new(), Vec::<ReplayStep>::new());
    for line in lines {
        let event = position.follow(line)?;
        moves.extend(event.as_ref().map(|event| event.text.clone()));
        let is_asked =
            from.is_some_and(|from| moves.len() > from && moves.len() - from <= limits::STEPS_PER_PAGE);
        match (event, steps.last_mut()) {
            _ if !is_asked => {}
            (Some(event), _) => {
                steps.push(ReplayStep { event, state: State::of(&position), reasoning: None })
            }
            (None, Some(last)) if let Entry::Reasoning(quoted) = Entry::read(line)? => {
                last.reasoning = Some(serde_json::from_str(quoted).map_err(Damaged::Json)?);
            }
            // A note may end a task, and the last step should show that.
            (None, Some(last)) => last.state = State::of(&position),
            (None, None) => {}
        }
    }
    Ok((moves, from.map(|_| steps)))
}

impl Ended<'_> {
    /// This searches every position. With less than the whole budget, it has no answer unless each search has one.
    pub fn review(&self, budget: u64) -> Result<Option<Review>> {
        let mut position = self.start.clone();
        let mut reviewer = Reviewer::within(position.play(), budget);
        let has_run_out =
            |reviewer: &Reviewer| budget < SEARCH_BUDGET && *reviewer.outlook() == Outlook::Unknown;
        for line in self.lines {
            if has_run_out(&reviewer) {
                break;
            }
            if let Some(event) = position.follow(line)? {
                reviewer.step(&event.text, position.play(), position.turn);
            }
        }
        Ok((!has_run_out(&reviewer)).then(|| reviewer.finish(position.assisted)))
    }
}
