//! `parlor play`.

use std::io::IsTerminal;

use anyhow::{Result, ensure};
use clap::Args;

use super::signals::stop_token;
use super::storage::Storage;
use crate::config::Config;
use crate::tui::{Arcade, Look, Start};
use parlor_games::words::either;
use parlor_games::{Catalog, Setup};

#[derive(Args)]
pub struct Play {
    #[arg(help = format!("{} [default: a menu]", either(Catalog::default().ids())))]
    game: Option<String>,
    /// Start at this level [default: go on where you left off]
    #[arg(short, long, requires = "game")]
    level: Option<u32>,
    /// Play a board of this rung of the horizon suite's scale, from 1
    #[arg(short, long, requires = "game", conflicts_with = "level")]
    rung: Option<u32>,
    /// Boole's mode: crumb, trit, nibble, pentad, hexad, ascii, byte or gauntlet
    #[arg(short, long, requires = "game")]
    mode: Option<String>,
    /// Start a new game that is the same every time
    #[arg(long, requires = "game")]
    seed: Option<u64>,
    /// Step through a stored game
    #[arg(long, value_name = "ID", conflicts_with_all = ["game", "level", "rung", "mode", "seed"])]
    replay: Option<String>,
    /// Draw with ASCII characters only
    #[arg(long, env = "PARLOR_ASCII", value_parser = clap::builder::FalseyValueParser::new())]
    ascii: bool,
    #[command(flatten)]
    storage: Storage,
}

impl Play {
    pub async fn run(self) -> Result<()> {
        let Self { game, level, rung, mode, seed, replay, ascii, storage } = self;
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        ensure!(
            std::io::stdin().is_terminal()
                && std::io::stdout().is_terminal()
                && variable("TERM").is_none_or(|name| name != "dumb"),
            "`parlor play` needs a terminal that it can draw on; a program can play through `parlor serve` or `parlor mcp`"
        );
        if replay.is_some() {
            storage.location()?.must_exist().await?;
        }
        let start = match (replay, game) {
            (Some(replay), _) => Start::Replay(replay),
            (None, Some(game)) => Start::Game(
                game,
                Setup::builder().level(level).rung(rung).mode(mode.as_deref()).seed(seed).build(),
            ),
            (None, None) => Start::Menu,
        };
        let services = storage.open(Config::default()).await?;
        let play = async {
            Arcade::open(&services, start, Look::of(variable, ascii)).await?.run(stop_token()?).await
        };
        let outcome = play.await;
        services.close().await;
        outcome
    }
}
