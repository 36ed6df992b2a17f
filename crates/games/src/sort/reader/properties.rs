//! Random boards in the middle of a game are read exactly in each accepted form. With a slip, or in a doubtful
//! form, they may also be refused, but are never read as another board.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::tests::read;
use crate::Dice;
use crate::sort::generator::Shape;
use crate::sort::solver::Rules;
use crate::sort::variant::Variant;

type Stacks = Vec<Vec<&'static str>>;

const WORDS: &str = "red,blue,green,yellow,pink,teal,plum,sand";
const PHRASES: &str = "dark green,red,light blue,blue,sky blue,green,hot pink,light green";
const LETTERS: &str = "R,G,B,Y,P,O,K,M";
const DIGITS: &str = "1,2,3,4,5,6,7,8";
const EMOJI: &str = "🔴,🔵,🟢,🟡,🟣,🟠,🟤,⚫";

/// What stands between colours, and the names that can be written so.
const SPELLINGS: [(&str, &[&str]); 6] = [
    (" ", &[WORDS, LETTERS, DIGITS, EMOJI]),
    (", ", &[WORDS, PHRASES, LETTERS, DIGITS]),
    (";", &[WORDS, PHRASES]),
    ("\t", &[PHRASES, DIGITS]),
    ("-", &[WORDS]),
    ("", &[LETTERS, DIGITS, EMOJI]),
];
/// A stack is `$` and its number `#`. Then come an empty stack, and what stands between two.
const LAYOUTS: [(&str, &str, &str); 13] = [
    ("$", "-", "\n"),
    ("$", "empty", "\r\n"),
    ("$", "\"\"", "\n"),
    ("$", "(empty)", "\n\n"),
    ("$", "-", " | "),
    ("$", "[]", " / "),
    ("#: $", "", "\n"),
    ("T#: $", "", "\n"),
    ("Tube # - $", "empty", "\n"),
    ("#. $", "-", "\n"),
    ("* $", "empty", "\n"),
    ("[$]", "", "\n"),
    ("($)", "", ", "),
];
/// The board is `$`.
const FRAMES: [&str; 6] = [
    "$",
    "$\n",
    "Level 105\n\n$",
    "Stuck since Monday\n$\nCan it be won?",
    "# bottom first\n$",
    "Here it is:\n```\n$\n```\n",
];

struct Case {
    dice: Dice,
    capacity: usize,
    stacks: Stacks,
    separator: &'static str,
}

fn pick<T: Copy>(dice: &mut Dice, choices: &[T]) -> T {
    choices[dice.below(choices.len())]
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::for_level("typed boards", 1, Some(seed));
        let shape = Shape { capacity: 4 + dice.below(2), ..Shape::classic(3 + dice.below(6)) };
        let game =
            Variant { rules: pick(&mut dice, &[Rules::Pour, Rules::Ball]), stack: "", item: "", first: 1 };
        let mut board = shape.draw(&mut dice);
        for _ in 0..dice.below(30) {
            if let moves @ [_, ..] = &game.legal_moves(&board)[..] {
                game.play(&mut board, pick(&mut dice, moves)).unwrap();
            }
        }
        let (separator, palettes) = pick(&mut dice, &SPELLINGS);
        let names = Vec::from_iter(pick(&mut dice, palettes).split(','));
        let stacks =
            board.stacks().map(|stack| stack.iter().map(|&color| names[usize::from(color)]).collect());
        Self { capacity: shape.capacity, stacks: stacks.collect(), separator, dice }
    }

    fn lines(&self, stacks: &Stacks, form: &str, empty: &str) -> Vec<String> {
        let line = |(number, stack): (u32, &Vec<&str>)| {
            let colors = if stack.is_empty() { empty.to_owned() } else { stack.join(self.separator) };
            form.replace('#', &number.to_string()).replace('$', &colors)
        };
        (1..).zip(stacks).map(line).collect()
    }

    fn written(&mut self, stacks: &Stacks) -> String {
        let (form, empty, divider) = pick(&mut self.dice, &LAYOUTS);
        pick(&mut self.dice, &FRAMES).replace('$', &self.lines(stacks, form, empty).join(divider))
    }

    fn meant(&self) -> Value {
        let name = |name: &&str| name.replace(' ', "-");
        json!([
            self.capacity,
            Vec::from_iter(self.stacks.iter().map(|stack| Vec::from_iter(stack.iter().map(name))))
        ])
    }

    fn assert_never_misread(&self, text: &str) {
        for game in ["color-sort", "ball-sort"] {
            if let Ok(board) = read(game, json!({ "board": text })) {
                assert_eq!(board, self.meant(), "{text}");
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 250, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Default::default() })]

    #[test]
    fn each_accepted_form_is_read_exactly(seed: u64) {
        let mut case = Case::new(seed);
        let stacks = case.stacks.clone();
        let upside_down = stacks.iter().map(|stack| stack.iter().rev().copied().collect()).collect();
        let mark = pick(&mut case.dice, &["0", "x"]);
        let padded = stacks.iter().map(|stack| [&stack[..], &vec![mark; case.capacity - stack.len()]].concat()).collect();
        for text in [
            case.written(&stacks),
            format!("# top first\n{}", case.lines(&upside_down, "$", "-").join("\n")),
            case.lines(&padded, "$", "").join("\n"),
            json!(stacks).to_string().replace('"', pick(&mut case.dice, &["\"", "'", ""])),
        ] {
            prop_assert_eq!(read("color-sort", json!({ "board": text })), Ok(case.meant()), "{}", text);
        }
    }

    #[test]
    fn a_slip_is_never_read_as_another_board(seed: u64) {
        let mut case = Case::new(seed);
        let mut stacks = case.stacks.clone();
        let filled = Vec::from_iter((0..stacks.len()).filter(|&index| !stacks[index].is_empty()));
        let (stack, other) = (pick(&mut case.dice, &filled), case.stacks[pick(&mut case.dice, &filled)][0]);
        let slot = case.dice.below(stacks[stack].len());
        match case.dice.below(4) {
            0 => drop(stacks[stack].remove(slot)),
            1 => stacks[stack].insert(slot, other),
            2 => stacks[stack][slot] = other,
            _ => stacks[stack][slot] = if case.separator.is_empty() { "Z" } else { "grene" },
        }
        let text = case.written(&stacks);
case.assert_never_misread(&text);
let mut lines = case.lines(&case.stacks, "$", "-");
lines[stack] = lines[stack].replacen(case.separator, pick(&mut case.dice, &[" ", ",", ";", "/"]), 1);
case.assert_never_misread(&lines.join("\n"));
    }

    #[test]
    fn a_doubtful_form_is_never_read_as_another_board(seed: u64) {
        let mut case = Case::new(seed);
        let mut two_rows = case.lines(&case.stacks, "$", "-");
        two_rows.insert(two_rows.len() / 2, pick(&mut case.dice, &["----", "--", "",  "=====", "___"]).to_owned());
        case.assert_never_misread(&two_rows.join("\n"));
        for empty in ["", ",,,", "----", "leer", "empty tube", "0"] {
            case.assert_never_misread(&(case.lines(&case.stacks, "$", empty).join("\n") + "\n"));
        }
        case.separator = " ";
        let without_commas = case.written(&case.stacks.clone());
        case.assert_never_misread(&without_commas);
    }

    #[test]
    fn any_text_is_refused_or_reads_back_from_the_games_text(text in "(a|B|red|é|🔴|1|2|-|\\.|:|,| | |\n|\n|\\[|\\]|\"|Tube){0,24}") {
        let uneven = |text: String| super::tests::uneven(&text).map(|board| board.text());
        if let Ok(shown) = uneven(text) {
            prop_assert_eq!(uneven(shown.clone()), Ok(shown));
        }
    }
}
