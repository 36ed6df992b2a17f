//! The suites, and dealing their tasks. A released version of a suite always deals the same boards for a seed.

use std::collections::HashSet;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::words::{either, excerpt};
use crate::*;

const SOUND: &str = "the suites are sound, as their test shows";

/// In order of version, so that a bare name means the last of that name.
static SUITES: LazyLock<Vec<Suite>> =
    LazyLock::new(|| serde_json::from_str(include_str!("suites.json")).expect(SOUND));

/// Small shapes have few boards, so a long run may meet one again after this many tries.
const TRIES_FOR_A_NEW_BOARD: usize = 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    name: String,
    version: u32,
    summary: String,
    pub ranked: bool,
    #[serde(default)]
    pub fits_par50: bool,
    tasks: Vec<TaskKind>,
}

/// A kind of task.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TaskKind {
    game: String,
    count: Option<usize>,
    difficulty: Option<Difficulty>,
    colors: Option<usize>,
    empty: Option<usize>,
    par: Option<(u32, u32)>,
    /// Whether the greedy player must lose the board, or must win it.
    trap: Option<bool>,
    mode: Option<String>,
    /// Makes it a game for points, of this length.
    moves: Option<u32>,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no suite \"{0}\"; choose {known}", known = either(Suite::all().iter().map(|suite| &suite.name)))]
pub struct UnknownSuite(String);

pub struct Dealt {
    pub game: &'static str,
    pub deal: Deal,
    pub goal: Goal,
    pub fingerprint: u64,
    pub is_trap: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct SuiteList {
    pub suites: Vec<SuiteSummary>,
}

#[derive(Serialize, JsonSchema)]
pub struct SuiteSummary {
    /// With its version, such as `core@1`
    pub id: String,
    pub name: &'static str,
    summary: &'static str,
    tasks: usize,
    ranked: bool,
}

impl Suite {
    pub fn all() -> &'static [Self] {
        &SUITES
    }

    pub fn list() -> SuiteList {
        let summary = |suite: &'static Self| SuiteSummary {
            id: suite.id(),
            name: &suite.name,
            summary: &suite.summary,
            tasks: suite.size(),
            ranked: suite.ranked,
        };
        SuiteList { suites: Self::all().iter().map(summary).collect() }
    }

    pub fn find(name: &str) -> Result<&'static Self, UnknownSuite> {
        let wanted = name.trim().to_lowercase();
        Self::all()
            .iter()
            .rfind(|suite| suite.name == wanted || suite.id() == wanted)
            .ok_or_else(|| UnknownSuite(excerpt(name)))
    }

    pub fn id(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }

    fn kinds(&self) -> impl Iterator<Item = &TaskKind> {
        self.tasks.iter().flat_map(|kind| std::iter::repeat_n(kind, kind.count.unwrap_or(1)))
    }

    pub fn size(&self) -> usize {
        self.kinds().count()
    }

    /// Deals `count` tasks: further rounds of the suite if that is more than it has, and an even spread of a
    /// round for what is left over.
    pub fn deal(&self, catalog: &Catalog, seed: u128, count: usize) -> Vec<Dealt> {
        let kinds: Vec<&TaskKind> = self.kinds().collect();
        let (whole, rest) = (count - count % kinds.len(), count % kinds.len());
        let places = (0..whole).chain((0..rest).map(|index| whole + index * kinds.len() / rest));
        let mut seen = HashSet::new();
        let deal = |place: usize| {
            // Keyed by the whole seed, so that one task's board says nothing about another's.
            let mut dice = Dice::new(&self.id(), &[(seed >> 64) as u64, seed as u64, place as u64]);
            let kind = kinds[place % kinds.len()];
            let game = catalog.find(&kind.game).expect(SOUND);
            let mut dealt = kind.deal(game, &mut dice);
            for _ in 0..TRIES_FOR_A_NEW_BOARD {
                if seen.insert(dealt.fingerprint) {
                    break;
                }
                dealt = kind.deal(game, &mut dice);
            }
            dealt
        };
        places.map(deal).collect()
    }
}

impl TaskKind {
    fn deal(&self, game: &dyn AnyGame, dice: &mut Dice) -> Dealt {
        if let Some(moves) = self.moves {
            let setup = Setup { mode: self.mode.clone(), seed: Some(dice.roll()), ..Setup::default() };
            // The board keeps its seed, and the state must not show it: it foretells every spawn.
            let deal =
                Deal { seed: None, ..game.deal_unlisted(&setup, DealContext::default()).expect(SOUND) };
            let goal = Goal::for_points(game.begin(&deal, PlayOptions::SINGLE_ATTEMPT).expect(SOUND), moves);
            return Dealt { game: game.about().id, deal, goal, fingerprint: dice.roll(), is_trap: false };
        }
        let par = self.par.map(|(least, most)| least..=most);
        let recipe = Recipe {
            difficulty: self.difficulty,
            colors: self.colors,
            empty: self.empty,
            par,
            capacity: None,
        };
        // Only the sort games have shapes so small that training could cover them.
        let is_for_tests = |made: &Made| self.colors.is_none() || Split::of(made.fingerprint) == Split::Test;
        loop {
            let (made, _) = game.draw(&recipe, dice).expect(SOUND);
            let Some(Made { deal, path, fingerprint }) = made.filter(is_for_tests) else {
                continue;
            };
            let goal = Goal::Win { par: path.len() as u32 };
            let play = game.begin(&deal, PlayOptions::SINGLE_ATTEMPT).expect(SOUND);
            if self.trap.is_none_or(|trap| {
                trap == (Baseline::Greedy.attempt(Task::new(play, goal)).outcome() != Outcome::Won)
            }) {
                return Dealt {
                    game: game.about().id,
                    deal,
                    goal,
                    fingerprint,
                    is_trap: self.trap == Some(true),
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A change here needs a new version of the suite: stored scores rest on the boards and on the rules as told.
    #[test]
    fn every_suite_is_pinned() {
        let catalog = Catalog::default();
        for suite in Suite::all() {
            let describe = |Dealt { game, deal, goal, is_trap, .. }: Dealt| {
                let about = catalog.find(game).unwrap().about();
                let words = Dice::new(&[about.brief, about.rules, Task::RULES].concat(), &[]).roll();
                format!("{game} {goal:?} trap={is_trap} rules={words:016x} {}\n", deal.board)
            };
            let tasks = suite.deal(&catalog, 1, suite.size());
            assert_eq!(tasks.iter().map(|task| task.fingerprint).collect::<HashSet<_>>().len(), suite.size());
            insta::assert_snapshot!(suite.id(), tasks.into_iter().map(describe).collect::<String>());
        }
    }

    #[test]
    fn fewer_tasks_span_the_suite_and_more_go_round_again() {
        let deal = |count| Suite::find("Ladder").unwrap().deal(&Catalog::default(), 5, count);
        let boards = |count| deal(count).iter().map(|task| task.fingerprint).collect::<Vec<_>>();
        let full = boards(40);
        assert_eq!(boards(4), [full[0], full[10], full[20], full[30]]);
        assert_eq!(boards(42)[..40], full);
        assert!(full.iter().all(|&board| Split::of(board) == Split::Test));
    }
}
