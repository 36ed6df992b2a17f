//! `colorsort`: Color Sort in separate commands, each of them one GraphQL operation.

mod args;
mod backend;
mod commands;
mod report;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Args, FromArgMatches};

use super::block_on;
use super::serve::Serve;
use super::storage::Storage;
use crate::config::Config;
use crate::server::Graph;
use crate::services::Access;
pub(super) use args::Cli;
use args::{Ask, Command};
use backend::Backend;
use parlor_games::LevelFile;
use report::{Exit, Report};

/// Runs `colorsort` with the process's arguments.
pub fn colorsort() -> ExitCode {
    let words = args::words();
    let exit = match Cli::read(&words) {
        Ok(cli) => {
            let as_json = cli.json;
            block_on(run(cli)).unwrap_or_else(|error| complain(&format!("{error:#}"), as_json))
        }
        Err(error) => explain(&error, words.iter().any(|word| word == "--json" || word == "--json=true")),
    };
    exit.into()
}

async fn run(cli: Cli) -> Result<Exit> {
    let report = match (cli.command, cli.api) {
        (Command::Serve { port }, api) => {
            ensure!(api.is_none(), "`serve` starts a server of its own; leave out --api");
            return serve(port, cli.storage).await.map(|()| Exit::Success);
        }
        (Command::Ask(ask), Some(address)) => commands::run(&Backend::remote(&address)?, ask).await?,
        (Command::Ask(ask), None) => run_locally(ask, cli.storage).await?,
    };
    match io::stdout().write_all(report.render(cli.json).as_bytes()) {
        // A broken pipe is a reader such as `head` that has seen enough.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(report.exit),
    }
}

async fn run_locally(ask: Ask, mut storage: Storage) -> Result<Report> {
    // These touch no game, so they should work where no database can be written.
    if matches!(ask, Ask::List | Ask::Solvable { .. }) {
        storage.database = Some("memory".to_owned());
    } else if storage.database.is_some() && !matches!(ask, Ask::New(_)) {
        storage.location()?.must_exist().await?;
    }
    let services =
        storage.open_for(Some(LevelFile::DEFAULT_GAME), Config::default(), Access::default()).await?;
    let report = commands::run(&Backend::Local(Graph::new(&services)), ask).await;
    services.close().await;
    report
}

/// `parlor serve` on loopback, so that every other setting has its usual default and variable.
async fn serve(port: Option<u16>, storage: Storage) -> Result<()> {
    let mut words: Vec<OsString> = vec!["serve".into(), "--host=127.0.0.1".into()];
    words.extend(port.map(|port| format!("--port={port}").into()));
    words.extend(storage.database.map(|database| format!("--database={database}").into()));
    words.extend(storage.levels.into_iter().flat_map(|path| ["--levels".into(), path.into()]));
    let matches = Serve::augment_args(clap::Command::new("serve")).try_get_matches_from(words)?;
    let serving = Serve::from_arg_matches(&matches)?.run_announcing(|site, database| {
        let base = site.base_url();
        let _ = write!(
            io::stderr(),
            "colorsort is listening on {base}\n\n  GraphQL     {base}/query\n  Playground  {base}/playground\n  \
             Database    {database}\n\n"
        );
    });
    serving.await
}

/// Clap's own exit code for a mistake is 2, which here means stuck.
fn explain(error: &clap::Error, as_json: bool) -> Exit {
    let is_usage = error.kind() == clap::error::ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand;
    if is_usage || !error.use_stderr() {
        let _ = error.print();
        return if is_usage { Exit::Failure } else { Exit::Success };
    }
    let text = error.to_string();
    let parts = text.trim_start_matches("error: ").split("\n\n").map(str::trim);
    let fault: Vec<_> =
        parts.take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more")).collect();
    complain(&format!("{}; see `colorsort help`", fault.join("; ")), as_json)
}

fn complain(message: &str, as_json: bool) -> Exit {
    let _ = io::stderr().write_all(report::complaint(message, as_json).as_bytes());
    Exit::Failure
}
