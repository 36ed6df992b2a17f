#![doc = include_str!("../README.md")]
//!
//! | Module | Job |
//! | --- | --- |
//! | `game` | The [`Game`] trait, which each game implements |
//! | `sort`, `boole`, `sp80` | Each game's rules, solver, generator and picture |
//! | [`arc`] | sp80 as ARC-AGI-3 plays it: resets, the frames of a launch, and its score |
//! | `dealing` | Asking for a board: setups, rungs, level files, recipes and seeded chance |
//! | `play` | Undo, retry and next around any game, and the baselines. Callers work with [`Play`] |
//! | `task` | One scored attempt ([`Task`]): its terms, its result and its review |
//! | `text` | What a model is told, and how its reply is read |
//! | `training` | Data sets, episodes, and answers that are handed in for grading |
//! | `benchmark` | The suites, and the horizon's fit and staircase |

mod boole;
#[cfg(test)]
mod lamps;
mod sort;
mod sp80;

/// In the order that players see.
fn all_games() -> Vec<Box<dyn AnyGame>> {
    vec![
        Entry::<sort::FixBolto>::boxed(),
        Entry::<sort::ColorSort>::boxed(),
        Entry::<sort::BallSort>::boxed(),
        Entry::<boole::Boole>::boxed(),
        Entry::<sp80::Sp80>::boxed(),
    ]
}

mod about;
mod benchmark;
mod catalog;
#[cfg(test)]
mod conformance;
mod dealing;
mod direction;
mod game;
pub mod lenient;
mod outlook;
mod play;
mod svg;
mod task;
mod text;
mod training;
pub mod words;

pub use about::About;
pub use benchmark::fit::{Fit, Scale};
pub use benchmark::horizon::{Bound, Horizon, RungCount};
pub use benchmark::staircase::{Place, Staircase, WAVE};
pub use benchmark::suites::{Dealt, HORIZON_GAME, Suite, SuiteError, SuiteList};
pub use boole::Mode as BooleMode;
pub use catalog::{Catalog, UnknownGame};
pub use dealing::chance::Dice;
pub use dealing::deal::{Deal, DealContext};
use dealing::error::MAX_LEVEL;
pub use dealing::error::{DealError, GameError};
pub use dealing::levels::{Difficulty, LevelError, LevelFile, LevelFileError, Listed};
pub use dealing::pace::{Pace, Unhindered, all_cores, paced};
pub use dealing::recipe::{Draw, Made, Recipe, RecipeError};
pub use dealing::rung::{Rated, Rung, RungOutOfRange};
pub use dealing::setup::{Setup, SetupBuilder};
pub use dealing::split::Split;
pub use game::{Game, Illegal, Status, Undo};
pub use outlook::{Outlook, SEARCH_BUDGET, Search};
pub use play::action::{Control, MOVES_PER_LIST, MoveInput, Notation, Refusal, RefusalCode, move_list};
pub use play::baseline::Baseline;
pub use play::batch::Batch;
pub use play::erased::AnyGame;
use play::erased::Entry;
pub use play::{Applied, Event, Fields, Play, PlayOptions, Step, WireEvent};
pub use sort::{Reading, SortGoal};
pub use sp80::arc;
pub use task::result::{Outcome, TaskResult};
pub use task::review::{Grade, Review, Reviewer};
pub use task::snapshot::{Framing, Snapshot, TaskState};
pub use task::terms::{Goal, Scoring, Terms};
pub use task::{Finding, Task, TaskDeal};
pub use text::prompt::{PROMPT_VERSION, Prompt};
pub use text::reply::{ReplyReader, opens_thought};
pub use training::dataset::{Dataset, Example, board_id};
pub use training::episode::{
    Episode, EpisodeRequest, EpisodeState, Observation, Payout, Stepped, Transition, View,
};
pub use training::marks::{Answer, Marks};
pub use training::scenario::{Scenario, ScenarioError};
pub use training::submission::{Submission, SubmissionError};
