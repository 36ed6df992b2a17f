//! Results as text.

use crate::bench::{Scorecard, Summary};
use parlor_games::words::clipped;
use parlor_games::words::wire_name;

/// Rows in aligned columns.
pub fn columns(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .enumerate()
            .map(|(at, cell)| format!("{:1$}  ", clipped(cell, 100), width(at).min(101)));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

pub fn scorecard(card: &Scorecard) -> String {
    let scored = |name: String, score: f64, [low, high]: [f64; 2]| {
        vec![name, format!("{score:.3}"), format!("{low:.3} to {high:.3}")]
    };
    let summary = |name: String, summary: &Summary| {
        let share =
            |share: Option<f64>| share.map_or("-".to_owned(), |share| format!("{:.0}%", 100.0 * share));
        let mut row = scored(name, summary.score, summary.ci95);
        row.extend([summary.win_rate, summary.efficiency, summary.progress].map(share));
        row.push(summary.refused.to_string());
        row
    };
    let heads = ["", "Score", "95% interval", "Wins", "Efficiency", "Progress", "Refused"];
    let mut rows = vec![heads.map(str::to_owned).into(), summary(card.agent.clone(), &card.overall)];
    if card.by_game.len() > 1 {
        rows.extend(card.by_game.iter().map(|(game, part)| summary(format!("  {game}"), part)));
    }
    rows.extend(card.traps.iter().map(|part| summary("  traps".to_owned(), part)));
    let baselines = card.baselines.iter();
    rows.extend(
        baselines.clone().map(|b| scored(format!("{} (baseline)", wire_name(b.agent)), b.score, b.ci95)),
    );

    let outcomes =
        card.overall.outcomes.iter().map(|(outcome, count)| format!("{count} {}", wire_name(outcome)));
    let mut notes = vec![format!("Outcomes: {}.", outcomes.collect::<Vec<_>>().join(", "))];
    if let Some(par50) = &card.par50 {
        let others =
            baselines.filter_map(|b| Some(format!("; {}: {}", wire_name(b.agent), b.par50.as_ref()?)));
        notes.push(format!("par50: {par50}{}.", others.collect::<String>()));
    }
    let seed = card.seed.as_ref().map_or("secret".to_owned(), |seed| seed.to_string().replace('"', ""));
    let ranked = if card.ranked { "ranked" } else { "not ranked" };
    notes.push(format!("Run {} of {}, seed {seed}, {ranked}.", card.id, card.suite));
    columns(&rows) + "\n" + &notes.iter().map(|note| clipped(note, 200) + "\n").collect::<String>()
}
