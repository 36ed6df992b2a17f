//! What a request's headers say about its sender.

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;

use super::Failure;
use crate::error::Error;
use crate::players::Caller;

const AGENT_HEADER: &str = "x-agent-name";

pub fn caller(headers: &HeaderMap) -> Result<Caller, Error> {
    let name = headers.get(AGENT_HEADER).map(|name| str::from_utf8(name.as_bytes())).transpose();
    let name = name.map_err(|_| Error::Invalid("X-Agent-Name must be UTF-8 text".to_owned()))?;
    let credentials = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    Ok(Caller {
        name: name.filter(|name| !name.trim().is_empty()).map(str::to_owned),
        token: credentials
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, t)| t.trim().to_owned()),
        ..Caller::default()
    })
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        Ok(caller(&parts.headers)?)
    }
}
