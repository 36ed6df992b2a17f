//! How the pages are served. `checks/web` plays them in a browser.

use std::path::Path;

use reqwest::Method;

use crate::harness::{Server, fails};

#[tokio::test]
async fn every_page_is_served_under_a_strict_policy() {
    let server = Server::start();
    let pages = [
        ("/", "./"),
        ("/?game=a", "./"),
        ("/compare", "./"),
        ("/solver", "./"),
        ("/play/boole", "../"),
        ("/watch/r1", "../"),
    ];
    for (path, root) in pages {
        let page = server.api.request(Method::GET, path).send().await.unwrap();
        let header = |name: &str| page.headers()[name].to_str().unwrap();
        assert_eq!(header("content-type"), "text/html; charset=utf-8", "{path}");
        assert_eq!(header("referrer-policy"), "no-referrer");
        assert_eq!(header("x-content-type-options"), "nosniff");
        let policy = header("content-security-policy");
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"), "{policy}");
        assert!(page.text().await.unwrap().contains(&format!(r#"<base href="{root}">"#)), "{path}");
    }
}

const BROWSER_ACCEPTS: &str = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8";

#[tokio::test]
async fn a_mistyped_address_gives_a_browser_a_page_and_a_program_an_error() {
    let server = Server::start();
    let addresses = [
        ("/play", 200, "/", "./"),
        ("/watch/", 200, "/", "./"),
        ("/play/boole/", 200, "/play/boole", "../"),
        ("/compare/?suite=core", 200, "/compare?suite=core", "./"),
        ("/solver//", 200, "/solver", "./"),
        ("/watch/r1/?attempt=2", 200, "/watch/r1?attempt=2", "../"),
        ("/leaderbord", 404, "/leaderbord", "./"),
        ("/play/boole/level/3", 404, "/play/boole/level/3", "../../../"),
        ("//elsewhere/", 404, "//elsewhere", "../"),
    ];
    for (typed, status, reached, root) in addresses {
        let get = || server.api.request(Method::GET, typed);
        let page = get().header("accept", BROWSER_ACCEPTS).send().await.unwrap();
        assert_eq!(page.status(), status, "{typed}");
        assert_eq!(page.url(), server.api.request(Method::GET, reached).build().unwrap().url());
        assert!(page.headers().contains_key("content-security-policy"), "{typed}");
        assert!(page.text().await.unwrap().contains(&format!(r#"<base href="{root}">"#)), "{typed}");

        let error = get().send().await.unwrap();
        assert_eq!(error.status(), 404, "{typed}");
        assert_eq!(error.headers()["content-type"], "application/json", "{typed}");
    }
    for (method, path) in [(Method::GET, "/api/nothing/here"), (Method::POST, "/chess/new")] {
        let error = server.api.request(method, path).header("accept", BROWSER_ACCEPTS).send().await.unwrap();
        assert_eq!(error.headers()["content-type"], "application/json", "{path}");
    }
}

#[tokio::test]
async fn every_script_and_style_is_embedded() {
    let server = Server::start();
    for folder in ["charts", "lib", "pages", "play", "style", "views"] {
        for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("web").join(folder).read_dir().unwrap() {
            let file = entry.unwrap().path();
            let name = file.file_name().unwrap().to_str().unwrap();
            if !name.ends_with(".d.ts") {
                let served = server.api.text(&format!("/assets/{folder}/{name}")).await;
                assert!(served == std::fs::read_to_string(&file).unwrap(), "{name}");
            }
        }
    }
    fails(server.api.request(Method::GET, "/assets/..%2FCargo.toml"), 404, "unknown_route", "no such route")
        .await;
}

#[tokio::test]
async fn a_file_that_the_browser_holds_is_not_sent_again() {
    let server = Server::start();
    let get =
        |tag: &str| server.api.request(Method::GET, "/assets/main.js").header("if-none-match", tag).send();
    let fresh = get("\"older\"").await.unwrap();
    assert_eq!(fresh.status(), 200);
    let tag = fresh.headers()["etag"].to_str().unwrap();
    assert_eq!(get(tag).await.unwrap().status(), 304);
    assert_eq!(get(&format!("W/{tag}")).await.unwrap().status(), 304);
}
