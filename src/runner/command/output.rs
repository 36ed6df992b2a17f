//! What a process prints: read line by line, and kept up to a size, without keys.

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use tokio::io::{AsyncRead, AsyncReadExt};

/// Of each stream, the end is kept.
const KEPT_BYTES: usize = 256 * 1024;
/// More is held until the keys are masked, so that the cut cannot leave the end of one.
const LONGEST_KEY: usize = 8 * 1024;
const SHORTEST_KEY: usize = 8;
const LONGEST_LINE: usize = 16 << 20;
const KEY_NAMES: [&str; 6] = ["KEY", "TOKEN", "SECRET", "PASS", "CREDENTIAL", "AUTH"];

#[derive(Default)]
pub struct Output {
    end: VecDeque<u8>,
    is_cut: bool,
}

/// Is shown each line, and may stop the process.
pub type Watcher<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

impl Output {
    /// Reads until the stream ends.
    pub async fn read(
        &mut self,
        mut stream: impl AsyncRead + Unpin,
        mut watcher: Option<Watcher<'_>>,
    ) -> Result<()> {
        let (mut buffer, mut line) = (vec![0; 16 * 1024], Vec::new());
        while let length @ 1.. = stream.read(&mut buffer).await? {
            self.end.extend(&buffer[..length]);
            self.is_cut |=
                self.end.drain(..self.end.len().saturating_sub(KEPT_BYTES + LONGEST_KEY)).count() > 0;
            let Some(watcher) = &mut watcher else { continue };
            for part in buffer[..length].split_inclusive(|&byte| byte == b'\n') {
                line.extend(part);
                ensure!(line.len() <= LONGEST_LINE, "it printed a line of over {} MiB", LONGEST_LINE >> 20);
                if line.ends_with(b"\n") {
                    watcher(&std::mem::take(&mut line))?;
                }
            }
        }
        watcher.map_or(Ok(()), |watcher| watcher(&line))
    }

    pub fn text(mut self, keys: &Keys) -> String {
        let text = keys.mask(&String::from_utf8_lossy(self.end.make_contiguous()));
        let start = text.len().saturating_sub(KEPT_BYTES).max(if self.is_cut { LONGEST_KEY } else { 0 });
        format!("{}{}", if start > 0 { "…" } else { "" }, &text[text.ceil_char_boundary(start)..])
    }
}

/// The texts that a process was given and that must not be kept.
pub struct Keys(Vec<String>);

impl Keys {
    /// Those of the environment, those that follow a flag such as `--api-key`, and `also`.
    pub fn of(words: &[String], also: &str) -> Self {
        let variables = std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        let flags =
            words.windows(2).filter(|pair| pair[0].starts_with('-')).map(|pair| (&*pair[0], &*pair[1]));
        let given = flags.chain(words.iter().filter_map(|word| word.split_once('=')));
        let mut keys = vec![also.to_owned()];
        for (name, value) in variables.chain(given.map(|(name, value)| (name.to_owned(), value.to_owned()))) {
            keys.extend(url::Url::parse(&value).ok().and_then(|url| url.password().map(str::to_owned)));
            keys.extend(
                KEY_NAMES
                    .iter()
                    .any(|word| name.to_uppercase().contains(word))
                    .then(|| value.trim().to_owned()),
            );
        }
        keys.retain(|key| key.len() >= SHORTEST_KEY);
        // One key may hold another.
        keys.sort_by_key(|key| std::cmp::Reverse(key.len()));
        Self(keys)
    }

    pub fn mask(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, key| text.replace(key, "[key]"))
    }
}
