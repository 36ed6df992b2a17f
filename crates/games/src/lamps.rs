//! Lamps: a press flips a lamp and its neighbours, and all must go out.
//!
//! The example of a whole game, for `docs/architecture.md`. It is built for the tests and not served.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{About, Deal, DealContext, DealError, Dice, Game, Illegal, Outlook, Search, Setup};
use crate::{PlayOptions, Status, Undo, lenient};

pub struct Lamps;

/// Nothing is hidden or counted, so one type is the board, the position and the fields on the wire.
#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    lit: Vec<bool>,
}

impl Row {
    fn press(&mut self, lamp: usize) {
        for (index, lit) in self.lit.iter_mut().enumerate() {
            *lit ^= lamp.abs_diff(index + 1) <= 1;
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Move {
    Press {
        #[serde(deserialize_with = "lenient::whole")]
        lamp: usize,
    },
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self::Press { lamp } = self;
        write!(f, "press {lamp}")
    }
}

impl FromStr for Move {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let lamp = text.strip_prefix("press").and_then(|number| number.trim().parse().ok()).ok_or(())?;
        Ok(Self::Press { lamp })
    }
}

#[derive(Serialize)]
pub struct Pressed {
    lamp: usize,
}

impl Display for Pressed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Pressed lamp {}.", self.lamp)
    }
}

impl Game for Lamps {
    type Board = Row;
    type State = Row;
    type Move = Move;
    type Event = Pressed;

    const ABOUT: &'static About = &About {
        id: "lamps",
        name: "Lamps",
        summary: "Put out a row of lamps, where a press flips the neighbours too",
        brief: "Put out every lamp. The move `press 2` flips lamp 2 and its neighbours.",
        rules: "Lamps stand in a row, numbered from 1. A press flips a lamp and its neighbours; the ends \
                do not join. Put them all out in the fewest presses. Undo is free.",
        task_rules: "Put out every lamp. \"press 2\" flips lamp 2, counted from 1, and its neighbours.",
        is_for_points: false,
        moves: &[("press 2", r#"{"type":"press","lamp":2}"#)],
        example: r#"{"level":1}"#,
        options: &["level", "seed"],
    };

    fn deal(setup: &Setup, _: DealContext) -> Result<Deal<Row>, DealError> {
        let level = setup.level.unwrap_or(1);
        let par = (level as usize + 1).min(10);
        // Only one set of presses puts out a row whose length is a multiple of 3, so these are the fewest.
        let mut lamps: Vec<usize> = (1..=3 * (par / 2 + 1)).collect();
        Dice::for_level(Self::ABOUT.id, level, setup.seed).shuffle(&mut lamps);
        let mut row = Row { lit: vec![false; lamps.len()] };
        lamps[..par].iter().for_each(|&lamp| row.press(lamp));
        Ok(Deal::of_level(setup, row, Some(par as u32)))
    }

    fn start(deal: &Deal<Row>, _: Option<&Row>) -> Row {
        deal.board.clone()
    }

    fn legal_moves(row: &Row) -> Vec<Move> {
        (1..=row.lit.len()).map(|lamp| Move::Press { lamp }).collect()
    }

    fn play(row: &mut Row, Move::Press { lamp }: Move) -> Result<Pressed, Illegal> {
        if !(1..=row.lit.len()).contains(&lamp) {
            return Err(Illegal(format!("the lamps are 1 to {}", row.lit.len())));
        }
        row.press(lamp);
        Ok(Pressed { lamp })
    }

    fn status(row: &Row) -> Status {
        if row.lit.contains(&true) { Status::Playing } else { Status::Won }
    }

    fn text(row: &Row) -> String {
        let show = |(lamp, &lit): (usize, &bool)| format!("{lamp}:{}", if lit { '*' } else { '.' });
        let lamps: Vec<String> = (1..).zip(&row.lit).map(show).collect();
        format!("Lamps by number: * is lit and . is out.\n{}", lamps.join(" "))
    }

    fn fields(row: &Row, _: PlayOptions) -> impl Serialize {
        row
    }

    fn undo(_: &Deal<Row>) -> Undo {
        Undo::Free
    }

    fn state_from_json(state: &Value) -> Option<Row> {
        Row::deserialize(state).ok()
    }

    /// Order is of no account and two presses cancel. So once lamp 1 is pressed or passed over, each later
    /// press is forced: it is the last that can put out the lamp on its left. Two tries need no budget.
    fn search(row: &Row, _budget: u64) -> Search<Move> {
        let win = [false, true].into_iter().find_map(|presses_first| {
            let (mut row, mut path) = (row.clone(), Vec::new());
            for lamp in 1..=row.lit.len() {
                let is_due = if lamp == 1 { presses_first } else { row.lit[lamp - 2] };
                if is_due {
                    row.press(lamp);
                    path.push(Move::Press { lamp });
                }
            }
            (Self::status(&row) == Status::Won).then_some(path)
        });
        Search { outlook: win.map_or(Outlook::Lost, Outlook::Win), states: 2 }
    }
}
