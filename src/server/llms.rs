//! `/llms.txt`: all that an agent needs in order to play with curl.

use parlor_games::Catalog;

pub fn render(catalog: &Catalog, base: &str) -> String {
    let abouts = || catalog.games().map(|game| game.about());
    let briefs: Vec<_> =
        abouts().map(|g| format!("- `{}` (start with `{}`): {}", g.id, g.example, g.brief)).collect();
    let links: Vec<_> = abouts().map(|g| format!("- [{}](BASE/{}): {}", g.name, g.id, g.summary)).collect();
    include_str!("llms.md")
        .replace("BRIEFS", &briefs.join("\n"))
        .replace("LINKS", &links.join("\n"))
        .replace("BASE", base)
}
