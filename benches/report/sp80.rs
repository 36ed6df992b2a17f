//! sp80 on one thread: actions against the original engine's rate, and dealing a never-seen level.

use std::time::Instant;

use anyhow::{Result, bail, ensure};
use parlor::{Puzzle, Setup, Solution, Status};

use crate::{Row, median};

/// Actions a second of the original engine, on this kind of machine.
const ORIGINAL: f64 = 8_000.0;
const ROUNDS: usize = 10_000;

pub fn run() -> Result<Vec<Row>> {
    Ok(vec![actions()?, deals()?])
}

/// Each game is a failed launch and then a shortest win.
fn actions() -> Result<Row> {
    let mut games = Vec::new();
    for level in 1..=6 {
        let opening = Puzzle::level("sp80", level)?;
        let Solution::Shortest(win) = opening.solve(1_000_000) else { bail!("level {level} has no win") };
        games.push((opening, [vec!["launch".to_owned()], win].concat()));
    }
    let started = Instant::now();
    for (opening, moves) in games.iter().cycle().take(ROUNDS * games.len()) {
        let mut puzzle = opening.clone();
        puzzle.play_all(moves)?;
        ensure!(puzzle.status() == Status::Won, "a win was not repeated");
    }
    let actions = ROUNDS * games.iter().map(|(_, moves)| moves.len()).sum::<usize>();
    let rate = actions as f64 / started.elapsed().as_secs_f64();
    Ok(Row {
        work: "Play sp80 levels 1 to 6, with two launches a game".to_owned(),
        measured: format!("{rate:.0} actions/s; the original makes {ORIGINAL:.0}"),
        ratio: format!("{:.0}×", rate / ORIGINAL),
    })
}

fn deals() -> Result<Row> {
    let mut millis = Vec::new();
    for (seed, level) in (0..220).zip((1..=11).cycle()) {
        let setup = Setup::builder().level(level).seed(seed).build();
        let started = Instant::now();
        ensure!(Puzzle::new("sp80", &setup)?.par().is_some(), "a level has no par");
        millis.push(started.elapsed().as_secs_f64() * 1e3);
    }
    let (slowest, median) = (millis.iter().copied().fold(0.0, f64::max), median(millis));
    Ok(Row {
        work: "Deal a never-seen sp80 level (1 to 11) with its par, median".to_owned(),
        measured: format!("{median:.1} ms; the slowest took {slowest:.0} ms"),
        ratio: String::new(),
    })
}
