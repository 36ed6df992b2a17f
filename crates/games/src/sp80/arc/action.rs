//! ARC's actions as moves of sp80, and the frames that it answers with.

use super::{Frame, animation};
use crate::sp80::board::FRAME;
use crate::sp80::frame::frame;
use crate::sp80::geometry::Direction;
use crate::sp80::moves::{Move, Pixel};
use crate::sp80::state::State;
use crate::{Play, Status};

/// ARC's actions, in the order of their numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Up,
    Down,
    Left,
    Right,
    Launch,
    Click {
        x: u16,
        y: u16,
    },
    /// It only spends an action of the budget.
    Wait,
}

impl Action {
    /// The short text of the move that it is on this board.
    pub fn move_on(self, play: &dyn Play) -> String {
        let slide = |direction| Move::Slide { direction };
        // No piece can lie at the spouts' edge.
        let empty = if state(play).board.is_turned() { FRAME as u16 - 1 } else { 0 };
        let mv = match self {
            Self::Up => slide(Direction::Up),
            Self::Down => slide(Direction::Down),
            Self::Left => slide(Direction::Left),
            Self::Right => slide(Direction::Right),
            Self::Launch => Move::Launch,
            Self::Click { x, y } => Move::Click(Pixel { x, y }),
            Self::Wait => Move::Click(Pixel { x: empty, y: empty }),
        };
        mv.to_string()
    }
}

/// The water of a launch, if there was one, and then the board unless the last level is won.
pub fn frames(launched_from: Option<&dyn Play>, now: &dyn Play) -> Vec<Frame> {
    let flowed_from =
        launched_from.map(state).filter(|before| before.launches_left > 0 && before.actions_left > 1);
    let mut frames = flowed_from.map(animation::launch).unwrap_or_default();
    frames.extend((now.status() != Status::Won).then(|| frame(state(now))));
    frames
}

fn state(play: &dyn Play) -> &State {
    play.state().downcast_ref().expect("ARC plays only sp80")
}
