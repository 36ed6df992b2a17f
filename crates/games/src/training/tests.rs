//! The dense reward, and the rows of data sets.

use serde_json::{Value, json};

use crate::{
    Answer, Baseline, Catalog, Dataset, DealContext, Dice, Episode, Marks, MoveInput, Payout, Prompt,
    Scenario, ScenarioError, Submission, Task, TaskResult,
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
fn wins_come_first_by_length_and_losses_by_progress_before_a_refusal() {
    let catalog = Catalog::default();
    for (moves, sixths) in [
        ("1-3 2-1 2-3", 6.0),
        ("1-3 1-1 2-1 2-3", 5.25),
        ("1-1 1-1 1-1 1-1 1-1 1-1 1-3 2-1 2-3", 4.0),
        ("1-3 2-1", 2.0),
        ("1-3 2-1 1-1", 2.0),
        ("1-3 1-1 2-1", 1.0),
        ("1-1 1-3 2-1", 0.0),
        ("", 0.0),
    ] {
        let reward = marks(&catalog, json!({ "board": SMALL, "moves": moves })).reward.unwrap();
        assert!((6.0 * reward - sixths).abs() < 1e-9, "{moves} earns {reward}");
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

#[test]
fn a_constant_answer_tuned_on_the_boards_themselves_loses_to_three_perfect_moves() {
    let tasks = five_colours(100);
    let mean = |moves: &dyn Fn(&Task) -> Vec<String>| {
        tasks.iter().map(|task| reward(task, &moves(task))).sum::<f64>() / tasks.len() as f64
    };
    let perfect = mean(&|task| task.play().choice_of(Baseline::Optimal)[..3].to_vec());
    let every_move: Vec<String> = (0..49).map(|pair| format!("{}-{}", pair / 7 + 1, pair % 7 + 1)).collect();
    let mut beam = vec![(0.0, Vec::new())];
    for _ in 0..6 {
        let longer = |(_, moves): &(f64, Vec<String>)| -> Vec<_> {
            every_move.iter().map(|mv| [moves, std::slice::from_ref(mv)].concat()).collect()
        };
        beam = beam.iter().flat_map(longer).map(|moves| (mean(&|_| moves.clone()), moves)).collect();
        beam.sort_by(|a, b| b.0.total_cmp(&a.0));
        beam.truncate(3);
    }
    println!("{:?} against {perfect}", beam[0]);
    assert!(0.0 < beam[0].0 && beam[0].0 < perfect);
}

#[test]
fn the_steps_of_a_dense_episode_add_up_to_the_reward_of_its_moves() {
    let mut dice = Dice::new("episodes", &[]);
    for task in five_colours(40) {
        let mut moves = random_moves(&task, dice.below(30), &mut dice);
        moves.insert(dice.below(moves.len() + 1), "1-1".to_owned());
        let (mut episode, mut total) = (Episode::new(task.clone(), Payout::Dense), 0.0);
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
fn a_game_for_points_pays_as_they_come() {
    let catalog = Catalog::default();
    let example = dataset(&catalog, "boole", json!({ "length": 12 })).unwrap().example(1, 0).unwrap();
    let mut row = json!(example.row(catalog.find("boole").unwrap()));
    let (mut episode, mut paid) = (Episode::new(example.task, Payout::Dense), 0.0);
    row["moves"] = row["path"].as_array().unwrap()[..9].into();
    for mv in row["moves"].as_array().unwrap() {
        paid += episode.step(vec![MoveInput(mv.clone())]).reward;
    }
    assert!(paid > 0.0 && (paid - marks(&catalog, row).reward.unwrap()).abs() < 1e-12, "{paid}");
}
