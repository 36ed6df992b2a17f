//! The properties that every game in the catalog must have.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::*;

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::with_example);
const CONTEXT: DealContext = DealContext::new(7);

/// A game played without a session, for tests.
#[derive(Clone)]
pub struct Table {
    pub play: Box<dyn Play>,
}

impl Table {
    pub fn try_new(game: &str, setup: Value, options: PlayOptions) -> Result<Self, DealError> {
        let game = CATALOG.find(game).unwrap();
        let deal = game.deal(&serde_json::from_value(setup).unwrap(), CONTEXT)?;
        Ok(Self { play: game.begin(&deal, options).unwrap() })
    }

    pub fn new(game: &str, setup: Value) -> Self {
        Self::try_new(game, setup, PlayOptions::default()).unwrap()
    }

    /// The game's example, on another board for each seed.
    fn seeded(game: &About, seed: u64, options: PlayOptions) -> Self {
        let mut setup: Value = serde_json::from_str(game.example).unwrap();
        setup["seed"] = seed.into();
        if game.options.contains(&"level") {
            setup["level"] = (1 + seed % 8).into();
        }
        Self::try_new(game.id, setup, options).unwrap()
    }

    pub fn send(&mut self, input: impl Into<Value>) -> Result<Event, Refusal> {
        Ok(match self.play.apply(&MoveInput(input.into()))? {
            Step::Done(applied) => applied.event,
            Step::NeedsDeal(control, setup) => {
                let deal = CATALOG.find(self.play.about().id).unwrap().deal(&setup, CONTEXT).unwrap();
                self.play.redeal(control, &deal).unwrap().event
            }
        })
    }

    /// Plays moves that are split by commas.
    pub fn run(&mut self, moves: &str) {
        for mv in moves.split(',') {
            self.send(mv).unwrap_or_else(|refusal| panic!("{mv}: {refusal}"));
        }
    }

    pub fn refusal(&mut self, input: impl Into<Value>) -> String {
        self.send(input).err().expect("the move is refused").to_string()
    }

    pub fn win(&mut self) {
        let Outlook::Win(path) = self.play.search(u64::MAX).outlook else { panic!("no win from here") };
        self.run(&path.join(","));
    }

    pub fn best_move(&self) -> Option<String> {
        self.play.search(u64::MAX).outlook.best_move().cloned()
    }

    /// Levels 1 to 40 of a sort game and some seeded ones, a line each.
    pub fn pinned_levels(game: &str) -> String {
        let line = |setup: Value| {
            let table = Table::new(game, setup.clone());
            let stacks =
                table.play.text().lines().skip(1).map(|l| &l[l.find('[').unwrap()..]).collect::<String>();
            format!("{setup} par {}: {stacks}\n", table.play.deal().par.unwrap())
        };
        let plain = (1..=40).map(|level| json!({ "level": level }));
        let seeded =
            [(1, 0), (5, 7), (1_000_000_000, u64::MAX)].map(|(l, s)| json!({ "level": l, "seed": s }));
        plain.chain(seeded).map(line).collect()
    }

    pub fn field(&self, name: &str) -> Value {
        serde_json::to_value(self.play.fields()).unwrap()[name].take()
    }

    /// All that a player can see.
    fn view(&self) -> Value {
        let framing = Framing { par: self.play.par(), shows_legal_moves: true, ..Framing::default() };
        json!(Snapshot::of(&*self.play, framing))
    }
}

fn games() -> Vec<&'static About> {
    CATALOG.games().map(AnyGame::about).collect()
}

/// Visits the positions of seeded random games.
fn walk(options: PlayOptions, mut visit: impl FnMut(&Table)) {
    for game in games() {
        for seed in 0..12 {
            let (mut table, mut dice) = (Table::seeded(game, seed, options), Dice::new("walk", &[seed]));
            for _ in 0..40 {
                visit(&table);
                let mut moves = table.play.legal_move_texts();
                if moves.len() > 1 {
                    moves.retain(|mv| mv != "retry" || dice.below(8) == 0);
                }
                let Some(mv) = moves.get(dice.below(moves.len())) else { break };
                table.run(mv);
            }
        }
    }
}

#[test]
fn a_listed_move_works_the_same_as_json_as_text_and_in_capitals() {
    walk(PlayOptions::default(), |table| {
        let objects = table.view()["legal_moves"].take();
        let texts = table.play.legal_move_texts();
        assert!(!texts.contains(&"give_up".to_owned()));
        for (object, text) in objects.as_array().unwrap().iter().zip(texts) {
            for form in [object.clone(), object.to_string().to_uppercase().into(), text.to_uppercase().into()]
            {
                assert_eq!(table.play.notation().read(&MoveInput(form)), Ok(text.clone()));
            }
            table.clone().run(&text);
        }
    });
}

#[test]
fn a_refused_move_changes_nothing() {
    let mut tries: Vec<&str> = games().iter().flat_map(|game| game.moves).map(|(text, _)| *text).collect();
    tries.extend(["undo", "next", "2-2", "1-2", "99-1", "", "\u{1b}[2J"]);
    walk(PlayOptions::default(), |table| {
        for &mv in &tries {
            let mut tried = table.clone();
            if let Err(refusal) = tried.send(mv) {
                assert_eq!(tried.view(), table.view());
                assert!(!refusal.to_string().contains(char::is_control), "{refusal:?}");
                assert!(!table.play.legal_move_texts().contains(&mv.to_owned()));
            }
        }
    });
}

#[test]
fn undo_restores_the_board_and_the_count() {
    let mut undone = BTreeSet::new();
    walk(PlayOptions::default(), |table| {
        let mut moved = table.clone();
        let event = moved.send(table.play.legal_move_texts()[0].as_str()).unwrap();
        if moved.play.moves() > table.play.moves() && moved.play.legal_move_texts().contains(&"undo".into()) {
            moved.run("undo");
            assert_eq!(moved.play.text(), table.play.text(), "after {}", event.text);
            assert_eq!(moved.play.moves(), table.play.moves());
            undone.insert(table.play.about().id);
        }
    });
    assert!(undone.is_superset(&["fix-bolto", "color-sort", "ball-sort"].into()), "{undone:?}");
}

#[test]
fn a_single_attempt_lists_board_moves_exactly_while_playing() {
    walk(PlayOptions::SINGLE_ATTEMPT, |table| {
        assert_eq!(table.play.legal_move_texts().is_empty(), table.play.status() != Status::Playing);
        for control in ["undo", "retry", "next"] {
            assert!(table.clone().send(control).is_err());
        }
    });
}

/// These boards are small, so a game with a par must know where each position stands.
fn known_distance(table: &Table) -> Option<u32> {
    let outlook = table.play.search(CONTEXT.budget).outlook;
    assert!(outlook != Outlook::Unknown || table.play.par().is_none(), "{}", table.play.text());
    outlook.distance()
}

#[test]
fn a_found_win_wins_and_no_move_brings_it_more_than_one_nearer() {
    walk(PlayOptions::SINGLE_ATTEMPT, |table| {
        let Some(distance @ 1..) = known_distance(table) else { return };
        let mut winner = table.clone();
        winner.win();
        assert_eq!((winner.play.status(), winner.play.moves()), (Status::Won, table.play.moves() + distance));
        for mv in table.play.legal_move_texts() {
            let mut moved = table.clone();
            moved.run(&mv);
            let spent = moved.play.moves() - table.play.moves();
            let left = known_distance(&moved);
            assert!(left.is_none_or(|left| spent + left >= distance), "{mv} in\n{}", table.play.text());
        }
    });
}

#[test]
fn a_seed_repeats_its_board_and_par_is_the_distance_at_the_start() {
    for game in games() {
        for seed in 0..12 {
            let table = Table::seeded(game, seed, PlayOptions::default());
            assert_eq!(table.view(), Table::seeded(game, seed, PlayOptions::default()).view());
            assert_eq!(table.play.par().is_none(), game.is_for_points);
            assert_eq!(table.play.deal().par, table.play.search(u64::MAX).outlook.distance());
        }
    }
}

#[test]
fn giving_up_loses_and_retry_starts_again() {
    for game in games() {
        let mut table = Table::new(game.id, serde_json::from_str(game.example).unwrap());
        let start = table.view();
        table.run(game.moves[0].0);
        table.run("give_up");
        assert_eq!(
            (table.play.status(), table.play.legal_move_texts()),
            (Status::Lost, vec!["retry".into()])
        );
        table.run("retry");
        assert_eq!(table.view(), start);
    }
}

#[test]
fn a_baseline_chooses_the_same_from_the_wire_as_from_the_position() {
    walk(PlayOptions::SINGLE_ATTEMPT, |table| {
        if table.play.status() == Status::Playing && table.play.moves().is_multiple_of(4) {
            let game = CATALOG.find(table.play.about().id).unwrap();
            for player in [Baseline::Random, Baseline::Greedy] {
                let (seen, id) = (game.choose(player, &table.view()), game.about().id);
                assert_eq!(
                    seen,
                    table.play.choice_of(player),
                    "`state_from_json` of {id} misreads its state"
                );
            }
        }
    });
}

#[test]
fn the_documented_forms_of_a_move_agree() {
    for game in games() {
        let table = Table::seeded(game, 0, PlayOptions::default());
        for &(text, object) in game.moves {
            assert_eq!(table.play.notation().read(&object.into()).as_deref(), Ok(text));
        }
    }
}

/// Any change to what an agent sees shows up as a diff of these.
#[test]
fn playthroughs() {
    for game in games() {
        let mut table = Table::new(game.id, serde_json::from_str(game.example).unwrap());
        let mut story = format!("{}\n\nnew {}\n{}\n", game.brief, game.example, table.play.text());
        while table.play.status() == Status::Playing && table.play.moves() < 12 {
            let legal = table.play.legal_move_texts();
            let best = table.best_move().unwrap_or_else(|| legal[0].clone());
            let event = table.send(best.as_str()).unwrap();
            let (legal, text) = (legal.join(", "), table.play.text());
            writeln!(story, "legal: {legal}\n\n> {best}\n{}\n{text}", event.detail).unwrap();
        }
        insta::assert_snapshot!(game.id, story);
    }
}
