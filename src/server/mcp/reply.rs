//! What a tool answers. Some clients show the model only the text and some only the JSON, so each is enough
//! to play from.

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;

use super::prose::Prose;
use crate::server::{Failure, picture};
use crate::services::Services;
use crate::sessions::{Error, Result, State};

pub struct Reply(pub CallToolResult);

impl Reply {
    pub fn of(answer: &(impl Serialize + Prose)) -> Result<Self> {
        let mut result = CallToolResult::success(vec![ContentBlock::text(answer.prose())]);
        result.structured_content = Some(serde_json::to_value(answer).map_err(Error::internal)?);
        Ok(Self(result))
    }

    /// The move has been made by now, so a picture that fails must not fail the call.
    pub async fn illustrated(mut self, services: &Services, state: Option<&State>) -> Self {
        if let Some(state) = state {
            self.0.content.push(match picture::png(services, state).await {
                Ok(png) => ContentBlock::image(BASE64_STANDARD.encode(png), "image/png"),
                Err(error) => ContentBlock::text(format!("No picture: {error}.")),
            });
        }
        self
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        let advice = match error {
            Error::UnknownGame(_) => " (list_games describes them)",
            Error::UnknownSession | Error::SessionFull => " with new_game",
            _ => "",
        };
        let mut failure = Failure::from(error);
        failure.error.push_str(advice);
        let mut result = CallToolResult::error(vec![ContentBlock::text(&failure.error)]);
        result.structured_content = Some(serde_json::json!(failure));
        Self(result)
    }
}
