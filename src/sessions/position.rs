//! Everything that follows from a log.

use super::arc_play::ArcPlay;
use super::assignment::Assigned;
use super::log::{Damaged, Entry, Note, Opening};
use crate::store::Tally;
use parlor_games::{
    Applied, Catalog, Control, Deal, Event, MoveInput, Outcome, Play, Refusal, Status, Step, Task,
};

#[derive(Clone)]
enum Mode {
    Free(Box<dyn Play>),
    Scored(Box<Assigned>),
    Arc(Box<ArcPlay>),
}

#[derive(Clone)]
pub struct Position {
    mode: Mode,
    pub turn: u32,
    /// Lines in the log.
    pub entries: u32,
    /// This level has had a hint or a fork.
    pub assisted: bool,
    /// The session began as a fork.
    copied: bool,
    /// This is the first attempt at a dealt level, and it is not won yet.
    first_attempt: bool,
}

impl Position {
    pub fn open(catalog: &Catalog, opening: &Opening) -> Result<(Self, Tally), Damaged> {
        let play = catalog.find(&opening.game)?.begin(&opening.deal, opening.options)?;
        let mode = match (opening.task, &opening.arc) {
            (Some(assignment), _) => {
                let task = Task::new(play, assignment.goal, assignment.terms);
                Mode::Scored(Box::new(Assigned { assignment, task, shown: None, took: None }))
            }
            (None, Some(terms)) => Mode::Arc(Box::new(ArcPlay::new(play, terms.clone()))),
            (None, None) => Mode::Free(play),
        };
        let mut position =
            Self { mode, turn: 0, entries: 0, assisted: false, copied: false, first_attempt: false };
        let tally = position.begin_level();
        let tally = if position.counts_from_first_action() { Tally::default() } else { tally };
        Ok((position, tally))
    }

    /// A run or a card stores its sessions itself, and some are never played.
    fn counts_from_first_action(&self) -> bool {
        !matches!(self.mode, Mode::Free(_))
    }

    pub fn arc_play(&self) -> Option<&ArcPlay> {
        if let Mode::Arc(arc) = &self.mode { Some(arc) } else { None }
    }

    /// Its boards are secret, so a review would be its player's only way to a solution.
    pub fn is_sealed(&self) -> bool {
        self.arc_play().is_some_and(|arc| arc.terms.secret_seed.is_some() && !arc.is_closed)
    }

    /// Its clock has not started, so nobody may see its board.
    pub fn is_unseen_task(&self) -> bool {
        self.assigned().is_some_and(|Assigned { shown, task, .. }| {
            shown.is_none() && !task.is_over() && task.actions() == 0
        })
    }

    pub fn revealed_seed(&self) -> Option<u64> {
        self.arc_play().filter(|arc| arc.is_closed)?.terms.secret_seed
    }

    pub fn play(&self) -> &dyn Play {
        match &self.mode {
            Mode::Free(play) => &**play,
            Mode::Arc(arc) => &*arc.play,
            Mode::Scored(scored) => scored.task.play(),
        }
    }

    pub fn assigned(&self) -> Option<&Assigned> {
        if let Mode::Scored(scored) = &self.mode { Some(scored) } else { None }
    }

    pub fn task(&self) -> Option<&Task> {
        self.assigned().map(|assigned| &assigned.task)
    }

    pub fn task_mut(&mut self) -> Option<&mut Task> {
        if let Mode::Scored(scored) = &mut self.mode { Some(&mut scored.task) } else { None }
    }

    /// Asks the rules. A task is charged for a refusal, and anything else is left as it was.
    pub fn apply(&mut self, input: &MoveInput) -> Result<Step, Refusal> {
        match &mut self.mode {
            Mode::Free(play) => play.apply(input),
            Mode::Arc(arc) => arc.play.apply(input),
            Mode::Scored(scored) => scored.task.apply(input).map(Step::Done),
        }
    }

    /// Finishes a move that answered [`Step::NeedsDeal`].
    pub fn redeal(&mut self, control: Control, deal: &Deal) -> Result<Applied, Damaged> {
        match &mut self.mode {
            Mode::Free(play) => Ok(play.redeal(control, deal)?),
            Mode::Arc(arc) => Ok(arc.play.redeal(control, deal)?),
            Mode::Scored(_) => Err(Damaged::Move(control.word().to_owned())),
        }
    }

    /// The start of `log`, and the lines still to be followed.
    pub fn start_of<'a>(catalog: &Catalog, log: &'a str) -> Result<(Self, std::str::Lines<'a>), Damaged> {
        let (opening, rest) = Opening::read(catalog, log)?;
        Ok((Self::open(catalog, &opening)?.0, rest.lines()))
    }

    /// Follows one stored line. A move gives its event.
    pub fn follow(&mut self, line: &str) -> Result<Option<Event>, Damaged> {
        Ok(self.take(&Entry::read(line)?)?.0)
    }

    fn take(&mut self, entry: &Entry) -> Result<(Option<Event>, Tally), Damaged> {
        if let Mode::Arc(arc) = &mut self.mode {
            arc.expect(entry);
        }
        let applied = match *entry {
            Entry::Reasoning(_) | Entry::Tried(_) | Entry::Note(_) => None,
            Entry::Redeal(control, ref deal) => Some(self.redeal(control, deal)?),
            Entry::Move(text) => match self.apply(&text.into()) {
                Ok(Step::Done(applied)) => Some(applied),
                _ => return Err(Damaged::Move(text.to_owned())),
            },
        };
        if let Mode::Arc(arc) = &mut self.mode {
            arc.count(entry);
        }
        let tally = match (entry, &applied) {
            (_, Some(applied)) => self.count(applied),
            (&Entry::Note(note), _) => self.note(note),
            _ => Tally::default(),
        };
        Ok((applied.map(|applied| applied.event), tally))
    }

    pub fn follow_all<'a>(mut self, lines: impl Iterator<Item = &'a str>) -> Result<Self, Damaged> {
        for line in lines {
            self.follow(line)?;
        }
        Ok(self)
    }

    /// Books a move that has just been accepted, and returns what it adds to the agent's counts.
    fn count(&mut self, applied: &Applied) -> Tally {
        self.turn += 1;
        let mut tally = self.enter();
        match applied.control {
            Some(Control::Next) => return self.begin_level(),
            // ARC's agents open with a reset, which should not cost them their first attempt.
            Some(Control::Retry) if self.arc_play().is_some_and(ArcPlay::has_taken_no_action) => {}
            Some(Control::Retry | Control::GiveUp) => self.first_attempt = false,
            Some(Control::Undo) | None => {}
        }
        tally.accepted = self.counts().into();
        if self.counts() && self.play().status() == Status::Won {
            self.first_attempt = false;
            tally.wins = 1;
            let moves = self.play().moves();
            tally.efficiency = f64::from(self.play().par().unwrap_or(moves).min(moves)) / f64::from(moves);
        }
        tally
    }

    fn note(&mut self, note: Note) -> Tally {
        match (note, &mut self.mode) {
            (Note::Hinted | Note::Forked, _) => self.assisted = true,
            (Note::Copied, _) => (self.assisted, self.copied) = (true, true),
            // Closing is no action, and even a full session must take it.
            (Note::Closed, _) => return Tally::default(),
            (Note::Sent(_) | Note::WastedReset, _) | (_, Mode::Free(_) | Mode::Arc(_)) => {}
            (Note::Refused, Mode::Scored(scored)) => scored.task.count_refusal(),
            (Note::Found(finding), Mode::Scored(scored)) => scored.task.record(finding),
            (Note::TokenLimit, Mode::Scored(scored)) => scored.task.end(Outcome::TokenLimit),
            (Note::TimeLimit, Mode::Scored(scored)) => scored.task.end(Outcome::TimeLimit),
            (Note::Expired, Mode::Scored(scored)) => scored.task.end(Outcome::Expired),
            (Note::PlanOver, Mode::Scored(scored)) => scored.task.end(Outcome::GaveUp),
            (Note::Took(millis), Mode::Scored(scored)) => scored.took = Some(millis),
            (Note::Shown(time), Mode::Scored(scored)) => {
                scored.shown = Some(time);
                // Looking is no action.
                return Tally::default();
            }
        }
        self.count_note(note)
    }

    fn count_note(&mut self, note: Note) -> Tally {
        Tally { refused: (note == Note::Refused && self.counts()).into(), ..self.enter() }
    }

    fn enter(&mut self) -> Tally {
        self.entries += 1;
        Tally { games: (self.entries == 1 && self.counts_from_first_action()).into(), ..Tally::default() }
    }

    fn begin_level(&mut self) -> Tally {
        self.assisted = self.copied;
        self.first_attempt = !self.play().deal().custom;
        Tally { games: self.counts().into(), ..Tally::default() }
    }

    /// Only a first, unassisted attempt at a dealt level counts, so that `/stats` cannot be farmed.
    fn counts(&self) -> bool {
        self.first_attempt && !self.assisted
    }
}

/// Entries that are not stored yet, and where they lead. Dropping it leaves the session as it was.
pub struct Draft {
    pub position: Position,
    pub lines: String,
    pub tally: Tally,
}

impl Draft {
    pub fn after(position: &Position) -> Self {
        Self { position: position.clone(), lines: String::new(), tally: Tally::default() }
    }

    pub fn note(&mut self, note: Note) {
        self.follow(&Entry::Note(note)).expect("no note is refused");
    }

    /// Adds an entry that the rules are known to accept.
    pub fn follow(&mut self, entry: &Entry) -> crate::error::Result<()> {
        self.tally += self.position.take(entry)?.1;
        entry.write(&mut self.lines);
        Ok(())
    }

    pub fn with(mut self, note: Note) -> Self {
        self.note(note);
        self
    }

    /// Records a note whose effect `position` has already had, through its task.
    pub fn record_note(&mut self, note: Note) {
        Entry::Note(note).write(&mut self.lines);
        self.tally += self.position.count_note(note);
    }

    /// Records a move that `position` has just accepted.
    pub fn record(&mut self, entry: &Entry, applied: &Applied) {
        entry.write(&mut self.lines);
        self.tally += self.position.count(applied);
    }
}
