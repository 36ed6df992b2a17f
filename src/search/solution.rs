//! The request and the answer of the `solve` route.

use parlor_games::{Framing, Outlook, Play, Reading, Setup, Snapshot, SortGoal, Step, WireEvent, lenient};
use schemars::JsonSchema;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

/// A setup, and how to solve it.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct SolveRequest {
    #[schemars(flatten)]
    pub(super) setup: Setup,
    #[schemars(flatten)]
    pub(super) options: SolveOptions,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SolveOptions {
    /// In a sort game; default: the game's own
    pub goal: Option<SortGoal>,
    /// Empty stacks to add to a typed `board` only if all its stacks are full
    #[serde(deserialize_with = "lenient::optional_whole")]
    #[schemars(range(max = u32::MAX))]
    pub empty_if_full: Option<u32>,
    /// In Ball Sort, the colours of `board` need not fill whole tubes
    #[serde(deserialize_with = "lenient::flag")]
    pub uneven: bool,
    /// Answer with the board as it was read, and do not search
    #[serde(deserialize_with = "lenient::flag")]
    pub read_only: bool,
    /// Add `start` and `steps`
    #[serde(deserialize_with = "lenient::flag")]
    pub steps: bool,
}

/// With `flatten`, serde would no longer say which field is at fault.
impl<'de> Deserialize<'de> for SolveRequest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let is_option = |(name, _): &(String, Value)| {
            ["goal", "empty_if_full", "uneven", "read_only", "steps"].contains(&name.as_str())
        };
        let (options, setup) = Map::deserialize(deserializer)?.into_iter().partition(is_option);
        Ok(Self { setup: read(setup)?, options: read(options)? })
    }
}

fn read<T: DeserializeOwned, E: Error>(fields: Map<String, Value>) -> Result<T, E> {
    serde_path_to_error::deserialize(Value::Object(fields))
        .map_err(|fault| E::custom(format!("`{}`: {}", fault.path(), fault.inner())))
}

#[derive(Serialize, JsonSchema)]
pub struct Solved {
    pub solvable: bool,
    /// The search gave up, so `solvable: false` proves nothing
    pub unknown: bool,
    /// The fewest moves
    pub moves: Option<u32>,
    /// A shortest win, as short texts
    pub path: Option<Vec<String>>,
}

impl From<Outlook<String>> for Solved {
    fn from(outlook: Outlook<String>) -> Self {
        let (moves, is_lost) = (outlook.distance(), outlook == Outlook::Lost);
        let path = if let Outlook::Win(path) = outlook { Some(path) } else { None };
        Self { solvable: path.is_some(), unknown: path.is_none() && !is_lost, moves, path }
    }
}

/// A shortest win or proof of none, and how a sort board was read.
#[derive(Serialize, JsonSchema)]
pub struct Solution {
    #[serde(flatten)]
    pub(super) solved: Solved,
    #[serde(flatten)]
    pub(super) reading: Option<Reading>,
    #[serde(flatten)]
    pub(super) playback: Option<Playback>,
}

/// The positions along a solution, as a replay has them. No session is made for them.
#[derive(Serialize, JsonSchema)]
pub struct Playback {
    #[schemars(with = "Snapshot")]
    start: Value,
    steps: Vec<SolutionStep>,
}

#[derive(Serialize, JsonSchema)]
struct SolutionStep {
    #[schemars(with = "WireEvent")]
    event: Value,
    #[schemars(with = "Snapshot")]
    state: Value,
}

impl Playback {
    pub fn of(start: &dyn Play, solved: &Solved) -> Self {
        let state = |play: &dyn Play, turn| {
            let framing = Framing { turn, par: solved.moves, ..Framing::default() };
            json!(Snapshot::of(play, framing))
        };
        let mut play = start.boxed_clone();
        let steps = (1..).zip(solved.path.iter().flatten()).map_while(|(turn, mv)| {
            let Ok(Step::Done(applied)) = play.apply(&mv.as_str().into()) else { return None };
            Some(SolutionStep { event: json!(applied.event), state: state(&*play, turn) })
        });
        Self { start: state(start, 0), steps: steps.collect() }
    }
}
