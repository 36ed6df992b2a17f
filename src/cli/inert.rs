//! Strangers' text, written so that neither a terminal nor a spreadsheet obeys it.

use std::fmt::{self, Display, Write};

use parlor_games::words::is_invisible;

fn is_obeyed(c: char) -> bool {
    c != '\n' && is_invisible(c)
}

/// A cell of a spreadsheet.
pub fn cell(text: &str) -> String {
    let text = text.replace(is_obeyed, " ");
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// The same JSON with more escapes. JSON itself escapes only the controls of ASCII.
pub fn json(json: impl Display) -> impl Display {
    fmt::from_fn(move |out| write!(Escaping(out), "{json}"))
}

struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut written = 0;
        for (at, c) in text.char_indices().filter(|&(_, c)| is_obeyed(c)) {
            self.0.write_str(&text[written..at])?;
            c.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(self.0, "\\u{unit:04x}"))?;
            written = at + c.len_utf8();
        }
        self.0.write_str(&text[written..])
    }
}
