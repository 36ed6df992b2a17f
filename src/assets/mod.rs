//! The files of `web/`, embedded as they are written.

mod bundle;

use std::borrow::Cow;

pub use bundle::bundle;
use rust_embed::Embed;

#[derive(Embed)]
#[folder = "web"]
pub struct Assets;

/// By its path under `web/`.
pub fn find(path: &str) -> Option<&'static str> {
    let Cow::Borrowed(bytes) = Assets::get(path)?.data else { return None };
    str::from_utf8(bytes).ok()
}

/// For the files that the server itself names.
pub fn text(path: &str) -> &'static str {
    find(path).expect("the file is embedded")
}

/// `None` for a file that is not for browsers, such as type declarations.
pub fn media_type(path: &str) -> Option<&'static str> {
    match path.rsplit('.').next()? {
        "js" | "mjs" => Some("text/javascript; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}
