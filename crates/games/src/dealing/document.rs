//! Text as it is copied from a chat or another program: in a fence, with comments, as loose JSON or as YAML.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::words::{clipped, lines};

/// Far more than anyone writes by hand. Strict JSON is read as it is, at any size.
const MAX_LOOSE_TEXT: usize = 1024 * 1024;
const MAX_DEPTH: usize = 16;

/// A string, a list, a label and a URL are matched only to be passed over. Whatever opens also closes at the end of
/// its line or text, so that no part is scanned twice. A `#` may be a colour, so a comment needs a word.
static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?mx)
        "(?:[^"\\\n]|\\.)*"? | \[[^\[\]"/\n]*\] | (?i:tube|bolt|bottle|stack)\x20\# | ://
        | (?<comment>
            ^[\x20\t]*(?: //.* | \#+\x20.* | \#\pL[^\#\n]*\x20[^\#\n]*$ )
            | [\x20\t]\#+\x20+(?:\w\w|\d).*
            | (?:^|[\x20\t])\#[A-Z]?[a-z]*[g-z][a-z][^\#\n]*$
            | (?-u:\B)/\*+(?:\x20*\n\x20*\*\x20)?[\x20\n]*[^\s*/](?s:.*?)(?:\*/|\z)
        )
        | (?<slashes>(?-u:\B)//.*)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Debug, thiserror::Error)]
pub enum DocumentError {
    #[error("{0}; a text over {size} MiB must be strict JSON", size = MAX_LOOSE_TEXT >> 20)]
    TooLong(serde_json::Error),
    #[error("it is nested too deeply, or repeats too much through aliases; write it as plain lists")]
    TooIntricate,
    #[error("it is neither JSON nor YAML: {}", clipped(.0, 200))]
    Syntax(String),
}

/// A text without its fence and comments. Its lines keep their numbers.
pub struct Document {
    pub body: String,
    /// The comments, and the lines outside the fence.
    pub remarks: Vec<String>,
}

impl Document {
    pub fn of(text: &str) -> Self {
        // A row of tildes may also be padding, which would not come first.
        let opens_with_tildes = text.trim_start().starts_with("~~~");
        let is_fence = |line: &str| {
            line.trim_start().starts_with("```") && line.matches("```").count() == 1
                || opens_with_tildes && line.starts_with("~~~") && !line.starts_with("~~~~")
        };
        let is_fenced = lines(text).filter(|line| is_fence(line)).count() > 1;
        let (mut inside, mut remarks, mut is_inside) = (String::new(), Vec::new(), !is_fenced);
        for line in lines(text) {
            if is_fence(line) {
                is_inside ^= is_fenced;
            } else if is_inside {
                inside.push_str(line);
            } else {
                remarks.push(line.to_owned());
            }
            inside.push('\n');
        }
        // Where a whole board is typed on a line, two slashes divide its stacks.
        let slashes_comment = inside.contains('[') || inside.trim().lines().count() > 2;
        let body = COMMENT.replace_all(&inside, |found: &Captures| {
            if found.name("comment").or(found.name("slashes").filter(|_| slashes_comment)).is_none() {
                return found[0].to_owned();
            }
            remarks.push(found[0].to_owned());
            found[0].matches('\n').collect()
        });
        Self { body: body.into_owned(), remarks }
    }

    pub fn within_limit(text: &str) -> Option<Self> {
        (text.len() <= MAX_LOOSE_TEXT).then(|| Self::of(text))
    }

    /// YAML includes JSON, also with trailing commas, single quotes and bare names.
    pub fn value(&self) -> Result<Value, DocumentError> {
        // Aliases may make the value a few times the size of its text, and no more.
        let most = 4 * self.body.len() + 64;
        let options = serde_saphyr::options! {
            budget: serde_saphyr::budget! {
                max_depth: MAX_DEPTH,
                max_events: most,
                max_nodes: most,
                max_total_scalar_bytes: most,
            },
            // `y`, `n` and `01` are colours.
            strict_booleans: true,
            leading_zero_numbers_as_strings: true,
            with_snippet: false,
        };
        serde_saphyr::from_str_with_options(&self.body, options).map_err(|fault| {
            match fault.budget_breach() {
                Some(_) => DocumentError::TooIntricate,
                None => {
                    DocumentError::Syntax(fault.render_with_formatter(&serde_saphyr::UserMessageFormatter))
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn comments_go_and_what_only_looks_like_one_stays() {
        let text = "Try this:\n```jsonc\n{ /* one\ntwo */ url: 'http://a', // three\n\t\"b\": [\"x // y\", n, 01,],//four\n} # five\n```";
        let document = Document::of(text);
        assert_eq!(document.value().unwrap(), json!({ "url": "http://a", "b": ["x // y", "n", "01"] }));
        assert_eq!((document.remarks.len(), document.body.lines().count()), (5, 7));
        for text in ["#ff0000 #00ff00\n", "a # #\n", "Tube # 12: a\n", "a b // b a\n", "a/*/*\n*/*/*\n"] {
            assert_eq!(Document::of(text).body, text);
        }
    }

    #[test]
    fn depth_and_aliases_are_limited() {
        let layer = |n: u32| format!("k{n}: &k{n} [{}]\n", format!("*k{},", n - 1).repeat(9));
        let laughs = format!("k0: &k0 [a]\n{}", (1..12).map(layer).collect::<String>());
        let echoes = format!("a: &a {}\nb: [{}]", "x".repeat(9_000), "*a,".repeat(40));
        for text in [laughs, echoes, "[".repeat(100) + &"]".repeat(100), "- ".repeat(9_000)] {
            let fault = Document::of(&text).value().unwrap_err();
            assert!(matches!(fault, DocumentError::TooIntricate), "{fault}");
        }
        assert_eq!(Document::of("[&e [], *e]").value().unwrap(), json!([[], []]));
    }
}
