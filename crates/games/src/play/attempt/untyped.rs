//! An attempt as a [`Play`]: its moves as text, and its position as JSON.

use std::any::Any;

use super::{Attempt, announce};
use crate::play::action::{self, Action};
use crate::{
    About, Applied, Baseline, Control, Deal, Event, Fields, Game, MoveInput, Notation, Outlook, Play,
    Refusal, Search, Status, Step, Undo,
};

impl<G: Game> Play for Attempt<G> {
    fn about(&self) -> &'static About {
        G::ABOUT
    }

    fn boxed_clone(&self) -> Box<dyn Play> {
        Box::new(self.duplicate())
    }

    fn state(&self) -> &dyn Any {
        &self.state
    }

    fn deal(&self) -> Deal<()> {
        self.deal.with_board(())
    }

    fn par(&self) -> Option<u32> {
        self.deal.par
    }

    fn status(&self) -> Status {
        match self.board_status {
            // Where undos are rationed they are part of the game, so having one is having a move.
            Status::Stuck if self.undos_left().is_some() && self.objection(Control::Undo).is_none() => {
                Status::Playing
            }
            status => status,
        }
    }

    fn moves(&self) -> u32 {
        self.moves
    }

    fn standing(&self) -> Vec<String> {
        self.standing.iter().map(ToString::to_string).collect()
    }

    fn undos_left(&self) -> Option<u32> {
        match G::undo(&self.deal) {
            Undo::Rationed(ration) if !self.options.single_attempt => Some(ration - self.undos_used),
            _ => None,
        }
    }

    fn text(&self) -> String {
        G::text(&self.state)
    }

    fn fields(&self) -> Fields<'_> {
        Box::new(G::fields(&self.state, self.options))
    }

    fn legal_moves(&self) -> Fields<'_> {
        Box::new(self.legal_actions())
    }

    fn picture(&self) -> String {
        G::picture(&self.state)
    }

    fn legal_move_texts(&self) -> Vec<String> {
        self.legal_actions().iter().map(ToString::to_string).collect()
    }

    fn notation(&self) -> Notation {
        Notation::of::<G>()
    }

    fn spell_out(&self, text: &str) -> Option<MoveInput> {
        serde_json::to_value(action::read::<G>(&text.into()).ok()?).ok().map(MoveInput)
    }

    fn apply(&mut self, input: &MoveInput) -> Result<Step, Refusal> {
        let step = match action::read::<G>(input)? {
            Action::Board(mv) => self.play(mv).map(|detail| {
                Step::Done(Applied {
                    control: None,
                    event: Event { text: mv.to_string(), detail: Box::new(detail) },
                })
            }),
            Action::Control(control) => self.control(control),
        };
        step.map_err(|illegal| self.refusal(illegal))
    }

    fn apply_plain(&mut self, text: &str) -> bool {
        text.parse().is_ok_and(|mv| self.play(mv).is_ok())
    }

    fn redeal(&mut self, control: Control, deal: &Deal) -> serde_json::Result<Applied> {
        *self = Self::of_stored(deal, self.options, Some(&self.state))?;
        Ok(announce(control, self.opening_words()))
    }

    fn concede(&mut self) {
        if self.board_status != Status::Won {
            self.board_status = Status::Lost;
        }
    }

    fn points(&self) -> Option<u64> {
        G::points(&self.state)
    }

    fn wrong_guesses(&self) -> u8 {
        G::wrong_guesses(&self.state)
    }

    fn choice_of(&self, player: Baseline) -> Vec<String> {
        player.choose::<G>(&self.state, self.moves.into())
    }

    fn action_cap(&self) -> Option<u32> {
        G::action_cap(&self.state)
    }

    fn adopt_budget(&mut self, left: u32, cap: u32) {
        G::adopt_budget(&mut self.state, left, cap);
    }

    fn search(&self, budget: u64) -> Search<String> {
        let outlook = match G::status(&self.state) {
            Status::Won => Outlook::Win(Vec::new()),
            Status::Lost => Outlook::Lost,
            Status::Playing | Status::Stuck => {
                return G::search(&self.state, budget).map(|mv| mv.to_string());
            }
        };
        Search { outlook, states: 0 }
    }

    fn earlier(&self, steps: usize) -> Option<Box<dyn Play>> {
        let mut earlier = self.duplicate();
        earlier.take_back(steps)?;
        Some(Box::new(earlier))
    }
}
