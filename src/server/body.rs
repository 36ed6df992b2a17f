//! Extractors whose rejections are [`Failure`]s.

use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::de::DeserializeOwned;

use super::Failure;
use crate::error::Error;
use crate::lenient_json;
use parlor_games::words::clipped;

pub const MAX_BODY: usize = 256 * 1024;
const BODY_TIMEOUT: Duration = Duration::from_secs(20);

/// A JSON object, whatever the Content-Type says: `curl -d` calls everything a form.
pub struct JsonBody<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, _: &S) -> Result<Self, Failure> {
        parse(&read(request.into_body()).await?).map(Self)
    }
}

pub async fn read(body: Body) -> Result<Bytes, Failure> {
    match tokio::time::timeout(BODY_TIMEOUT, Limited::new(body, MAX_BODY).collect()).await {
        Ok(Ok(collected)) => Ok(collected.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => {
            let error = format!("the body is too large; send at most {} KiB", MAX_BODY / 1024);
            Err(Failure::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", error))
        }
        Ok(Err(_)) => Err(Error::Invalid("the body broke off; send it again".to_owned()).into()),
        Err(_) => {
            let error = format!("the body did not arrive within {} seconds", BODY_TIMEOUT.as_secs());
            Err(Failure::new(StatusCode::REQUEST_TIMEOUT, "too_slow", error))
        }
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Failure> {
    let bad_json = |cause: String| {
        let error = format!(r#"the body is not a JSON object ({cause}); write it as {{"field":"value"}}"#);
        Failure::new(StatusCode::BAD_REQUEST, "bad_json", error)
    };
    let bytes = match bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii() {
        [] => b"{}",
        object @ [b'{', ..] => object,
        // Serde would read a list as the fields in order.
        _ => return Err(bad_json("it must start with a brace".to_owned())),
    };
    let bytes = lenient_json::mended(bytes);
    let mut source = serde_json::Deserializer::from_slice(&bytes);
    let body = serde_path_to_error::deserialize(&mut source).map_err(|error| match error.inner() {
        cause if cause.is_data() => naming_the_field(&error).into(),
        cause if cause.to_string().starts_with("recursion limit") => {
            bad_json("it is nested too deeply".to_owned())
        }
        cause => bad_json(cause.to_string()),
    })?;
    source.end().map_err(|cause| bad_json(cause.to_string()))?;
    Ok(body)
}

pub fn naming_the_field(error: &serde_path_to_error::Error<serde_json::Error>) -> Error {
    let (field, cause) = (error.path().to_string(), error.inner().to_string());
    let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
    let cause =
        cause.replace("`agent`, expected", "`agent` (the name goes in the X-Agent-Name header), expected");
    let is_named = field == "." || cause.starts_with("unknown field");
    Error::Invalid(clipped(&if is_named { cause } else { format!("`{field}`: {cause}") }, 300))
}

pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        Ok(Self(path.map_err(|rejection| Error::Invalid(clipped(&rejection.body_text(), 300)))?.0))
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let query = axum::extract::Query::try_from_uri(&parts.uri).map_err(|rejection| {
            let cause =
                rejection.body_text().replace("Failed to deserialize query string", "check the URL's query");
            Error::Invalid(clipped(&cause, 300))
        });
        Ok(Self(query?.0))
    }
}

/// Refuses options in the URL, such as `new?level=5`, which would otherwise be ignored.
pub struct NoQuery;

impl<S: Sync> FromRequestParts<S> for NoQuery {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        match parts.uri.query() {
            None | Some("") => Ok(Self),
            Some(_) => {
                Err(Error::Invalid(r#"options go in the body, not the URL: -d '{"level":5}'"#.to_owned())
                    .into())
            }
        }
    }
}
