//! Everything that follows from a log.

use super::Assigned;
use super::arc::Played;
use super::log::{Damaged, Entry, Note, Opening};
use crate::store::Tally;
use parlor_games::{
    Applied, Catalog, Control, Deal, Event, MoveInput, Outcome, Play, Refusal, Status, Step, Task,
};

#[derive(Clone)]
enum Mode {
    Free(Box<dyn Play>),
    Scored(Box<Assigned>),
}

#[derive(Clone)]
pub struct Progress {
    mode: Mode,
    /// If the session is an ARC play.
    played: Option<Box<Played>>,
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

impl Progress {
    pub fn open(catalog: &Catalog, opening: &Opening) -> Result<(Self, Tally), Damaged> {
        let play = catalog.find(&opening.game)?.begin(&opening.deal, opening.options)?;
        let mode = match opening.task {
            Some(assignment) => {
                let task = Task::new(play, assignment.goal, assignment.rule_set);
                Mode::Scored(Box::new(Assigned { assignment, task, shown: None, took: None }))
            }
            None => Mode::Free(play),
        };
        let played = opening.arc.clone().map(Played::new).transpose()?.map(Box::new);
        let mut progress =
            Self { mode, played, turn: 0, entries: 0, assisted: false, copied: false, first_attempt: false };
        let tally = progress.begin_level();
        let tally = if progress.counts_from_first_action() { Tally::default() } else { tally };
        Ok((progress, tally))
    }

    /// A run or a card stores its sessions itself, and some are never played.
    fn counts_from_first_action(&self) -> bool {
        self.task().is_some() || self.played.is_some()
    }

    pub fn played(&self) -> Option<&Played> {
        self.played.as_deref()
    }

    pub fn play(&self) -> &dyn Play {
        match &self.mode {
            Mode::Free(play) => &**play,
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
            Mode::Scored(scored) => scored.task.apply(input).map(Step::Done),
        }
    }

    /// Finishes a move that answered [`Step::NeedsDeal`].
    pub fn redeal(&mut self, control: Control, deal: &Deal) -> Result<Applied, Damaged> {
        match &mut self.mode {
            Mode::Free(play) => Ok(play.redeal(control, deal)?),
            Mode::Scored(_) => Err(Damaged::Move(control.word().to_owned())),
        }
    }

    /// The start of `log`, and the lines still to be followed.
    pub fn start_of<'a>(catalog: &Catalog, log: &'a str) -> Result<(Self, std::str::Lines<'a>), Damaged> {
        let (opening, rest) = Opening::read(log)?;
        Ok((Self::open(catalog, &opening)?.0, rest.lines()))
    }

    /// Follows one stored line. A move gives its event.
    pub fn follow(&mut self, line: &str) -> Result<Option<Event>, Damaged> {
        Ok(self.take(&Entry::read(line)?)?.0)
    }

    fn take(&mut self, entry: &Entry) -> Result<(Option<Event>, Tally), Damaged> {
        if let Some(played) = &mut self.played {
            played.follow(entry)?;
        }
        let applied = match *entry {
            Entry::Reasoning(_) | Entry::Tried(_) => return Ok((None, Tally::default())),
            Entry::Note(note) => return Ok((None, self.note(note))),
            Entry::Redeal(control, ref deal) => self.redeal(control, deal)?,
            Entry::Move(text) => match self.apply(&text.into()) {
                Ok(Step::Done(applied)) => applied,
                _ => return Err(Damaged::Move(text.to_owned())),
            },
        };
        let tally = self.count(&applied);
        Ok((Some(applied.event), tally))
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
            Some(Control::Retry) if self.played().is_some_and(Played::has_taken_no_action) => {}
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
            (Note::Sent(_) | Note::WastedReset, _) | (_, Mode::Free(_)) => {}
            (Note::Refused, Mode::Scored(scored)) => scored.task.count_refusal(),
            (Note::Found(finding), Mode::Scored(scored)) => scored.task.record(finding),
            (Note::TokenLimit, Mode::Scored(scored)) => scored.task.end(Outcome::TokenLimit),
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
    pub progress: Progress,
    pub lines: String,
    pub tally: Tally,
}

impl Draft {
    pub fn after(progress: &Progress) -> Self {
        Self { progress: progress.clone(), lines: String::new(), tally: Tally::default() }
    }

    pub fn note(&mut self, note: Note) {
        self.follow(&Entry::Note(note)).expect("no note is refused");
    }

    /// Adds an entry that the rules are known to accept.
    pub fn follow(&mut self, entry: &Entry) -> super::Result<()> {
        self.tally += self.progress.take(entry)?.1;
        entry.write(&mut self.lines);
        Ok(())
    }

    pub fn with(mut self, note: Note) -> Self {
        self.note(note);
        self
    }

    /// Records a note whose effect `progress` has already had, through its task.
    pub fn record_note(&mut self, note: Note) {
        Entry::Note(note).write(&mut self.lines);
        self.tally += self.progress.count_note(note);
    }

    /// Records a move that `progress` has just accepted.
    pub fn record(&mut self, entry: &Entry, applied: &Applied) {
        entry.write(&mut self.lines);
        self.tally += self.progress.count(applied);
    }
}
