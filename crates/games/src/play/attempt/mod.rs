//! Undo, retry, next and giving up, written once around any [`Game`].

mod untyped;

use std::sync::Arc;

use super::Said;
use super::action::Action;
use crate::words::either;
use crate::{
    Applied, Control, Deal, Event, Game, Illegal, MAX_LEVEL, Play, PlayOptions, Refusal, RefusalCode, Rung,
    Setup, Status, Step, Undo,
};

/// Undo replays the moves since a checkpoint, so a position is kept this often.
const CHECKPOINT_EVERY: usize = 64;
/// How many legal moves a refusal offers.
const SUGGESTIONS: usize = 4;

pub struct Attempt<G: Game> {
    deal: Arc<Deal<G::Board>>,
    options: PlayOptions,
    state: G::State,
    /// The board moves that stand, aids included.
    standing: Vec<G::Move>,
    /// Where the attempt before this one stopped, from which its start can be made again.
    previous: Option<Arc<G::State>>,
    checkpoint: Option<Arc<Checkpoint<G::State>>>,
    moves: u32,
    undos_used: u32,
    /// The game's status, or `Lost` after giving up. It is asked for several times per move.
    board_status: Status,
}

struct Checkpoint<S> {
    state: S,
    /// How many standing moves led here.
    depth: usize,
    earlier: Option<Arc<Self>>,
}

impl<G: Game> Attempt<G> {
    pub fn of_stored(
        deal: &Deal,
        options: PlayOptions,
        previous: Option<&G::State>,
    ) -> serde_json::Result<Self> {
        let board = serde_json::from_str(deal.board.get())?;
        Ok(Self::new(Arc::new(deal.with_board(board)), options, previous))
    }

    fn new(deal: Arc<Deal<G::Board>>, options: PlayOptions, previous: Option<&G::State>) -> Self {
        let mut state = G::start(&deal, previous);
        if options.single_attempt {
            G::drop_winnings(&mut state);
        }
        // Only undo needs the start again.
        let previous = previous.filter(|_| G::undo(&deal) != Undo::Never).cloned().map(Arc::new);
        let (standing, board_status) = (Vec::new(), G::status(&state));
        Self {
            deal,
            options,
            state,
            standing,
            previous,
            checkpoint: None,
            moves: 0,
            undos_used: 0,
            board_status,
        }
    }

    fn checkpoint_depth(&self) -> usize {
        self.checkpoint.as_ref().map_or(0, |checkpoint| checkpoint.depth)
    }

    fn duplicate(&self) -> Self {
        // A copy is made in order to move, and growing a full list would double it.
        let mut standing = Vec::with_capacity(self.standing.len() + 1);
        standing.extend(&self.standing);
        Self {
            deal: self.deal.clone(),
            state: self.state.clone(),
            standing,
            previous: self.previous.clone(),
            checkpoint: self.checkpoint.clone(),
            ..*self
        }
    }

    /// Why the board takes no more moves, if it does not.
    fn ending(&self) -> Option<&'static str> {
        match self.board_status {
            Status::Playing | Status::Stuck => None,
            Status::Won => Some("this level is already won"),
            Status::Lost => Some("this attempt is over"),
        }
    }

    /// Why `control` is not allowed now, if it is not.
    fn objection(&self, control: Control) -> Option<&'static str> {
        match control {
            Control::GiveUp => self.ending(),
            _ if self.options.single_attempt => Some("this is a single attempt, without undo, retry or next"),
            Control::Retry => None,
            Control::Next if self.next_setup().is_none() => Some("no level follows this board"),
            Control::Next => (self.board_status != Status::Won).then_some("next comes only after a win"),
            Control::Undo => match G::undo(&self.deal) {
                Undo::Never => Some("this game has no undo"),
                Undo::Rationed(ration) if self.undos_used >= ration => Some("no undo is left on this level"),
                _ if self.moves == 0 => Some("there is no move to undo"),
                Undo::Rationed(_) => self.ending(),
                Undo::Free => self.ending().filter(|_| self.board_status == Status::Lost),
            },
        }
    }

    /// The next level or rung, with the same seed.
    fn next_setup(&self) -> Option<Setup> {
        let level = self.deal.level.filter(|&level| level < MAX_LEVEL).map(|level| level + 1);
        let rung = self.deal.rung.filter(|&rung| rung < Rung::TOP).map(|rung| u32::from(rung.number()) + 1);
        level.or(rung).map(|_| Setup { level, rung, seed: self.deal.seed, ..Setup::default() })
    }

    fn allows(&self, mv: G::Move) -> bool {
        !self.options.single_attempt || G::cost(mv) > 0
    }

    fn board_moves(&self) -> Vec<G::Move> {
        if self.ending().is_none() { G::legal_moves(&self.state) } else { Vec::new() }
    }

    fn legal_actions(&self) -> Vec<Action<G::Move>> {
        let controls = [Control::Undo, Control::Next, Control::Retry];
        let controls = controls.into_iter().filter(|&control| self.objection(control).is_none());
        let board = self.board_moves();
        let mut actions = Vec::with_capacity(board.len() + 3);
        actions.extend(board.into_iter().filter(|&mv| self.allows(mv)).map(Action::Board));
        actions.extend(controls.map(Action::Control));
        actions
    }

    fn play(&mut self, mv: G::Move) -> Result<G::Event, Illegal> {
        if let Some(ending) = self.ending() {
            return Err(Illegal(ending.to_owned()));
        }
        if !self.allows(mv) {
            return Err(Illegal(format!("this is a single attempt, without {mv}")));
        }
        let event = G::play(&mut self.state, mv)?;
        self.board_status = G::status(&self.state);
        self.moves += G::cost(mv);
        self.standing.push(mv);
        let depth = self.standing.len();
        if depth >= self.checkpoint_depth() + CHECKPOINT_EVERY && G::undo(&self.deal) != Undo::Never {
            let earlier = self.checkpoint.take();
            self.checkpoint = Some(Arc::new(Checkpoint { state: self.state.clone(), depth, earlier }));
        }
        Ok(event)
    }

    fn control(&mut self, control: Control) -> Result<Step, Illegal> {
        if let Some(objection) = self.objection(control) {
            return Err(Illegal(objection.to_owned()));
        }
        let sentence = match control {
            Control::Next => return Ok(Step::NeedsDeal(control, self.next_setup().unwrap_or_default())),
            Control::Retry if self.deal.drawn => {
                let mode = self.deal.mode.as_deref().map(str::to_owned);
                return Ok(Step::NeedsDeal(control, Setup { mode, ..Setup::default() }));
            }
            Control::Retry => {
                *self = Self::new(self.deal.clone(), self.options, Some(&self.state));
                self.opening_words()
            }
            Control::Undo => {
                self.undos_used += 1;
                self.take_back(1).map(|mv| format!("Took back {mv}.")).unwrap_or_default()
            }
            Control::GiveUp => {
                self.concede();
                "You gave up.".to_owned()
            }
        };
        Ok(Step::Done(announce(control, sentence)))
    }

    fn opening_words(&self) -> String {
        match (self.deal.level, self.deal.rung) {
            (Some(level), _) => format!("Level {level} begins."),
            (None, Some(rung)) => format!("Rung {rung} begins."),
            (None, None) => "The game begins.".to_owned(),
        }
    }

    /// Removes the last `steps` moves that count, rebuilds the position, and returns the earliest of them.
    fn take_back(&mut self, steps: usize) -> Option<G::Move> {
        let mut taken = None;
        for _ in 0..steps {
            let index = self.standing.iter().rposition(|&mv| G::cost(mv) > 0)?;
            self.moves -= G::cost(*taken.insert(self.standing.remove(index)));
            while self.checkpoint_depth() > index {
                self.checkpoint = self.checkpoint.take()?.earlier.clone();
            }
        }
        self.state = match &self.checkpoint {
            Some(checkpoint) => checkpoint.state.clone(),
            None => G::start(&self.deal, self.previous.as_deref()),
        };
        for &mv in &self.standing[self.checkpoint_depth()..] {
            G::play(&mut self.state, mv)
                .expect("a standing move is legal, and an aid is legal a move earlier");
        }
        self.board_status = G::status(&self.state);
        taken
    }

    fn refusal(&self, Illegal(reason): Illegal) -> Refusal {
        let legal = self.legal_actions();
        let advice = match legal.len() {
            0 => None,
            1..=SUGGESTIONS => Some(format!("{} would work", either(&legal))),
            _ => Some(format!("{} would work, among others", either(&legal[..SUGGESTIONS]))),
        };
        Refusal { reason, advice, code: RefusalCode::IllegalMove }
    }
}

fn announce(control: Control, sentence: String) -> Applied {
    let event = Event { text: control.word().to_owned(), detail: Box::new(Said { sentence }) };
    Applied { control: Some(control), event }
}
