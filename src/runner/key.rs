//! Which key an endpoint gets.

use url::Url;

const OPENAI: &str = "https://api.openai.com";

pub struct Key {
    pub secret: Option<String>,
    /// What to tell a user whose key is refused.
    pub advice: &'static str,
}

impl Key {
    pub fn of_server() -> Self {
        Self { secret: variable("PARLOR_TOKEN"), advice: "check PARLOR_TOKEN" }
    }

    /// `OPENAI_API_KEY` is often set for other programs, so it goes only where those would send it.
    pub fn of_model(base_url: &str) -> Self {
        let origin = |url: &str| Url::parse(url).ok().map(|url| url.origin());
        let homes = [Some(OPENAI.to_owned()), variable("OPENAI_BASE_URL")];
        let is_openai = homes
            .iter()
            .flatten()
            .any(|home| origin(home).is_some_and(|home| Some(home) == origin(base_url)));
        let advice = match is_openai {
            true => "check PARLOR_API_KEY or OPENAI_API_KEY",
            false => "check PARLOR_API_KEY, since OPENAI_API_KEY goes only to OpenAI or to OPENAI_BASE_URL",
        };
        Self {
            secret: variable("PARLOR_API_KEY").or_else(|| variable("OPENAI_API_KEY").filter(|_| is_openai)),
            advice,
        }
    }
}

fn variable(name: &str) -> Option<String> {
    Some(std::env::var(name).ok()?.trim().to_owned()).filter(|value| !value.is_empty())
}
