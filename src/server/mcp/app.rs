//! The MCP App: one page, with nothing to fetch, that shows a board in the chat with the site's own views.

use std::sync::LazyLock;

use rmcp::model::{JsonObject, MetaObject, Resource, ResourceContents};
use serde_json::json;

use crate::assets;

pub const EXTENSION: &str = "io.modelcontextprotocol/ui";
pub const URI: &str = "ui://parlor/board.html";
const MEDIA_TYPE: &str = "text/html;profile=mcp-app";

const STYLES: [&str; 2] = ["style/base.css", "style/boards.css"];

static PAGE: LazyLock<String> = LazyLock::new(|| {
    let style = STYLES.map(assets::text).concat();
    let script = assets::bundle("chat/app.js");
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
        <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><title>Parlor</title>\
        <style>{style}</style></head><body><script type=\"module\">{script}</script></body></html>\n"
    )
});

/// Marks a tool whose result the app can show.
pub fn link() -> MetaObject {
    MetaObject(JsonObject::from_iter([("ui".to_owned(), json!({ "resourceUri": URI }))]))
}

pub fn resource() -> Resource {
    Resource::new(URI, "board")
        .with_title("The board, for clients that show MCP Apps")
        .with_mime_type(MEDIA_TYPE)
}

pub fn contents() -> ResourceContents {
    ResourceContents::text(PAGE.as_str(), URI).with_mime_type(MEDIA_TYPE)
}
