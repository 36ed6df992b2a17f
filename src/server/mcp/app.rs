//! The MCP App: one page, with nothing to fetch, that shows a board in the chat with the site's own views.

use std::sync::LazyLock;

use rmcp::model::{JsonObject, MetaObject, Resource, ResourceContents};
use serde_json::json;

use crate::assets;

pub const EXTENSION: &str = "io.modelcontextprotocol/ui";
pub const URI: &str = "ui://parlor/board.html";
const MEDIA_TYPE: &str = "text/html;profile=mcp-app";

const STYLES: [&str; 2] = ["style/base.css", "style/boards.css"];
/// Each comes after those that it imports.
const MODULES: [&str; 13] = [
    "lib/dom.js",
    "lib/words.js",
    "lib/icons.js",
    "lib/widgets.js",
    "views/paints.js",
    "views/looks.js",
    "views/bolto.js",
    "views/sort.js",
    "views/pad.js",
    "views/boole.js",
    "views/sp80.js",
    "views/index.js",
    "chat/app.js",
];

static PAGE: LazyLock<String> = LazyLock::new(|| {
    let style = STYLES.map(assets::text).concat();
    let script: String = MODULES.map(assets::text).map(inlined).concat();
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
        <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><title>Parlor</title>\
        <style>{style}</style></head><body><script type=\"module\">{script}</script></body></html>\n"
    )
});

/// A host's policy allows inline scripts only, so modules cannot import each other. Each becomes a scope
/// whose exports are constants of the whole script. That suits plain `import { a }` and `export` declarations.
fn inlined(module: &str) -> String {
    let (mut body, mut exports) = (String::new(), Vec::new());
    let mut lines = module.lines();
    while let Some(line) = lines.next() {
        if line.starts_with("import ") {
            std::iter::once(line).chain(&mut lines).find(|line| line.ends_with(';'));
            continue;
        }
        let declaration = line.strip_prefix("export ");
        let name = declaration.and_then(|words| words.trim_start_matches("async ").split([' ', '(']).nth(1));
        exports.extend(name);
        body.extend([declaration.unwrap_or(line), "\n"]);
    }
    let exports = exports.join(", ");
    format!("const {{ {exports} }} = (() => {{\n{body}return {{ {exports} }};\n}})();\n")
}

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
