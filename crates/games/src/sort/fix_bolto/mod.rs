//! Fix Bolto: sort nuts onto bolts, earn coins, and rebuild a robot.

mod levels;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::board::{Board, Notes};
use super::fingerprint::fingerprint;
use super::solver::Rules;
use super::transfer::Transfer;
use super::variant::{Moved, Variant};
use crate::{
    About, Deal, DealContext, DealError, Dice, Draw, Game, GameError, Illegal, Outlook, PlayOptions, Rated,
    Recipe, RecipeError, Rung, Search, Setup, Split, Status, Undo,
};

const BOLTS: Variant = Variant { rules: Rules::Pour, stack: "bolt", item: "nut", first: 0 };

const STARTING_COINS: u32 = 20;
const EXTRA_BOLT_PRICE: u32 = 20;
const COINS_PER_WIN: u32 = 10;
const NEAR_PAR_BONUS: u32 = 10;
/// How many moves over par still earn the bonus.
const NEAR_PAR: u32 = 2;

pub struct FixBolto;

#[derive(Clone)]
pub struct State {
    board: Board,
    level: Option<u32>,
    rung: Option<Rung>,
    par: Option<u32>,
    moves: u32,
    extra_bolt_used: bool,
    /// This level has paid its reward, in this attempt or an earlier one.
    paid: bool,
    /// A single attempt has none.
    purse: Option<Purse>,
}

/// What a session keeps from level to level, and what a win adds to it.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Purse {
    coins: u32,
    robot_parts: u32,
    score: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Move {
    #[serde(rename = "move")]
    Nuts(Transfer),
    ExtraBolt {},
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Event {
    Nuts {
        #[serde(flatten)]
        moved: Moved,
        #[serde(skip)]
        won_again: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        reward: Option<Purse>,
    },
    ExtraBolt {
        bolt: usize,
    },
}

impl Game for FixBolto {
    type Board = Board;
    type State = State;
    type Move = Move;
    type Event = Event;

    const ABOUT: &'static About = &About {
        id: "fix-bolto",
        name: "Fix Bolto",
        summary: "Sort coloured nuts onto bolts, and rebuild a robot one part per level.",
        brief: "Sort the nuts until each bolt is empty or full of one colour, in as few moves as you can. \
            The move \"0-3\" takes the top nut of bolt 0, with the nuts of that colour right under it, and \
            puts as many as fit on bolt 3, which must be empty or show that colour. You \
            have a few undos, and \"extra_bolt\" buys an empty bolt for 20 coins.",
        rules: include_str!("rules.md"),
        task_rules: include_str!("task.md"),
        is_for_points: false,
        moves: &[("0-3", r#"{"type":"move","from":0,"to":3}"#), ("extra_bolt", r#"{"type":"extra_bolt"}"#)],
        example: r#"{"level":1}"#,
        options: Variant::OPTIONS_WITH_RUNG,
    };

    fn deal(setup: &Setup, context: DealContext) -> Result<Deal<Board>, DealError> {
        let Some(board) = &setup.board else {
            let (board, par) = levels::deal(setup.level.unwrap_or(1), setup.seed);
            return Ok(Deal::of_level(setup, board, Some(par)));
        };
        let board = BOLTS.read(board, setup).map_err(DealError::refused)?;
        let outlook = BOLTS.search(&board, context.budget).outlook;
        // A board that only the extra bolt can save is still a game, though it has no par.
        if outlook == Outlook::Lost
            && BOLTS.search(&board.with_empty_stack(), context.budget).outlook == Outlook::Lost
        {
            return Err(DealError::Unsolvable);
        }
        Ok(Deal::custom(board, outlook.distance()))
    }

    fn start(deal: &Deal<Board>, previous: Option<&State>) -> State {
        State {
            board: deal.board.clone(),
            level: deal.level,
            rung: deal.rung,
            par: deal.par,
            moves: 0,
            extra_bolt_used: false,
            paid: previous
                .is_some_and(|last| (last.level, last.rung) == (deal.level, deal.rung) && last.paid),
            purse: previous
                .map_or(Some(Purse { coins: STARTING_COINS, robot_parts: 0, score: 0 }), |p| p.purse),
        }
    }

    fn legal_moves(state: &State) -> Vec<Move> {
        let extra_bolt = state.after_extra_bolt().ok().map(|_| Move::ExtraBolt {});
        BOLTS.legal_moves(&state.board).into_iter().map(Move::Nuts).chain(extra_bolt).collect()
    }

    fn play(state: &mut State, mv: Move) -> Result<Event, Illegal> {
        match mv {
            Move::Nuts(transfer) => {
                let moved = BOLTS.play(&mut state.board, transfer)?;
                state.moves += 1;
                let won = BOLTS.is_won(&state.board);
                let won_again = won && state.paid;
                Ok(Event::Nuts {
                    moved,
                    won_again,
                    reward: if won && !won_again { state.pay() } else { None },
                })
            }
            Move::ExtraBolt {} => {
                state.purse = Some(state.after_extra_bolt()?);
                state.extra_bolt_used = true;
                state.board = state.board.with_empty_stack();
                Ok(Event::ExtraBolt { bolt: state.board.stack_count() - 1 })
            }
        }
    }

    fn status(state: &State) -> Status {
        BOLTS.status(&state.board)
    }

    fn text(state: &State) -> String {
        BOLTS.text(&state.board)
    }

    fn picture(state: &State) -> String {
        BOLTS.picture(&state.board)
    }

    fn fields(state: &State, _: PlayOptions) -> impl Serialize {
        #[derive(Serialize)]
        struct Fields<'a, B> {
            bolts: B,
            capacity: usize,
            colors: u32,
            #[serde(skip_serializing_if = "Option::is_none")]
            extra_bolt_used: Option<bool>,
            #[serde(flatten)]
            purse: Option<Purse>,
            #[serde(flatten)]
            notes: Option<&'a Notes>,
        }
        let &State { ref board, extra_bolt_used, purse, .. } = state;
        Fields {
            bolts: board.named(),
            capacity: board.capacity(),
            colors: board.color_count(),
            extra_bolt_used: purse.map(|_| extra_bolt_used),
            purse,
            notes: board.notes(),
        }
    }

    fn undo(deal: &Deal<Board>) -> Undo {
        Undo::Rationed(if matches!(deal.level, Some(1..=3)) { 9 } else { 3 })
    }

    fn cost(mv: Move) -> u32 {
        matches!(mv, Move::Nuts(_)).into()
    }

    fn search(state: &State, budget: u64) -> Search<Move> {
        BOLTS.search(&state.board, budget).map(Move::Nuts)
    }

    fn heuristic(state: &State) -> i64 {
        BOLTS.heuristic(&state.board)
    }

    fn state_from_json(state: &Value) -> Option<State> {
        Some(Self::start(&Deal::custom(BOLTS.board_from_json(state)?, None), None))
    }

    fn read_level(level: Value) -> Result<Board, GameError> {
        Ok(BOLTS.read_level(level)?)
    }

    fn write_level(board: &Board) -> Value {
        Variant::write_level(board)
    }

    fn draw(recipe: &Recipe, dice: &mut Dice) -> Result<Draw<Board, Move>, RecipeError> {
        Ok(BOLTS.draw(recipe, dice).map_err(RecipeError::refused)?.map(Move::Nuts))
    }

    fn deal_rung(rung: Rung, split: Split, dice: &mut Dice) -> Option<Rated<Board, Move>> {
        Some(BOLTS.deal_rung(rung, split, dice).map(Move::Nuts))
    }

    fn backtrack(state: &State, luck: u64, budget: u64) -> Option<Vec<Move>> {
        Some(BOLTS.backtrack(&state.board, luck, budget)?.into_iter().map(Move::Nuts).collect())
    }

    fn action_cap(state: &State) -> Option<u32> {
        Some(Variant::action_cap(&state.board))
    }

    fn drop_winnings(start: &mut State) {
        start.purse = None;
    }

    fn fingerprint(board: &Board) -> u64 {
        fingerprint(board)
    }
}

impl State {
    /// The purse after buying the extra bolt.
    fn after_extra_bolt(&self) -> Result<Purse, Illegal> {
        match self.purse {
            _ if self.extra_bolt_used => Err(Illegal("this level already has its extra bolt".to_owned())),
            Some(purse) if purse.coins >= EXTRA_BOLT_PRICE => {
                Ok(Purse { coins: purse.coins - EXTRA_BOLT_PRICE, ..purse })
            }
            purse => {
                let coins = purse.map_or(0, |purse| purse.coins);
                Err(Illegal(format!("an extra bolt costs {EXTRA_BOLT_PRICE} coins and you have {coins}")))
            }
        }
    }

    fn pay(&mut self) -> Option<Purse> {
        let purse = self.purse.as_mut()?;
        // Without a proven par, the player's own count is the best that is known.
        let par = self.par.unwrap_or(self.moves);
        let reward = Purse {
            coins: COINS_PER_WIN + if self.moves <= par + NEAR_PAR { NEAR_PAR_BONUS } else { 0 },
            robot_parts: 1,
            score: 100 * self.board.color_count() * par.min(self.moves) / self.moves,
        };
        purse.coins += reward.coins;
        purse.robot_parts += reward.robot_parts;
        purse.score += reward.score;
        self.paid = true;
        Some(reward)
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nuts(transfer) => transfer.fmt(f),
            Self::ExtraBolt {} => f.write_str("extra_bolt"),
        }
    }
}

impl FromStr for Move {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        match text {
            "extra_bolt" | "extra bolt" | "extra-bolt" => Ok(Self::ExtraBolt {}),
            _ => text.parse().map(Self::Nuts),
        }
    }
}

impl Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nuts { moved, reward: Some(Purse { coins, score, .. }), .. } => {
                write!(f, "{moved} You win {coins} coins, {score} points and a part for Bolto.")
            }
            Self::Nuts { moved, won_again: true, .. } => {
                write!(f, "{moved} You win again; a level pays only once.")
            }
            Self::Nuts { moved, .. } => moved.fmt(f),
            Self::ExtraBolt { bolt } => write!(f, "Added bolt {bolt} for {EXTRA_BOLT_PRICE} coins."),
        }
    }
}
