//! Dealing never-seen boards of the high rungs with their proven par, beside the time that an independent
//! backtracker takes to measure the effort of the finished boards.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use parlor_games::{Catalog, Place, Rung, Suite, Unhindered, WAVE, paced};

use crate::Row;
use crate::yardstick::Yardstick;

pub fn run() -> Result<Vec<Row>> {
    let (catalog, suite, yardstick) =
        (Catalog::default(), Suite::find("horizon")?, Yardstick::build("effort")?);
    let row = |rung: Rung| {
        let count = if rung.number() < 17 { 2 * WAVE } else { WAVE };
        let deal =
            || Vec::from_iter((0..count).map(|index| suite.deal_place(&catalog, 1, Place { rung, index })));
        let (dealt, on_one) = timed(|| paced(Arc::new(Unhindered(1)), deal));
        let (_, on_two) = timed(|| paced(Arc::new(Unhindered(2)), deal));
        let stacks = |dealt: &parlor_games::Dealt| {
            let board: serde_json::Value = serde_json::from_str(&dealt.task.deal.board.to_string()).ok()?;
            Some(board["stacks"].as_str()?.split(' ').map(str::to_owned).collect())
        };
        let boards: Vec<_> =
            dealt.iter().flatten().map(stacks).collect::<Option<_>>().context("not a sort board")?;
        let (efforts, measuring) = timed(|| yardstick.run(&["16", "100000000"], &boards));
        let effort =
            efforts?.lines().map(|line| line.split(' ').next()?.parse::<f64>().ok()).sum::<Option<f64>>();
        let [on_one, on_two, measuring, effort] =
            [on_one, on_two, measuring, effort.context("the yardstick found no win")?]
                .map(|sum| sum / count as f64);
        Ok(Row {
            work: format!("Deal a board of rung {rung}"),
            measured: format!(
                "{on_one:.2} s, and {on_two:.2} s on two cores; the yardstick finds {effort:.1} in {measuring:.2} s"
            ),
            ratio: format!(
                "{:.2} of the yardstick's time; {:.1}× on two cores",
                on_one / measuring,
                on_one / on_two
            ),
        })
    };
    Rung::all().filter(|rung| rung.is_slow_to_deal()).map(row).collect()
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}
