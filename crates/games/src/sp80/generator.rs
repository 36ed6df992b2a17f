//! Levels made backwards: lay pieces into the water, put a cup wherever it lands, and scatter the pieces.

use std::ops::RangeInclusive;

use super::board::{Board, Cup, Kind, Piece, Wall};
use super::flow::{Flow, Ground, Slot, Witness};
use super::geometry::{Direction, Point};
use super::launch::Launch;
use super::moves::Move;
use super::state::State;
use super::{Sp80, solver};
use crate::{Dice, Difficulty, Draw, Game, Outlook, Recipe, RecipeError};

const SIZE: u8 = 16;
/// Tries at starting places for one winning layout.
const SCATTERINGS: usize = 48;
/// About what it costs to come by a winning layout.
const STATES_PER_LAYOUT: u64 = 10_000;

/// One idea, at one difficulty. Three pieces at most keep all of a level's wins within the solver's table.
#[derive(Clone)]
struct Style {
    sources: usize,
    /// Without a spout.
    bars: usize,
    spout_bars: usize,
    corners: usize,
    cups: RangeInclusive<usize>,
    upside_down: bool,
    par: RangeInclusive<u32>,
}

const ONE_BAR: Style =
    Style { sources: 1, bars: 1, spout_bars: 0, corners: 0, cups: 2..=2, upside_down: false, par: 4..=7 };

/// The ideas of levels 1 to 6.
const STYLES: [Style; 6] = [
    ONE_BAR,
    Style { bars: 2, cups: 3..=3, par: 7..=10, ..ONE_BAR },
    Style { sources: 2, bars: 2, cups: 3..=4, par: 9..=12, ..ONE_BAR },
    Style { sources: 2, bars: 2, cups: 3..=4, upside_down: true, par: 10..=13, ..ONE_BAR },
    Style { spout_bars: 1, cups: 3..=4, par: 11..=15, ..ONE_BAR },
    Style { bars: 2, corners: 1, cups: 3..=3, par: 12..=16, ..ONE_BAR },
];

/// What later levels take turns at, either way up.
const MIXED_STYLES: [Style; 5] = [
    Style { spout_bars: 1, corners: 1, cups: 3..=4, par: 12..=17, ..ONE_BAR },
    Style { sources: 2, corners: 2, cups: 2..=3, par: 12..=17, ..ONE_BAR },
    Style { bars: 3, cups: 3..=4, par: 11..=15, ..ONE_BAR },
    Style { sources: 2, bars: 2, corners: 1, cups: 3..=4, par: 11..=15, ..ONE_BAR },
    Style { bars: 2, spout_bars: 1, cups: 3..=4, par: 11..=14, ..ONE_BAR },
];

/// A level with a shortest win.
pub fn level(level: u32, seed: Option<u64>) -> (Board, Vec<Move>) {
    let (index, mut dice) = (level as usize - 1, Dice::for_level(Sp80::ABOUT.id, level, seed));
    if seed.is_none()
        && let Some(shipped) = shipped(index)
    {
        return shipped;
    }
    let style = STYLES.get(index).cloned().unwrap_or_else(|| {
        let style = MIXED_STYLES[(index - STYLES.len()) % MIXED_STYLES.len()].clone();
        Style { upside_down: dice.below(2) == 1, ..style }
    });
    loop {
        if let Some(found) = style.draw(&mut dice).found {
            return found;
        }
    }
}

fn shipped(index: usize) -> Option<(Board, Vec<Move>)> {
    let file: serde_json::Value = serde_json::from_str(Sp80::LEVEL_FILE?).ok()?;
    let board = Sp80::read_level(file["levels"].get(index)?.clone()).ok()?;
    match solver::search(&State::new(board.clone()), u64::MAX).outlook {
        Outlook::Win(win) => Some((board, win)),
        _ => None,
    }
}

#[derive(Debug, thiserror::Error)]
#[error("sp80 has no colours, capacity or empty stacks; choose a difficulty or a par")]
struct ShapeOfStacks;

pub fn draw(recipe: &Recipe, dice: &mut Dice) -> Result<Draw<Board, Move>, RecipeError> {
    if recipe.colors.or(recipe.capacity).or(recipe.empty).is_some() {
        return Err(RecipeError::refused(ShapeOfStacks));
    }
    let (styles, par) = match recipe.difficulty {
        Some(Difficulty::Easy) => (&STYLES[..2], Some(4..=10)),
        Some(Difficulty::Medium) => (&STYLES[2..], Some(11..=17)),
        Some(Difficulty::Hard) => (&MIXED_STYLES[..], Some(20..=30)),
        None => (&STYLES[..], None),
    };
    let mut style = styles[dice.below(styles.len())].clone();
    style.par = recipe.par.clone().or(par).unwrap_or(style.par);
    style.upside_down |= recipe.difficulty == Some(Difficulty::Hard) && dice.below(2) == 1;
    Ok(style.draw(dice))
}

fn pick<T: Copy>(items: &[T], dice: &mut Dice) -> Option<T> {
    items.get(dice.below(items.len())).copied()
}

/// Where the water goes while the pieces are at their starts.
struct Course {
    wet: Vec<Slot>,
    spills: Vec<Slot>,
}

impl Witness for Course {
    fn wetted(&mut self, slot: Slot) {
        self.wet.push(slot);
    }

    fn struck(&mut self, wall: Slot) {
        if !self.spills.contains(&wall) {
            self.spills.push(wall);
        }
    }
}

impl Course {
    fn of(board: &Board, ground: &Ground) -> Self {
        let layout = board.starts();
        let (mut flow, mut course) = (Flow::new(), Self { wet: Vec::with_capacity(128), spills: Vec::new() });
        flow.set_up(board, ground, &layout, &mut course);
        while flow.is_running() {
            flow.tick(&mut course);
        }
        course
    }
}

impl Style {
    fn draw(&self, dice: &mut Dice) -> Draw<Board, Move> {
        let solved = loop {
            if let Some(board) = self.solved(dice) {
                break board;
            }
        };
        let mut states = STATES_PER_LAYOUT;
        // The way back to the known win is seldom much longer than par, so few searches are wasted.
        let boards = (0..SCATTERINGS).filter_map(|_| scattered(&solved, dice));
        let found = boards.filter(|board| self.par.contains(&way_back(board, &solved))).find_map(|board| {
            let rotation = if self.upside_down { 180 } else { 0 };
            let board = Board { rotation, action_budget: way_back(&board, &solved) as u16 + 1, ..board };
            let search = solver::search(&State::new(board.clone()), u64::MAX);
            states += search.states;
            let Outlook::Win(win) = search.outlook else { return None };
            let action_budget = (4 * win.len() as u16 + 10).next_multiple_of(10);
            let fits = win.len() > 1 && self.par.contains(&(win.len() as u32));
            fits.then_some((Board { action_budget, ..board }, win))
        });
        Draw { found, states }
    }

    /// Smallest first, so that no one piece can hide another from clicks.
    fn pieces(&self, dice: &mut Dice) -> Vec<Piece> {
        let bar = |w| Piece { kind: Kind::Bar, x: 0, y: 0, w, h: 1, spout: None, notch: None };
        let mut widths = [3, 4, 5, 6];
        dice.shuffle(&mut widths);
        let mut bars: Vec<Piece> = widths[..self.bars + self.spout_bars].iter().map(|&w| bar(w)).collect();
        for bar in &mut bars[..self.spout_bars] {
            bar.spout = Some(1 + dice.below(usize::from(bar.w) - 2) as u8);
        }
        bars.sort_by_key(|bar| bar.w);
        let mut notches = [Direction::Left, Direction::Right];
        dice.shuffle(&mut notches);
        let corner = |&notch| Piece { kind: Kind::Corner, h: 2, notch: Some(notch), ..bar(2) };
        notches[..self.corners].iter().map(corner).chain(bars).collect()
    }

    /// A board whose pieces start in a winning layout.
    fn solved(&self, dice: &mut Dice) -> Option<Board> {
        let mut columns: Vec<u8> = (2 + dice.below(3) as u8..SIZE - 2).step_by(3).collect();
        dice.shuffle(&mut columns);
        let mut board = Board {
            size: SIZE,
            rotation: 0,
            action_budget: 2,
            spouts: columns[..self.sources].to_vec(),
            walls: vec![Wall::Bottom],
            cups: Vec::new(),
            pieces: Vec::new(),
            shortest_win: None,
        };
        if self.corners > 0 {
            board.walls.extend([Wall::Left, Wall::Right]);
        }
        let mut pieces: Vec<(usize, Piece)> = self.pieces(dice).into_iter().enumerate().collect();
        dice.shuffle(&mut pieces);
        let (mut ground, mut lowest) = (Ground::of(&board), 0);
        for (index, piece) in &mut pieces {
            let along = match piece.notch {
                Some(notch) => i32::from(notch == Direction::Right),
                None => dice.below(piece.w.into()) as i32,
            };
            // From the top down, clear of the rows that the cups will need.
            let rows = lowest..=i32::from(SIZE - 4 - piece.h);
            let wet = Course::of(&board, &ground).wet.into_iter().map(Slot::cell);
            let places = wet.map(|wet| Point::new(wet.x - along, wet.y));
            let places = places.filter(|&at| rows.contains(&at.y) && board.admits(piece.rect(at)));
            let at = pick(&places.collect::<Vec<_>>(), dice)?;
            (*piece, lowest) = (piece.starting_at(at), at.y);
            ground.place(*index, *piece, at);
            board.pieces.push(*piece);
        }
        pieces.sort_by_key(|&(index, _)| index);
        board.pieces = pieces.into_iter().map(|(_, piece)| piece).collect();
        let spills = Course::of(&board, &ground).spills.into_iter();
        board.cups = spills.map(|wall| cup_before(wall.cell())).collect::<Option<_>>()?;
        let side_cups = board.cups.iter().filter(|cup| cup.opens != Direction::Up).count();
        let fits = self.cups.contains(&board.cups.len()) && side_cups >= self.corners;
        let layout = board.starts();
        fits.then_some(board)?.checked().ok().filter(|board| Launch::run(board, &layout).wins())
    }
}

/// The cup that catches what would strike this cell of a wall.
fn cup_before(Point { x, y }: Point) -> Option<Cup> {
    let (x, y, opens) = match x {
        _ if y == i32::from(SIZE) - 1 => (x - 1, y - 2, Direction::Up),
        0 => (1, y - 1, Direction::Right),
        _ => (x - 2, y - 1, Direction::Left),
    };
    Some(Cup { x: x.try_into().ok()?, y: y.try_into().ok()?, opens })
}

/// Starts the pieces anywhere, a cell apart.
fn scattered(solved: &Board, dice: &mut Dice) -> Option<Board> {
    let mut pieces: Vec<Piece> = Vec::new();
    for piece in &solved.pieces {
        let is_free = |rect| pieces.iter().all(|other| !other.rect(other.start()).grown().meets(rect));
        let mut coordinate = || dice.below(SIZE.into()) as u8;
        let mut places = (0..SIZE).map(|_| Point::new(coordinate(), coordinate()));
        let at = places.find(|&at| solved.admits(piece.rect(at)) && is_free(piece.rect(at)))?;
        pieces.push(piece.starting_at(at));
    }
    Some(Board { pieces, ..solved.clone() })
}

/// The slides as the crow flies, a click between pieces, and the launch.
fn way_back(board: &Board, solved: &Board) -> u32 {
    let pairs = board.pieces.iter().zip(&solved.pieces);
    pairs.map(|(from, to)| 1 + u32::from(from.x.abs_diff(to.x) + from.y.abs_diff(to.y))).sum()
}
