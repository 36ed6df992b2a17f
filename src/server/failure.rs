//! Every failure over HTTP has one shape, except in ARC's protocol.

use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::Serialize;

use crate::error::Error;
use parlor_games::{DealError, SuiteError};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Failure {
    #[serde(skip)]
    pub status: StatusCode,
    /// Always false
    #[schemars(extend("const" = false))]
    ok: bool,
    /// What went wrong, and what to do
    pub error: String,
    /// A stable name for the cause
    pub code: &'static str,
}

impl Failure {
    pub fn new(status: StatusCode, code: &'static str, error: impl Into<String>) -> Self {
        Self { status, ok: false, error: error.into(), code }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Deal(DealError::Unsolvable) => StatusCode::UNPROCESSABLE_ENTITY,
            Error::Suite(SuiteError::Retired { .. })
            | Error::Invalid(_)
            | Error::Deal(_)
            | Error::Scenario(_)
            | Error::BadName => StatusCode::BAD_REQUEST,
            Error::UnknownGame(_)
            | Error::UnknownSession
            | Error::UnknownReplay
            | Error::UnknownRun
            | Error::Suite(_)
            | Error::WrongGame { .. } => StatusCode::NOT_FOUND,
            Error::SessionFull | Error::NotStarted | Error::NotEnded | Error::TooManyOpenRuns => {
                StatusCode::CONFLICT
            }
            Error::Unauthorized(_) => StatusCode::UNAUTHORIZED,
            Error::TooManyNames | Error::SolverOff | Error::OwnBoard | Error::InTask | Error::InArcPlay => {
                StatusCode::FORBIDDEN
            }
            Error::Busy(_) | Error::Store => StatusCode::SERVICE_UNAVAILABLE,
            Error::Internal | Error::Damaged => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error.code(), error.to_string())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let advice = match self.status {
            StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => Some([(RETRY_AFTER, "1")]),
            StatusCode::UNAUTHORIZED => Some([(WWW_AUTHENTICATE, "Bearer")]),
            _ => None,
        };
        // The extension lets ARC's front put it in other words.
        (self.status, advice, Extension(self.clone()), Json(self)).into_response()
    }
}

pub async fn unknown_route() -> Failure {
    let error = "there is no such route; POST /{game}/new starts a game, every move (undo too) goes to \
        /{game}/s/{session}/move, and /llms.txt has examples";
    Failure::new(StatusCode::NOT_FOUND, "unknown_route", error)
}

pub async fn wrong_method(method: Method) -> Failure {
    let other = if method == Method::GET { "POST" } else { "the method in the Allow header" };
    Failure::new(
        StatusCode::METHOD_NOT_ALLOWED,
        "wrong_method",
        format!("this route takes no {method}; use {other}"),
    )
}
