//! What a tool answers. Some clients show the model only the text and some only the JSON, so each is enough
//! to play from.

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::prose::Prose;
use crate::error::{Error, Result};
use crate::server::{Failure, picture};
use crate::services::Services;
use crate::sessions::State;

pub struct Reply(pub CallToolResult);

impl Reply {
    pub fn of(answer: &(impl Serialize + Prose)) -> Result<Self> {
        let mut result = CallToolResult::success(vec![ContentBlock::text(answer.prose())]);
        result.structured_content = Some(serde_json::to_value(answer).map_err(Error::internal)?);
        Ok(Self(result))
    }

    pub fn abridged(mut self, abridge: fn(&mut Map<String, Value>)) -> Self {
        if let Some(Value::Object(fields)) = &mut self.0.structured_content {
            abridge(fields);
        }
        self
    }

    /// It has no JSON, since a client that shows the JSON drops all else.
    pub async fn picture(services: &Services, state: &State) -> Result<Self> {
        let caption = ContentBlock::text(format!("The board at turn {}.", state.turn()));
        Ok(Self(CallToolResult::success(vec![caption, image(services, state).await?])))
    }

    /// The move has been made by now, so a picture that fails must not fail the call.
    pub async fn illustrated(mut self, services: &Services, state: Option<&State>) -> Self {
        let Some(state) = state else { return self };
        match image(services, state).await {
            Ok(image) => {
                self.0.content.push(image);
                self.note_in_json("If no picture came with this, your client drops it; call get_picture.");
                self
            }
            Err(error) => self.noting(Some(format!("No picture: {error}."))),
        }
    }

    /// Adds a sentence about the call itself to both forms of the answer.
    pub fn noting(mut self, note: Option<String>) -> Self {
        if let Some(note) = note {
            if let Some(ContentBlock::Text(first)) = self.0.content.first_mut() {
                first.text.extend(["\n", &note]);
            }
            self.note_in_json(&note);
        }
        self
    }

    fn note_in_json(&mut self, note: &str) {
        if let Some(Value::Object(fields)) = &mut self.0.structured_content
            && let Value::Array(notes) = fields.entry("notes").or_insert_with(|| json!([]))
        {
            notes.push(note.into());
        }
    }
}

async fn image(services: &Services, state: &State) -> Result<ContentBlock> {
    Ok(ContentBlock::image(BASE64_STANDARD.encode(picture::png(services, state).await?), "image/png"))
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
        result.structured_content = Some(json!(failure));
        Self(result)
    }
}
