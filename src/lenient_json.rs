//! A model can write half an emoji. JSON allows that, and `serde_json` does not.

use std::borrow::Cow;

/// The same JSON, with U+FFFD for each escaped half of a pair that lacks its other half.
pub fn mended(json: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(json) {
        Ok(text) if text.contains(r"\u") => without_lone_surrogates(text).into_bytes().into(),
        _ => json.into(),
    }
}

fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix(r"\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        mended.push_str(&rest[..at]);
        rest = &rest[at..];
        let escape = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => &rest[..12],
            (Some(0xD800..0xE000), _) => r"\ufffd",
            _ if rest.starts_with(r"\\") => r"\\",
            _ => r"\",
        };
        mended.push_str(escape);
        rest = &rest[escape.len()..];
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_halves_are_replaced() {
        let json = without_lone_surrogates(r#""\ud83d\ud83d\ude00 \ude00 \\ud83d \u00e9\né\uD83D""#);
        assert_eq!(
            serde_json::from_str::<String>(&json).unwrap(),
            "\u{fffd}😀 \u{fffd} \\ud83d é\né\u{fffd}"
        );
    }
}
