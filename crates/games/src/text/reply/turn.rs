//! What a model said in its turn: not its reasoning, and nothing past the turn's end.
//!
//! Every chat template spells its markers differently, so they are known by the words in them.

patterns! {
    MARKER = concat!(
        r"(?:<\|end\|>\s*<\|start\|>assistant)?<\|channel\|?> *[a-z]+|assistantfinal|\A\s*analysis[A-Z]",
        r"|\n(?:User|Human):|Here is my (?:thought process|response):|[<\[◁][|/]*[a-zA-Z][a-zA-Z0-9_:▁ -]{0,40}[|/]*[>\]▷]",
    );
    THOUGHT = r"^(?:[a-z]+ )?(?:(?:begin|start|end) (?:of )?)?(?:think|thinking|thoughts?|reason|reasoning|analysis|commentary|scratchpad|scratch pad|reflection|monologue|thought process)(?: (?:begin|start|end))?$";
    FINAL = r"channel final$|^(?:assistantfinal|begin final response|here is my response)$";
    TURN_END = r"^(?:[a-z]+ )?(?:eos|eot|eom)(?: id| token)?$|^(?:im end|turn end|return|end final response)$|^end ?of ?(?:turn|text|sentence|message)";
    TURN_START = r"^(?:im start|start|start header id|start of turn(?: token)?|user|human|assistant|system|inst)$";
}

/// Room for the markers with which a template opens a thought.
const OPENING_BYTES: usize = 128;

enum Marker {
    ThoughtStart,
    ThoughtEnd,
    /// Everything before it was reasoning.
    Final,
    /// It ends a thought if one is open, and otherwise the turn.
    MessageEnd,
    TurnStart,
    TurnEnd,
    AnswerStart,
    Other,
}

impl Marker {
    fn read(text: &str) -> Option<Self> {
        // "[THINK]" is a marker, and "[Analysis]" only a heading.
        if text.starts_with('[') && text.contains(char::is_lowercase) && !text.contains(['|', '/']) {
            return None;
        }
        let lower = text.to_ascii_lowercase();
        let words = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let name = words.collect::<Vec<_>>().join(" ");
        let closes = text.contains('/') || name.split(' ').any(|word| word == "end");
        Some(match (&*lower, &*name) {
            ("<channel|>", _) | (_, "inner suffix") => Self::ThoughtEnd,
            (_, "inner prefix" | "here is my thought process") => Self::ThoughtStart,
            ("<|end|>", _) => Self::MessageEnd,
            ("</s>" | "<turn|>", _) => Self::TurnEnd,
            (_, "begin of box" | "begin of solution") => Self::AnswerStart,
            _ if FINAL.is_match(&name) => Self::Final,
            // Where special tokens are stripped, the channel's name runs into its first word.
            _ if lower.trim_start().starts_with("analysis") => Self::ThoughtStart,
            _ if THOUGHT.is_match(&name) && closes => Self::ThoughtEnd,
            _ if THOUGHT.is_match(&name) => Self::ThoughtStart,
            _ if TURN_END.is_match(&name) => Self::TurnEnd,
            _ if TURN_START.is_match(&name) => Self::TurnStart,
            _ if text.contains('|') => Self::Other,
            _ => return None,
        })
    }
}

/// Whether a prompt ends by opening a thought, as many chat templates do.
pub fn opens_thought(prompt: &str) -> bool {
    let mut rest =
        prompt[prompt.floor_char_boundary(prompt.len().saturating_sub(OPENING_BYTES))..].trim_end();
    while let Some(last) = MARKER.find_iter(rest).last().filter(|last| last.end() == rest.len()) {
        match Marker::read(last.as_str()) {
            Some(Marker::Other) => rest = rest[..last.start()].trim_end(),
            marker => return matches!(marker, Some(Marker::ThoughtStart)),
        }
    }
    false
}

pub fn said(reply: &str) -> String {
    let (mut said, mut from, mut is_thinking, mut has_spoken) = (String::new(), 0, false, false);
    let mut is_final = false;
    for found in MARKER.find_iter(reply) {
        let Some(marker) = Marker::read(found.as_str()) else { continue };
        let text = &reply[std::mem::replace(&mut from, found.end())..found.start()];
        if !is_thinking {
            said.extend([text, "\n"]);
            has_spoken |= !matches!(text.trim(), "" | "assistant");
        }
        if matches!(marker, Marker::Final) && std::mem::replace(&mut is_final, true) && has_spoken {
            return said;
        }
        match marker {
            Marker::ThoughtStart => is_thinking = true,
            Marker::ThoughtEnd | Marker::MessageEnd if is_thinking => is_thinking = false,
            // A template may open the thought in the prompt.
            Marker::ThoughtEnd | Marker::Final => {
                (said, is_thinking, has_spoken) = (String::new(), false, false)
            }
            Marker::MessageEnd | Marker::TurnEnd => return said,
            Marker::TurnStart if has_spoken => return said,
            Marker::AnswerStart if !is_thinking => said.push_str("answer: "),
            Marker::TurnStart | Marker::AnswerStart | Marker::Other => {}
        }
    }
    if is_thinking { said } else { said + &reply[from..] }
}
