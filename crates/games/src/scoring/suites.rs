//! The suites, and dealing their tasks. A released version of a suite always deals the same boards for a seed.

use std::collections::HashSet;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::baseline::blind_points;
use crate::words::{either, excerpt};
use crate::*;

const SOUND: &str = "the suites are sound, as their test shows";

static SUITES: LazyLock<Vec<Suite>> =
    LazyLock::new(|| serde_json::from_str(include_str!("suites.json")).expect(SOUND));

/// Small shapes have few boards, so a long run may meet one again after this many tries.
const TRIES_FOR_A_NEW_BOARD: usize = 20;
const HORIZON_GAME: &str = "fix-bolto";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    /// Its name and version, such as `core@1`.
    id: String,
    summary: String,
    pub ranked: bool,
    #[serde(default)]
    pub fits_par50: bool,
    #[serde(default)]
    pub rule_set: RuleSet,
    /// An earlier version whose boards this one keeps.
    boards_of: Option<String>,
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
#[error("there is no suite \"{0}\"; choose {known}", known = either(Suite::all().iter().map(Suite::short_name)))]
pub struct UnknownSuite(String);

#[derive(Clone)]
pub struct Dealt {
    pub game: &'static str,
    pub deal: Deal,
    pub goal: Goal,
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
    /// With its version, such as `core@1`
    pub id: String,
    /// What to ask for. A name without a version always means version 1
    pub name: &'static str,
    summary: &'static str,
    tasks: usize,
    ranked: bool,
    /// Its tasks are dealt in waves, by how the earlier ones ended
    adaptive: bool,
}

impl Suite {
    pub fn all() -> &'static [Self] {
        &SUITES
    }

    pub fn list() -> SuiteList {
        let summary = |suite: &'static Self| SuiteSummary {
            id: suite.id(),
            name: suite.short_name(),
            summary: &suite.summary,
            tasks: suite.size(),
            ranked: suite.ranked,
            adaptive: suite.is_adaptive(),
        };
        SuiteList { suites: Self::all().iter().map(summary).collect() }
    }

    pub fn find(name: &str) -> Result<&'static Self, UnknownSuite> {
        let wanted = name.trim().to_lowercase();
        Self::all()
            .iter()
            .find(|suite| suite.short_name() == wanted || suite.id() == wanted)
            .ok_or_else(|| UnknownSuite(excerpt(name)))
    }

    pub fn id(&self) -> String {
        self.id.clone()
    }

    /// A bare name keeps its boards and its leaderboard for good.
    pub fn short_name(&self) -> &str {
        self.id.strip_suffix("@1").unwrap_or(&self.id)
    }

    /// Whether a [`Staircase`] chooses its boards, which [`Self::deal_place`] deals.
    pub fn is_adaptive(&self) -> bool {
        self.rule_set == RuleSet::Horizon
    }

    /// The version that says which boards this one has.
    fn source(&self) -> &Self {
        self.boards_of.as_ref().map_or(self, |id| Self::find(id).expect(SOUND))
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
            let mut dice = Dice::new(&self.source().id(), &[(seed >> 64) as u64, seed as u64, place as u64]);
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
        let (made, _) = game.draw(&recipe, &mut Dice::new(&self.source().id(), &key)).expect(SOUND);
        Dealt::to_win(game, made.expect("a rung is dealt in one try"))
    }
}

impl Dealt {
    fn to_win(game: &dyn AnyGame, Made { deal, path, fingerprint, effort }: Made) -> Self {
        let goal = Goal::Win { par: path.len() as u32 };
        Self { game: game.about().id, deal, goal, fingerprint, is_trap: false, effort }
    }

    /// The task as it ends when `player` plays it.
    pub fn played_by(&self, player: Baseline, game: &dyn AnyGame, rule_set: RuleSet) -> Task {
        let play = game.begin(&self.deal, PlayOptions::SINGLE_ATTEMPT).expect("the game made the deal");
        player.attempt(Task::new(play, self.goal, rule_set))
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
            let greedy_loses =
                || dealt.played_by(Baseline::Greedy, game, RuleSet::V1).outcome() != Outcome::Won;
            if self.trap.is_none_or(|trap| trap == greedy_loses()) {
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
            let goal = Goal::for_points(start, moves, floor);
            // Where the reference player had bad luck, a score would say little but who had better.
            if matches!(goal, Goal::Points { reference, .. } if 2 * reference >= 3 * floor) {
                let (game, fingerprint) = (game.about().id, dice.roll());
                return Dealt { game, deal, goal, fingerprint, is_trap: false, effort: None };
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
        for suite in Suite::all().iter().filter(|suite| !suite.is_adaptive()) {
            let describe = |Dealt { game, deal, goal, is_trap, .. }: Dealt| {
                let about = catalog.find(game).unwrap().about();
                let told = [suite.rule_set.brief(about), about.rules, suite.rule_set.text(goal)];
                let words = Dice::new(&told.concat(), &[]).roll();
                // A field that is newer than a snapshot stays out of it while it is 0.
                let goal = format!("{goal:?}").replace(", floor: 0", "");
                format!("{game} {goal} trap={is_trap} rules={words:016x} {}\n", deal.board)
            };
            let tasks = suite.deal(&catalog, 1, suite.size());
            assert_eq!(tasks.iter().map(|task| task.fingerprint).collect::<HashSet<_>>().len(), suite.size());
            insta::assert_snapshot!(suite.id(), tasks.into_iter().map(describe).collect::<String>());
        }
    }

    #[test]
    fn a_bare_name_stays_version_1_and_a_reworded_version_keeps_the_boards() {
        for name in ["smoke", "core", "ladder"] {
            let [first, second] = [name, &format!("{name}@2")].map(|name| Suite::find(name).unwrap());
            assert_eq!([first.id(), second.id()], [1, 2].map(|version| format!("{name}@{version}")));
            let boards = |suite: &Suite| {
                suite
                    .deal(&Catalog::default(), 3, 5)
                    .iter()
                    .map(|task| task.deal.board.to_string())
                    .collect::<Vec<_>>()
            };
            assert_eq!(boards(first), boards(second));
        }
    }

    #[test]
    fn pressing_the_directions_in_turn_scores_clearly_less_in_the_second_boole() {
        let catalog = Catalog::default();
        let score = |suite| {
            let suite = Suite::find(suite).unwrap();
            let play = |dealt: &Dealt| {
                let start = catalog.find(dealt.game).unwrap().begin(&dealt.deal, PlayOptions::SINGLE_ATTEMPT);
                let task = Task::new(start.unwrap(), dealt.goal, suite.rule_set);
                super::super::baseline::in_turn(task, &["up", "right", "down", "left"]).score()
            };
            suite.deal(&catalog, 1, 24).iter().map(play).sum::<f64>() / 24.0
        };
        let scores = ["boole@1", "boole@2"].map(score);
        println!("{scores:?}");
        assert!(scores[0] > 0.65 && scores[1] < 0.35);
    }

    fn pin_rungs(name: &str, rungs: std::ops::RangeInclusive<u32>) {
        let (catalog, suite) = (Catalog::default(), Suite::find("horizon").unwrap());
        let describe = |number| {
            let rung = Rung::try_from(number).unwrap();
            let Dealt { deal, goal, fingerprint, effort, .. } =
                suite.deal_place(&catalog, 1, Place { rung, index: 0 });
            assert!((effort.unwrap() - f64::from(number)).abs() <= 0.5);
            assert!(rung.has_few_boards() || Split::of(fingerprint) == Split::Test);
            let words = Dice::new(
                &[
                    suite.rule_set.text(goal),
                    suite.rule_set.brief(catalog.find(HORIZON_GAME).unwrap().about()),
                ]
                .concat(),
                &[],
            )
            .roll();
            format!("{rung} {:.2} {goal:?} rules={words:016x} {}\n", effort.unwrap(), deal.board)
        };
        insta::assert_snapshot!(name, rungs.map(describe).collect::<String>());
    }

    #[test]
    fn the_rungs_are_pinned() {
        pin_rungs("horizon@1", 1..=14);
    }

    #[test]
    #[ignore = "the top rungs take seconds each; .ci/run runs it"]
    fn slow_the_top_rungs_are_pinned() {
        pin_rungs("horizon@1-top", 15..=Rung::TOP.number().into());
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
