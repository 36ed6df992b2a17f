//! Agent names that are bound to bearer tokens.

use std::collections::{BTreeSet, HashMap};
use std::str::FromStr;

use sha2::{Digest, Sha256};

use super::names::{is_anonymous, likeness, tidy};

const SHORTEST_TOKEN: usize = 12;

/// No error repeats a line, which may hold a token.
#[derive(Debug, thiserror::Error)]
pub enum KeysError {
    #[error("line {number}: {cause}")]
    Line { number: usize, cause: LineError },
    #[error("it holds no name and token")]
    Empty,
}

#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error(transparent)]
    Name(crate::error::Error),
    #[error("write an agent's name and then its token, or start a comment with #")]
    NoName,
    #[error("a token is at least {SHORTEST_TOKEN} ASCII characters; a comment starts with #")]
    BadToken,
    #[error("this token already belongs to another name")]
    SharedToken,
}

#[derive(Default)]
pub struct Keys {
    /// By the token's hash, so that the time of a look-up says nothing about a token.
    names: HashMap<[u8; 32], String>,
    /// Each name's [`likeness`].
    reserved: BTreeSet<String>,
}

impl Keys {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn name_of(&self, token: &str) -> Option<&str> {
        self.names.get(&hash(token)).map(String::as_str)
    }

    pub fn reserves(&self, name: &str) -> bool {
        self.reserved.contains(&likeness(name))
    }

    /// The [`likeness`] of each name, in order.
    pub fn reserved(&self) -> Vec<&str> {
        self.reserved.iter().map(String::as_str).collect()
    }

    fn add(&mut self, line: &str) -> Result<(), LineError> {
        let is_gap = |c: char| c.is_whitespace() || ",;|\"'".contains(c);
        let comment = line.match_indices('#').find(|&(at, _)| at == 0 || line[..at].ends_with(is_gap));
        let line = line[..comment.map_or(line.len(), |(at, _)| at)].trim_matches(is_gap);
        if line.is_empty() {
            return Ok(());
        }
        let (name, token) =
            line.rsplit_once(is_gap).or_else(|| line.split_once(['=', ':'])).unwrap_or(("", line));
        if self.is_empty() && ["token", "key"].contains(&&*token.to_lowercase()) {
            return Ok(());
        }
        let name = tidy(name.trim_end_matches(|c| is_gap(c) || "=:".contains(c))).map_err(LineError::Name)?;
        if is_anonymous(&name) {
            return Err(LineError::NoName);
        }
        if token.len() < SHORTEST_TOKEN || !token.is_ascii() {
            return Err(LineError::BadToken);
        }
        self.reserved.insert(likeness(&name));
        match self.names.insert(hash(token), name.clone()) {
            Some(other) if other != name => Err(LineError::SharedToken),
            _ => Ok(()),
        }
    }
}

fn hash(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}

impl FromStr for Keys {
    type Err = KeysError;

    /// A name and a token per line.
    fn from_str(text: &str) -> Result<Self, KeysError> {
        let mut keys = Self::default();
        for (number, line) in (1..).zip(parlor_games::words::lines(text)) {
            keys.add(line).map_err(|cause| KeysError::Line { number, cause })?;
        }
        if keys.is_empty() { Err(KeysError::Empty) } else { Ok(keys) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        for text in [
            "My Agent c2VjcmV0LXRva2Vu==",
            "\u{feff}# keys\r\n\r\nMy  Agent\tc2VjcmV0LXRva2Vu==\r\n",
            "name,token\n\"My Agent\",\"c2VjcmV0LXRva2Vu==\",\n",
            "My Agent c2VjcmV0LXRva2Vu== # a-long-comment-is-no-token",
            "My Agent; c2VjcmV0LXRva2Vu==",
            "My Agent = c2VjcmV0LXRva2Vu==",
            "My Agent: c2VjcmV0LXRva2Vu==",
        ] {
            let keys: Keys = text.parse().unwrap();
            assert_eq!(keys.name_of("c2VjcmV0LXRva2Vu=="), Some("My Agent"), "{text}");
            assert!(keys.reserves("my agent") && !keys.reserves("name"));
        }
    }

    #[test]
    fn a_fault_names_its_line_and_not_its_token() {
        for (text, fault) in [
            ("Our agents\na 0123456789ab", "line 1: a token is at least 12"),
            ("\n0123456789ab", "line 2: write an agent's name"),
            ("a=0123456789ab\nb=0123456789ab", "line 2: this token already belongs"),
            ("# none", "it holds no name"),
        ] {
            let error = text.parse::<Keys>().err().unwrap().to_string();
            assert!(error.starts_with(fault) && !error.contains("0123"), "{error}");
        }
    }
}
