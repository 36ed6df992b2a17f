//! The command lines. This module is public only so that the binaries and the wheel can call it.

mod archive;
mod bench;
mod bench_flags;
mod colorsort;
mod compare;
mod completions;
mod duration;
mod evaluate;
mod examples;
mod export;
mod export_schema;
mod generate;
mod grade;
mod inert;
mod logging;
mod play;
mod progress;
mod report;
mod run_row;
mod serve;
mod signals;
mod solve;
mod storage;
mod table;
mod withdraw;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

pub use colorsort::colorsort;
pub use evaluate::evaluate;

#[derive(Parser)]
#[command(name = "parlor", version, about, after_help = examples::PARLOR)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the games over HTTP and MCP
    #[command(after_help = examples::SERVE)]
    Serve(Box<serve::Serve>),
    /// Serve the MCP tools over standard input and output
    #[command(after_help = examples::MCP)]
    Mcp(serve::Stdio),
    /// Play in the terminal
    #[command(after_help = examples::PLAY)]
    Play(play::Play),
    /// Find the shortest solution of a typed board, or of each level in a file
    #[command(after_help = examples::SOLVE)]
    Solve(solve::Solve),
    /// Write proven levels as a level file, or boards with their solutions for training
    #[command(after_help = examples::GENERATE)]
    Generate(generate::Generate),
    /// Run a benchmark suite with a model or a baseline
    #[command(after_help = examples::BENCH)]
    Bench(Box<bench::Bench>),
    /// Compare benchmark runs on the same boards
    #[command(after_help = examples::COMPARE)]
    Compare(compare::Compare),
    /// Write benchmark runs as one HTML page that works offline
    #[command(after_help = examples::REPORT)]
    Report(report::Report),
    /// Write benchmark runs as JSONL or CSV
    #[command(after_help = examples::EXPORT)]
    Export(export::Export),
    /// Score lines of JSON that each hold a board and moves
    #[command(after_help = examples::GRADE)]
    Grade(grade::Grade),
    /// Take a benchmark run off the leaderboard
    #[command(after_help = examples::WITHDRAW)]
    Withdraw(withdraw::Withdraw),
    /// Print a script that completes commands and flags in your shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions(completions::Completions),
}

/// Runs `parlor` with the process's arguments.
pub fn parlor() -> ExitCode {
    parlor_with(std::env::args_os())
}

/// For a host whose own arguments come first, as Python's do. `args` start with the command's name.
pub fn parlor_with(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    let outcome = match Cli::parse_from(args).command {
        Command::Serve(serve) => block_on(serve.run()),
        Command::Mcp(stdio) => block_on(stdio.run()),
        Command::Play(play) => block_on(play.run()),
        Command::Solve(solve) => solve.run(),
        Command::Generate(generate) => generate.run(),
        Command::Bench(bench) => block_on(bench.run()),
        Command::Compare(compare) => block_on(compare.run()),
        Command::Report(report) => block_on(report.run()),
        Command::Export(export) => block_on(export.run()),
        Command::Grade(grade) => grade.run(),
        Command::Withdraw(withdraw) => block_on(withdraw.run()),
        Command::Completions(completions) => completions.run(),
    };
    outcome.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        // A reader such as `head` has seen enough.
        if error
            .downcast_ref::<std::io::Error>()
            .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(work);
    // A read of standard input cannot be cancelled, and waiting for it would hang the exit.
    runtime.shutdown_background();
    outcome
}
