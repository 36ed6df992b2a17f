//! The suites, and dealing their tasks. A released version of a suite always deals the same boards for a seed.

use std::collections::HashSet;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::words::{either, excerpt};
use crate::{
    AnyGame, Baseline, Catalog, Deal, DealContext, Dice, Difficulty, Goal, Made, Outcome, Place, Play,
    PlayOptions, Recipe, Scale, Setup, Split, Task, TaskDeal, Terms,
};

const SOUND: &str = "the suites are sound, as their test shows";

static SUITES: LazyLock<Vec<Suite>> =
    LazyLock::new(|| serde_json::from_str(include_str!("suites.json")).expect(SOUND));

/// Small shapes have few boards, so a long run may meet one again after this many tries.
const TRIES_FOR_A_NEW_BOARD: usize = 20;
/// A trap is a board that the greedy player does not win in this many times its par.
const GREEDY_PATIENCE: u32 = 3;
pub const HORIZON_GAME: &str = "fix-bolto";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    /// Its name and version, such as `core@2`.
    id: String,
    #[serde(default)]
    pub summary: String,
    pub ranked: bool,
    /// Set on an adaptive suite.
    scale: Option<Scale>,
    /// Set on a retired version, whose runs are stored but cannot be started.
    successor: Option<String>,
    /// What seeds its boards, if that is not its id.
    seeded_as: Option<String>,
    /// A retired version without any had the boards of its successor.
    #[serde(default)]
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
    /// Whether only the points beyond those of blind play count.
    #[serde(default)]
    above_blind: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    #[error("there is no suite \"{0}\"; choose {known}", known = either(Suite::current().map(Suite::name)))]
    Unknown(String),
    #[error("{id} is retired, and {successor} has taken its place; ask for \"{name}\"")]
    Retired { id: &'static str, successor: &'static str, name: &'static str },
}

#[derive(Clone)]
pub struct Dealt {
    pub game: &'static str,
    pub task: TaskDeal,
    pub fingerprint: u64,
    pub is_trap: bool,
    /// Of a rung's board.
    pub effort: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
pub struct SuiteList {
    pub suites: Vec<SuiteSummary>,
}

#[derive(Serialize, JsonSchema)]
pub struct SuiteSummary {
    /// With its version, such as `core@2`
    pub id: &'static str,
    /// What to ask for
    pub name: &'static str,
    summary: &'static str,
    tasks: usize,
    ranked: bool,
    /// Its tasks are dealt in waves, by how the earlier ones ended
    adaptive: bool,
}

impl Suite {
    /// Those that can be played.
    pub fn current() -> impl Iterator<Item = &'static Self> {
        SUITES.iter().filter(|suite| !suite.is_retired())
    }

    pub fn list() -> SuiteList {
        let summary = |suite: &'static Self| SuiteSummary {
            id: suite.id(),
            name: suite.name(),
            summary: &suite.summary,
            tasks: suite.size(),
            ranked: suite.ranked,
            adaptive: suite.is_adaptive(),
        };
        SuiteList { suites: Self::current().map(summary).collect() }
    }

    /// Any version by its id, or the current one by its name.
    pub fn find(name: &str) -> Result<&'static Self, SuiteError> {
        let wanted = name.trim().to_lowercase();
        let found = Self::current().find(|suite| suite.name() == wanted);
        found
            .or_else(|| SUITES.iter().find(|suite| suite.id == wanted))
            .ok_or_else(|| SuiteError::Unknown(excerpt(name)))
    }

    /// For a new run.
    pub fn find_current(name: &str) -> Result<&'static Self, SuiteError> {
        let suite = Self::find(name)?;
        match &suite.successor {
            Some(successor) => Err(SuiteError::Retired { id: &suite.id, successor, name: suite.name() }),
            None => Ok(suite),
        }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn name(&self) -> &str {
        self.id.split_once('@').expect(SOUND).0
    }

    pub fn is_retired(&self) -> bool {
        self.successor.is_some()
    }

    /// Whether a [`Staircase`] chooses its boards, which [`Self::deal_place`] deals.
    pub fn is_adaptive(&self) -> bool {
        self.scale.is_some()
    }

    pub fn scale(&self) -> Option<&Scale> {
        self.scale.as_ref()
    }

    /// The version that says which boards this one has.
    fn source(&self) -> &Self {
        let successor = self.successor.as_ref().filter(|_| self.tasks.is_empty());
        successor.map_or(self, |id| Self::find(id).expect(SOUND))
    }

    fn dice(&self, key: &[u64]) -> Dice {
        let source = self.source();
        Dice::new(source.seeded_as.as_ref().unwrap_or(&source.id), key)
    }

    /// Whether `player` knows every game of the suite.
    pub fn suits(&self, player: Baseline) -> bool {
        !matches!(player, Baseline::Search(_)) || self.kinds().all(|kind| kind.game == HORIZON_GAME)
    }

    fn kinds(&self) -> impl Iterator<Item = &TaskKind> {
        self.source().tasks.iter().flat_map(|kind| std::iter::repeat_n(kind, kind.count.unwrap_or(1)))
    }

    pub fn size(&self) -> usize {
        self.kinds().count()
    }

    /// Only a whole run of unknown boards, each played once, is ranked.
    pub fn ranks(&self, is_seed_secret: bool, length: usize, repeats: usize) -> bool {
        self.ranked && is_seed_secret && length == self.size() && repeats == 1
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
            let mut dice = self.dice(&[(seed >> 64) as u64, seed as u64, place as u64]);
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

    /// One board of an adaptive suite. On a high rung it takes seconds.
    pub fn deal_place(&self, catalog: &Catalog, seed: u128, Place { rung, index }: Place) -> Dealt {
        let key = [(seed >> 64) as u64, seed as u64, rung.number().into(), index as u64];
        let recipe = Recipe { rung: Some(rung), split: Some(Split::Test), ..Recipe::default() };
        let game = catalog.find(HORIZON_GAME).expect(SOUND);
        let (made, _) = game.draw(&recipe, &mut self.dice(&key)).expect(SOUND);
        let mut dealt = Dealt::to_win(game, made.expect("a rung is dealt in one try"));
        dealt.task.terms = dealt.task.terms.for_any_win();
        dealt
    }
}

impl Dealt {
    fn to_win(game: &dyn AnyGame, Made { deal, path, fingerprint, effort }: Made) -> Self {
        let goal = Goal::Win { par: path.len() as u32 };
        let terms = Terms::of(goal, &*game.begin(&deal, PlayOptions::SINGLE_ATTEMPT).expect(SOUND));
        Self {
            game: game.about().id,
            task: TaskDeal { deal, goal, terms },
            fingerprint,
            is_trap: false,
            effort,
        }
    }

    fn defeats_greedy(&self, game: &dyn AnyGame) -> bool {
        let mut task = self.task.clone();
        task.terms.max_actions = GREEDY_PATIENCE * task.deal.par.expect(SOUND);
        task.begin(game).played_by(Baseline::Greedy).outcome() != Outcome::Won
    }
}

impl TaskKind {
    fn deal(&self, game: &dyn AnyGame, dice: &mut Dice) -> Dealt {
        if let Some(moves) = self.moves {
            return self.deal_for_points(game, moves, dice);
        }
        let recipe = Recipe {
            difficulty: self.difficulty,
            colors: self.colors,
            empty: self.empty,
            par: self.par.map(|(least, most)| least..=most),
            // Only the sort games have shapes so small that training could cover them.
            split: self.colors.map(|_| Split::Test),
            ..Recipe::default()
        };
        loop {
            let Some(made) = game.draw(&recipe, dice).expect(SOUND).0 else { continue };
            let dealt = Dealt { is_trap: self.trap == Some(true), ..Dealt::to_win(game, made) };
            if self.trap.is_none_or(|trap| trap == dealt.defeats_greedy(game)) {
                return dealt;
            }
        }
    }

    fn deal_for_points(&self, game: &dyn AnyGame, moves: u32, dice: &mut Dice) -> Dealt {
        loop {
            let setup = Setup { mode: self.mode.clone(), seed: Some(dice.roll()), ..Setup::default() };
            // The board keeps its seed, and the state must not show it: it foretells every spawn.
            let deal =
                Deal { seed: None, ..game.deal_unlisted(&setup, DealContext::default()).expect(SOUND) };
            let start = game.begin(&deal, PlayOptions::SINGLE_ATTEMPT).expect(SOUND);
            let floor = if self.above_blind { blind_points(&*start, moves) } else { 0 };
            let task = Task::for_points(start, moves, floor);
            let (goal, terms) = (task.goal(), task.terms());
            // Where the reference player had bad luck, a score would say little but who had better.
            if matches!(goal, Goal::Points { reference, .. } if 2 * reference >= 3 * floor) {
                let (game, fingerprint) = (game.about().id, dice.roll());
                return Dealt {
                    game,
                    task: TaskDeal { deal, goal, terms },
                    fingerprint,
                    is_trap: false,
                    effort: None,
                };
            }
        }
    }
}

/// The mean points of a player who never looks, over every order in which it can press the game's moves in turn.
pub(crate) fn blind_points(start: &dyn Play, moves: u32) -> u64 {
    let task = Task::usual(start.boxed_clone(), Goal::Points { moves, reference: 0, floor: 0 });
    let mut orders: Vec<Vec<&str>> = vec![Vec::new()];
    for &(mv, _) in start.about().moves {
        let with =
            |order: Vec<_>| (0..=order.len()).map(move |at| [&order[..at], &[mv], &order[at..]].concat());
        orders = orders.into_iter().flat_map(with).collect();
    }
    let points = orders.iter().filter_map(|order| in_turn(task.clone(), order).play().points());
    points.sum::<u64>() / orders.len() as u64
}

fn in_turn(mut task: Task, order: &[&str]) -> Task {
    for &mv in order.iter().cycle() {
        if task.is_over() {
            break;
        }
        let _ = task.apply(&mv.into());
    }
    task
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Catalog, Place, Rung, Split, TaskDeal};

    /// A change here needs a new version of the suite: stored scores rest on the boards and their terms.
    #[test]
    fn every_suite_is_pinned() {
        let catalog = Catalog::default();
        for suite in Suite::current().filter(|suite| !suite.is_adaptive()) {
            let describe = |Dealt { game, task: TaskDeal { deal, goal, terms }, is_trap, .. }: Dealt| {
                format!("{game} {goal:?} trap={is_trap} actions={} {}\n", terms.max_actions, deal.board)
            };
            let tasks = suite.deal(&catalog, 1, suite.size());
            assert_eq!(tasks.iter().map(|task| task.fingerprint).collect::<HashSet<_>>().len(), suite.size());
            insta::assert_snapshot!(suite.id(), tasks.into_iter().map(describe).collect::<String>());
        }
    }

    #[test]
    fn a_bare_name_is_the_current_version_and_a_retired_one_names_it() {
        for name in ["smoke", "core", "ladder", "boole"] {
            assert_eq!(Suite::find_current(name).unwrap().id(), format!("{name}@2"));
            let retired = format!("{name}@1");
            assert!(Suite::find(&retired).unwrap().is_retired());
            assert!(Suite::find_current(&retired).err().unwrap().to_string().contains(&format!("{name}@2")));
        }
    }

    #[test]
    fn pressing_the_directions_in_turn_scores_little_in_boole() {
        let catalog = Catalog::default();
        let play = |dealt: &Dealt| {
            in_turn(dealt.task.begin(catalog.find(dealt.game).unwrap()), &["up", "right", "down", "left"])
                .score()
        };
        let score = Suite::find("boole").unwrap().deal(&catalog, 1, 24).iter().map(play).sum::<f64>() / 24.0;
        assert!(score < 0.35, "{score}");
    }

    fn pin_rungs(name: &str, rungs: std::ops::RangeInclusive<u32>) {
        let (catalog, suite) = (Catalog::default(), Suite::find("horizon").unwrap());
        let describe = |number| {
            let rung = Rung::try_from(number).unwrap();
            let Dealt { task: TaskDeal { deal, goal, terms }, fingerprint, effort, .. } =
                suite.deal_place(&catalog, 1, Place { rung, index: 0 });
            assert!((effort.unwrap() - f64::from(number)).abs() <= 0.5);
            assert_eq!(Split::of(fingerprint), Split::Test);
            format!("{rung} {:.2} {goal:?} actions={} {}\n", effort.unwrap(), terms.max_actions, deal.board)
        };
        insta::assert_snapshot!(name, rungs.map(describe).collect::<String>());
    }

    #[test]
    fn the_rungs_are_pinned() {
        pin_rungs("horizon@2", 1..=14);
    }

    #[test]
    #[ignore = "the top rungs take seconds each; .ci/run runs it"]
    fn slow_the_top_rungs_are_pinned() {
        pin_rungs("horizon@2-top", 15..=Rung::TOP.number().into());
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
