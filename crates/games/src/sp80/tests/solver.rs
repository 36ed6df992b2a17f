use std::collections::{HashSet, VecDeque};

use super::*;
use crate::{Outlook, SEARCH_BUDGET};

/// Breadth first over actions. Coming to a position later, with no more launches, is never better.
fn plain_distance(start: &State) -> Option<u32> {
    let (mut queue, mut seen) = (VecDeque::from([(start.clone(), 1)]), HashSet::new());
    while let Some((state, distance)) = queue.pop_front() {
        for mv in state.legal_moves() {
            let mut next = state.clone();
            next.play(mv).unwrap();
            match next.status {
                Status::Won => return Some(distance),
                Status::Playing if seen.insert((next.layout.clone(), next.selected, next.launches_left)) => {
                    queue.push_back((next, distance + 1));
                }
                _ => {}
            }
        }
    }
    None
}

#[test]
fn the_solver_agrees_with_a_plain_search_with_and_without_its_table() {
    let (mut wins, mut losses) = (0, 0);
    for (level, seed) in [1, 2, 3, 4, 5, 6].into_iter().flat_map(|level| [(level, None), (level, Some(1))]) {
        let ((board, win), mut dice) = (generator::level(level, seed), Dice::new("near", &[level.into()]));
        let mut near = State::new(board);
        win[..win.len() - 3].iter().for_each(|&mv| drop(near.play(mv)));
        for strays in 0..4 {
            let mut state = near.clone();
            for _ in 0..strays {
                let moves = state.legal_moves();
                state.play(moves[dice.below(moves.len() - 1)]).unwrap();
            }
            (state.actions_left, state.launches_left) = (5, 2);
            let expected = plain_distance(&state);
            *if expected.is_some() { &mut wins } else { &mut losses } += 1;
            for budget in [SEARCH_BUDGET - 1, SEARCH_BUDGET] {
                let outlook = Sp80::search(&state, budget).outlook;
                assert_ne!(outlook, Outlook::Unknown);
                assert_eq!(outlook.distance(), expected, "{}", Sp80::text(&state));
            }
        }
    }
    assert!(wins > 20 && losses > 0, "{wins} wins, {losses} losses");
}

#[test]
fn a_win_needs_a_launch_and_an_action_to_spare() {
    let state = State::new(generator::level(1, None).0);
    let outlook = |actions_left, launches_left, budget| {
        Sp80::search(&State { actions_left, launches_left, ..state.clone() }, budget).outlook
    };
    assert_eq!(outlook(6, 1, 1000).distance(), Some(5));
    assert_eq!([outlook(5, 1, 1000), outlook(6, 0, 1000)], [Outlook::Lost, Outlook::Lost]);
    assert_eq!(outlook(6, 1, 0), Outlook::Unknown);
}

#[test]
fn a_covered_piece_leaves_the_optimum_unknown_unless_it_is_selected() {
    let cups = [cup(2, 13, "up"), cup(6, 13, "up"), cup(12, 13, "up")];
    let mut state = start(json!({"cups": cups, "pieces": [spout_bar(11, 6, 4, 2), bar(11, 6, 3)]}));
    assert_eq!(Sp80::search(&state, 100_000).outlook, Outlook::Unknown);
    state.selected = Some(1);
    assert_eq!(Sp80::search(&state, 100_000).outlook.distance(), Some(8));
}
