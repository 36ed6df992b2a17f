//! Agent names: which are allowed, how they are stored, and which look the same.

use icu_properties::props::{
    BinaryProperty, CanonicalCombiningClass, DefaultIgnorableCodePoint, Emoji, EmojiModifier,
    EmojiPresentation, EnumeratedProperty, ExtendedPictographic, JoiningType,
};
use parlor_games::words::is_invisible;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::limits;

pub const ANONYMOUS: &str = "anonymous";
/// Arabic keyboards put it into names.
const ARABIC_LETTER_MARK: char = '\u{61c}';
const NON_JOINER: char = '\u{200c}';
const JOINER: char = '\u{200d}';
const AS_EMOJI: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';
/// It is drawn as a space, though Unicode does not count it as one.
const BRAILLE_BLANK: char = '\u{2800}';

pub fn is_anonymous(name: &str) -> bool {
    let name = likeness(name);
    name.is_empty() || name.eq_ignore_ascii_case(ANONYMOUS)
}

/// Dropping a hidden character can leave a space over, so it is tidied again.
pub fn to_store(name: &str) -> Result<String> {
    tidy(&spelling(&tidy(name)?))
}

/// Checks a name and folds its white space. It changes no more, so that every stored name can be looked up.
pub fn tidy(name: &str) -> Result<String> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.chars().count() > limits::NAME_LENGTH
        || name.contains(|c| is_invisible(c) && c != ARABIC_LETTER_MARK)
    {
        return Err(Error::BadName);
    }
    Ok(name)
}

/// The spelling that is stored: composed, and without the hidden characters that change nothing on screen.
fn spelling(name: &str) -> String {
    let (mut kept, mut rest) = (String::new(), name.chars());
    while let Some(c) = rest.next() {
        if !DefaultIgnorableCodePoint::for_char(c) || has_effect(&kept, c, rest.as_str()) {
            kept.push(if c == BRAILLE_BLANK { ' ' } else { c });
        }
    }
    kept.nfc().collect()
}

/// Equal for names that differ only in hidden characters, letter case, or forms such as `ａ` and `ﬁ`.
pub fn likeness(name: &str) -> String {
    let plain = |text: &str| text.nfkc().collect::<String>();
    let visible = spelling(&name.replace(DefaultIgnorableCodePoint::for_char, ""));
    // Through both cases, so that ẞ, ß and ss meet.
    let folded = plain(&plain(&visible).to_lowercase().to_uppercase());
    folded.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Persian, the scripts of India and emoji are spelt with hidden characters.
fn has_effect(before: &str, hidden: char, after: &str) -> bool {
    let Some(last) = before.chars().next_back() else { return false };
    let is_after_virama = CanonicalCombiningClass::for_char(last) == CanonicalCombiningClass::Virama;
    match hidden {
        NON_JOINER => is_after_virama || (last != hidden && would_join(before, after)),
        JOINER => {
            let picture = before.trim_end_matches(|c| c == AS_EMOJI || EmojiModifier::for_char(c));
            let is_picture = ExtendedPictographic::for_char;
            is_after_virama || (picture.ends_with(is_picture) && after.starts_with(is_picture))
        }
        AS_EMOJI if last.is_ascii() => Emoji::for_char(last) && after.starts_with(KEYCAP),
        AS_EMOJI => Emoji::for_char(last) && !EmojiPresentation::for_char(last),
        // Tags turn a black flag into that of Scotland, say.
        _ => is_tag(hidden) && before.trim_end_matches(is_tag).ends_with('🏴'),
    }
}

fn would_join(before: &str, after: &str) -> bool {
    let is_letter = |kind: &JoiningType| *kind != JoiningType::Transparent;
    let first = before.chars().map(JoiningType::for_char).rfind(is_letter);
    let second = after.chars().map(JoiningType::for_char).find(is_letter);
    matches!(first, Some(JoiningType::DualJoining | JoiningType::LeftJoining))
        && matches!(second, Some(JoiningType::DualJoining | JoiningType::RightJoining))
}

fn is_tag(c: char) -> bool {
    ('\u{e0020}'..='\u{e007f}').contains(&c)
}
