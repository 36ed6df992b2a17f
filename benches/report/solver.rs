//! The sort solver against the yardstick, on the same seeded random boards and one thread.

use std::process::Command;

use anyhow::{Result, ensure};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::Row;
use crate::process::PARLOR;
use crate::yardstick::{Answer, Yardstick};

const BOARDS: usize = 300;
const LEAST_MICROS: f64 = 3e6;

pub fn run() -> Result<Vec<Row>> {
    let yardstick = Yardstick::build("sort_oracle")?;
    let shapes = [("pour", 10), ("pour", 12), ("pour", 16), ("pour", 20), ("ball", 10), ("ball", 12)];
    let measure = |(rules, colors)| {
        let boards = shuffles(colors, 4);
        let (mut ours, mut theirs, mut rounds) = (0.0, 0.0, 0.0);
        // A small shape is over in milliseconds, so the two take turns until a drift of the machine evens out.
        while theirs < LEAST_MICROS {
            let (solved, checked) = (solve(rules, &boards)?, yardstick.solve(rules, &boards)?);
            let agrees = |(ours, theirs): (&Value, &Answer)| {
                ours["unknown"] == false && ours["moves"] == json!(theirs.moves)
            };
            ensure!(
                solved.len() == BOARDS && solved.iter().zip(&checked).all(agrees),
                "an optimum differs at {colors} colours"
            );
            ours += solved.iter().filter_map(|answer| answer["micros"].as_f64()).sum::<f64>();
            theirs += checked.iter().map(|answer| answer.micros).sum::<f64>();
            rounds += 1.0;
        }
        let (ours, theirs) = (ours / rounds, theirs / rounds);
        Ok(Row {
            work: format!("Solve {BOARDS} boards: {rules}s, {colors} colours"),
            measured: format!("{:.0} ms; the yardstick {:.0} ms", ours / 1e3, theirs / 1e3),
            ratio: format!("{:.0}×", theirs / ours),
        })
    };
    shapes.into_iter().map(measure).collect()
}

/// Unfiltered, so unsolvable ones are among them.
pub fn shuffles(colors: u8, capacity: u8) -> Vec<Vec<String>> {
    let mut random = ChaCha8Rng::seed_from_u64(colors.into());
    let mut items: Vec<char> =
        (0..capacity * colors).map(|item| char::from(b'A' + item / capacity)).collect();
    let board = |_| {
        items.sort_by_cached_key(|_| random.next_u64());
        items.chunks(capacity.into()).map(String::from_iter).chain([String::new(), String::new()]).collect()
    };
    (0..BOARDS).map(board).collect()
}

fn solve(rules: &str, boards: &[Vec<String>]) -> Result<Vec<Value>> {
    let level = |board: &Vec<String>| json!({ "tubes": board.iter().map(|s| s.chars().collect()).collect::<Vec<Vec<_>>>() });
    let file = tempfile::NamedTempFile::new()?;
    serde_json::to_writer(&file, &json!({ "levels": boards.iter().map(level).collect::<Vec<_>>() }))?;
    let game = if rules == "ball" { "ball-sort" } else { "color-sort" };
    let output = Command::new(PARLOR)
        .args(["solve", "--json", "--threads", "1", "--game", game])
        .arg(file.path())
        .output()?;
    Ok(serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<_, _>>()?)
}
