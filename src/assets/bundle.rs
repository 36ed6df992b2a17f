//! A module and all that it imports as one inline script, for a page that may fetch nothing.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use url::Url;

/// The site's modules use no other forms: no defaults, no `as`, and no imports in a circle.
static IMPORT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^import (\{[^}]*\}) from "([^"]+)";"#));
static EXPORT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^export ((?:async )?\w+ (\w+))"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// `entry` is a path under `web/`.
pub fn bundle(entry: &str) -> String {
    let mut bundle = Bundle::default();
    bundle.add(entry);
    bundle.script
}

#[derive(Default)]
struct Bundle {
    script: String,
    paths: Vec<String>,
}

impl Bundle {
    /// Adds a module as a scope of its own, after those that it imports, and returns the name of its exports.
    fn add(&mut self, path: &str) -> String {
        if let Some(index) = self.paths.iter().position(|added| added == path) {
            return format!("module{index}");
        }
        let body = IMPORT.replace_all(super::text(path), |import: &Captures| {
            let url = Url::parse(&format!("web:/{path}")).and_then(|own| own.join(&import[2]));
            format!(
                "const {} = {};",
                &import[1],
                self.add(&url.expect("an import is a relative path").path()[1..])
            )
        });
        let exports: String = EXPORT.captures_iter(&body).map(|export| format!("{}, ", &export[2])).collect();
        let (name, body) = (format!("module{}", self.paths.len()), EXPORT.replace_all(&body, "$1"));
        self.script += &format!("const {name} = (() => {{\n{body}return {{ {exports}}};\n}})();\n");
        self.paths.push(path.to_owned());
        name
    }
}
