//! Finding the moves that a model put forward, in whatever it wrote.
//!
//! `turn` drops what the model did not say to us, `plain` undoes typesetting, `list` reads moves that stand
//! in a row, `passage` gathers lists from lines and sentences, and this file chooses the one answer.

/// Patterns that are compiled once. Their `\b` is ASCII's, which keeps the fast engine on any text, and their `\>`
/// only asks that no letter or digit follows.
macro_rules! patterns {
    ($($name:ident = $pattern:expr;)*) => {
        $(static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::text::reply::compile($pattern));)*
    };
}

mod json;
mod list;
mod passage;
mod plain;
#[cfg(test)]
mod tests;
mod turn;

use std::sync::{Arc, LazyLock};

use quick_cache::sync::Cache;
use regex::Regex;

use self::json::ObjectReader;
use self::list::{ListReader, Repeated};
pub use self::turn::opens_thought;
use crate::{MOVES_PER_LIST, Notation};

patterns! {
    LABEL = r#"(?m)\b(?:moves|answer|solution|plan|sequence)(?:["'*` ]*(?:\([^()\n]*\) *)?[:=]| +(?:is|are)\b:?| *$)"#;
    // "Six moves:" and "why these moves:" lead to remarks as often as to an answer.
    OWNED = r"(?:^|[^a-z0-9 ]) *$|\b(?:my|final|correct|corrected|revised|updated|actual|new|better) +$";
    // These are labels only where a move follows at once.
    CORRECTION = r"\b(?:correction|(?:it|that|this) should (?:be|read)|no,? wait|wait,? no|i meant?)\b";
    FORBIDDEN = r"(?:n't|\bnot|\bnever) (?:use|play|answer|try|make)\b[a-z ]*$";
    WITHDRAWN = r"^[^a-z0-9\n]*(?:(?:none|nothing|n/a|no moves?)\b|\[ *\])";
}

/// The answer ends a reply, and reading takes many times the memory of what is read.
const READ_BYTES: usize = 1 << 20;
/// How far from a label the words that qualify it may lie.
const QUALIFIER_BYTES: usize = 40;

fn compile(pattern: &str) -> Regex {
    Regex::new(&pattern.replace(r"\b", r"(?-u:\b)").replace(r"\>", r"(?-u:\b{end-half})"))
        .expect("a valid pattern")
}

pub struct ReplyReader {
    lists: ListReader,
    objects: ObjectReader,
}

impl ReplyReader {
    /// The shared reader of a game. Making one takes far longer than reading a reply.
    pub fn of(notation: Notation) -> Arc<Self> {
        let game = notation.game;
        static READERS: LazyLock<Cache<&str, Arc<ReplyReader>>> = LazyLock::new(|| Cache::new(256));
        READERS.get(&game.id).unwrap_or_else(|| {
            let examples: Vec<_> = game.moves.iter().map(|(text, _)| *text).collect();
            let reader = Arc::new(Self {
                lists: ListReader::for_moves_like(&examples),
                objects: ObjectReader::of(notation),
            });
            READERS.insert(game.id, reader.clone());
            reader
        })
    }

    /// The moves of the reply's one answer, as short texts; none if it has no answer. The board plays no part
    /// in the choice, so offering several answers gains nothing.
    pub fn read(&self, reply: &str) -> Vec<String> {
        let said = turn::said(&plain::characters(reply));
        let said = &said[said.ceil_char_boundary(said.len().saturating_sub(READ_BYTES))..];
        let text = plain::without_markup(&self.objects.as_texts(said, |text| self.lists.is_move(text)));
        let text = plain::joined_columns(&text);
        let lower = text.to_ascii_lowercase();
        let moves = self.labelled(&text, &lower).unwrap_or_else(|| passage::unlabelled(&self.lists, &lower));
        moves
            .into_iter()
            .flat_map(|(mv, times)| std::iter::repeat_n(mv, times))
            .take(MOVES_PER_LIST)
            .collect()
    }

    /// What follows the last label that has moves, or that says there are none.
    fn labelled(&self, text: &str, lower: &str) -> Option<Vec<Repeated>> {
        let corrections = CORRECTION.find_iter(lower).filter(|words| {
            self.lists.is_move(&lower[words.end()..lower.floor_char_boundary(words.end() + QUALIFIER_BYTES)])
        });
        let labels = LABEL.find_iter(lower).filter(|label| is_answer(text, lower, label));
        let mut labels: Vec<_> = labels.chain(corrections).collect();
        labels.sort_by_key(regex::Match::start);
        let mut end = lower.len();
        labels.into_iter().rev().find_map(|label| {
            let part = &lower[label.end()..std::mem::replace(&mut end, label.start())];
            let moves = passage::after_label(&self.lists, part);
            let is_withdrawn = || label.as_str().starts_with("moves") && WITHDRAWN.is_match(part);
            (!moves.is_empty() || is_withdrawn()).then_some(moves)
        })
    }
}

/// Whether a label announces the model's answer, as "legal moves:" does not.
fn is_answer(text: &str, lower: &str, label: &regex::Match) -> bool {
    let before =
        &lower[lower.floor_char_boundary(label.start().saturating_sub(QUALIFIER_BYTES))..label.start()];
    let sentence = before.rsplit(['.', '!', '?', '\n']).next().unwrap_or_default();
    let qualifier = sentence.split_whitespace().next_back().unwrap_or_default();
    let is_asked_for = text[label.start()..].starts_with("MOVES") || label.as_str().starts_with("answer");
    let is_named = label.as_str().starts_with("moves") || qualifier.contains(char::is_alphabetic);
    (is_asked_for || (is_named && OWNED.is_match(before)))
        && !FORBIDDEN.is_match(sentence)
        && !passage::is_doubtful(&format!("{qualifier} {}", label.as_str()))
}
