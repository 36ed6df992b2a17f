//! What the games' pictures share.

pub const PAPER: &str = "#f7f4ec";
pub const INK: &str = "#1c2b36";

/// A standalone picture on a plain ground.
pub fn document(width: usize, height: usize, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans, sans-serif\" fill=\"{INK}\">\
         <rect width=\"100%\" height=\"100%\" fill=\"{PAPER}\"/>{body}</svg>"
    )
}

/// Makes any text safe between tags.
pub fn escaped(text: &str) -> String {
    let is_allowed = |c: &char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    text.chars()
        .filter(is_allowed)
        .collect::<String>()
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

/// For a game that draws no picture of its own.
pub fn of_text(text: &str) -> String {
    // Each character is placed by itself, since the font is not of fixed width and boards have columns.
    let line = |(row, line): (usize, &str)| {
        let glyphs = line.chars().enumerate().filter(|(_, glyph)| *glyph != ' ');
        let place = |(column, glyph): (usize, char)| {
            let (x, y, glyph) = (22 + 12 * column, 32 + 22 * row, escaped(&glyph.to_string()));
            format!(r#"<text x="{x}" y="{y}" font-size="16" text-anchor="middle">{glyph}</text>"#)
        };
        glyphs.map(place).collect::<String>()
    };
    let columns = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    document(
        32 + 12 * columns,
        32 + 22 * text.lines().count(),
        &(0usize..).zip(text.lines()).map(line).collect::<String>(),
    )
}

#[test]
fn a_text_keeps_its_columns_and_stays_text() {
    let picture = of_text("iii <\nWWW *");
    assert_eq!(picture.matches(r#"x="70""#).count(), 2);
    assert!(picture.contains(">&lt;</text>"));
}
