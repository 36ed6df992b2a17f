//! `parlor solve`.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use rayon::prelude::*;
use serde::Serialize;

use super::progress;
use crate::search::Solved;
use crate::text_file::{read_all, read_text};
use parlor_games::words::plural;
use parlor_games::{
    AnyGame, Catalog, DealContext, LevelFile, Listed, Play, PlayOptions, Reading, SEARCH_BUDGET, Setup,
    SortGoal,
};

/// Levels per thread between two writes of the output.
const ROUND: usize = 256;

#[derive(Args)]
pub struct Solve {
    /// A level file, or a board typed with one tube per line [default: standard input]
    file: Option<PathBuf>,
    /// Whose rules apply [default: the level file's game, else color-sort]
    #[arg(long)]
    game: Option<String>,
    /// Print one line of JSON per level
    #[arg(long)]
    json: bool,
    /// Threads for a file of many levels [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// States to search per board, before answering "unknown"
    #[arg(long, value_name = "STATES", default_value_t = 20 * SEARCH_BUDGET)]
    budget: u64,
    /// The typed tubes start with their top colour
    #[arg(long)]
    top_first: bool,
    /// Add this many empty tubes to the typed ones
    #[arg(long, value_name = "N")]
    empty: Option<u32>,
    /// How much a typed tube holds [default: as much as the fullest]
    #[arg(long, value_name = "N")]
    capacity: Option<u32>,
    /// In Ball Sort, the typed colours need not fill whole tubes
    #[arg(long)]
    uneven: bool,
    /// When Ball Sort is solved: one-tube for each colour, or unmixed [default: one-tube; in a level file, unmixed]
    #[arg(long)]
    goal: Option<SortGoal>,
}

#[derive(Serialize)]
struct Answer {
    id: u32,
    #[serde(flatten)]
    solved: Solved,
    states: u64,
    micros: u128,
    #[serde(flatten)]
    reading: Option<Reading>,
}

impl Solve {
    pub fn run(mut self) -> Result<()> {
        let catalog = Catalog::default();
        let (game, levels) = self.read(&catalog)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build()?;
        let bar = progress::bar(levels.len(), "boards");
        let report = |level: &Listed| {
            let report = self.report(game, level, levels.len() == 1);
            bar.inc(1);
            report
        };
        for round in levels.chunks(ROUND * pool.current_num_threads()) {
            let reports: String =
                pool.install(|| round.par_iter().with_max_len(1).map(report).collect::<Result<_>>())?;
            bar.suspend(|| std::io::stdout().write_all(reports.as_bytes()))?;
        }
        Ok(())
    }

    fn read<'a>(&mut self, catalog: &'a Catalog) -> Result<(&'a dyn AnyGame, Vec<Listed>)> {
        let text = match self.file.as_deref().filter(|path| *path != "-") {
            Some(path) => read_text(path).context("give a file, or pipe a typed board to standard input")?,
            None => {
                if std::io::stdin().is_terminal() {
                    let end = if self.top_first { "top" } else { "bottom" };
                    eprintln!(
                        "Type one tube per line, {end} colour first, and - for an empty one. End with Ctrl-D."
                    );
                }
                read_all(std::io::stdin()).context("cannot read standard input")?
            }
        };
        let mut setup =
            Setup::builder().top_first(self.top_first).empty(self.empty).capacity(self.capacity).build();
        setup.uneven = self.uneven;
        let file = LevelFile::is_meant(&text).then(|| LevelFile::parse(&text)).transpose()?;
        let named = self.game.as_deref().or(file.as_ref().and_then(|file| file.game.as_deref()));
        let game = catalog.find(named.unwrap_or(LevelFile::DEFAULT_GAME))?;
        if let Some(file) = file {
            if setup == Setup::default() {
                return Ok((game, file.read(|level| game.read_level(level))?));
            }
            ensure!(
                file.only_level().is_some(),
                "--top-first, --empty, --capacity and --uneven are for one board, not a file of many levels"
            );
        } else {
            // A typed board comes from another game, and most of those want this goal.
            self.goal.get_or_insert(SortGoal::OneTube);
        }
        setup.board = Some(text.into());
        let deal =
            game.deal(&setup, DealContext::without_search()).map_err(|fault| match fault.remedy() {
                Some(field) => anyhow!("{fault} (--{})", field.replace('_', "-")),
                None => fault.into(),
            })?;
        Ok((game, vec![Listed { id: 1, difficulty: None, deal }]))
    }

    fn report(&self, game: &dyn AnyGame, level: &Listed, is_alone: bool) -> Result<String> {
        let mut deal = level.deal.clone();
        let reading = Reading::prepare(game.about(), &mut deal, self.goal)?;
        let play = game.begin(&deal, PlayOptions::default())?;
        let started = Instant::now();
        let search = play.search(self.budget);
        let micros = started.elapsed().as_micros();
        let answer =
            Answer { id: level.id, solved: search.outlook.into(), states: search.states, micros, reading };
        if self.json {
            return Ok(serde_json::to_string(&answer)? + "\n");
        }
        let verdict = match &answer.solved {
            Solved { path: Some(path), .. } if path.is_empty() => "Already solved.".to_owned(),
            Solved { path: Some(path), .. } => {
                let moves =
                    if is_alone { steps(play.clone(), path)? } else { format!(" {}", path.join(",")) };
                format!("The shortest solution has {} move{}:{moves}", path.len(), plural(path.len()))
            }
            Solved { unknown: true, .. } => {
                format!("Unknown after {} states; a larger --budget may decide it.", self.budget)
            }
            _ => "There is no solution: every way on has been ruled out.".to_owned(),
        };
        // People list tubes from either end, so they see the board as it was read before they trust the answer.
        let (heading, gap) =
            if is_alone { (String::new(), "") } else { (format!("Level {}\n", level.id), "\n") };
        let notes = answer.reading.as_ref().map(notes).unwrap_or_default();
        Ok(format!("{heading}{}\n\n{notes}{verdict}\n{gap}", play.text()))
    }
}

fn notes(Reading { goal, assumed, .. }: &Reading) -> String {
    let assumed = assumed.iter().map(|sentence| format!("Assumed: {sentence}\n"));
    let goal = match goal {
        SortGoal::Unmixed => "no tube holds two colours. For each colour in one tube, add --goal one-tube",
        _ => "each colour in one tube",
    };
    assumed.chain([format!("Goal: {goal}.\n")]).collect()
}

/// One line per move, with what it does, to follow on a phone.
fn steps(mut play: Box<dyn Play>, path: &[String]) -> Result<String> {
    let mut lines = String::new();
    for (number, mv) in (1..).zip(path) {
        if let parlor_games::Step::Done(applied) = play.apply(&mv.as_str().into())? {
            lines += &format!("\n{number:>3}. {mv:<7} {}", applied.event.detail);
        }
    }
    Ok(lines)
}
