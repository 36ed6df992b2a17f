//! Undoing typesetting: Unicode look-alikes, LaTeX, Markdown and HTML.

use regex::Captures;
use unicode_normalization::UnicodeNormalization;

use crate::words::is_invisible;

patterns! {
    MARKUP = concat!(
        r"\\(?:begin|end)\{[a-z*]+\}(?:\{[lcr|]+\})?|\\{1,2}(?<command>[a-zA-Z]+)|\\[^a-zA-Z\n]",
        r"|&(?<entity>[a-zA-Z]+);|</?(?<tag>[a-zA-Z_]+) ?/?>|[-=]*>|-&gt;|~~[^~\n]+~~|\*\*|__|[${}~&]",
    );
    // In "1 - 2-5" the first number is the step's.
    DASHED_STEP = "(?m)^([0-9]{1,3}) - ([0-9]{1,2} ?[-→])";
}

/// One character for all that look like it.
pub fn characters(text: &str) -> String {
    if text.is_ascii() {
        return text.chars().filter_map(look_alike).collect();
    }
    // Normalising would join a footnote's or a bullet's number to that of a move.
    let is_ornament = |c: &char| matches!(c, '²' | '³' | '¹' | '⁰'..='⁹' | '①'..='⑳');
    text.chars().filter(|c| !is_ornament(c)).nfkc().filter_map(look_alike).collect()
}

fn look_alike(c: char) -> Option<char> {
    Some(match c {
        '\n' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        '\t' => ' ',
        '\u{2010}'..='\u{2015}' | '−' | '⁃' | '˗' | '─' | '━' | '➖' | 'ー' => '-',
        '→' | '↦' | '↝' | '↠' | '↣' | '⇀' | '⇒' | '⇛' | '⇢' | '⇨' | '⇾' | '⟶' | '⟹' | '⟼' | '⭢' | '⮕' => {
            '→'
        }
        '➔' | '➙'..='➾' | '▶' | '►' | '\u{1f812}' | '\u{1f852}' | '\u{1f862}' | '\u{1f86a}' => '→',
        '×' | '✕' | '✖' | '⨯' => 'x',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '、' | '،' => ',',
        '。' => '.',
        '٠'..='٩' | '۰'..='۹' => char::from_digit(u32::from(c) % 16, 10)?,
        '\u{200c}' | '\u{200d}' | '\u{20e3}' | '\u{fe0e}' | '\u{fe0f}' => return None,
        _ if is_invisible(c) => return None,
        _ => c,
    })
}

/// Drops what is struck out, and turns each way to frame an answer into a label.
pub fn without_markup(text: &str) -> String {
    let plain = |found: &Captures| {
        let name = |group| found.name(group).map(|name| name.as_str().to_ascii_lowercase());
        let markup = &found[0];
        match name("command").or_else(|| name("entity")).or_else(|| name("tag")).as_deref() {
            Some("answer" | "final_answer" | "moves" | "solution") if markup.starts_with("</") => "\n.\n",
            Some("answer" | "final_answer" | "moves" | "solution" | "boxed" | "fbox") => " answer: ",
            Some("to" | "rarr" | "gt" | "implies" | "mapsto" | "longmapsto") => "→",
            Some(name) if name.ends_with("rightarrow") => "→",
            Some("ndash" | "mdash" | "minus" | "textendash") => "-",
            Some("times") => "x",
            Some("n" | "newline" | "br" | "li" | "p") => "\n",
            Some(_) => " ",
            None if markup.ends_with(['>', ';']) && !markup.starts_with('\\') => "→",
            None if markup == r"\_" => "_",
            None if markup == r"\\" => "\n",
            None if markup == "**" => "",
            None => " ",
        }
    };
    DASHED_STEP.replace_all(&MARKUP.replace_all(text, plain), "$1. $2").into_owned()
}

/// Turns each row of a table that has the columns "From" and "To" into an item of a list.
pub fn joined_columns(text: &str) -> String {
    let mut columns = None;
    let line = |line: &str| {
        let cells: Vec<&str> = line.split('|').map(str::trim).collect();
        let named = |name: &str| {
            cells
                .iter()
                .position(|cell| cell.split(' ').next().is_some_and(|word| word.eq_ignore_ascii_case(name)))
        };
        let (header, is_row) = (named("from").zip(named("to")), cells.len() > 1);
        columns = header.or(columns).filter(|_| is_row);
        let pair =
            columns.filter(|_| header.is_none()).and_then(|(from, to)| cells.get(from).zip(cells.get(to)));
        match pair.filter(|(from, _)| from.contains(|c: char| c.is_ascii_digit())) {
            Some((from, to)) => format!("- {from}→{to}\n"),
            None => format!("{line}\n"),
        }
    };
    text.lines().map(line).collect()
}
