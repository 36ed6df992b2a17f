//! The pages for people, and GraphQL's playground. They are static, and get all that they show from the public API.

use std::sync::LazyLock;

use axum::Router;
use axum::http::header::*;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};

use super::body::Path;
use super::{App, failure};
use crate::assets::{self, Assets};

/// The shell finds the site's root by a relative link, so that a proxy may serve it under a prefix.
static NESTED_SHELL: LazyLock<String> =
    LazyLock::new(|| assets::text("index.html").replace(r#"<base href="./">"#, r#"<base href="../">"#));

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
    let page = |shell: &'static str| {
        get(async move |asked: HeaderMap| file(&asked, "text/html; charset=utf-8", shell))
    };
    let shell = assets::text("index.html");
    Router::new()
        .route("/", page(shell))
        .route("/compare", page(shell))
        .route("/solver", page(shell))
        .route("/play/{game}", page(&NESTED_SHELL))
        .route("/watch/{replay}", page(&NESTED_SHELL))
        .route("/assets/{*path}", get(async |Path::<String>(path), asked| asset(&path, asked).await))
        .route("/playground", page(assets::text("playground/index.html")))
        .route(
            "/playground/{name}",
            get(async |Path::<String>(name), asked| asset(&format!("playground/{name}"), asked).await),
        )
}

async fn asset(path: &str, asked: HeaderMap) -> Response {
    match assets::find(path).zip(assets::media_type(path)) {
        Some((text, media_type)) => file(&asked, media_type, text),
        None => failure::unknown_route().await.into_response(),
    }
}

fn file(asked: &HeaderMap, media_type: &'static str, text: &'static str) -> Response {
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
        (headers, text).into_response()
    }
}
