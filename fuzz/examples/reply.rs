//! A model's reply, read for each game.
#![no_main]

use std::sync::LazyLock;

use parlor_fuzz::{CATALOG, assert_fit_to_print};
use parlor_games::{AnyGame, DealContext, MOVES_PER_LIST, Play, PlayOptions, ReplyReader, Setup};

/// One game for each way in which moves are written.
static READERS: LazyLock<[(ReplyReader, Box<dyn Play>); 3]> =
    LazyLock::new(|| ["ball-sort", "boole", "sp80"].map(|id| reader(CATALOG.find(id).unwrap())));

libfuzzer_sys::fuzz_target!(|reply: &str| {
    for (reader, play) in &*READERS {
        let moves = reader.read(reply);
        assert!(moves.len() <= MOVES_PER_LIST);
        for mv in &moves {
            assert_fit_to_print(mv);
            // A count of none is the model's mistake, and is for the game to refuse.
            let counts_none = mv.ends_with("x0") || mv.ends_with("x00");
            assert!(counts_none || play.read(&mv.as_str().into()).is_ok(), "{mv:?} is no move");
        }
        assert_eq!(reader.read(&format!("MOVES: {}", moves.join(", "))), moves);

        let last = play.about().moves[0].0;
        assert_eq!(reader.read(&format!("{reply}</think>\nMOVES: {last}")), [last]);
    }
});

fn reader(game: &dyn AnyGame) -> (ReplyReader, Box<dyn Play>) {
    let examples: Vec<_> = game.about().moves.iter().map(|(text, _)| *text).collect();
    let deal = game.deal(&Setup::default(), DealContext::default()).unwrap();
    (ReplyReader::for_moves_like(&examples), game.begin(&deal, PlayOptions::default()).unwrap())
}
