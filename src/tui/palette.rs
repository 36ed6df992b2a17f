//! The arcade's colours: neon on a night sky.

use ratatui::style::{Color, Style};

pub const NIGHT: Color = Color::from_u32(0x10131f);
pub const PANEL: Color = Color::from_u32(0x1f2538);
pub const LINE: Color = Color::from_u32(0x566083);
pub const FADED: Color = Color::from_u32(0x939dbd);
pub const TEXT: Color = Color::from_u32(0xe8ecf8);
pub const ACCENT: Color = Color::from_u32(0x4fd6e0);
pub const PINK: Color = Color::from_u32(0xff6fb5);
pub const GOLD: Color = Color::from_u32(0xf2b92c);
pub const GOOD: Color = Color::from_u32(0x6fdc8c);
pub const BAD: Color = Color::from_u32(0xff7a70);
pub const WHITE: Color = Color::from_u32(0xffffff);
const BLACK: Color = Color::from_u32(0x000000);

fn channels(color: Color) -> [f32; 3] {
    if let Color::Rgb(red, green, blue) = color { [red, green, blue].map(f32::from) } else { [0.0; 3] }
}

/// `share` of the way from one colour to the other.
pub fn blend(from: Color, to: Color, share: f32) -> Color {
    let (from, to, share) = (channels(from), channels(to), share.clamp(0.0, 1.0));
    let [red, green, blue] = std::array::from_fn(|i| (from[i] + (to[i] - from[i]) * share) as u8);
    Color::Rgb(red, green, blue)
}

/// A light colour from the rainbow, which repeats with every whole `turn`.
pub fn hue(turn: f32) -> Color {
    let wave = |shift: f32| (185.0 + 70.0 * ((turn - shift) * std::f32::consts::TAU).cos()) as u8;
    Color::Rgb(wave(0.0), wave(1.0 / 3.0), wave(2.0 / 3.0))
}

/// From 0 for black to 1 for white, as the eye sees it.
pub fn luminance(color: Color) -> f32 {
    let [red, green, blue] = channels(color).map(|channel| (channel / 255.0).powf(2.2));
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// Black or white letters on `face`, whichever are easier to read.
pub fn on(face: Color) -> Style {
    Style::new().bg(face).fg(if luminance(face) > 0.18 { BLACK } else { WHITE })
}
