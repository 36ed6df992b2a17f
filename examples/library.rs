//! Plays a level with no server: `cargo run --example library`.

use parlor::{Puzzle, Solution, Status};

const STATES_TO_SEARCH: u64 = 1_000_000;

fn main() -> Result<(), parlor::Error> {
    let mut puzzle = Puzzle::level("fix-bolto", 3)?;
    println!("{puzzle}\n");

    // A refused move changes nothing, and says what would work.
    if let Err(refusal) = puzzle.play("0-0") {
        println!("0-0: {refusal}");
    }

    let Solution::Shortest(path) = puzzle.solve(STATES_TO_SEARCH) else { panic!("every level can be won") };
    for mv in &path {
        println!("{mv}: {}", puzzle.play(mv)?);
    }
    assert_eq!(puzzle.status(), Status::Won);
    println!("Won in {} moves.", puzzle.moves());
    Ok(())
}
