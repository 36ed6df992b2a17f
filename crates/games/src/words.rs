//! Small pieces of English for messages.

use std::fmt::Display;

/// `a, b or c`.
pub fn either(items: impl IntoIterator<Item = impl Display>) -> String {
    list(items, "or")
}

/// `a, b and c`.
pub fn all_of(items: impl IntoIterator<Item = impl Display>) -> String {
    list(items, "and")
}

fn list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// The name that an enum's variant has on the wire.
pub fn wire_name(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

/// The ending of a regular noun that is counted.
pub fn plural(count: impl TryInto<u8>) -> &'static str {
    if count.try_into().is_ok_and(|count| count == 1) { "" } else { "s" }
}

/// `1 move`, `2 moves`.
pub fn counted(count: impl TryInto<u8> + Display + Copy, noun: &str) -> String {
    format!("{count} {noun}{}", plural(count))
}

/// The start of a user's text, fit to quote in a message.
pub fn excerpt(text: &str) -> String {
    clipped(text, 40)
}

/// At most `length` characters, none of which a terminal would obey.
pub fn clipped(text: &str, length: usize) -> String {
    let mut rest = text.chars();
    let start = rest.by_ref().take(length);
    let mut clipped: String = start.map(|c| if is_invisible(c) { '\u{fffd}' } else { c }).collect();
    clipped.extend(rest.next().map(|_| '…'));
    clipped
}

/// Controls, and the marks that hide in text or turn its direction.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

/// The lines of a typed or saved text, whichever system ended them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'))
}
