//! `parlor export`.

use std::io::{self, BufWriter, Write};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use serde_json::{Map, Value, json};

use super::archive::ArchiveFlags;
use super::{export_schema, inert, run_row};
use crate::bench::Scorecard;
use crate::clock::date;
use crate::runner::Record;

#[derive(Args)]
pub struct Export {
    /// Run ids or journals; with --per run, also scorecards saved from `parlor bench --json`
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<String>,
    #[arg(long, value_enum, default_value_t = Format::Jsonl)]
    format: Format,
    /// What each row is
    #[arg(long, value_enum, default_value_t = Unit::Task)]
    per: Unit,
    #[command(flatten)]
    archive: ArchiveFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Jsonl,
    Csv,
    /// In place of the rows, the types with which Hugging Face datasets loads their JSONL
    Schema,
}

#[derive(Clone, Copy, ValueEnum)]
enum Unit {
    /// A run, with its settings, its result and its cost
    Run,
    /// A task, with its board, moves, review and calls
    Task,
    /// A graded move
    Move,
    /// A prompt and its reply
    Call,
}

// The first row decides a CSV's columns, so every row has them all. A new one goes last, since programs count them.
const RESULT_COLUMNS: [&str; 9] =
    ["outcome", "score", "actions", "refused", "solver_moves", "progress", "trap", "board", "replay"];
const LATER_RESULT_COLUMNS: [&str; 11] = [
    "rung",
    "effort",
    "seconds",
    "baselines",
    "tokens",
    "prompt_tokens",
    "completion_tokens",
    "reasoning_tokens",
    "tokens_estimated",
    "cost",
    "unreadable",
];
const MOVE_COLUMNS: [&str; 6] = ["move", "grade", "moves_to_win", "better", "turn", "better_line"];
const DEAL_COLUMNS: [&str; 3] = ["deal", "goal", "terms"];
const SETTING_COLUMNS: [&str; 3] = ["max_tokens", "extra_body", "prompt_version"];

type Row = Map<String, Value>;

impl Export {
    /// Each row is written before the next is read.
    pub async fn run(self) -> Result<()> {
        let archive = self.archive.open();
        let mut output =
            Output { out: BufWriter::new(io::stdout()), format: self.format, columns: Vec::new() };
        for run in &self.runs {
            let write = match self.per {
                Unit::Run => {
                    output.write(joined(run_row::of(archive.find(run, false).await?.card), Vec::new()))?;
                    continue;
                }
                Unit::Task => write_task,
                Unit::Move => write_moves,
                Unit::Call => write_calls,
            };
            let record = archive.find(run, true).await?;
            for task in 1..=record.card.tasks.len() {
                write(&record, task, &mut output)?;
            }
        }
        ensure!(
            !matches!(self.format, Format::Schema) || !output.columns.is_empty(),
            "these runs have no such rows, and so no schema; name one that has"
        );
        Ok(output.out.flush()?)
    }
}

/// What every row of a task begins with.
fn key(card: &Scorecard, number: usize) -> Value {
    json!({ "run": card.id, "agent": card.agent, "suite": card.suite, "task": number, "game": card.tasks[number - 1].game })
}

fn write_calls(record: &Record, number: usize, output: &mut Output) -> Result<()> {
    record
        .calls(number)
        .try_for_each(|call| output.write(joined(key(&record.card, number), vec![json!(call?)])))
}

fn write_moves(record: &Record, number: usize, output: &mut Output) -> Result<()> {
    let replay = record.replay(number)?;
    let mut moves = replay["review"]["moves"].as_array().into_iter().flatten();
    moves.try_for_each(|mv| output.write(joined(key(&record.card, number), vec![picked(mv, &MOVE_COLUMNS)])))
}

fn write_task(record: &Record, number: usize, output: &mut Output) -> Result<()> {
    let (card, task) = (&record.card, &record.card.tasks[number - 1]);
    let replay = record.replay(number)?;
    let review = &replay["review"];
    let run = json!({ "date": date(card.created), "seed": card.seed, "settings": card.settings, "player": record.masked_player() });
    let mut play = json!({
        "accuracy": review["accuracy"],
        "first_fatal": review["first_fatal"],
        "start": replay["start"],
        "moves": replay["moves"],
        "grades": review["moves"],
    });
    // `json!` would copy them.
    play["calls"] = record.calls(number).map(|call| Ok(json!(call?))).collect::<Result<_>>()?;
    play["repeats"] = card.repeats.as_ref().map_or(1, |played| played.repeats).into();
    let (result, settings) = (json!(task), picked(&json!(card.settings), &SETTING_COLUMNS));
    let parts = vec![
        run,
        picked(&result, &RESULT_COLUMNS),
        play,
        picked(&result, &LATER_RESULT_COLUMNS),
        settings,
        picked(&replay, &DEAL_COLUMNS),
        json!({ "tools": card.tools, "tools_enforced": card.tools_enforced }),
    ];
    output.write(joined(key(card, number), parts))
}

fn picked(from: &Value, names: &[&str]) -> Value {
    names.iter().map(|&name| (name, from[name].clone())).collect()
}

fn joined(key: Value, parts: Vec<Value>) -> Row {
    let fields = |part| if let Value::Object(fields) = part { fields } else { Row::new() };
    std::iter::once(key).chain(parts).flat_map(fields).collect()
}

struct Output {
    out: BufWriter<io::Stdout>,
    format: Format,
    /// The first row's fields, once the schema or CSV's header is written.
    columns: Vec<String>,
}

impl Output {
    fn write(&mut self, row: Row) -> Result<()> {
        if let Format::Jsonl = self.format {
            return Ok(writeln!(self.out, "{}", inert::json(Value::Object(row)))?);
        }
        if let Format::Schema = self.format {
            if self.columns.is_empty() {
                self.columns = row.keys().cloned().collect();
                writeln!(self.out, "{:#}", export_schema::of(&row))?;
            }
            return Ok(());
        }
        // Through memory, because the CSV writer's errors would hide a closed pipe.
        let mut csv = csv::Writer::from_writer(Vec::new());
        if self.columns.is_empty() {
            self.columns = row.keys().cloned().collect();
            csv.write_record(self.columns.iter().map(|name| inert::cell(name)))?;
        }
        csv.write_record(self.columns.iter().map(|name| match row.get(name) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => inert::cell(text),
            Some(other) => inert::json(other).to_string(),
        }))?;
        Ok(self.out.write_all(&csv.into_inner()?)?)
    }
}
