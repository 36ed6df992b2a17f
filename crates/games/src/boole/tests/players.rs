//! The reference player, and the greedy one that it must beat.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::*;
use crate::Outlook;

fn reference(state: &State) -> Option<Move> {
    Boole::search(state, 0).outlook.best_move().copied()
}

fn greedy(state: &State) -> Option<Move> {
    Boole::legal_moves(state).into_iter().min_by_key(|&mv| {
        let mut next = state.clone();
        Boole::play(&mut next, mv).unwrap();
        Reverse(Boole::heuristic(&next))
    })
}

/// The score, and the initials of the moves.
fn game(mode: Mode, seed: u64, limit: usize, player: fn(&State) -> Option<Move>) -> (u64, String) {
    let (mut state, mut initials) = (start(mode, seed), String::new());
    while initials.len() < limit
        && let Some(mv) = player(&state)
    {
        Boole::play(&mut state, mv).unwrap();
        initials += &mv.to_string()[..1];
    }
    (state.position.score, initials)
}

/// Benchmark scores rest on these.
#[test]
fn reference_games_are_pinned() {
    let line = |mode: Mode| {
        let (score, initials) = game(mode, 1, 60, reference);
        format!("{} {score} {initials}\n", mode.id())
    };
    insta::assert_snapshot!("reference", Mode::ALL.map(line).concat());
}

#[test]
fn an_estimate_ranks_every_legal_move_from_what_is_visible() {
    let mut state = start(Mode::Gauntlet, 5);
    for _ in 0..20 {
        let search = Boole::search(&state, 0);
        assert_eq!(search, Boole::search(&Boole::state_from_json(&fields(&state)).unwrap(), u64::MAX));
        let Outlook::Estimate(ranked) = search.outlook else { panic!("a game of chance is estimated") };
        let legal = Boole::legal_moves(&state);
        assert!(ranked.len() == legal.len() && legal.iter().all(|mv| ranked.iter().any(|(m, _)| m == mv)));
        assert!(ranked.is_sorted_by(|a, b| a.1 >= b.1));
        Boole::play(&mut state, ranked[0].0).unwrap();
    }
}

#[test]
#[ignore = "plays 3,200 games; .ci/run runs it"]
fn slow_the_reference_beats_greedy_in_every_mode() {
    const SEEDS: u64 = 200;
    println!("| Mode | Greedy | Reference | Ratio | Seeds won |\n| --- | --- | --- | --- | --- |");
    for mode in Mode::ALL {
        let pair = |seed| [greedy, reference].map(|player| game(mode, seed, 500, player).0);
        let scores: Vec<[u64; 2]> = (0..SEEDS).into_par_iter().map(pair).collect();
        let [theirs, ours] =
            [0, 1].map(|i| scores.iter().map(|pair| pair[i]).sum::<u64>() as f64 / SEEDS as f64);
        let won = scores.iter().filter(|[theirs, ours]| ours > theirs).count();
        println!("| `{}` | {theirs:.0} | {ours:.0} | {:.2}× | {won} |", mode.id(), ours / theirs);
        assert!(ours > 1.3 * theirs && won > 120, "{mode:?}");
    }
}
