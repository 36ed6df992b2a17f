//! `parlor bench` for the wheel, with a function as its player.

use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;
use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::progress;
use crate::players::tidy_name;
use crate::runner::{Archive, Function, Player, RetryPolicy, RunOptions, Runner};

/// How often a caller who waits for a deal may stop the run.
const HEARTBEAT: Duration = Duration::from_millis(100);
/// Only a busy database is tried again.
const RETRIES: u32 = 8;

#[derive(Deserialize)]
struct Evaluation {
    name: String,
    batch: bool,
    /// The body of `POST /runs`.
    request: Value,
    database: Option<String>,
    journals: Option<PathBuf>,
}

/// Plays the run that the JSON of `evaluation` asks for, and returns its scorecard as JSON.
///
/// `policy` gives a reply for each prompt, and is called on this thread. While there is nothing to ask, it is called
/// now and then without prompts. Its error ends the run, which stays unscored.
pub fn evaluate<E: std::error::Error + Send + Sync + 'static>(
    evaluation: &str,
    mut policy: impl FnMut(Vec<&str>) -> Result<Vec<String>, E>,
) -> Result<String> {
    let Evaluation { name, batch, request, database, journals } = serde_json::from_str(evaluation)?;
    let (name, archive) =
        (tidy_name(&name).context("give another `name`")?, Archive { server: None, database, journals });
    let options = RunOptions {
        // One task after another lets a model keep what it has read of the last prompt.
        concurrency: if batch { usize::MAX } else { 1 },
        streams: false,
        token_budget: None,
        price: None,
        open_port: crate::server::mcp::open_port,
    };
    let retry = RetryPolicy { timeout: Duration::MAX, retries: RETRIES, bar: progress::bar(0, "tasks") };
    let (function, mut rounds) = Function::new(batch);
    let runtime = tokio::runtime::Runtime::new()?;
    // What a stopped run drops may still need the runtime.
    let _context = runtime.enter();
    let runner = runtime.block_on(Runner::begin(
        &archive,
        Player::Function(function),
        &name,
        &request,
        options,
        retry,
    ))?;
    let mut play = || {
        let mut playing = pin!(runner.play());
        loop {
            let next = async {
                tokio::select! {
                    card = &mut playing => Break(card),
                    Some(round) = rounds.recv() => Continue(round),
                    () = tokio::time::sleep(HEARTBEAT) => Continue(Vec::new()),
                }
            };
            let round = match runtime.block_on(next) {
                Continue(round) => round,
                Break(card) => return card,
            };
            let replies = policy(round.iter().map(|request| request.prompt.as_str()).collect())?;
            let (asked, given) = (round.len(), replies.len());
            ensure!(
                given == asked,
                "the policy gave {given} replies to {asked} prompts; return one for each"
            );
            round.into_iter().zip(replies).for_each(|(request, reply)| drop(request.reply.send(reply)));
        }
    };
    let card = play();
    runtime.block_on(runner.close());
    Ok(serde_json::to_string(&card?)?)
}
