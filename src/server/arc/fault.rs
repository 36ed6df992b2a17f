//! Failures, with the statuses and codes of ARC's own server.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::server::Failure;
use crate::server::json::Json;
use crate::sessions::{self, arc::Error};

#[derive(Serialize)]
pub struct Fault {
    #[serde(skip)]
    pub status: StatusCode,
    pub error: Code,
    pub message: String,
}

#[derive(Serialize)]
pub enum Code {
    #[serde(rename = "GAME_NOT_STARTED_ERROR")]
    GameNotStarted,
    #[serde(rename = "VALIDATION_ERROR")]
    Validation,
    #[serde(rename = "SERVER_ERROR")]
    Server,
}

impl Fault {
    pub fn invalid(message: impl ToString) -> Self {
        Self { status: StatusCode::BAD_REQUEST, error: Code::Validation, message: message.to_string() }
    }

    /// What is a bad request in a command is not found by a look-up.
    pub fn of_reading(error: Error) -> Self {
        match error {
            Error::UnknownGame(_) | Error::UnknownCard => {
                Self { status: StatusCode::NOT_FOUND, ..error.into() }
            }
            _ => error.into(),
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let (status, code) = match error {
            Error::RunOver => (StatusCode::BAD_REQUEST, Code::GameNotStarted),
            Error::ForeignPlay => (StatusCode::BAD_REQUEST, Code::Validation),
            Error::HiddenCard => (StatusCode::FORBIDDEN, Code::Server),
            Error::UnknownGame(_)
            | Error::UnknownCard
            | Error::ClosedCard
            | Error::UnknownPlay
            | Error::AlreadyPlayed
            | Error::TooManyCards
            | Error::TooManyPlays
            | Error::TooManyRuns
            | Error::Session(sessions::Error::SessionFull) => (StatusCode::BAD_REQUEST, Code::Server),
            Error::Session(error) => return Failure::from(error).into(),
        };
        Self { status, error: code, message: error.to_string() }
    }
}

impl From<Failure> for Fault {
    fn from(Failure { status, error, .. }: Failure) -> Self {
        Self {
            status,
            error: if status.is_client_error() { Code::Validation } else { Code::Server },
            message: error,
        }
    }
}

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}
