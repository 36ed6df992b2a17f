//! A move per line, as text or JSON, sent to each game's example.
#![no_main]

use std::sync::LazyLock;

use parlor_fuzz::{CATALOG, assert_fit_to_print, view};
use parlor_games::{AnyGame, DealContext, MoveInput, Play, PlayOptions, Step};

const MAX_MOVES: usize = 12;

static OPENINGS: LazyLock<Vec<Box<dyn Play>>> = LazyLock::new(|| CATALOG.games().map(opening).collect());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let input = |line: &str| serde_json::from_str(line).unwrap_or_else(|_| line.into());
    let inputs: Vec<MoveInput> = text.split('\n').take(MAX_MOVES).map(input).collect();
    for mut play in OPENINGS.iter().cloned() {
        inputs.iter().for_each(|input| send(&mut *play, input));
    }
});

fn opening(game: &dyn AnyGame) -> Box<dyn Play> {
    let deal = game.deal(&serde_json::from_str(game.about().example).unwrap(), DealContext::default());
    game.begin(&deal.unwrap(), PlayOptions::default()).unwrap()
}

fn send(play: &mut dyn Play, input: &MoveInput) {
    let text = match play.notation().read(input) {
        Ok(text) => text,
        Err(refusal) => {
            assert_fit_to_print(&refusal.to_string());
            return assert_eq!(play.apply(input).err(), Some(refusal));
        }
    };
    assert_eq!(play.notation().read(&text.as_str().into()).as_ref(), Ok(&text));
    assert_eq!(play.notation().read(&play.spell_out(&text).unwrap()).as_ref(), Ok(&text));

    let (before, is_listed) = (view(play), play.legal_move_texts().contains(&text));
    match play.apply(input) {
        Ok(Step::Done(applied)) => {
            assert_eq!(applied.event.text, text);
            assert!(is_listed || text == "give_up" || text.starts_with("click"), "{text} is not listed");
        }
        Ok(Step::NeedsDeal(..)) => assert_eq!(view(play), before),
        Err(refusal) => {
            assert_fit_to_print(&refusal.to_string());
            assert!(!is_listed, "{text} is listed: {refusal}");
            assert_eq!(view(play), before);
        }
    }
}
