//! An agent that is a program: a fresh process for each task, which plays over MCP.

mod desk;
mod harness;
mod launch;
mod output;
mod process_tree;
mod words;

use std::path::Path;
use std::pin::pin;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use parlor_games::words::{clipped, excerpt, wire_name};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tokio::process::Command;
use tokio::time::{sleep, timeout};

pub use self::desk::{Desk, OpenPort, Port, Question, Told};
pub use self::harness::HarnessChoice;
use self::harness::Report;
use self::launch::Launch;
use self::output::{Keys, Output, Watcher};
use self::process_tree::ProcessTree;
use super::completion::Completion;
use super::host::Host;
use super::rejection::Reason;
use super::retry::{RequestError, RetryPolicy};

/// Once a process has ended, something that it started elsewhere may still hold its output open.
const DRAIN_TIME: Duration = Duration::from_secs(2);
/// Of its error output, when it fails.
const SHOWN_LINES: usize = 10;

/// What the user chose. A run keeps it.
#[derive(Clone, Serialize, Deserialize)]
pub struct AgentCommand {
    #[serde(flatten)]
    program: Program,
    /// In seconds.
    task_timeout: u64,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Program {
    Words(Vec<String>),
    Harness(HarnessChoice),
}

impl AgentCommand {
    pub fn of_line(line: &str, task_timeout: Duration) -> Result<Self> {
        Self::new(Program::Words(words::split(line)?), task_timeout)
    }

    pub fn of_harness(choice: HarnessChoice, task_timeout: Duration) -> Result<Self> {
        Self::new(Program::Harness(choice), task_timeout)
    }

    fn new(program: Program, task_timeout: Duration) -> Result<Self> {
        ensure!(task_timeout.as_secs() > 0, "--task-timeout must be at least 1s");
        Ok(Self { program, task_timeout: task_timeout.as_secs() })
    }

    pub fn name(&self) -> String {
        match &self.program {
            Program::Words(words) => {
                Path::new(&words[0]).file_name().unwrap_or_default().to_string_lossy().into()
            }
            Program::Harness(choice) => format!("{} {}", wire_name(choice.name), choice.model),
        }
    }

    /// Any argument may be a key.
    pub fn masked(&self) -> Self {
        match &self.program {
            Program::Words(_) => {
                Self { program: Program::Words(vec![self.name(), crate::bench::MASK.into()]), ..*self }
            }
            Program::Harness(_) => self.clone(),
        }
    }

    /// Its fields of `POST /runs`.
    pub fn settings(&self) -> Map<String, Value> {
        let mut settings = Map::from_iter([("task_timeout".to_owned(), self.task_timeout.into())]);
        if let Program::Harness(choice) = &self.program {
            settings.insert("harness".to_owned(), json!(choice.name));
            settings.insert("tools_enforced".to_owned(), json!(!choice.may_run_code));
            settings.extend(
                choice.effort.as_ref().map(|effort| ("extra_body".to_owned(), json!({ "effort": effort }))),
            );
        }
        settings
    }
}

/// A command that is ready to play.
pub struct Processes {
    command: AgentCommand,
    open_port: OpenPort,
    harness_version: Option<String>,
}

/// One process's play of a task.
pub struct Attempt {
    pub prompt: String,
    pub output: Completion,
    /// It is an error unless the way that the process ended is the agent's own doing.
    pub ending: Result<Ending>,
}

pub enum Ending {
    Exited,
    TimedOut,
}

/// Why the runner stopped waiting for a process.
enum Stop {
    Exit(ExitStatus),
    Timeout,
    /// In a trial, at its first call of a tool.
    Proven,
}

impl Processes {
    pub async fn new(command: AgentCommand, open_port: OpenPort) -> Result<Self> {
        let harness_version = match &command.program {
            Program::Harness(choice) => Some(choice.check().await?),
            Program::Words(_) => None,
        };
        Ok(Self { command, open_port, harness_version })
    }

    /// Starts the command on a task that is thrown away, and stops it as soon as it calls a tool.
    pub async fn try_out(&self, retry: RetryPolicy) -> Result<()> {
        let host = Host::open(None, Some("memory"), retry).await?;
        let started = host.start("", &json!({ "suite": "smoke", "tasks": 1 })).await?;
        let replay = host.scorecard(&started.run).await?.tasks.remove(0).replay;
        self.attempt(&mut Desk::open(&host, &started.tasks[0], &replay).await?, true).await?.ending.map(drop)
    }

    pub async fn play(&self, desk: &mut Desk<'_>) -> Result<Attempt> {
        self.attempt(desk, false).await
    }

    async fn attempt(&self, desk: &mut Desk<'_>, is_trial: bool) -> Result<Attempt> {
        let mut port = (self.open_port)().context("cannot open a port for the task")?;
        let launch =
            Launch::new(desk.prompt()?, port.url.clone()).context("cannot make a folder for the task")?;
        let (mut command, harness, words) = match &self.command.program {
            Program::Words(words) => (words::command(words, &launch)?, None, &words[..]),
            Program::Harness(choice) => (choice.command(&launch).await?, Some(choice), &[][..]),
        };
        launch.confine(&mut command);
        let (mut stdout, mut stderr, mut report) = (Output::default(), Output::default(), Report::default());
        let mut watcher = harness.map(|choice| {
            |line: &[u8]| {
                choice.read(line, &mut report);
                let Some(tool) = report.other_tool.as_deref().filter(|_| !choice.may_run_code) else {
                    return Ok(());
                };
                let cause = format!(
                    "it has the tool \"{}\", which should be off; update Parlor, or use --tools code",
                    excerpt(tool)
                );
                Err(RequestError::Refused(cause, Reason::OtherTool).into())
            }
        });
        let (began, mut has_connected) = (Instant::now(), false);
        let serve = async {
            while let Some((question, answer)) = port.questions.recv().await {
                has_connected = true;
                if is_trial && !matches!(question, Question::Greeting) {
                    break;
                }
                let _ = answer.send(desk.answer(question).await?);
            }
            Ok(Stop::Proven)
        };
        let watcher = watcher.as_mut().map(|watcher| watcher as Watcher);
        let stop = tokio::select! {
            biased;
            stop = serve => stop,
            status = run(command, &mut stdout, watcher, &mut stderr) => status.map(Stop::Exit),
            () = sleep(Duration::from_secs(self.command.task_timeout)) => Ok(Stop::Timeout),
        };

        let keys = Keys::of(words, &port.secret);
        let spent = if harness.is_some() { Ok(report.spent) } else { launch.spent() };
        let spent = spent
            .inspect_err(|cause| desk.warn(format_args!("the agent's cost is unknown: {cause:#}")))
            .unwrap_or_default();
        let mut output = Completion::of_process(stdout.text(&keys), stderr.text(&keys), began.elapsed());
        (output.prompt_tokens, output.completion_tokens, output.cost) =
            (spent.prompt_tokens, spent.completion_tokens, spent.cost);
        (output.model, output.harness_version) = (report.model, self.harness_version.clone());
        let failure = report.failure.map(|failure| keys.mask(&failure));
        let ending = stop.and_then(|stop| ending(stop, has_connected, failure, &output));
        Ok(Attempt { prompt: launch.prompt, output, ending })
    }
}

/// Dropping it ends the process, and all that the process started.
async fn run(
    command: Command,
    stdout: &mut Output,
    watcher: Option<Watcher<'_>>,
    stderr: &mut Output,
) -> Result<ExitStatus> {
    let program = command.as_std().get_program().to_owned();
    let mut tree = ProcessTree::spawn(command).map_err(|cause| {
        RequestError::Refused(format!("cannot run {}: {cause}", program.display()), Reason::NoConnection)
    })?;
    let (out, err) = tree.child.stdout.take().zip(tree.child.stderr.take()).expect("both are piped");
    let mut read = pin!(async { tokio::try_join!(stdout.read(out, watcher), stderr.read(err, None)) });
    let mut exit = pin!(tree.wait());
    tokio::select! {
        read = &mut read => read.map(drop)?,
        status = &mut exit => {
            timeout(DRAIN_TIME, read).await.unwrap_or(Ok(((), ())))?;
            return Ok(status?);
        }
    }
    Ok(exit.await?)
}

fn ending(stop: Stop, has_connected: bool, failure: Option<String>, output: &Completion) -> Result<Ending> {
    let cause = match (stop, failure) {
        (Stop::Timeout, _) if has_connected => return Ok(Ending::TimedOut),
        (Stop::Proven, _) => return Ok(Ending::Exited),
        (Stop::Timeout, _) => "ran out of time".to_owned(),
        (Stop::Exit(_), Some(failure)) => format!("failed: {}", clipped(&failure, 500)),
        (Stop::Exit(status), None) if status.success() && has_connected => return Ok(Ending::Exited),
        (Stop::Exit(status), None) => format!("ended ({status})"),
    };
    let printed = output.stderr.as_deref().filter(|text| !text.trim().is_empty()).unwrap_or(&output.reply);
    let mut lines: Vec<_> = printed
        .trim_end()
        .lines()
        .rev()
        .take(SHOWN_LINES)
        .map(|line| format!("\n  {}", clipped(line, 300)))
        .collect();
    lines.reverse();
    let shown =
        if lines.is_empty() { String::new() } else { format!("; its output ends:{}", lines.concat()) };
    Err(match has_connected {
        true => anyhow!("the agent {cause}{shown}"),
        false => RequestError::Refused(
            format!("the agent never connected to its MCP server, and {cause}{shown}"),
            Reason::NoConnection,
        )
        .into(),
    })
}
