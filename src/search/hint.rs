//! A best move, or the way back to a position that has one.

use parlor_games::words::plural;
use parlor_games::{MoveInput, Outlook, Play, Status, Step};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Default, Serialize, JsonSchema)]
pub struct Hint {
    /// A best move, ready to send
    pub r#move: Option<MoveInput>,
    /// The fewest moves that win from here, that one included
    pub moves_to_win: Option<u32>,
    /// Where no win is left: how many moves to take back to have one again
    go_back: Option<usize>,
    /// Where no win is left: a legal move that counts as none and brings one back, such as `extra_bolt`
    #[serde(skip_serializing_if = "Option::is_none")]
    aid: Option<String>,
    /// The search gave up, which proves nothing
    unknown: bool,
    /// The move comes from a strong player, not from a proof
    estimate: bool,
    pub message: String,
    /// One of its searches gave up, so a larger budget might say more.
    #[serde(skip)]
    pub(super) ran_out: bool,
}

impl Hint {
    pub fn gives_help(&self) -> bool {
        self.r#move.is_some() || self.go_back.is_some() || self.aid.is_some()
    }
}

pub(super) fn hint_for(play: &dyn Play, budget: u64) -> Hint {
    let say = |message: &str| Hint { message: message.to_owned(), ..Hint::default() };
    match play.status() {
        Status::Won => return Hint { moves_to_win: Some(0), ..say("This level is won.") },
        Status::Lost => return say("This attempt is over; retry to start again."),
        _ => {}
    }
    match play.search(budget).outlook {
        Outlook::Win(path) => Hint {
            r#move: play.spell_out(&path[0]),
            moves_to_win: Some(path.len() as u32),
            ..say(&format!("Play {}; the win is {} move{} away.", path[0], path.len(), plural(path.len())))
        },
        Outlook::Estimate(moves) => Hint {
            r#move: play.spell_out(&moves[0].0),
            estimate: true,
            ..say(&format!("Play {}; it promises the most points, by an estimate.", moves[0].0))
        },
        Outlook::Unknown => {
            Hint { unknown: true, ran_out: true, ..say("No best move is known: the search gave up.") }
        }
        Outlook::Lost => {
            let (go_back, ran_out) = steps_back_to_a_win(play, budget);
            let can_undo = |steps| {
                play.legal_move_texts().iter().any(|mv| mv == "undo")
                    && play.undos_left().is_none_or(|left| left as usize >= steps)
            };
            let (aid, aid_ran_out) = aid_to_a_win(play, budget);
            let way_on = match (go_back, &aid) {
                (Some(steps), _) if can_undo(steps) => {
                    format!("undo {steps} move{} to have one again", plural(steps))
                }
                (_, Some(aid)) => format!("play {aid} to have one"),
                (Some(steps), None) => {
                    format!("the last was {steps} move{} ago, too far to undo, so retry", plural(steps))
                }
                (None, None) => "going back finds none either".to_owned(),
            };
            let verdict = say(&format!("This board, as it is, has no win left; {way_on}."));
            Hint { go_back, aid, ran_out: ran_out || aid_ran_out, ..verdict }
        }
    }
}

/// A search leaves out the moves that count as none. This tries them, and also tells whether a search gave up.
fn aid_to_a_win(play: &dyn Play, budget: u64) -> (Option<String>, bool) {
    let mut ran_out = false;
    let aid = play.legal_move_texts().into_iter().find(|text| {
        let mut aided = play.boxed_clone();
        let step = aided.apply(&text.as_str().into());
        let is_on_board = matches!(step, Ok(Step::Done(applied)) if applied.control.is_none());
        is_on_board && aided.moves() == play.moves() && {
            let outlook = aided.search(budget).outlook;
            ran_out |= outlook == Outlook::Unknown;
            outlook.distance().is_some()
        }
    });
    (aid, ran_out)
}

/// Whatever led to a winnable position was winnable too, so the boundary can be found by halving. It also
/// tells whether a search gave up.
fn steps_back_to_a_win(play: &dyn Play, budget: u64) -> (Option<usize>, bool) {
    // A share of the budget each, so that all the probes together cost no more than one search.
    let (budget, mut ran_out) = (budget / u64::from(play.moves().max(1).ilog2() + 2), false);
    let candidates: Vec<usize> = (1..=play.moves() as usize).collect();
    let lost = candidates.partition_point(|&steps| {
        let outlook = play.earlier(steps).map(|earlier| earlier.search(budget).outlook);
        ran_out |= outlook == Some(Outlook::Unknown);
        outlook.is_some_and(|outlook| outlook.distance().is_none())
    });
    (play.earlier(lost + 1).map(|_| lost + 1), ran_out)
}
