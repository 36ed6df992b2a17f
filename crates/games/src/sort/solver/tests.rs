//! Holds the solver equal to a breadth-first search that knows nothing but the rules.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::Rules::{Ball, Gather, Pour};
use super::*;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Board {
    capacity: usize,
    tubes: Vec<Vec<u8>>,
}

impl Board {
    /// A word per tube, bottom first, `-` if empty.
    fn parse(capacity: usize, text: &str) -> Self {
        let tube = |word: &str| word.bytes().filter(|&cell| cell != b'-').map(|cell| cell - b'A').collect();
        Self { capacity, tubes: text.split_whitespace().map(tube).collect() }
    }

    fn slices(&self) -> Vec<&[u8]> {
        self.tubes.iter().map(Vec::as_slice).collect()
    }

    fn solve(&self, rules: Rules, budget: u64) -> Search {
        solve(rules, self.capacity, &self.slices(), budget)
    }

    fn bound(&self, rules: Rules) -> u32 {
        lower_bound(rules, self.capacity, &self.slices())
    }

    fn is_won(&self, rules: Rules) -> bool {
        let is_gathered = |color: &u8| {
            let own = self.tubes.iter().filter(|tube| tube.contains(color));
            own.clone().count() == own.map(Vec::len).sum::<usize>().div_ceil(self.capacity)
        };
        self.tubes.iter().all(|tube| tube.iter().all(|&cell| cell == tube[0]))
            && (rules == Ball || self.tubes.iter().filter_map(|tube| tube.first()).all(is_gathered))
    }

    fn play(&self, rules: Rules, from: usize, to: usize) -> Option<Self> {
        let &color = self.tubes[from].last()?;
        let accepts = |tube: &[u8]| tube.len() < self.capacity && tube.last().is_none_or(|&top| top == color);
        (from != to && accepts(&self.tubes[to])).then(|| {
            let mut next = self.clone();
            while next.tubes[from].last() == Some(&color) && accepts(&next.tubes[to]) {
                next.tubes[from].pop();
                next.tubes[to].push(color);
                if rules != Pour {
                    break;
                }
            }
            next
        })
    }

    fn successors(&self, rules: Rules) -> Vec<Self> {
        let places = 0..self.tubes.len();
        places
            .clone()
            .flat_map(|from| places.clone().filter_map(move |to| self.play(rules, from, to)))
            .collect()
    }

    fn breadth_first(&self, rules: Rules) -> Option<usize> {
        let (mut seen, mut frontier, mut depth) = (HashSet::new(), vec![self.clone()], 0);
        while !frontier.iter().any(|board| board.is_won(rules)) {
            frontier = frontier.iter().flat_map(|board| board.successors(rules)).collect();
            frontier.iter_mut().for_each(|board| board.tubes.sort());
            frontier.retain(|board| seen.insert(board.clone()));
            depth += 1;
            frontier.first()?;
        }
        Some(depth)
    }

    /// The solver's answer, after replaying its path.
    fn optimum(&self, rules: Rules) -> Option<usize> {
        match self.solve(rules, u64::MAX).verdict {
            Verdict::Solved(path) => {
                let end = path
                    .iter()
                    .try_fold(self.clone(), |board, &(from, to)| board.play(rules, from.into(), to.into()));
                assert!(end.is_some_and(|end| end.is_won(rules)), "{path:?} does not win {self:?}");
                Some(path.len())
            }
            Verdict::Unsolvable => None,
            Verdict::Unknown => panic!("no budget was set"),
        }
    }
}

/// Small boards of every kind: full or part-filled tubes, colours that fill several, fresh or in mid-game.
fn boards(rules: Rules) -> impl Strategy<Value = Board> {
    let shapes = prop_oneof![(1..=3_usize, 2..=5_usize), (Just(4), 2..=4_usize), (5..=6_usize, 2..=3_usize)];
    let cells = shapes.prop_flat_map(move |(capacity, filled)| {
        let colors =
            prop_oneof![Just((0..filled).collect::<Vec<_>>()), prop::collection::vec(0..filled, filled)];
        let missing = if rules == Pour { 0..1 } else { 0..capacity };
        let cells = colors.prop_flat_map(move |colors| {
            // Multiples of five, because colour ids need not be dense.
            Just(colors.iter().flat_map(|&color| vec![5 * color as u8; capacity]).collect::<Vec<_>>())
                .prop_shuffle()
        });
        (Just(capacity), Just(filled), cells, missing)
    });
    let scatter = prop::option::of(prop::collection::vec(any::<Index>(), 18));
    let walk = prop::collection::vec(any::<Index>(), 0..5);
    (cells, 0..=2_usize, scatter, walk).prop_map(
        move |((capacity, filled, cells, missing), spare, scatter, walk)| {
            let mut board = Board { capacity, tubes: vec![Vec::new(); filled + spare] };
            for (nth, &cell) in cells[missing..].iter().enumerate() {
                let mut open: Vec<_> = board.tubes.iter_mut().filter(|tube| tube.len() < capacity).collect();
                let pick = scatter.as_ref().map_or(0, |picks| picks[nth].index(open.len()));
                open[pick].push(cell);
            }
            for pick in walk {
                let successors = board.successors(rules);
                if !successors.is_empty() {
                    board = pick.get(&successors).clone();
                }
            }
            board
        },
    )
}

fn games() -> impl Strategy<Value = (Rules, Board)> {
    prop_oneof![(Just(Pour), boards(Pour)), (Just(Ball), boards(Ball)), (Just(Gather), boards(Gather))]
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn pours_match_breadth_first_search(board in boards(Pour)) {
        prop_assert_eq!(board.optimum(Pour), board.breadth_first(Pour));
    }

    #[test]
    fn balls_match_breadth_first_search(board in boards(Ball)) {
        prop_assert_eq!(board.optimum(Ball), board.breadth_first(Ball));
    }

    #[test]
    fn gathering_matches_breadth_first_search(board in boards(Gather)) {
        prop_assert_eq!(board.optimum(Gather), board.breadth_first(Gather));
    }

    /// Finished tubes of further colours change nothing, but make the search use its wider positions.
    #[test]
    fn every_width_gives_the_same_optimum((rules, board) in games(), finished in 8..=18_usize) {
        let mut wide = board.clone();
        let unused = (0..MAX_COLORS as u8).filter(|color| color % 5 != 0).take(finished);
        wide.tubes.splice(0..0, unused.map(|color| vec![color; board.capacity]));
        prop_assert_eq!(wide.optimum(rules), board.optimum(rules));
    }

    #[test]
    fn a_short_budget_gives_unknown((rules, board) in games(), cut: Index) {
        let full = board.solve(rules, u64::MAX);
        prop_assert_eq!(&board.solve(rules, full.states), &full);
        if full.states > 0 {
            let budget = cut.index(full.states as usize) as u64;
            prop_assert_eq!(board.solve(rules, budget), Search { verdict: Verdict::Unknown, states: budget });
        }
    }

    #[test]
    fn the_bound_is_zero_when_won_and_drops_by_one_at_most((rules, board) in games()) {
        prop_assert_eq!(board.bound(rules) == 0, board.is_won(rules));
        for next in board.successors(rules) {
            prop_assert!(next.bound(rules) + 1 >= board.bound(rules));
        }
    }
}

#[test]
fn tempting_shortcuts_would_miss_these_optima() {
    let cases = [
        ("always move onto a matching pure tube", Pour, 4, "CAAA CBCB BACB -", 9),
        ("always move onto a matching pure tube", Ball, 4, "BCCA ACAB ABCB -", 15),
        ("skip partial pours", Pour, 4, "CAAC BBAC BBAC -", 9),
        ("avoid empty tubes", Pour, 4, "AHBE JFEE IBDA IBBJ DCFD CDHJ IJHG FHCG GFAG AECI - -", 32),
        ("complete a tube of a colour that fills several", Pour, 3, "A AA ABA ABB", 5),
        ("overestimate", Pour, 4, "DADC CABB ECED ABAC BEDE - -", 15),
    ];
    for (shortcut, rules, capacity, text, optimum) in cases {
        assert_eq!(Board::parse(capacity, text).optimum(rules), Some(optimum), "{shortcut}");
    }
}

#[test]
fn the_bound_is_pinned() {
    let board = Board::parse(3, "A AA ABA ABB");
    assert_eq!((board.bound(Pour), board.bound(Ball)), (5, 4));
    let board = Board::parse(4, "CAAA CBCB BACB -");
    assert_eq!((board.bound(Pour), board.bound(Ball)), (8, 9));
}

#[test]
fn only_balls_may_end_in_two_tubes() {
    let board = Board::parse(4, "AA AA BBBB");
    assert_eq!([Pour, Ball, Gather].map(|rules| board.optimum(rules)), [Some(1), Some(0), Some(2)]);
}

#[test]
fn a_board_without_room_is_unsolvable() {
    let board = Board::parse(2, "AB BA");
    assert_eq!((board.optimum(Pour), board.optimum(Ball)), (None, None));
}

#[test]
fn the_largest_board_is_solved() {
    let colors = MAX_COLORS as u8;
    let tube = |color| [vec![color; MAX_CAPACITY - 1], vec![(color + 1) % colors]].concat();
    let board = Board { capacity: MAX_CAPACITY, tubes: (0..colors).map(tube).chain([Vec::new()]).collect() };
    assert_eq!([Pour, Ball, Gather].map(|rules| board.optimum(rules)), [Some(25), Some(24), Some(25)]);
}

/// Breadth-first search cannot reach these sizes, so the answers come from an independent plain A*. A line is
/// the rules, the optimum or `none`, the capacity and the board.
#[test]
fn large_boards_have_the_optima_that_another_solver_found() {
    for line in include_str!("large_boards.txt").lines() {
        let [rules, optimum, capacity, board] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let rules = if rules == "pour" { Pour } else { Ball };
        assert_eq!(
            Board::parse(capacity.parse().unwrap(), board).optimum(rules),
            optimum.parse().ok(),
            "{line}"
        );
    }
}
