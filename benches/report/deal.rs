//! Dealing a never-seen level with its proven par, against the yardstick's time to solve that board.

use std::ops::Range;
use std::time::Instant;

use anyhow::{Result, ensure};
use parlor::Puzzle;

use crate::yardstick::Yardstick;
use crate::{Row, median};

pub fn run() -> Result<Vec<Row>> {
    let yardstick = Yardstick::build("sort_oracle")?;
    [15..35, 35..36].into_iter().map(|levels| measure(&yardstick, levels)).collect()
}

fn measure(yardstick: &Yardstick, levels: Range<u32>) -> Result<Row> {
    let (mut micros, mut puzzles) = (Vec::new(), Vec::new());
    for (seed, level) in (0..400).zip(levels.clone().cycle()) {
        let mut setup = parlor::Setup::default();
        (setup.level, setup.seed) = (Some(level), Some(seed));
        let started = Instant::now();
        puzzles.push(Puzzle::new("fix-bolto", &setup)?);
        micros.push(started.elapsed().as_secs_f64() * 1e6);
    }
    let answers = yardstick.solve("pour", &puzzles.iter().map(letters).collect::<Vec<_>>())?;
    ensure!(
        puzzles.iter().zip(&answers).all(|(puzzle, answer)| puzzle.par() == answer.moves),
        "a par differs"
    );
    let (ours, theirs) = (median(micros), median(answers.iter().map(|answer| answer.micros).collect()));
    let which = if levels.len() == 1 {
        format!("{} and up", levels.start)
    } else {
        format!("{} to {}", levels.start, levels.end - 1)
    };
    Ok(Row {
        work: format!("Deal a 10-colour Fix Bolto level ({which}), median"),
        measured: format!("{ours:.0} µs; the yardstick solves it in {theirs:.0} µs"),
        ratio: format!("{:.1}×", ours / theirs),
    })
}

/// Reads the board out of its text, and gives each colour a letter.
fn letters(puzzle: &Puzzle) -> Vec<String> {
    let text = puzzle.to_string();
    let stacks = || text.lines().filter_map(|line| line.split_once('[')?.1.strip_suffix(']'));
    let mut colors: Vec<&str> = stacks().flat_map(str::split_whitespace).collect();
    colors.sort_unstable();
    colors.dedup();
    let letter = |color| char::from(b'A' + colors.partition_point(|&other| other < color) as u8);
    stacks().map(|stack| stack.split_whitespace().map(letter).collect()).collect()
}
