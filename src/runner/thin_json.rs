//! Reads a model's answer without the parts that the runner has no use for. As a tree, a few megabytes of
//! log-probabilities or token ids would fill a gigabyte.

use std::cell::Cell;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

const MOST_VALUES: usize = 100_000;
/// The lists and objects that matter in an answer, in its choices and in their messages.
const READ: [&str; 4] = ["choices", "message", "delta", "content"];
/// Below these, everything is kept.
const WHOLE: [&str; 3] = ["usage", "x_groq", "error"];

pub fn parse(json: &[u8]) -> Option<Value> {
    let mut source = serde_json::Deserializer::from_slice(json);
    let value = Thin { keep: Keep::Known, room: &Cell::new(MOST_VALUES) }.deserialize(&mut source).ok()?;
    source.end().ok().map(|()| value)
}

#[derive(Clone, Copy, PartialEq)]
enum Keep {
    All,
    Known,
    /// A list or an object becomes null.
    Scalars,
}

#[derive(Clone, Copy)]
struct Thin<'a> {
    keep: Keep,
    room: &'a Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for Thin<'_> {
    type Value = Value;

    fn deserialize<D: serde::Deserializer<'de>>(self, source: D) -> Result<Value, D::Error> {
        self.room.set(self.room.get().checked_sub(1).ok_or_else(|| D::Error::custom("too many values"))?);
        source.deserialize_any(self)
    }
}

macro_rules! keep_scalars {
    ($($visit:ident($kind:ty)),*) => {
        $(fn $visit<E>(self, value: $kind) -> Result<Value, E> {
            Ok(value.into())
        })*
    };
}

impl<'de> Visitor<'de> for Thin<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("JSON")
    }

    keep_scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        if self.keep == Keep::Scalars {
            return IgnoredAny.visit_seq(items).map(|_| Value::Null);
        }
        std::iter::from_fn(|| items.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        if self.keep == Keep::Scalars {
            return IgnoredAny.visit_map(entries).map(|_| Value::Null);
        }
        let mut fields = Map::new();
        while let Some(name) = entries.next_key::<String>()? {
            let keep = match &*name {
                name if self.keep == Keep::All || WHOLE.contains(&name) => Keep::All,
                name if READ.contains(&name) => Keep::Known,
                _ => Keep::Scalars,
            };
            fields.insert(name, entries.next_value_seed(Self { keep, ..self })?);
        }
        Ok(fields.into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_is_not_read_takes_no_room_and_the_rest_is_bounded() {
        let answer = |logprobs| json!({ "choices": [{ "logprobs": logprobs, "message": { "content": "a" } }], "usage": { "n": { "m": 1 } } });
        let many = json!(vec![0; 2 * MOST_VALUES]);
        assert_eq!(parse(answer(many.clone()).to_string().as_bytes()), Some(answer(Value::Null)));
        assert_eq!(parse(json!({ "choices": many }).to_string().as_bytes()), None);
    }
}
