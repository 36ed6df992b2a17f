//! Laying stacks out as large as they fit, and drawing them.

use ratatui::layout::{Margin, Rect, Size};
use ratatui::style::{Color, Style, Styled, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Borders, Widget};

use super::paints::Paint;
use super::{Kind, Purse, Stacks, Transfer};
use crate::tui::boards::{Board, Scene};
use crate::tui::canvas::{Canvas, centered, row, rows};
use crate::tui::input::Input;
use crate::tui::palette::{self, ACCENT, FADED, GOLD, GOOD, LINE};
use parlor_games::words::plural;

/// The width of a stack with its walls, at the least and at the most.
const NARROW: u16 = 5;
const WIDE: u16 = 7;
/// More than this would not fit 80 columns.
const PER_SHELF: usize = 16;
/// Under the items: the floor, the label and the cursor.
const FOOT: u16 = 3;

/// Bolto, a part to a row. He is rebuilt from the feet up.
const ROBOT: [&str; 7] =
    ["    ●    ", " ┌──┴──┐ ", " │ o o │ ", " └─═══─┘ ", "╭─█████─╮", "● █████ ●", " ▄█   █▄ "];
const ROBOT_ROOM: u16 = 12;

/// The room of one stack. From the top: a lifted item, the rim, the items and the foot.
#[derive(Clone, Copy)]
struct Stand {
    area: Rect,
    item_height: u16,
}

impl Stand {
    fn height(capacity: u16, item_height: u16) -> u16 {
        (capacity + 1) * item_height + 1 + FOOT
    }

    fn floor(self) -> u16 {
        self.area.bottom() - FOOT
    }

    /// Where the item lies that has `below` items under it.
    fn slot(self, below: usize) -> Rect {
        Rect { y: self.floor() - (below as u16 + 1) * self.item_height, ..self.lift() }
    }

    fn lift(self) -> Rect {
        Rect { height: self.item_height, ..self.area.inner(Margin::new(1, 0)) }
    }
}

impl Stacks {
    /// How many shelves there are, and how many stacks stand on each.
    fn shelves(&self) -> (u16, u16) {
        let count = self.fields.stacks.len().max(1);
        let shelves = count.div_ceil(PER_SHELF);
        (shelves as u16, count.div_ceil(shelves) as u16)
    }

    pub(super) fn tightest(&self) -> Size {
        let (shelves, across) = self.shelves();
        Size::new(
            across * NARROW,
            shelves * Stand::height(self.fields.capacity, 1) + u16::from(self.kind == Kind::Nuts),
        )
    }

    fn stands(&self, area: Rect) -> Vec<Stand> {
        let ((shelves, across), capacity) = (self.shelves(), self.fields.capacity);
        let pitch = (area.width / across).min(WIDE + 2);
        let width = if pitch > WIDE { WIDE } else { NARROW };
        let item_height = if shelves * Stand::height(capacity, 2) <= area.height { 2 } else { 1 };
        let height = Stand::height(capacity, item_height);
        let all = centered(area, (across - 1) * pitch + width, shelves * height);
        let stand =
            |index| Rect::new(all.x + index % across * pitch, all.y + index / across * height, width, height);
        (0..self.fields.stacks.len() as u16).map(|index| Stand { area: stand(index), item_height }).collect()
    }

    pub(super) fn draw_all(&self, canvas: &mut Canvas, mut area: Rect, scene: &Scene) {
        if let Some(purse) = &self.fields.purse {
            area = self.draw_purse(canvas, area, purse);
        }
        let stands = self.stands(area);
        let mut stacks: Vec<Vec<Paint>> = self
            .fields
            .stacks
            .iter()
            .map(|stack| stack.iter().map(|name| self.paints.of(name)).collect())
            .collect();
        let flight = self.last.as_ref().zip(scene.moving.map(|time| time.div_duration_f32(self.motion())));
        if let Some((transfer, progress)) = flight {
            self.rewind(&mut stacks, transfer, progress);
        }
        for (index, (&stand, items)) in stands.iter().zip(&stacks).enumerate() {
            self.draw_stack(canvas, stand, index, items, scene);
            canvas.button(stand.area, Input::Pick(index));
        }
        if let Some((transfer, progress)) = flight {
            let [from, to] = self.ends(transfer);
            let (start, end) = (stands[from].lift(), stands[to].slot(stacks[to].len()));
            self.draw_flight(
                canvas,
                route(start, stands[to].lift(), end),
                self.paints.of(&transfer.color),
                progress,
            );
        }
    }

    /// Returns the room that is left for the bolts.
    fn draw_purse(
        &self,
        canvas: &mut Canvas,
        area: Rect,
        &Purse { coins, robot_parts, score }: &Purse,
    ) -> Rect {
        let undos = self.undos_left.unwrap_or(0);
        let facts = format!(
            " · {score} points · {robot_parts} part{} · {undos} undo{}",
            plural(robot_parts),
            plural(undos)
        );
        canvas.middle(row(area, 0), vec![format!("{coins} coins").fg(GOLD), facts.fg(FADED)]);
        let rest = rows(area, 1, area.height);
        let bolts = self.shelves().1 * (WIDE + 2);
        if rest.width < bolts + ROBOT_ROOM {
            return rest;
        }
        let both = centered(rest, bolts + ROBOT_ROOM, rest.height);
        let corner =
            centered(Rect { x: both.x + bolts, width: ROBOT_ROOM, ..both }, ROBOT_ROOM, ROBOT.len() as u16);
        let paints = canvas.look.paints();
        let parts = ROBOT.iter().enumerate().map(|(index, part)| match ROBOT.len() - index <= robot_parts {
            true => Line::from(part.fg(ACCENT)),
            false if paints => Line::from(part.fg(palette::blend(palette::NIGHT, LINE, 0.5))),
            false => Line::from(part.replace(|sign| sign != ' ', "·").fg(LINE)),
        });
        canvas.lines(corner, parts.map(Line::right_aligned));
        Rect { width: bolts, ..both }
    }

    fn ends(&self, transfer: &Transfer) -> [usize; 2] {
        [transfer.from, transfer.to].map(|number| number - self.number(0))
    }

    /// Takes back what has not arrived yet. Liquid is still in its old tube, and the rest is in the air.
    fn rewind(&self, stacks: &mut [Vec<Paint>], transfer: &Transfer, progress: f32) {
        let [from, to] = self.ends(transfer);
        let share = if self.kind == Kind::Liquid { (2.0 * progress - 1.0).max(0.0) } else { 0.0 };
        let pending = transfer.count - (transfer.count as f32 * share) as usize;
        let late = stacks[to].split_off(stacks[to].len() - pending);
        if self.kind == Kind::Liquid {
            stacks[from].extend(late);
        }
    }

    fn draw_flight(&self, canvas: &mut Canvas, route: Vec<Rect>, paint: Paint, progress: f32) {
        if self.kind != Kind::Liquid {
            return self.draw_item(canvas, route[(progress * (route.len() - 1) as f32) as usize], paint);
        }
        for place in route.iter().take((2.0 * progress * route.len() as f32) as usize + 1) {
            let drop = Rect::new(place.x + place.width / 2, place.bottom() - 1, 1, 1);
            canvas.line(drop, "█".fg(paint.color));
        }
    }

    fn draw_stack(
        &self,
        canvas: &mut Canvas,
        mut stand: Stand,
        index: usize,
        items: &[Paint],
        scene: &Scene,
    ) {
        let is_held = scene.hand.is_some_and(|hand| hand.held == Some(index));
        let is_done = items.len() == usize::from(self.fields.capacity)
            && items.iter().all(|item| item.letter == items[0].letter);
        let color = if is_held {
            ACCENT
        } else if is_done {
            GOOD
        } else {
            LINE
        };

        let foot = Rect { y: stand.floor(), height: FOOT, ..stand.area };
        let (number, key) = (self.number(index).to_string(), self.key(index).unwrap_or(' ').to_string());
        let label =
            if number == key { vec![key.bold()] } else { vec![format!("{number}:").fg(FADED), key.bold()] };
        canvas.middle(row(foot, 1), label);
        if scene.hand.is_some_and(|hand| hand.cursor == index) {
            canvas.middle(row(foot, 2), "▲".fg(ACCENT));
        }

        let (lift, lifts_tube) = (stand.lift(), is_held && self.kind == Kind::Liquid);
        let vessel = Rect { y: lift.bottom(), height: stand.floor() + 1 - lift.bottom(), ..stand.area };
        stand.area.height -= u16::from(lifts_tube);
        self.draw_vessel(canvas, Rect { y: vessel.y - u16::from(lifts_tube), ..vessel }, color);
        for (below, &item) in items.iter().enumerate() {
            let is_lifted = is_held && !lifts_tube && below + 1 == items.len();
            self.draw_item(canvas, if is_lifted { lift } else { stand.slot(below) }, item);
        }
    }

    fn draw_vessel(&self, canvas: &mut Canvas, area: Rect, color: Color) {
        if self.kind == Kind::Nuts {
            area.rows().for_each(|place| canvas.middle(place, "┃".fg(color)));
            let half = "━".repeat(usize::from(area.width - 1) / 2);
            return canvas.line(row(area, area.height - 1), format!("{half}┻{half}").fg(color));
        }
        let glass = Block::new().borders(Borders::ALL - Borders::TOP).border_type(BorderType::Rounded);
        glass.border_style(Style::new().fg(color)).render(area, canvas.buffer);
    }

    fn draw_item(&self, canvas: &mut Canvas, area: Rect, Paint { letter, color }: Paint) {
        let (inside, face) = (usize::from(area.width) - 2, palette::on(color).bold());
        // The upper row of a tall item, and what stands on each side of its letter.
        let (top, [left, right]) = match (self.kind, canvas.look.paints()) {
            (Kind::Liquid, _) => {
                (Line::styled(" ".repeat(inside + 2), face), [" ", " "].map(|edge| edge.set_style(face)))
            }
            (Kind::Balls, false) => (Line::default(), ["(", ")"].map(|edge| edge.set_style(face))),
            (Kind::Nuts, false) => (Line::default(), ["<", ">"].map(|edge| edge.set_style(face))),
            (Kind::Balls, true) => {
                let (top, edges) = match (area.height, inside) {
                    (1, _) => ("", ["▐", "▌"]),
                    (_, 1) => ("▟█▙", ["▜", "▛"]),
                    _ => ("▄███▄", ["▀", "▀"]),
                };
                (top.fg(color).into(), edges.map(|edge| edge.fg(color)))
            }
            // Half a row on top leaves a gap to the next nut.
            (Kind::Nuts, true) => {
                ("▄".repeat(inside + 2).fg(color).into(), [" ", " "].map(|edge| edge.set_style(face)))
            }
        };
        canvas.line(rows(area, 0, area.height - 1), top);
        canvas.line(
            row(area, area.height - 1),
            vec![left, format!("{letter:^inside$}").set_style(face), right],
        );
    }
}

/// The places of an item that is carried from `start` over to `above`, and let down to `end`.
fn route(start: Rect, above: Rect, end: Rect) -> Vec<Rect> {
    let steps = 0..if start.y == above.y { start.x.abs_diff(above.x) } else { 0 };
    let across = steps
        .map(|step| Rect { x: if start.x < above.x { start.x + step } else { start.x - step }, ..above });
    across.chain((above.y..=end.y).map(|y| Rect { y, ..above })).collect()
}
