use super::*;
use crate::Difficulty;

#[test]
fn dealt_levels_are_sound_won_by_their_path_and_pinned() {
    let plain = (1..=11).map(|level| (level, None));
    let seeded = (1..=6).map(|level| (level, Some(7))).chain([(1_000_000_000, Some(u64::MAX))]);
    let lines = plain.chain(seeded).map(|(level, seed)| {
        let (board, win) = generator::level(level, seed);
        let mut state = State::new(Sp80::read_level(json!(board)).unwrap());
        assert!(!Launch::run(&board, &state.layout).wins());
        win.iter().for_each(|&mv| drop(state.play(mv)));
        assert_eq!(state.status, Status::Won);
        format!("level {level} seed {seed:?} par {}: {}\n", win.len(), json!(board))
    });
    insta::assert_snapshot!(lines.collect::<String>());
}

#[test]
fn pars_rise_with_the_difficulty_and_sort_options_are_refused() {
    let mut dice = Dice::new("recipes", &[]);
    for difficulty in [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard] {
        let recipe = Recipe { difficulty: Some(difficulty), ..Recipe::default() };
        let (_, win) = (0..100).find_map(|_| Sp80::draw(&recipe, &mut dice).unwrap().found).unwrap();
        assert_eq!(Difficulty::of_par(win.len() as u32), difficulty);
    }
    assert!(Sp80::draw(&Recipe { colors: Some(3), ..Recipe::default() }, &mut dice).is_err());
}

#[test]
fn a_faulty_level_is_refused_with_its_fault() {
    for (changes, fault) in [
        (json!({"size": 0}), "`size` must be 16 or 20"),
        (json!({"size": -1}), "size: invalid value"),
        (json!({"rotation": 90}), "`rotation`"),
        (json!({"action_budget": 0}), "`action_budget`"),
        (json!({"spouts": [16]}), "spout 1 must"),
        (json!({"spouts": [3, 3]}), "spout 2 must"),
        (json!({"cups": []}), "`cups` must list 1 to 8"),
        (json!({"cups": [cup(3, 14, "up")]}), "cup 1 must"),
        (json!({"cups": [cup(3, 9, "down")]}), "up, left or right"),
        (json!({"pieces": vec![bar(5, 5, 2); 9]}), "`pieces` must list 1 to 8"),
        (json!({"pieces": [bar(5, 5, 0)]}), "piece 1 needs"),
        (json!({"pieces": [bar(255, 255, 255)]}), "piece 1 must start"),
        (json!({"pieces": [spout_bar(5, 5, 3, 3)]}), "`spout` from 0"),
        (json!({"pieces": [corner(5, 5, "up")]}), "is a corner"),
    ] {
        let error = Sp80::read_level(level(changes)).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
    assert!(Sp80::read_level(level(json!({"human_baseline": 39}))).is_ok());
}
