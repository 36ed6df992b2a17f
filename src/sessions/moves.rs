//! Making moves: all of a list or none.

use parlor_games::{Control, Dice, Event, MoveInput, Outcome, Refusal, Status, Step, lenient, move_list};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::log::{Entry, Note};
use super::position::{Draft, Position};
use super::wire::MoveOutcome;
use crate::error::{Error, Result};
use crate::limits;
use crate::search::{Dealer, Solver};

/// One move, or a list that applies whole or not at all.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MoveRequest {
    pub r#move: Option<MoveInput>,
    /// In order; outside benchmarks all apply or none
    #[serde(deserialize_with = "move_list")]
    #[schemars(with = "Option<Vec<MoveInput>>")]
    pub moves: Option<Vec<MoveInput>>,
    /// The state's turn; makes a resend safe
    #[serde(deserialize_with = "lenient::optional_whole")]
    pub turn: Option<u32>,
    /// In a benchmark, the task's actions so far; makes a resend of a refused move safe too
    #[serde(deserialize_with = "lenient::optional_whole")]
    pub actions: Option<u32>,
    /// Shorter JSON: the board only as text
    #[serde(deserialize_with = "given_flag")]
    pub brief: Option<bool>,
    /// With give_up in a benchmark task: it scores 0 because a model's reply was cut off
    pub token_limit: bool,
    /// With give_up in a benchmark task: it scores 0 because the agent ran out of time
    pub time_limit: bool,
    /// Leave out the rest of a list once the game is no longer `playing`, instead of refusing it all.
    #[serde(skip)]
    pub stop_when_over: bool,
    /// What `brief` is in a task, if it is left out.
    #[serde(skip)]
    pub is_brief_in_tasks: bool,
}

fn given_flag<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Option<bool>, D::Error> {
    lenient::flag(deserializer).map(Some)
}

impl MoveRequest {
    fn limit(&self) -> Option<Note> {
        self.token_limit.then_some(Note::TokenLimit).or(self.time_limit.then_some(Note::TimeLimit))
    }

    pub fn inputs(&self) -> Result<&[MoveInput]> {
        let fault = match (&self.r#move, self.moves.as_deref().unwrap_or_default()) {
            (Some(single), []) => return Ok(std::slice::from_ref(single)),
            (Some(_), _) => "send `move` or `moves`, not both".to_owned(),
            (None, []) => {
                "send `move` with one of the state's `legal_moves`, or `moves` with a list".to_owned()
            }
            (None, list) if list.len() <= limits::MOVES_PER_LIST => return Ok(list),
            (None, _) => format!("a list holds at most {} moves; send it in parts", limits::MOVES_PER_LIST),
        };
        Err(Error::Invalid(fault))
    }
}

/// Works out what moves lead to, without changing or storing the session.
pub struct MovePlanner<'a> {
    pub dealer: &'a Dealer,
    pub solver: &'a Solver,
    pub agent: &'a str,
}

impl MovePlanner<'_> {
    pub async fn plan(
        &self,
        position: &Position,
        inputs: &[MoveInput],
        request: &MoveRequest,
    ) -> Result<(Draft, MoveOutcome)> {
        let (mut draft, outcome) = self.play(position, inputs, request).await?;
        if draft.position.assigned().is_some_and(|now| now.assignment.takes_one_plan && !now.task.is_over()) {
            draft.note(Note::PlanOver);
        }
        Ok((draft, outcome))
    }

    async fn play(
        &self,
        position: &Position,
        inputs: &[MoveInput],
        request: &MoveRequest,
    ) -> Result<(Draft, MoveOutcome)> {
        let (mut draft, mut made) = (Draft::after(position), Made::default());
        let is_task = position.task().is_some();
        for (number, input) in (1..).zip(inputs) {
            if (is_task || request.stop_when_over)
                && number > 1
                && draft.position.play().status() != Status::Playing
            {
                break;
            }
            let mut refusal = match self.apply(&mut draft, input, request.limit()).await? {
                Ok(event) => {
                    made.push(event, &draft.position);
                    continue;
                }
                Err(refusal) => refusal,
            };
            if position.assigned().is_some_and(|assigned| !assigned.assignment.shows_legal_moves) {
                refusal.advice = None;
            }
            // In a task the moves before a refused one stand, so that a list cannot be used to probe.
            let refusal = refusal.in_list(number, inputs.len(), is_task);
            let mut draft = if is_task { draft } else { Draft::after(position) };
            if is_task && let Ok(text) = draft.position.play().notation().read(input) {
                Entry::Tried(&text).write(&mut draft.lines);
            }
            draft.record_note(Note::Refused);
            if is_task && request.actions.is_some() {
                draft.note(Note::Sent(Dice::new(&serde_json::json!(inputs).to_string(), &[]).roll() as u32));
            }
            return Ok((
                draft,
                MoveOutcome::Refused { refusal, position: (inputs.len() > 1).then_some(number) },
            ));
        }
        let outcome = made.outcome(inputs.len(), &draft.position);
        Ok((draft, outcome))
    }

    async fn apply(
        &self,
        draft: &mut Draft,
        input: &MoveInput,
        limit: Option<Note>,
    ) -> Result<std::result::Result<Event, Refusal>> {
        let applied = match draft.position.apply(input) {
            Err(refusal) => return Ok(Err(refusal)),
            Ok(Step::Done(applied)) => {
                draft.record(&Entry::Move(&applied.event.text), &applied);
                if let (Some(limit), Some(Control::GiveUp)) = (limit, applied.control) {
                    draft.note(limit);
                } else {
                    self.search_task(draft).await?;
                }
                applied
            }
            Ok(Step::NeedsDeal(control, setup)) => {
                let deal = self.dealer.deal(draft.position.play().about().id, setup, self.agent).await?;
                let applied = draft.position.redeal(control, &deal)?;
                draft.record(&Entry::Redeal(control, deal), &applied);
                applied
            }
        };
        Ok(Ok(applied.event))
    }

    /// Logs what a search says of a task's new position, so that replaying the log needs no search.
    async fn search_task(&self, draft: &mut Draft) -> Result<()> {
        if let Some(task) = draft.position.task_mut()
            && let Some(outlook) = self.solver.outlook(task).await?
            && let Some(finding) = task.learn(outlook)
        {
            draft.record_note(Note::Found(finding));
        }
        Ok(())
    }
}

/// The events of a list that are worth telling: the last, and any win that it would hide.
#[derive(Default)]
pub struct Made {
    last: Option<(Event, Status)>,
    earlier_wins: Vec<Event>,
    count: usize,
}

impl Made {
    pub fn push(&mut self, event: Event, after: &Position) {
        self.count += 1;
        if let Some((win, Status::Won)) = self.last.replace((event, after.play().status())) {
            self.earlier_wins.push(win);
        }
    }

    pub fn outcome(self, listed: usize, after: &Position) -> MoveOutcome {
        let is_lost = after.task().is_some_and(|task| task.outcome() == Outcome::Lost);
        MoveOutcome::Made {
            event: self.last.expect("a request holds a move").0,
            earlier_wins: self.earlier_wins,
            losing_move: (is_lost && listed > 1).then_some(self.count),
        }
    }
}
