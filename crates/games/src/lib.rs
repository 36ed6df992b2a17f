#![doc = include_str!("../README.md")]
//!
//! | Module | Job |
//! | --- | --- |
//! | `game` | The [`Game`] trait, which each game implements |
//! | `sort`, `boole`, `sp80` | Each game's rules, solver, generator and picture |
//! | [`arc`] | sp80 as ARC-AGI-3 plays it: resets, the frames of a launch, and its score |
//! | `dealing` | Asking for a board: setups, rungs, level files, recipes and seeded chance |
//! | `play` | Undo, retry, next and the JSON state, around any game. Callers work with [`Play`] |
//! | `scoring` | One scored attempt ([`Task`]), and the reviews, baselines, suites, horizons and episodes built on it |
//! | `text` | Reading numbers and replies as they are really written, and wording prompts and messages |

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

mod catalog;
#[cfg(test)]
mod conformance;
mod dealing;
mod direction;
mod game;
mod play;
mod scoring;
mod svg;
mod text;

pub use boole::Mode as BooleMode;
pub use catalog::{Catalog, UnknownGame};
pub use dealing::chance::Dice;
pub use dealing::deal::{Deal, DealContext, DealError};
pub use dealing::levels::{Difficulty, LevelError, LevelFile, LevelFileError, Listed};
pub use dealing::recipe::{Batch, Draw, Made, Recipe, RecipeError};
pub use dealing::rung::{Rated, Rung};
use dealing::setup::MAX_LEVEL;
pub use dealing::setup::{Setup, SetupBuilder};
pub use dealing::split::Split;
pub use game::{About, Game, GameError, Illegal, Outlook, SEARCH_BUDGET, Search, Status, Undo};
pub use play::action::{Control, MOVES_PER_LIST, MoveInput, Refusal, RefusalCode, move_list};
pub use play::erased::AnyGame;
use play::erased::Entry;
pub use play::snapshot::{Framing, Snapshot, TaskState};
pub use play::{Applied, Event, Fields, Play, PlayOptions, Step, WireEvent};
pub use scoring::baseline::Baseline;
pub use scoring::dataset::{Dataset, Example, board_id};
pub use scoring::episode::{Episode, EpisodeRequest, EpisodeState, Observation, Payout, Transition};
pub use scoring::exported::{ExportError, ExportedTask};
pub use scoring::horizon::{Bound, Fit, Horizon, RungCount};
pub use scoring::marks::{Answer, Marks};
pub use scoring::review::{Grade, Review, Reviewer};
pub use scoring::rule_set::RuleSet;
pub use scoring::scenario::{Scenario, ScenarioError};
pub use scoring::staircase::{Place, Staircase, WAVE};
pub use scoring::submission::{Submission, SubmissionError};
pub use scoring::suites::{Dealt, Suite, SuiteList, UnknownSuite};
pub use scoring::task::{Finding, Goal, Outcome, Task};
pub use sort::{Reading, SortGoal};
pub use sp80::arc;
pub use text::prompt::{PROMPT_VERSION, Prompt, PromptVersion, UnknownPromptVersion};
pub use text::reply::{ReplyReader, short_text};
pub use text::{lenient, words};
