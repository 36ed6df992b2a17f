//! A level file, read as each game's.
#![no_main]

use parlor_fuzz::{CATALOG, assert_fit_to_print, assert_sound};
use parlor_games::LevelFile;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let file = match LevelFile::parse(text) {
        Ok(file) => file,
        Err(fault) => return assert_fit_to_print(&fault.to_string()),
    };
    if let Some(Err(unknown)) = file.game.as_deref().map(|name| CATALOG.find(name)) {
        assert_fit_to_print(&unknown.to_string());
    }
    for game in CATALOG.games() {
        match file.read(|level| game.read_level(level)) {
            Ok(levels) => levels.iter().for_each(|level| assert_sound(game, level)),
            Err(fault) => assert_fit_to_print(&fault.to_string()),
        }
    }
});
