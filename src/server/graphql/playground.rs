//! The query explorer's files.

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::routing::get;

use crate::server::App;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

macro_rules! asset {
    ($name:literal, $kind:literal) => {
        asset!(concat!("/playground/", $name), $name, $kind)
    };
    ($path:expr, $name:literal, $kind:literal) => {
        ($path, concat!($kind, "; charset=utf-8"), include_str!(concat!("../../../web/playground/", $name)))
    };
}

const FILES: &[(&str, &str, &str)] = &[
    asset!("/playground", "index.html", "text/html"),
    asset!("icon.svg", "image/svg+xml"),
    asset!("style.css", "text/css"),
    asset!("main.mjs", "text/javascript"),
    asset!("client.mjs", "text/javascript"),
    asset!("examples.mjs", "text/javascript"),
    asset!("view.mjs", "text/javascript"),
];

pub fn routes() -> Router<App> {
    FILES.iter().fold(Router::new(), |router, &(path, kind, text)| {
        let headers = [
            (CONTENT_TYPE, kind),
            (CONTENT_SECURITY_POLICY, POLICY),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (CACHE_CONTROL, "no-cache"),
        ];
        router.route(path, get((headers, text)))
    })
}
