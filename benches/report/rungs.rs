//! Dealing a never-seen board of each rung with its proven par, on one thread.

use std::time::Instant;

use anyhow::Result;
use parlor::{Puzzle, Setup};

use crate::{Row, median, quantile};

const TOP: u32 = 17;

pub fn run() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut below = None;
    for rung in 4..=TOP {
        let millis = (0..if rung < 14 { 40 } else { 20 }).map(|seed| {
            let started = Instant::now();
            Puzzle::new("fix-bolto", &Setup::builder().rung(rung).seed(seed).build())?;
            Ok(started.elapsed().as_secs_f64() * 1e3)
        });
        let millis: Vec<f64> = millis.collect::<Result<_>>()?;
        let (typical, slowest) = (median(millis.clone()), quantile(millis.clone(), 0.999));
        let slowest_wave = millis.chunks(4).map(|wave| wave.iter().sum::<f64>()).fold(0.0, f64::max);
        rows.push(Row {
            work: format!("Deal a board of rung {rung}, median"),
            measured: format!(
                "{typical:.1} ms; the slowest {slowest:.0} ms; the slowest four in a row {slowest_wave:.0} ms"
            ),
            ratio: below
                .replace(typical)
                .map_or_else(String::new, |below| format!("{:.1}× the rung below", typical / below)),
        });
    }
    Ok(rows)
}
