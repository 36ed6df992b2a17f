//! What the terminal can show, and how a picture is brought down to that.

use ratatui::buffer::Buffer;
use ratatui::style::Color;

use parlor_games::words::is_invisible;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Look {
    pub(super) colors: Colors,
    pub(super) is_ascii: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Colors {
    None,
    Indexed,
    True,
}

/// Each ASCII character, and the signs that it stands in for.
const STAND_INS: [(char, &str); 16] = [
    ('-', "─━–"),
    ('=', "═"),
    ('|', "│┃║∨"),
    ('+', "╭╮╰╯┌┐└┘╔╗╚╝┴┻◆✓"),
    ('#', "█▀▄▓"),
    (':', "░▒"),
    ('.', "·…☆"),
    ('*', "★"),
    ('o', "●"),
    ('x', "✗×"),
    ('<', "←"),
    ('>', "→▸"),
    ('^', "↑▲⊕"),
    ('v', "↓▼"),
    ('&', "∧"),
    ('!', "¬"),
];

impl Look {
    /// `variable` reads the environment, where an empty value counts as none.
    pub fn of(variable: impl Fn(&str) -> Option<String>, wants_ascii: bool) -> Self {
        let is_ancient =
            variable("TERM").is_some_and(|name| name.starts_with("vt") && !name.starts_with("vte"));
        let colors = match variable("COLORTERM").as_deref() {
            _ if is_ancient || variable("NO_COLOR").is_some() => Colors::None,
            Some("truecolor" | "24bit") => Colors::True,
            _ => Colors::Indexed,
        };
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(&variable);
        let lacks_unicode = locale.is_some_and(|name| !name.to_lowercase().replace('-', "").contains("utf8"));
        Self { colors, is_ascii: wants_ascii || is_ancient || lacks_unicode }
    }

    /// Whether shapes can be painted with coloured blocks, or must be drawn with lines.
    pub(super) fn paints(self) -> bool {
        self.colors != Colors::None && !self.is_ascii
    }

    /// Every cell passes through here, so no stored text can command the terminal.
    pub(super) fn adapt(self, buffer: &mut Buffer) {
        for cell in &mut buffer.content {
            (cell.fg, cell.bg) = (self.color(cell.fg), self.color(cell.bg));
            if cell.symbol().contains(is_invisible) {
                cell.set_char('?');
            } else if self.is_ascii && !cell.symbol().is_ascii() {
                let stand_in = STAND_INS.iter().find(|(_, signs)| signs.contains(cell.symbol()));
                cell.set_char(stand_in.map_or('?', |&(plain, _)| plain));
            }
        }
    }

    fn color(self, color: Color) -> Color {
        match (self.colors, color) {
            (Colors::None, _) => Color::Reset,
            (Colors::Indexed, Color::Rgb(red, green, blue)) => {
                Color::Indexed(nearest_index([red, green, blue]))
            }
            _ => color,
        }
    }
}

/// Of the 256 colours, those from 16 are a cube with six steps a side, and those from 232 are greys.
fn nearest_index(rgb: [u8; 3]) -> u8 {
    let steps = rgb.map(|channel| if channel < 48 { 0 } else { ((channel - 35) / 40).max(1) });
    let in_cube = steps.map(|step| if step == 0 { 0 } else { 55 + 40 * step });
    let grey = (rgb.iter().map(|channel| channel / 3).sum::<u8>().saturating_sub(3) / 10).min(23);
    let distance =
        |to: [u8; 3]| rgb.iter().zip(to).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>();
    if distance([8 + 10 * grey; 3]) < distance(in_cube) {
        232 + grey
    } else {
        16 + 36 * steps[0] + 6 * steps[1] + steps[2]
    }
}
