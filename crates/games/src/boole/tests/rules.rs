use super::*;
use crate::Dice;
use crate::boole::spawn::{CERTAIN, odds};

#[test]
fn rows_merge_and_pay() {
    use Mode::*;
    for (mode, before, after, points) in [
        (Nibble, ". 1 . XOR", "1 XOR", 0),
        (Nibble, "3 3 3", "3 3", 3),
        (Nibble, "5 5 5 5", "5 5", 20),
        (Nibble, "5 XOR 3", "6", 18),
        (Nibble, "5 OR 3", "7", 21),
        (Nibble, "5 AND 3", "1", 1),
        (Nibble, "1 XOR 2 3", "3", 6),
        (Nibble, "3 1 XOR 2", "3 3", 3),
        (Nibble, "3 3 XOR 1", "3 XOR 1", 3),
        (Nibble, "1 AND 2 4", "4", 0),
        (Nibble, "15 XOR 15", "", 0),
        (Nibble, ". OR OR 1", "OR OR 1", 0),
        (Nibble, "NOT NOT 9", "9", 0),
        (Nibble, "1 NOT 4", "14 4", 42),
        (Nibble, "3 NOT NOT 3", "3", 3),
        (Nibble, "NOT 3 NOT", "3", 39),
        (Nibble, "1 XOR NOT 2", "1 XOR 13", 39),
        (Nibble, "7 OR 8 NOT", "", 90),
        (Byte, "NOT 255 255 NOT", "", 1530),
        (Crumb, "1 OR 2 NOT", "", 12),
        (Gauntlet, "1 OR 2 NOT", "4", 7),
    ] {
        let slid = position(mode, before).slid(Direction::Left).unwrap();
        assert_eq!((slid.grid, slid.score), (grid(after), points), "{before}");
    }
}

#[test]
fn a_bonus_needs_a_new_record_at_the_floor() {
    for (&mode, floor) in Mode::ALL[1..].iter().zip([6, 5, 15, 31, 42, 85]) {
        let join = |n: u8, record| {
            Position { record, ..position(mode, &format!("{n} {n}")) }.slid(Direction::Left).unwrap().score
        };
        let value = u64::from(floor);
        assert_eq!([join(floor - 1, 0), join(floor, 0), join(floor, floor)], [value - 1, 3 * value, value]);
    }
}

#[test]
fn each_direction_settles_its_lines_in_its_own_order() {
    // The 5s earn their bonus only if they join before the 6s.
    for (direction, rows, after) in [
        (Direction::Left, "5 5 / 6 6", "5 / 6"),
        (Direction::Right, "6 6 / 5 5", ". . . 6 / . . . 5"),
        (Direction::Up, "6 5 / 6 5", "6 5"),
        (Direction::Down, "5 6 / 5 6", "/ / / 5 6"),
    ] {
        let slid = position(Mode::Nibble, rows).slid(direction).unwrap();
        assert_eq!((slid.grid, slid.score), (grid(after), 33), "{direction:?}");
    }
}

#[test]
fn the_gauntlet_widens_on_a_record_ceiling_or_an_overflow_up_to_8_bits() {
    for (bits, record, rows, wider) in
        [(2, 0, "3 3", 3), (2, 3, "3 3", 2), (2, 0, ". 3", 2), (2, 3, "NOT 3", 3), (8, 0, "NOT 255", 8)]
    {
        let width = Mode::Gauntlet.width(bits).unwrap();
        let before = Position { width, record, ..position(Mode::Gauntlet, rows) };
        assert_eq!(before.slid(Direction::Left).unwrap().width.bits(), wider, "{rows} at {bits} bits");
    }
}

#[test]
fn a_full_grid_is_jammed_unless_something_merges() {
    let full = |last| position(Mode::Nibble, &format!("1 2 1 2 / 2 1 2 1 / 1 2 1 2 / 2 1 2 {last}"));
    assert_eq!(
        ["1", "XOR", "2", "NOT", "."].map(|last| full(last).is_jammed()),
        [true, true, false, false, false]
    );
}

#[test]
fn the_words_are_pythons_across_batches() {
    for (seed, first) in [(0, 3_626_764_237), (42, 2_746_317_213), (1 << 32, 485_306_839)] {
        assert_eq!(Words::new(seed).draw(), first);
    }
    let (mut words, mut twister) = (Words::new(42), rand_mt::Mt::new_with_key([42]));
    assert!((0..5000).all(|_| words.draw() == twister.next_u32()));
}

#[test]
fn a_game_opens_with_two_spawns() {
    assert_eq!(start(Mode::Nibble, 42).position.grid, grid(". . 1 / / / . . 2"));
}

#[test]
fn spawns_follow_the_odds_that_the_reference_player_assumes() {
    let mut dice = Dice::new("spawns", &[]);
    let cases = [(Mode::Crumb, 3, 2), (Mode::Trit, 2, 2), (Mode::Trit, 3, 5), (Mode::Nibble, 7, 3)];
    let wide = [(1, 2), (8, 4), (31, 6), (32, 8), (64, 12)].map(|(top, most)| (Mode::Byte, top, most));
    for (mode, top, most) in cases.into_iter().chain(wide) {
        let before = position(mode, &top.to_string());
        let tiles: Vec<Tile> =
            (0..CERTAIN).map(|_| spawn(&mut { before }, dice.roll() as u32).tile).collect();
        assert_eq!(tiles.iter().map(|tile| tile.number()).max(), Some(most));
        assert_eq!(odds(&before).map(|(_, chance)| chance).sum::<i64>(), CERTAIN);
        for (tile, chance) in odds(&before) {
            let seen = tiles.iter().filter(|&&spawned| spawned == tile).count() as i64;
            assert!((seen - chance).abs() < 200, "{tile} beside {top}: {seen} for {chance}");
        }
    }
}
