//! Failures, with the statuses and codes of ARC's own server.

use std::time::Duration;

use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::CONTENT_LENGTH;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::arc::Error;
use crate::error;
use crate::server::Failure;
use crate::server::json::Json;

/// The client gives up after 10 seconds.
const DEADLINE: Duration = Duration::from_secs(9);

/// Gives a request under `/api` a deadline, and ARC's shape to the failures that all routes share.
pub async fn answer_in_time_and_kind(request: Request, next: Next) -> Response {
    if !super::serves(request.uri().path()) {
        return next.run(request).await;
    }
    let late = |_| Failure::from(error::Error::Busy("requests")).into_response();
    let mut response = tokio::time::timeout(DEADLINE, next.run(request)).await.unwrap_or_else(late);
    if let Some(failure) = response.extensions_mut().remove::<Failure>() {
        response.headers_mut().remove(CONTENT_LENGTH);
        *response.body_mut() = Fault::from(failure).into_response().into_body();
    }
    response
}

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
            | Error::OtherCard => (StatusCode::BAD_REQUEST, Code::Server),
            Error::Session(full @ error::Error::SessionFull) => {
                return Self {
                    status: StatusCode::BAD_REQUEST,
                    error: Code::Server,
                    ..Failure::from(full).into()
                };
            }
            Error::Session(error) => return Failure::from(error).into(),
        };
        Self { status, error: code, message: error.to_string() }
    }
}

impl From<Failure> for Fault {
    fn from(Failure { status, error, code, .. }: Failure) -> Self {
        // The usual advice is for Parlor's own API.
        let message = match code {
            "unknown_route" => "there is no such route; those under /api are games, scorecard and cmd",
            "rate_limited" => "this client sends more requests than the server allows; wait a second",
            "database_unavailable" => "the database is unavailable; try again in a moment",
            "session_full" => "this play has taken all its commands; send RESET without `guid`",
            "unauthorized" => "that name is reserved; send its token as the API key, or choose another name",
            _ => &error,
        };
        Self {
            status,
            error: if status.is_client_error() { Code::Validation } else { Code::Server },
            message: message.to_owned(),
        }
    }
}

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}
