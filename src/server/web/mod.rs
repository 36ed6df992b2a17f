//! The pages for people, and GraphQL's playground. They are static, and get all that they show from the public API.

use std::sync::LazyLock;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::http::header::*;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};

use super::body::Path;
use super::{App, failure};
use crate::assets::{self, Assets};

const HTML: &str = "text/html; charset=utf-8";

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

/// One tag for all files, since they only change together.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let hashes = Assets::iter().filter_map(|path| Some(Assets::get(&path)?.metadata.sha256_hash()));
    let digest = hashes.fold(Sha256::new_with_prefix(POLICY), Digest::chain_update).finalize();
    format!("\"{}\"", BASE64_URL_SAFE_NO_PAD.encode(&digest[..12]))
});

pub fn routes() -> Router<App> {
    let page = || get(async |uri: Uri, asked: HeaderMap| file(&asked, HTML, shell(uri.path())));
    Router::new()
        .route("/", page())
        .route("/compare", page())
        .route("/solver", page())
        .route("/play/{game}", page())
        .route("/watch/{replay}", page())
        .route("/scorecards/{card}", page())
        .route("/assets/{*path}", get(async |Path::<String>(path), asked| asset(&path, asked).await))
        .route(
            "/playground",
            get(async |asked: HeaderMap| file(&asked, HTML, assets::text("playground/index.html"))),
        )
        .route(
            "/playground/{name}",
            get(async |Path::<String>(name), asked| asset(&format!("playground/{name}"), asked).await),
        )
}

/// A layer for the whole router, since a mistyped page may match a route of the API, such as `/{game}`.
pub async fn guide_lost_browsers(request: Request, next: Next) -> Response {
    let accepted = request.headers().get(ACCEPT).and_then(|types| types.to_str().ok());
    let wants_page = request.method() == Method::GET
        && accepted.is_some_and(|types| types.starts_with("text/html"))
        && request.uri().path().split('/').nth(1) != Some("api");
    let address = wants_page.then(|| request.uri().clone());
    let response = next.run(request).await;
    if response.status() != StatusCode::NOT_FOUND {
        return response;
    }
    let mut response = address.as_ref().map_or(response, nearest_page);
    response.headers_mut().append(VARY, ACCEPT.into());
    response
}

/// Its redirects are relative, so they stay on this server and under a proxy's prefix.
fn nearest_page(address: &Uri) -> Response {
    let path = address.path();
    if let Some((_, name)) = path.strip_suffix('/').and_then(|path| path.rsplit_once('/')) {
        let query = address.query().map(|query| format!("?{query}")).unwrap_or_default();
        Redirect::temporary(&format!("../{name}{query}")).into_response()
    } else if matches!(path, "/play" | "/watch") {
        Redirect::temporary("./").into_response()
    } else {
        (StatusCode::NOT_FOUND, file(&HeaderMap::new(), HTML, shell(path))).into_response()
    }
}

/// The shell finds the site's root by a relative link, so that a proxy may serve it under a prefix.
fn shell(path: &str) -> String {
    let root = match path.matches('/').count() {
        0 | 1 => "./".to_owned(),
        slashes => "../".repeat(slashes - 1),
    };
    assets::text("index.html").replace(r#"<base href="./">"#, &format!(r#"<base href="{root}">"#))
}

async fn asset(path: &str, asked: HeaderMap) -> Response {
    match assets::find(path).zip(assets::media_type(path)) {
        Some((text, media_type)) => file(&asked, media_type, text),
        None => failure::unknown_route().await.into_response(),
    }
}

fn file(asked: &HeaderMap, media_type: &'static str, text: impl Into<Body>) -> Response {
    let headers = [
        (CONTENT_TYPE, media_type),
        (ETAG, VERSION.as_str()),
        (CACHE_CONTROL, "no-cache"),
        (CONTENT_SECURITY_POLICY, POLICY),
        // `/?game=` holds a session's id.
        (REFERRER_POLICY, "no-referrer"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    // A proxy that compresses puts `W/` before the tag.
    let held = asked.get(IF_NONE_MATCH).and_then(|tags| tags.to_str().ok());
    if held.is_some_and(|tags| tags.contains(VERSION.as_str())) {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, text.into()).into_response()
    }
}
