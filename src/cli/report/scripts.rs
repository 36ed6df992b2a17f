//! The site's modules and styles, for a page that can fetch nothing.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use url::Url;

use crate::assets;

pub fn data_url(media_type: &str, text: &str) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(text))
}

/// Maps the path of `entry`, and of all that it imports, to the module itself.
pub fn import_map(entry: &str) -> Value {
    let (mut imports, mut wanted) = (BTreeMap::new(), vec![entry.to_owned()]);
    while let Some(path) = wanted.pop() {
        imports.entry(path).or_insert_with_key(|path| {
            let (module, imported) = with_bare_imports(path);
            wanted.extend(imported);
            data_url("text/javascript", &module)
        });
    }
    json!({ "imports": imports })
}

/// A module and the paths that it imports. Nothing is relative to a `data:` URL, so it names them from the top.
fn with_bare_imports(path: &str) -> (String, Vec<String>) {
    let (mut module, mut imported) = (String::new(), Vec::new());
    for line in assets::text(path).lines() {
        match line.strip_suffix("\";").and_then(|line| line.rsplit_once(" from \"")) {
            Some((names, relative)) if names.starts_with("import ") || names == "}" => {
                let url = Url::parse(&format!("web:/{path}")).and_then(|own| own.join(relative));
                let target = url.expect("an import is a relative path").path()[1..].to_owned();
                module.extend([names, " from \"", &target, "\";\n"]);
                imported.push(target);
            }
            _ => module.extend([line, "\n"]),
        }
    }
    (module, imported)
}
