//! A model's reply, read for each game.
#![no_main]

use std::num::NonZeroU8;
use std::sync::{Arc, LazyLock};

use parlor_fuzz::{CATALOG, assert_fit_to_print};
use parlor_games::{AnyGame, DealContext, MOVES_PER_LIST, Play, PlayOptions, ReplyReader, Setup};

type Reading = (Arc<ReplyReader>, Box<dyn Play>);

/// One game for each way in which moves are written.
static READERS: LazyLock<[Reading; 3]> =
    LazyLock::new(|| ["ball-sort", "boole", "sp80"].map(|id| reader(CATALOG.find(id).unwrap())));

libfuzzer_sys::fuzz_target!(|reply: &str| {
    for (reader, play) in &*READERS {
        let moves = reader.read(reply);
        assert!(moves.len() <= MOVES_PER_LIST);
        for mv in &moves {
            assert_fit_to_print(mv);
            // A count of none or of hundreds is the model's mistake, and is for the game to refuse.
            let has_wild_count =
                mv.rsplit_once('x').is_some_and(|(_, count)| count.parse::<NonZeroU8>().is_err());
            assert!(has_wild_count || play.notation().read(&mv.as_str().into()).is_ok(), "{mv:?} is no move");
        }
        assert_eq!(reader.read(&format!("MOVES: {}", moves.join(", "))), moves);

        // Only a marker that ends the turn can hide a last line, and each has one of these characters.
        if reply.is_ascii() && !reply.contains(['<', '[', 'H', 'U', 'f']) {
            let last = play.about().moves[0].0;
            assert_eq!(reader.read(&format!("{reply}</think>\nMOVES: {last}")), [last]);
        }
    }
});

fn reader(game: &dyn AnyGame) -> Reading {
    let deal = game.deal(&Setup::default(), DealContext::default()).unwrap();
    (ReplyReader::of(game.notation()), game.begin(&deal, PlayOptions::default()).unwrap())
}
