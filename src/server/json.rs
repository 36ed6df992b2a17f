//! JSON answers.

use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use super::Failure;
use crate::error::Error;

/// Unlike axum's, it ends with a newline, which keeps a shell's prompt off the answer.
pub struct Json<T>(pub T);

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        match serde_json::to_string(&self.0) {
            Ok(body) => ([(CONTENT_TYPE, "application/json")], body + "\n").into_response(),
            Err(error) => Failure::from(Error::internal(error)).into_response(),
        }
    }
}
