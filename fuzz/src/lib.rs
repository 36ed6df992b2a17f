//! What the fuzz targets assert.

use std::sync::LazyLock;

use serde_json::{Value, json};

use parlor_games::words::is_invisible;
use parlor_games::*;

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::default);

/// In characters. The longest lists a wrong count for each of 24 colours.
const MAX_MESSAGE: usize = 1_000;
const BUDGET: u64 = 300;
const STEPS: usize = 4;

pub fn assert_fit_to_print(message: &str) {
    assert!((1..=MAX_MESSAGE).contains(&message.chars().count()), "{message:?}");
    assert!(!message.contains(is_invisible), "{message:?}");
}

/// All that a player can see.
pub fn view(play: &dyn Play) -> String {
    let framing = Framing { par: play.par(), shows_legal_moves: true, ..Framing::default() };
    json!(Snapshot::of(play, framing)).to_string()
}

/// An accepted level reads back as it was written, and can be shown, searched and played.
pub fn assert_sound(game: &dyn AnyGame, level: &Listed) {
    let written = level.to_json(game.write_level(&level.deal));
    let again = Listed::read(|level| game.read_level(level), written.clone(), 0)
        .unwrap_or_else(|fault| panic!("{written:?}: {fault}"));
    if !has_padding(game, &again) {
        assert_eq!(again.to_json(game.write_level(&again.deal)), written);
        assert_eq!(game.fingerprint(&again.deal), game.fingerprint(&level.deal));
    }

    let mut play = game.begin(&level.deal, PlayOptions { single_attempt: true, frame: true }).unwrap();
    assert!(play.text().split('\n').all(|line| !line.contains(is_invisible)), "{:?}", play.text());
    assert!(play.picture().ends_with("</svg>"));
    assert!(serde_json::from_str::<Value>(&view(&*play)).is_ok());
    notes_on(game, level).iter().for_each(|note| assert_fit_to_print(note));
    assert_pastes_back(game, &*play);

    let search = play.search(BUDGET);
    assert!(search.states <= BUDGET);
    if let Outlook::Win(path) = &search.outlook {
        let mut winner = play.clone();
        assert!(path.iter().all(|mv| winner.apply_plain(mv)), "{path:?}");
        assert_eq!(winner.status(), Status::Won);
    }
    for step in 0..STEPS {
        let legal = play.legal_move_texts();
        assert_eq!(legal.is_empty(), play.status() != Status::Playing);
        // From the end, where sp80 lists its launch.
        let Some(mv) = legal.iter().rev().cycle().nth(step * step) else { break };
        let Ok(Step::Done(applied)) = play.apply(&mv.as_str().into()) else { panic!("{mv} is listed") };
        assert!(!json!(applied.event)["message"].as_str().unwrap().contains(is_invisible));
        assert!(search.outlook != Outlook::Lost || play.status() != Status::Won);
    }
}

fn notes_on(game: &dyn AnyGame, level: &Listed) -> Vec<String> {
    let reading = Reading::prepare(game.about(), &mut level.deal.clone(), None).unwrap();
    reading.map(|reading| reading.assumed).unwrap_or_default()
}

/// Without its padding, a board may have a second colour that looks like padding.
fn has_padding(game: &dyn AnyGame, level: &Listed) -> bool {
    notes_on(game, level).iter().any(|note| note.ends_with("marks an empty slot."))
}

/// A game that takes typed boards takes its own text, unless that shows no room to move in.
fn assert_pastes_back(game: &dyn AnyGame, play: &dyn Play) {
    if game.about().options.contains(&"board") {
        let mut setup = Setup::builder().board(play.text()).build();
        setup.uneven = true;
        match game.deal(&setup, DealContext::without_search()) {
            Ok(deal) => assert_eq!(game.begin(&deal, PlayOptions::default()).unwrap().text(), play.text()),
            Err(error) => assert!(error.to_string().contains("is full"), "{}: {error}", play.text()),
        }
    }
}
