//! A tool call's arguments. What a route takes from its path is taken out first; the rest is the route's body.

use rmcp::model::JsonObject;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::server::body;
use crate::services::Services;
use parlor_games::lenient;
use parlor_games::words::{either, excerpt};

pub struct Arguments(JsonObject);

impl From<JsonObject> for Arguments {
    fn from(fields: JsonObject) -> Self {
        Self(fields)
    }
}

impl Arguments {
    pub fn text(&mut self, name: &str) -> Result<Option<String>> {
        match self.0.remove(name) {
            None => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(other) => {
                Err(Error::Invalid(format!("`{name}` must be text, not {}", excerpt(&other.to_string()))))
            }
        }
    }

    pub fn flag(&mut self, name: &str) -> Result<bool> {
        let flag = self.0.remove(name).map(lenient::flag).transpose();
        Ok(flag.map_err(|error| Error::Invalid(format!("`{name}`: {error}")))?.unwrap_or(false))
    }

    pub fn required(&mut self, name: &str, advice: impl FnOnce() -> String) -> Result<String> {
        self.text(name)?.ok_or_else(|| Error::Invalid(format!("`{name}` is missing; {}", advice())))
    }

    pub fn game(&mut self, services: &Services) -> Result<String> {
        self.required("game", || format!("choose {}", either(services.catalog.ids())))
    }

    pub fn session(&mut self) -> Result<String> {
        self.required("session", || "new_game gives one".to_owned())
    }

    pub fn rest<T: DeserializeOwned>(self) -> Result<T> {
        serde_path_to_error::deserialize(&self.0).map_err(|error| body::naming_the_field(&error))
    }
}
