//! Boole's grid, with the score and the gates beside it.

use std::time::Duration;

use ratatui::layout::{Margin, Rect, Size};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Widget};
use serde::Deserialize;
use serde_json::Value;

use super::{Board, Hand, Scene, arrow};
use crate::tui::canvas::{Canvas, centered, row};
use crate::tui::input::{Input, Key};
use crate::tui::look::Colors;
use crate::tui::palette::{self, FADED, GOLD, LINE, NIGHT, PANEL, WHITE, blend, hue};
use crate::tui::position::Position;
use parlor_games::BooleMode;

pub const CONTROLS: &str = "The arrows or W, A, S and D slide the tiles. A gold tile (★) equals your record, and a rainbow tile (◆) \
    has just won you another bit.";

const TILE: Size = Size::new(10, 4);
const SIDEBAR: u16 = 17;
const SIZE: Size = Size::new(4 * TILE.width + 2 + SIDEBAR, 4 * TILE.height);

/// One sweep of light over a gold tile, and one turn of the rainbow.
const SWEEP: Duration = Duration::from_millis(1600);
const SHIMMER_FRAME: Duration = Duration::from_millis(80);
/// Tiles come to rest when the player has been away this long, so that waiting costs nothing.
const SHIMMER_TIME: Duration = SWEEP.saturating_mul(10);

pub struct Gate {
    pub name: &'static str,
    pub sign: char,
    /// Which bits it keeps.
    pub gist: &'static str,
    /// What it makes of the bits 00, 01, 10 and 11.
    pub truth: &'static str,
    pub color: Color,
}

pub const GATES: [Gate; 4] = [
    Gate {
        name: "XOR",
        sign: '⊕',
        gist: "differing",
        truth: " 0   1   1   0",
        color: Color::from_u32(0xc39bff),
    },
    Gate {
        name: "OR",
        sign: '∨',
        gist: "in either",
        truth: " 0   1   1   1",
        color: Color::from_u32(0x6fdc8c),
    },
    Gate {
        name: "AND",
        sign: '∧',
        gist: "in both",
        truth: " 0   0   0   1",
        color: Color::from_u32(0xffa657),
    },
    Gate {
        name: "NOT",
        sign: '¬',
        gist: "flips all",
        truth: "11  10  01  00",
        color: Color::from_u32(0xff7a8a),
    },
];

/// None is near gold, which marks the record.
pub fn mode_color(mode: BooleMode) -> Color {
    Color::from_u32(match mode {
        BooleMode::Crumb => 0x8fe3a8,
        BooleMode::Trit => 0x5fe0c6,
        BooleMode::Nibble => 0x4fd0f0,
        BooleMode::Pentad => 0x6fa8ff,
        BooleMode::Hexad => 0x9d9bff,
        BooleMode::Ascii => 0xcf8fff,
        BooleMode::Byte => 0xff8fd0,
        BooleMode::Gauntlet => 0xff8a7a,
    })
}

#[derive(Deserialize)]
pub struct Grid {
    mode: BooleMode,
    score: u64,
    grid: [[Tile; 4]; 4],
    bits: usize,
    ceiling: u8,
    record: u8,
    best_tiles: Vec<[usize; 2]>,
    promoted_tile: Option<[usize; 2]>,
    #[serde(skip)]
    last: Option<Slide>,
    #[serde(skip)]
    directions: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Tile {
    Number(u8),
    Gate(String),
}

#[derive(Deserialize)]
struct Slide {
    points: u64,
    merges: Vec<Merge>,
    promoted_to: Option<u8>,
}

#[derive(Deserialize)]
struct Merge {
    rule: String,
    points: u64,
    bonus: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Shine {
    Gold,
    Rainbow,
}

impl Shine {
    /// The face at a column of the tile. It is always light, so one ink suits the whole sweep.
    fn color(self, column: u16, turn: f32) -> Color {
        let place = f32::from(column) / f32::from(TILE.width);
        match self {
            Self::Gold => blend(GOLD, WHITE, 0.75 - 3.0 * (place - (2.0 * turn - 0.5)).abs()),
            Self::Rainbow => hue(place - turn),
        }
    }
}

impl Grid {
    pub fn of(position: &Position, event: &Value) -> Option<Self> {
        let (last, directions) = (Slide::deserialize(event).ok(), position.legal.clone());
        Some(Self { last, directions, ..Self::deserialize(&position.json).ok()? })
    }

    fn shine(&self, cell: [usize; 2]) -> Option<Shine> {
        let rainbow = (self.promoted_tile == Some(cell)).then_some(Shine::Rainbow);
        rainbow.or(self.best_tiles.contains(&cell).then_some(Shine::Gold))
    }

    fn draw_tile(&self, canvas: &mut Canvas, area: Rect, tile: &Tile, shine: Option<Shine>) {
        match tile {
            Tile::Number(0) if canvas.look.paints() => draw_face(canvas, area, PANEL, BorderType::Plain),
            Tile::Number(0) => canvas.middle(row(area, 1), "·".fg(LINE)),
            &Tile::Number(number) => {
                let share = (f32::from(number) / f32::from(self.ceiling)).sqrt();
                let (label, border) = match shine {
                    Some(Shine::Gold) => (format!("★ {number} ★"), BorderType::Double),
                    Some(Shine::Rainbow) => (format!("◆ {number} ◆"), BorderType::Double),
                    None => (number.to_string(), BorderType::Plain),
                };
                draw_face(canvas, area, blend(NIGHT, mode_color(self.mode), 0.3 + 0.7 * share), border);
                canvas.middle(row(area, 1), label.bold());
                canvas.middle(row(area, 2), format!("{number:0bits$b}", bits = self.bits));
            }
            // Gates are hollow, so that shape tells them from numbers as well as colour.
            Tile::Gate(name) => {
                let Some(gate) = GATES.iter().find(|gate| gate.name == name) else { return };
                Block::bordered().border_type(BorderType::Rounded).fg(gate.color).render(area, canvas.buffer);
                canvas.middle(row(area, 1), gate.name.bold());
                canvas.middle(row(area, 2), gate.sign.to_string());
            }
        }
        if let Some(shine) = shine {
            draw_shine(canvas, area, shine);
        }
    }

    fn sidebar(&self, best: Option<u64>) -> Vec<Line<'static>> {
        let fact = |name: &str, value: String| {
            Line::from(vec![format!("{name:<8}").fg(FADED), format!("{value:>8}").bold()])
        };
        let numbers =
            self.grid.iter().flatten().map(|tile| if let &Tile::Number(number) = tile { number } else { 0 });
        let mut lines = vec![
            Line::default(),
            fact("SCORE", self.score.to_string()).fg(mode_color(self.mode)),
            best.map(|best| fact("BEST", best.max(self.score).to_string()).fg(GOLD)).unwrap_or_default(),
            Line::default(),
            fact("bits", self.bits.to_string()),
            fact("ceiling", self.ceiling.to_string()),
            fact("largest", numbers.max().unwrap_or(0).to_string()),
            fact("record", self.record.to_string()),
            Line::default(),
            Line::from("GATES".fg(FADED)),
        ];
        lines.extend(GATES.iter().map(|Gate { name, sign, gist, color, .. }| {
            Line::from(vec![format!("{sign} {name:<4}").fg(*color).bold(), format!("{gist:>10}").into()])
        }));
        lines
    }
}

/// Painted, a face reaches half a cell into its border, which leaves a gap between tiles.
fn draw_face(canvas: &mut Canvas, area: Rect, face: Color, border: BorderType) {
    let border = if canvas.look.paints() { BorderType::QuadrantInside } else { border };
    Block::bordered().border_type(border).border_style(Style::new().fg(face)).render(area, canvas.buffer);
    canvas.buffer.set_style(area.inner(Margin::new(1, 1)), palette::on(face));
}

fn draw_shine(canvas: &mut Canvas, area: Rect, shine: Shine) {
    let is_lively = canvas.idle < SHIMMER_TIME && canvas.look.colors != Colors::None;
    let turn = if is_lively { canvas.idle.div_duration_f32(SWEEP).fract() } else { 0.0 };
    if is_lively {
        canvas.redraw_in(SHIMMER_FRAME);
    }
    let inside = area.inner(Margin::new(1, 1));
    for place in area.positions() {
        let face = shine.color(place.x - area.x, turn);
        let style = if inside.contains(place) { palette::on(face) } else { Style::new().fg(face) };
        canvas.buffer[place].set_style(style);
    }
}

impl Board for Grid {
    fn least_size(&self) -> Size {
        SIZE
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect, scene: &Scene) {
        let area = centered(area, SIZE.width, SIZE.height);
        for (row, tiles) in self.grid.iter().enumerate() {
            for (column, tile) in tiles.iter().enumerate() {
                let (x, y) = (area.x + column as u16 * TILE.width, area.y + row as u16 * TILE.height);
                self.draw_tile(
                    canvas,
                    Rect::new(x, y, TILE.width, TILE.height),
                    tile,
                    self.shine([row, column]),
                );
            }
        }
        canvas.lines(Rect { x: area.right() - SIDEBAR, width: SIDEBAR, ..area }, self.sidebar(scene.best));
    }

    fn keys(&self) -> Vec<Key> {
        vec![Key::group("←↑↓→", "move")]
    }

    /// A slide against a wall is no mistake worth a message.
    fn read(&self, input: Input, _: &mut Hand) -> Option<String> {
        let letters = [('w', "up"), ('a', "left"), ('s', "down"), ('d', "right")];
        let lettered = letters.into_iter().find(|&(letter, _)| input.letter() == Some(letter));
        let direction = arrow(input).or(lettered.map(|(_, direction)| direction))?;
        self.directions.iter().find(|legal| *legal == direction).cloned()
    }

    fn advise(&self, mv: &Value, _: &mut Hand) -> Option<String> {
        Some(format!("Slide {}", mv["direction"].as_str()?))
    }

    fn caption(&self) -> Option<String> {
        let Slide { points, merges, promoted_to } = self.last.as_ref()?;
        let overflow: u64 =
            merges.iter().filter(|merge| merge.rule == "overflow").map(|merge| merge.points).sum();
        let bonus: u64 = merges.iter().map(|merge| merge.bonus).sum();
        let parts = [
            (*points > 0).then(|| format!("+{points}")),
            (overflow > 0).then(|| format!("overflow {overflow}")),
            (bonus > 0).then(|| format!("record bonus {bonus}")),
            promoted_to.map(|bits| format!("promoted to {bits} bits")),
        ];
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" · "))
    }
}
