//! `parlor generate`.

use std::io::{BufWriter, Write};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;

use super::progress;
use parlor_games::{
    AnyGame, Batch, Catalog, DealContext, Difficulty, Example, LevelFile, Listed, Recipe, Rung, Setup, Split,
};

const WRITE_BUFFER: usize = 64 * 1024;

#[derive(Args)]
pub struct Generate {
    #[arg(long, default_value = LevelFile::DEFAULT_GAME)]
    game: String,
    /// The id of the first level
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    id: u32,
    /// How many levels to write
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    count: u32,
    /// The same seed gives the same levels
    #[arg(long)]
    seed: Option<u64>,
    /// Write distinct boards as lines of JSON, each with its prompt and a shortest solution
    #[arg(long, conflicts_with = "id")]
    solutions: bool,
    /// Only boards for training (train), or only those that benchmarks deal from (test) [default: train with --solutions or --rung]
    #[arg(long, help_heading = SHAPE)]
    split: Option<Split>,
    /// Boards of this rung of the horizon suite's scale, from 1
    #[arg(long, value_name = "N", help_heading = SHAPE)]
    #[arg(conflicts_with_all = ["difficulty", "colors", "capacity", "empty", "min_moves", "max_moves"])]
    rung: Option<u32>,
    /// easy, medium or hard
    #[arg(long, help_heading = SHAPE)]
    difficulty: Option<Difficulty>,
    /// [default: 3, 5 or 8 by difficulty, else 5]
    #[arg(long, value_name = "N", help_heading = SHAPE)]
    colors: Option<usize>,
    /// [default: 4]
    #[arg(long, value_name = "N", help_heading = SHAPE)]
    capacity: Option<usize>,
    /// Empty tubes [default: 2]
    #[arg(long, value_name = "N", help_heading = SHAPE)]
    empty: Option<usize>,
    /// The least optimum to accept
    #[arg(long, value_name = "N", help_heading = SHAPE)]
    min_moves: Option<u32>,
    /// The greatest optimum to accept
    #[arg(long, value_name = "N", help_heading = SHAPE)]
    max_moves: Option<u32>,
}

const SHAPE: &str = "Shape (without any, a level file has the game's own levels from --id on)";

impl Generate {
    pub fn run(self) -> Result<()> {
        let catalog = Catalog::default();
        let (game, recipe) = (catalog.find(&self.game)?, self.recipe()?);
        ensure!(game.about().options.contains(&"level"), "{} has no levels", game.about().id);
        if self.solutions { self.write_solutions(game, recipe) } else { self.write_level_file(game, recipe) }
    }

    fn write_solutions(&self, game: &dyn AnyGame, recipe: Recipe) -> Result<()> {
        let line = |made| serde_json::to_string(&Example::of(game, made).row(game));
        let mut batch = Batch::finished_by(game, recipe, self.seed.unwrap_or(0), line);
        let mut out = BufWriter::with_capacity(WRITE_BUFFER, std::io::stdout().lock());
        let bar = progress::bar(self.count as usize, "boards");
        let written = (0..self.count).try_for_each(|_| {
            bar.inc(1);
            anyhow::Ok(writeln!(out, "{}", batch.next_board()??)?)
        });
        out.flush()?;
        written
    }

    fn write_level_file(&self, game: &dyn AnyGame, recipe: Recipe) -> Result<()> {
        let mut batch =
            (recipe != Recipe::default()).then(|| Batch::new(game, recipe, self.seed.unwrap_or(0)));
        let mut level = |id| match &mut batch {
            Some(batch) => {
                let deal = batch.next_board()?.deal;
                Ok(Listed { id, difficulty: self.difficulty.or(deal.par.map(Difficulty::of_par)), deal })
            }
            None => self.own_level(game, id),
        };
        let (mut out, bar) =
            (BufWriter::new(std::io::stdout()), progress::bar(self.count as usize, "levels"));
        // The first level comes before any output, so that an impossible order writes nothing.
        let line = |level: Listed| json!(level.to_json(game.write_level(&level.deal)));
        let first = line(level(self.id)?);
        write!(out, "{{\n  \"game\": \"{}\",\n  \"levels\": [\n    {first}", game.about().id)?;
        let rest = (self.id + 1..self.id + self.count).try_for_each(|id| {
            bar.inc(1);
            anyhow::Ok(write!(out, ",\n    {}", line(level(id)?))?)
        });
        // What was made before a shape ran out is still a sound file.
        writeln!(out, "\n  ]\n}}")?;
        out.flush()?;
        rest
    }

    fn recipe(&self) -> Result<Recipe> {
        Ok(Recipe {
            difficulty: self.difficulty,
            colors: self.colors,
            capacity: self.capacity,
            empty: self.empty,
            par: Recipe::par_between(self.min_moves, self.max_moves)
                .ok()
                .context("--min-moves is more than --max-moves")?,
            rung: self.rung.map(Rung::try_from).transpose()?,
            split: self.split.or(self.solutions.then_some(Split::Train)),
        })
    }

    fn own_level(&self, game: &dyn AnyGame, id: u32) -> Result<Listed> {
        let deal =
            game.deal_unlisted(&Setup::builder().level(id).seed(self.seed).build(), DealContext::default())?;
        Ok(Listed { id, difficulty: deal.par.map(Difficulty::of_par), deal })
    }
}
