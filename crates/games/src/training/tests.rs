//! The dense reward, and the rows of data sets.

use std::collections::BTreeSet;
use std::iter::repeat_n;

use serde_json::{Value, json};

use crate::{
    Answer, Baseline, Catalog, Dataset, DealContext, Dice, Episode, Example, HORIZON_GAME, Made, Marks,
    MoveInput, Payout, Place, Prompt, Scenario, ScenarioError, Submission, Suite, Task, TaskResult, Terms,
    View,
};

/// Won in three moves by 1-3, 2-1, 2-3.
const SMALL: &str = "red blue\nblue red\n-";

fn dataset<'a>(catalog: &'a Catalog, game: &str, options: Value) -> Result<Dataset<'a>, ScenarioError> {
    Dataset::read(catalog.find(game).unwrap(), serde_json::from_value(options).unwrap())
}

fn marks(catalog: &Catalog, line: Value) -> TaskResult {
    let Submission { task, answer } =
        Submission::read(catalog, "color-sort", serde_json::from_value(line).unwrap()).unwrap();
    Marks::of(task, &answer).result
}

fn five_colours(count: u64) -> Vec<Task> {
    let catalog = Catalog::default();
    let boards = dataset(&catalog, "color-sort", json!({ "colors": 5 })).unwrap();
    (0..count).map(|seed| boards.deal(seed).unwrap().task).collect()
}

/// As `moves`, which play on past a refused one, and so leave the most room for guessing.
fn reward(task: &Task, moves: &[String]) -> f64 {
    Marks::of(task.clone(), &Answer::Moves(moves.iter().map(|mv| mv.as_str().into()).collect()))
        .result
        .reward
        .unwrap()
}

fn random_moves(task: &Task, count: usize, dice: &mut Dice) -> Vec<String> {
    let mut task = task.clone();
    while !task.is_over() && task.play().standing().len() < count {
        let legal = task.play().legal_move_texts();
        task.apply(&legal[dice.below(legal.len())].as_str().into()).unwrap();
    }
    task.play().standing()
}

#[test]
fn wins_come_first_by_length_and_losses_by_progress_and_a_slip_costs_a_little() {
    let catalog = Catalog::default();
    for (moves, expected) in [
        ("1-3 2-1 2-3", 1.0),
        ("1-3 1-1 2-1 2-3", 7.0 / 8.0),
        ("1-1 1-1 1-1 1-1 1-1 1-1 1-3 2-1 2-3", 2.0 / 3.0),
        ("1-3 2-1", 1.0 / 3.0),
        ("1-3 2-1 1-1", 1.0 / 4.0),
        ("1-1 1-3 2-1", 1.0 / 4.0),
        ("1-3", 1.0 / 6.0),
        ("", 0.0),
    ] {
        let reward = marks(&catalog, json!({ "board": SMALL, "moves": moves })).reward.unwrap();
        assert!((reward - expected).abs() < 1e-9, "{moves} earns {reward}");
    }
    assert_eq!(marks(&catalog, json!({ "board": SMALL, "reply": "MOVES: 1-1, 1-3, 2-1" })).reward, Some(0.0));
}

#[test]
fn each_failed_launch_halves_what_a_win_earns_above_one_half() {
    let catalog = Catalog::default();
    let task = dataset(&catalog, "sp80", json!({ "difficulty": "easy" })).unwrap().deal(1).unwrap().task;
    let after = |failed: usize| {
        let mut task = task.clone();
        (0..failed).for_each(|_| drop(task.apply(&"launch".into())));
        let won = task.played_by(Baseline::Optimal);
        (2.0 * won.reward().unwrap() - 1.0) / won.score()
    };
    for (failed, share) in [(0, 1.0), (1, 0.5), (3, 0.125)] {
        assert!((after(failed) - share).abs() < 1e-9, "{failed}: {}", after(failed));
    }
}

#[test]
fn a_rungs_training_prompt_is_the_benchmarks() {
    let catalog = Catalog::default();
    let (suite, game) = (Suite::find("horizon").unwrap(), catalog.find(HORIZON_GAME).unwrap());
    for rung in [1, 5] {
        let dealt = suite.deal_place(&catalog, 1, Place { rung: rung.try_into().unwrap(), index: 0 }).task;
        let tested = dealt.begin(game);
        let made = Made { deal: dealt.deal, path: Vec::new(), fingerprint: 0, effort: None };
        let mut row = json!(Example::of(game, made).row(game));
        assert_eq!(row["prompt"], Prompt::of(&tested).write());

        row["moves"] = [vec!["0-0".to_owned()], tested.play().choice_of(Baseline::Optimal)].concat().into();
        let slipped = marks(&catalog, row);
        assert_eq!((slipped.score, slipped.reward), (Some(1.0), Some(1.0)));
        let trained = dataset(&catalog, HORIZON_GAME, json!({ "rung": rung })).unwrap().deal(1).unwrap().task;
        assert_eq!(trained.terms(), Terms { max_actions: trained.actions_left(), ..tested.terms() });
    }
}

#[test]
fn few_groups_of_random_attempts_are_flat() {
    let (tasks, mut dice) = (five_colours(300), Dice::new("attempts", &[]));
    let is_flat = |task: &&Task| {
        let rewards: Vec<f64> = (0..8).map(|_| reward(task, &random_moves(task, 5, &mut dice))).collect();
        rewards.iter().all(|&reward| reward == rewards[0])
    };
    let flat = tasks.iter().filter(is_flat).count();
    println!("{flat} of {} groups are flat", tasks.len());
    assert!(20 * flat < tasks.len());
}

/// One answer, played on every board.
#[derive(Clone)]
struct BlindAnswer {
    moves: Vec<String>,
    episodes: Vec<Episode>,
    mean_reward: f64,
}

impl BlindAnswer {
    /// Play goes on past a refused move, which leaves the most room for guessing.
    fn followed_by<'a>(&self, more: impl Iterator<Item = &'a String>) -> Self {
        let mut longer = self.clone();
        for mv in more {
            let paid =
                longer.episodes.iter_mut().map(|episode| episode.step(vec![mv.as_str().into()]).reward);
            longer.mean_reward += paid.sum::<f64>() / self.episodes.len() as f64;
            longer.moves.push(mv.clone());
        }
        longer
    }

    /// The best of some long answers that go round a few moves, and of those that a greedy search builds.
    fn tuned_on(tasks: &[Task]) -> Self {
        let begin = |task: &Task| Episode::new(task.clone(), Payout::Dense, View::Board);
        let silent =
            Self { moves: Vec::new(), episodes: tasks.iter().map(begin).collect(), mean_reward: 0.0 };
        let legal = tasks.iter().flat_map(|task| task.play().legal_move_texts());
        let every_move: BTreeSet<String> = legal.filter(|mv| !mv.starts_with("click")).collect();
        let mut dice = Dice::new("blind", &[]);
        let mut found = Vec::from([1, 1, 1, 5].map(|times| {
            let mut rest = Vec::from_iter(&every_move);
            let round = [(); 4].map(|()| repeat_n(rest.swap_remove(dice.below(rest.len())), times));
            silent.followed_by(round.into_iter().flatten().cycle().take(50))
        }));
        let by_reward = |a: &Self, b: &Self| a.mean_reward.total_cmp(&b.mean_reward);
        let mut built = silent;
        for _ in 0..8 {
            let runs = every_move.iter().flat_map(|mv| [1, 3].map(|times| repeat_n(mv, times)));
            built = runs.map(|run| built.followed_by(run)).max_by(by_reward).unwrap();
            found.push(built.clone());
        }
        found.into_iter().max_by(by_reward).unwrap()
    }
}

#[test]
fn in_every_game_a_blind_answer_tuned_on_the_boards_themselves_loses_to_three_good_moves() {
    let catalog = Catalog::default();
    let usual = catalog.ids().into_iter().map(|game| (game, json!({})));
    let mut beaten = Vec::new();
    for (game, options) in usual.chain([("sp80", json!({ "difficulty": "easy" }))]) {
        let boards = dataset(&catalog, game, options.clone()).unwrap();
        let tasks: Vec<Task> = (0..40).map(|seed| boards.deal(seed).unwrap().task).collect();
        let perfect = |task: &Task| task.clone().played_by(Baseline::Optimal).play().standing();
        let good = tasks.iter().map(|task| reward(task, &Vec::from_iter(perfect(task).into_iter().take(3))));
        let good = good.sum::<f64>() / tasks.len() as f64;
        let BlindAnswer { mean_reward: blind, moves, .. } = BlindAnswer::tuned_on(&tasks);
        println!("{game} {options}: {blind:.3} against {good:.3}, by {}", moves.join(" "));
        beaten.extend((blind >= good).then_some(game));
    }
    assert_eq!(beaten, [""; 0]);
}

#[test]
fn the_steps_of_a_dense_episode_add_up_to_the_reward_of_its_moves() {
    let mut dice = Dice::new("episodes", &[]);
    for task in five_colours(40) {
        let mut moves = random_moves(&task, dice.below(30), &mut dice);
        moves.insert(dice.below(moves.len() + 1), "1-1".to_owned());
        let (mut episode, mut total) = (Episode::new(task.clone(), Payout::Dense, View::Board), 0.0);
        for mv in &moves {
            total += episode.step(vec![mv.as_str().into()]).reward;
        }
        assert!((total - reward(&task, &moves)).abs() < 1e-9, "{moves:?}");
    }
}

#[test]
fn sparing_searches_changes_no_mark() {
    let (catalog, mut dice) = (Catalog::default(), Dice::new("searches", &[]));
    for (game, options, count) in [
        ("color-sort", json!({ "colors": 5 }), 200),
        ("fix-bolto", json!({ "colors": 4, "empty": 1 }), 100),
        ("ball-sort", json!({ "colors": 4 }), 100),
        ("sp80", json!({ "level": 1 }), 20),
    ] {
        let boards = dataset(&catalog, game, options).unwrap();
        for task in (0..count).map(|seed| boards.deal(seed).unwrap().task) {
            let mut moves = random_moves(&task, dice.below(20), &mut dice);
            for mistake in &["pardon?", "give_up"][..dice.below(3)] {
                moves.insert(dice.below(moves.len() + 1), mistake.to_string());
            }
            let answer = Answer::Moves(moves.iter().map(|mv| mv.as_str().into()).collect());
            let thorough = Marks { review: None, ..Marks::reviewed(task.clone(), &answer) };
            assert_eq!(json!(Marks::of(task, &answer)), json!(thorough), "{game} {moves:?}");
        }
    }
}

#[test]
fn a_row_names_its_task_and_its_answer_is_perfect() {
    let catalog = Catalog::default();
    for (game, options) in [
        ("fix-bolto", json!({ "level": 2 })),
        ("fix-bolto", json!({ "rung": 2 })),
        ("color-sort", json!({ "rung": 5, "split": "test" })),
        ("ball-sort", json!({ "colors": 4, "capacity": 3, "split": "train" })),
        ("sp80", json!({ "level": 2, "split": "test" })),
        ("sp80", json!({ "difficulty": "easy" })),
        ("boole", json!({ "mode": "nibble", "length": 12, "split": "train" })),
    ] {
        let example = dataset(&catalog, game, options.clone()).unwrap().example(1, 7).unwrap();
        let mut row = json!(example.row(catalog.find(game).unwrap()));
        assert!(options["split"].is_null() || options["split"] == row["split"], "{row}");
        let again = Scenario::of_row(serde_json::from_value(row.clone()).unwrap()).unwrap();
        let again = again.begin(catalog.find(game).unwrap(), DealContext::default()).unwrap();
        assert_eq!(Prompt::of(&again).write(), row["prompt"]);

        row["reply"] = row["answer"].clone();
        if !row["board"].is_null() {
            row["board"] = row["board"].to_string().into();
        }
        let marks = marks(&catalog, row);
        assert_eq!((marks.score, marks.reward, marks.refused), (Some(1.0), Some(1.0), 0), "{game} {options}");
    }
}

#[test]
fn the_boards_of_a_data_set_are_pinned() {
    let catalog = Catalog::default();
    let game = catalog.find("color-sort").unwrap();
    let ids = [json!({}), json!({ "rung": 5 }), json!({ "level": 12, "split": "test" })].map(|options| {
        let example = dataset(&catalog, "color-sort", options).unwrap().example(1, 7).unwrap();
        json!(example.row(game))["id"].to_string()
    });
    insta::assert_snapshot!(ids.join("\n"));
}

#[test]
fn options_that_cannot_be_honoured_are_refused() {
    let catalog = Catalog::default();
    for (game, options, cause) in [
        ("color-sort", json!({ "level": 2, "colors": 5 }), "leave one out"),
        ("color-sort", json!({ "colours": 5 }), "it takes level, rung, colors,"),
        ("color-sort", json!({ "rung": 2, "capacity": 5 }), "leave one out"),
        ("color-sort", json!({ "length": 5 }), "takes no `length`"),
        ("sp80", json!({ "colors": 5 }), "it takes level, difficulty, min_moves, max_moves or split"),
        ("color-sort", json!({ "min_moves": 9, "max_moves": 5 }), "swap them"),
        ("color-sort", json!({ "rung": 99 }), "`rung` must be from 1 to"),
        ("ball-sort", json!({ "rung": 5 }), "takes no `rung`"),
        ("boole", json!({ "colors": 5 }), "it takes mode, length or split"),
    ] {
        let error = dataset(&catalog, game, options).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_seed_in_a_row_fits_any_table() {
    let catalog = Catalog::default();
    let boards = dataset(&catalog, "boole", json!({ "length": 1, "split": "test" })).unwrap();
    for index in 0..20 {
        let row = json!(boards.example(1, index).unwrap().row(catalog.find("boole").unwrap()));
        assert!(row["seed"].as_u64().unwrap() < 1 << 53 && row["split"] == "test", "{row}");
    }
}

#[test]
fn a_seed_that_a_table_has_rounded_is_refused() {
    let read = |seed: f64| Scenario::of_row(serde_json::from_value(json!({ "seed": seed })).unwrap());
    let seed = 7_921_984_650_552_910.0;
    assert!(read(seed).is_ok() && read(5.0).is_ok());
    assert!(matches!(read((seed as f32).into()), Err(ScenarioError::RoundedSeed)));
}

#[test]
fn a_game_for_points_pays_for_each_best_move_as_it_comes() {
    let catalog = Catalog::default();
    let example = dataset(&catalog, "boole", json!({ "length": 12 })).unwrap().example(1, 0).unwrap();
    let mut row = json!(example.row(catalog.find("boole").unwrap()));
    let (mut episode, mut paid) = (Episode::new(example.task, Payout::Dense, View::Board), 0.0);
    row["moves"] = row["path"].as_array().unwrap()[..9].into();
    for mv in row["moves"].as_array().unwrap() {
        paid += episode.step(vec![MoveInput(mv.clone())]).reward;
    }
    assert!(
        (paid - 0.75).abs() < 1e-12 && (paid - marks(&catalog, row).reward.unwrap()).abs() < 1e-12,
        "{paid}"
    );
}
