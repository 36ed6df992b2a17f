//! Who is playing.

use std::sync::Arc;

use super::{Error, Parlor, Result, limits};
use crate::games::words::is_invisible;
use crate::store::Keep;

const ANONYMOUS: &str = "anonymous";

/// What a request says about its sender.
#[derive(Clone, Default)]
pub struct Caller {
    pub name: Option<String>,
}

/// A name that may play, and what becomes of its games.
pub(super) struct Player {
    pub name: Arc<str>,
    pub keep: Keep,
}

impl Parlor {
    pub(super) async fn player(&self, caller: &Caller) -> Result<Player> {
        let name = tidy(caller.name.as_deref().unwrap_or_default())?;
        if name.is_empty() || name.eq_ignore_ascii_case(ANONYMOUS) {
            return Ok(Player { name: self.admit(ANONYMOUS, usize::MAX).await?, keep: Keep::Anonymous });
        }
        Ok(Player { name: self.admit(&name, self.config.max_names).await?, keep: Keep::Named })
    }

    async fn admit(&self, name: &str, limit: usize) -> Result<Arc<str>> {
        let name = Arc::from(name);
        if self.names.get(&name).is_none() {
            if !self.store.admit_name(&name, limit).await? {
                return Err(Error::TooManyNames);
            }
            self.names.insert(name.clone(), ());
        }
        Ok(name)
    }
}

/// Folds white space, so that names which look the same are the same.
pub(super) fn tidy(name: &str) -> Result<String> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.chars().count() > limits::NAME_LENGTH || name.contains(is_invisible) {
        let limit = limits::NAME_LENGTH;
        return Err(Error::Invalid(format!("an agent name is at most {limit} printable characters")));
    }
    Ok(name)
}
