//! Boole's moves a second on one thread, through the library, against the original's.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use parlor::{Puzzle, Setup, Status};

use crate::{Row, median};

/// Measured once on this kind of machine, since the original is not part of this project.
const ORIGINAL_MOVES_A_SECOND: f64 = 44_000.0;
const MODES: [&str; 8] = ["crumb", "trit", "nibble", "pentad", "hexad", "ascii", "byte", "gauntlet"];

/// An opening, and moves that are legal from it.
type Recording = (Puzzle, Vec<&'static str>);

pub fn run() -> Result<Vec<Row>> {
    let games: Vec<Recording> =
        (0..2000).zip(MODES.into_iter().cycle()).map(record).collect::<Result<_>>()?;
    let rate = median((0..15).map(|_| replay(&games)).collect::<Result<_>>()?);
    Ok(vec![Row {
        work: "Replay Boole games of all modes on one thread".to_owned(),
        measured: format!("{:.1} million moves a second; the original makes 44,000", rate / 1e6),
        ratio: format!("{:.0}×", rate / ORIGINAL_MOVES_A_SECOND),
    }])
}

/// Plays round the compass until the grid jams.
fn record((seed, mode): (u64, &str)) -> Result<Recording> {
    let mut setup = Setup::default();
    (setup.mode, setup.seed) = (Some(mode.to_owned()), Some(seed));
    let opening = Puzzle::new("boole", &setup)?;
    let (mut puzzle, mut moves) = (opening.clone(), Vec::new());
    for mv in ["left", "down", "right", "up"].into_iter().cycle() {
        if puzzle.status() != Status::Playing {
            break;
        }
        if puzzle.play(mv).is_ok() {
            moves.push(mv);
        }
    }
    Ok((opening, moves))
}

fn replay(games: &[Recording]) -> Result<f64> {
    let (started, mut count) = (Instant::now(), 0);
    for (opening, moves) in games {
        let mut puzzle = opening.clone();
        puzzle.play_all(black_box(moves))?;
        count += puzzle.moves();
    }
    Ok(f64::from(count) / started.elapsed().as_secs_f64())
}
