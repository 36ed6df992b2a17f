//! sp80's board, and the water of a launch as it runs.

use std::time::Duration;

use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Rect, Size};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use serde::Deserialize;
use serde_json::Value;

use super::{Board, Hand, Scene, arrow};
use crate::tui::canvas::{Canvas, centered};
use crate::tui::input::{Input, Key};
use crate::tui::palette::{self, ACCENT, BAD, FADED, GOLD, GOOD, LINE, PANEL, PINK, WHITE, blend};
use crate::tui::position::Position;

pub const CONTROLS: &str = "The arrows slide the selected piece, and Space or Enter launches. Select a piece by its letter, its \
    number, Tab or a click. With the mouse, the arrows at the foot are buttons.";

const SIDEBAR: u16 = 17;
const TICK: Duration = Duration::from_millis(55);
const WATER: Color = Color::from_u32(0x2f8fff);
const PIECE: Color = Color::from_u32(0x7d63c9);

/// `[x, y]`. On the terminal it is two columns wide, which is about square.
type Cell = [u16; 2];

#[derive(Deserialize)]
pub struct Waterworks {
    size: u16,
    pieces: Vec<Piece>,
    cups: Vec<Cup>,
    walls: Vec<Cell>,
    spouts: Vec<Spout>,
    actions_left: u16,
    action_budget: u16,
    launches_left: usize,
    #[serde(skip)]
    launch: Launch,
}

#[derive(Deserialize)]
struct Piece {
    cells: Vec<Cell>,
    spout: Option<Cell>,
    selected: bool,
    click: Option<Pixel>,
}

#[derive(Deserialize, PartialEq)]
struct Pixel {
    x: u16,
    y: u16,
}

#[derive(Deserialize)]
struct Cup {
    cells: Vec<Cell>,
    mouth: Cell,
}

#[derive(Deserialize)]
struct Spout {
    cell: Cell,
    water: Cell,
}

#[derive(Default, Deserialize)]
struct Launch {
    path: Vec<Vec<Cell>>,
    spills: Vec<Cell>,
    fed: Vec<Cell>,
}

/// What the game's messages call a piece.
fn letter(piece: usize) -> char {
    char::from(b'A' + piece as u8)
}

/// A texture that tells things apart without colour, and is hidden where there is colour.
fn solid(texture: &'static str, color: Color) -> Span<'static> {
    Span::styled(texture, Style::new().fg(color).bg(color))
}

fn place(board: Rect, [x, y]: Cell) -> Rect {
    Rect::new(board.x + 2 * x, board.y + y, 2, 1).intersection(board)
}

impl Waterworks {
    pub fn of(position: &Position, event: &Value) -> Option<Self> {
        let launch = Launch::deserialize(event).unwrap_or_default();
        Some(Self { launch, ..Self::deserialize(&position.json).ok()? })
    }

    /// With the water of the first `ticks` ticks.
    fn draw_ground(&self, canvas: &mut Canvas, board: Rect, ticks: usize) {
        let mut paint = |cells: &[Cell], span: Span| {
            cells.iter().for_each(|&cell| canvas.line(place(board, cell), span.clone()));
        };
        let all: Vec<Cell> = (0..self.size).flat_map(|y| (0..self.size).map(move |x| [x, y])).collect();
        paint(&all, "· ".fg(blend(PANEL, LINE, 0.6)).bg(PANEL));
        paint(&self.walls, solid("▒▒", LINE));
        let (Launch { path, spills, fed }, mut wet) = (&self.launch, Vec::new());
        for (tick, cells) in path.iter().enumerate().take(ticks) {
            let foam = 0.7 - 0.2 * (ticks - 1 - tick) as f32;
            paint(cells, "~~".fg(blend(WATER, WHITE, 0.5)).bg(blend(WATER, WHITE, foam)));
            wet.extend(cells);
        }
        // Water stops in front of what it strikes or feeds.
        let is_reached = |&[x, y]: &Cell| wet.iter().any(|&[a, b]: &Cell| a.abs_diff(x) + b.abs_diff(y) <= 1);
        paint(
            &spills.iter().copied().filter(is_reached).collect::<Vec<_>>(),
            Span::styled("✗✗", palette::on(BAD)),
        );
        for Cup { cells, mouth } in &self.cups {
            let is_fed = fed.contains(mouth) && is_reached(mouth);
            paint(cells, if is_fed { Span::styled("✓ ", palette::on(GOOD)) } else { solid("██", GOLD) });
        }
        for Spout { cell, water } in &self.spouts {
            paint(&[*cell], self.spout());
            paint(&[*water], "~~".fg(blend(WATER, WHITE, 0.5)).bg(WATER));
        }
    }

    fn spout(&self) -> Span<'static> {
        let flows_up = self.spouts.first().is_some_and(|spout| spout.water[1] < spout.cell[1]);
        Span::styled(if flows_up { "▲▲" } else { "▼▼" }, palette::on(ACCENT))
    }

    fn draw_pieces(&self, canvas: &mut Canvas, board: Rect) {
        let mut pieces: Vec<_> = self.pieces.iter().enumerate().collect();
        pieces.sort_by_key(|(_, piece)| piece.selected);
        for (index, piece) in pieces {
            let label = match letter(index) {
                letter if piece.selected => Span::styled(format!("{letter}="), palette::on(PINK).bold()),
                letter => Span::styled(format!("{letter} ").to_lowercase(), palette::on(PIECE)),
            };
            for &cell in &piece.cells {
                canvas.line(
                    place(board, cell),
                    if piece.spout == Some(cell) { self.spout() } else { label.clone() },
                );
                canvas.button(place(board, cell), Input::Pick(index));
            }
        }
    }

    fn sidebar(&self) -> Vec<Line<'static>> {
        const GAUGE: usize = 16;
        let Self { actions_left, action_budget, launches_left, .. } = *self;
        let full = (GAUGE * usize::from(actions_left)).div_ceil(action_budget.max(1).into()).min(GAUGE);
        let legend =
            |sign: Span<'static>, name: &'static str| Line::from(vec![sign, " ".into(), name.fg(FADED)]);
        vec![
            Line::from(vec![
                "ACTIONS ".fg(FADED),
                format!("{:>8}", format!("{actions_left}/{action_budget}")).bold(),
            ]),
            Line::from(vec![
                "█".repeat(full).fg(if 4 * full > GAUGE { GOOD } else { BAD }),
                "░".repeat(GAUGE - full).fg(LINE),
            ]),
            Line::default(),
            Line::from(vec!["LAUNCHES".fg(FADED), format!("{:>8}", " ●".repeat(launches_left)).fg(WATER)]),
            Line::default(),
            legend(self.spout(), "spout"),
            legend(solid("██", GOLD), "cup: feed it"),
            legend(solid("▒▒", LINE), "wall: miss it"),
        ]
    }
}

impl Board for Waterworks {
    fn least_size(&self) -> Size {
        Size::new(2 * self.size + 2 + SIDEBAR, self.size)
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect, scene: &Scene) {
        let area = centered(area, self.least_size().width, self.size);
        let board = Rect { width: 2 * self.size, ..area };
        let ticks = scene.moving.map_or(usize::MAX, |time| 1 + time.div_duration_f32(TICK) as usize);
        self.draw_ground(canvas, board, ticks);
        self.draw_pieces(canvas, board);
        let mut sidebar = self.sidebar();
        if scene.hand.is_some() {
            sidebar.extend([Line::default(), Line::from("PIECES".fg(FADED))]);
            // A piece that is hidden under another can still be clicked here.
            for (index, piece) in self.pieces.iter().enumerate() {
                let spot =
                    Rect::new(board.right() + 2 + 2 * index as u16, area.y + sidebar.len() as u16, 2, 1);
                let style = palette::on(if piece.selected { PINK } else { PIECE });
                canvas.line(spot.intersection(area), Span::styled(letter(index).to_string(), style));
                canvas.button(spot, Input::Pick(index));
            }
        }
        canvas.lines(Rect { x: board.right() + 2, width: SIDEBAR, ..area }, sidebar);
    }

    fn keys(&self) -> Vec<Key> {
        let choose = ["A-B", "A-C", "A-D", "A-E", "A-F", "A-G", "1-8"].get(self.pieces.len().wrapping_sub(2));
        let arrows = [("←", KeyCode::Left), ("↑", KeyCode::Up), ("↓", KeyCode::Down)];
        let arrows = arrows.into_iter().map(|(name, code)| Key::new(name, "", code));
        let keys = arrows.chain([Key::new("→", "move", KeyCode::Right)]);
        let keys = keys.chain(choose.map(|name| Key::group(name, "piece")));
        keys.chain([Key::new("Space", "launch", KeyCode::Char(' '))]).collect()
    }

    fn read(&self, input: Input, _: &mut Hand) -> Option<String> {
        let piece = match input {
            _ if input.confirms() => return Some("launch".to_owned()),
            Input::Pick(index) => index,
            Input::Key(KeyCode::Char(letter @ 'a'..='g')) => letter as usize - 'a' as usize,
            Input::Key(KeyCode::Char(digit @ '1'..='8')) => digit as usize - '1' as usize,
            Input::Key(KeyCode::Tab) => {
                let (selected, count) =
                    (self.pieces.iter().position(|piece| piece.selected)?, self.pieces.len());
                (1..count)
                    .map(|step| (selected + step) % count)
                    .find(|&next| self.pieces[next].click.is_some())?
            }
            _ => return arrow(input).map(str::to_owned),
        };
        // Selecting costs an action, so it is not spent on the piece that is selected already.
        let Pixel { x, y } = self.pieces.get(piece).filter(|piece| !piece.selected)?.click.as_ref()?;
        Some(format!("click {x} {y}"))
    }

    fn advise(&self, mv: &Value, _: &mut Hand) -> Option<String> {
        Some(match (Pixel::deserialize(mv).ok(), mv["direction"].as_str()) {
            (click @ Some(_), _) => {
                format!("Select {}", letter(self.pieces.iter().position(|piece| piece.click == click)?))
            }
            (None, Some(direction)) => format!("Move {direction}"),
            (None, None) => "Launch".to_owned(),
        })
    }

    /// The event's message lists cells by their coordinates, and here they are in plain sight.
    fn caption(&self) -> Option<String> {
        let Launch { path, spills, fed } = &self.launch;
        let spill = if spills.is_empty() { "struck no wall" } else { "struck a wall" };
        let end = if self.launches_left == 0 { " No launch is left: R retries." } else { "" };
        (!path.is_empty())
            .then(|| format!("The water fed {} of {} cups and {spill}.{end}", fed.len(), self.cups.len()))
    }

    fn motion(&self) -> Duration {
        TICK * self.launch.path.len() as u32
    }
}
