//! Which model plays, and what may be shown of it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use url::Url;

use crate::bench::{MASK, masked};

pub const TOKEN_LIMIT_FIELD: &str = "max_tokens";
pub const NEWER_LIMIT: &str = "max_completion_tokens";
/// A longer part of a path may be a key.
const LONGEST_SEGMENT: usize = 16;

/// All that decides a model's replies, apart from the key in the environment.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    pub name: String,
    pub base_url: String,
    /// What each request holds besides the model and the messages.
    pub body: Map<String, Value>,
}

impl Model {
    pub fn token_limit(&self) -> Option<u64> {
        [TOKEN_LIMIT_FIELD, NEWER_LIMIT].into_iter().find_map(|field| self.body.get(field)?.as_u64())
    }

    pub fn extra_body(&self) -> Map<String, Value> {
        let mut body = self.body.clone();
        body.shift_remove(TOKEN_LIMIT_FIELD);
        body
    }

    pub fn set_token_limit(&mut self, limit: u64) {
        self.body.shift_remove(NEWER_LIMIT);
        self.body.insert(TOKEN_LIMIT_FIELD.to_owned(), limit.into());
    }

    /// Without what may be a key.
    pub fn masked(&self) -> Self {
        let address = Url::parse(&self.base_url).ok().map(|url| {
            let segments = url.path_segments().into_iter().flatten();
            let path: Vec<_> =
                segments.map(|part| if part.len() > LONGEST_SEGMENT { MASK } else { part }).collect();
            let query = url.query().map(|_| format!("?{MASK}")).unwrap_or_default();
            format!("{}/{}{query}", url.origin().ascii_serialization(), path.join("/"))
        });
        Self {
            name: self.name.clone(),
            base_url: address.unwrap_or_default(),
            body: masked(&self.body).unwrap_or_default(),
        }
    }

    /// The texts in its requests that could be keys.
    pub fn possible_keys(&self) -> Vec<String> {
        let (mut keys, mut values) = (Vec::new(), Vec::from_iter(self.body.values()));
        while let Some(value) = values.pop() {
            match value {
                Value::String(text) => {
                    keys.extend(text.strip_prefix("Bearer ").or(Some(text)).map(str::to_owned))
                }
                Value::Array(items) => values.extend(items),
                Value::Object(fields) => values.extend(fields.values()),
                _ => {}
            }
        }
        keys.retain(|key| !key.contains(' '));
        keys
    }

    pub fn has_field_named_in(&self, message: &str) -> bool {
        let mut words = message.split(|c: char| !c.is_alphanumeric() && c != '_');
        words
            .any(|word| self.body.contains_key(word) || (word == NEWER_LIMIT && self.token_limit().is_some()))
    }
}
