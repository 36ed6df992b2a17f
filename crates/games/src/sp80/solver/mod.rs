//! The fewest actions to a win.
//!
//! A layout costs at least its slides, a click for each moved piece but the selected one, and the launch.
//! The cheapest winning layouts give a lower bound, and playing one of them through the rules meets it.

mod layouts;
mod places;
mod reach;
mod table;

use self::layouts::{Explorer, Family, Wanted};
use self::reach::Reach;
use super::geometry::Point;
use super::moves::Move;
use super::state::State;
use crate::{Outlook, Search, Status};

/// A flow counts as one state, and as one more for so many heads, so that a budget bounds the time.
const HEADS_PER_STATE: u64 = 40;
/// What selecting and sliding one piece counts as.
const STATES_PER_ERRAND: u64 = 16;

/// The budget ran out.
struct Spent;

struct Meter {
    states: u64,
    budget: u64,
}

impl Meter {
    fn new(budget: u64) -> Self {
        Self { states: 0, budget }
    }

    fn spend(&mut self, states: u64) -> Result<(), Spent> {
        self.states += states;
        if self.states > self.budget { Err(Spent) } else { Ok(()) }
    }
}

pub fn search(state: &State, budget: u64) -> Search<Move> {
    let mut meter = Meter::new(budget);
    let outlook = solve(state, &mut meter).unwrap_or(Outlook::Unknown);
    Search { outlook, states: meter.states.min(budget) }
}

fn reaches(state: &State) -> Vec<Reach> {
    (0..state.layout.len()).map(|piece| Reach::of(state, piece)).collect()
}

fn solve(state: &State, meter: &mut Meter) -> Result<Outlook<Move>, Spent> {
    if state.status == Status::Won {
        return Ok(Outlook::Win(Vec::new()));
    }
    // The launch takes an action, and must leave one.
    let spare = u32::from(state.actions_left).checked_sub(2);
    let Some(spare) = spare.filter(|_| state.status == Status::Playing && state.launches_left > 0) else {
        return Ok(Outlook::Lost);
    };
    meter.spend(1)?;
    let reaches = reaches(state);
    let families = cheapest(state, &reaches, spare, meter)?;
    for family in &families {
        if let Some(win) = finish(state, &errands(family, &reaches), &reaches, meter)? {
            return Ok(Outlook::Win(win));
        }
    }
    Ok(if families.is_empty() { Outlook::Lost } else { Outlook::Unknown })
}

/// The winning families of the least cost, if that is within `spare`.
fn cheapest(state: &State, reaches: &[Reach], spare: u32, meter: &mut Meter) -> Result<Vec<Family>, Spent> {
    // A deal asks about the opening alone, and should not wait for a table.
    let is_under_way = state.actions_left < state.board.action_budget;
    if is_under_way
        && meter.budget >= table::STATES
        && let Some(wins) = table::wins(&state.board, reaches)
    {
        let costs: Vec<u32> = wins.iter().map(|family| family.cost(reaches)).collect();
        let least = costs.iter().copied().min().filter(|&least| least <= spare);
        let cheapest = wins.iter().zip(costs).filter(|&(_, cost)| Some(cost) == least);
        return Ok(cheapest.map(|(family, _)| family.clone()).collect());
    }
    let (mut explorer, mut bound) = (Explorer::new(&state.board, reaches, meter), 0);
    loop {
        let families = explorer.find(Wanted::Cheapest(bound))?;
        if !families.is_empty() || !explorer.was_cut || bound == spare {
            return Ok(families);
        }
        bound = spare.min(bound + 2);
    }
}

/// A piece that must move, and the equally cheap places where it may go.
#[derive(Clone)]
struct Errand {
    piece: usize,
    places: Vec<Point>,
}

fn errands(family: &Family, reaches: &[Reach]) -> Vec<Errand> {
    let pieces = family.places().zip(reaches).enumerate();
    let errands = pieces.filter_map(|(piece, (places, reach))| {
        let least = places.clone().map(|place| reach.cost(place)).min().filter(|&least| least > 0)?;
        let places = places.filter(|&place| reach.cost(place) == least).map(|place| place.cell()).collect();
        Some(Errand { piece, places })
    });
    errands.collect()
}

/// Plays the errands and the launch through the rules, in some order in which each piece can be selected.
fn finish(
    state: &State,
    errands: &[Errand],
    reaches: &[Reach],
    meter: &mut Meter,
) -> Result<Option<Vec<Move>>, Spent> {
    if errands.is_empty() {
        let wins = after(state, &[Move::Launch]).is_some_and(|end| end.status == Status::Won);
        return Ok(wins.then(|| vec![Move::Launch]));
    }
    // The selected piece saves its click only by going first.
    let first = errands.iter().position(|errand| state.selected == Some(errand.piece));
    for index in first.map_or(0..errands.len(), |first| first..first + 1) {
        let mut rest = errands.to_vec();
        let Errand { piece, places } = rest.remove(index);
        // A failed launch selects a piece too, and perhaps one that no click can reach.
        let select = first.is_none().then(|| state.click_on(piece).map_or(Move::Launch, Move::Click));
        for place in places {
            meter.spend(STATES_PER_ERRAND)?;
            let route = reaches[piece].route(place).into_iter();
            let slides = route.map(|way| Move::Slide { direction: state.board.turn_direction(way) });
            let moves: Vec<Move> = select.into_iter().chain(slides).collect();
            if let Some(next) = after(state, &moves).filter(|next| next.selected == Some(piece))
                && let Some(end) = finish(&next, &rest, reaches, meter)?
            {
                return Ok(Some([moves, end].concat()));
            }
        }
    }
    Ok(None)
}

fn after(state: &State, moves: &[Move]) -> Option<State> {
    let mut state = state.clone();
    moves.iter().all(|&mv| state.play(mv).is_ok()).then_some(state)
}
