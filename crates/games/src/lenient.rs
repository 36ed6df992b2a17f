//! Values as clients really send them: `5`, `5.0` and `"5"` are the same.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::words::excerpt;

/// Past this, a float no longer holds every whole number.
const EXACT_FLOAT_LIMIT: f64 = (1u64 << 53) as f64;

pub fn whole<'de, D: Deserializer<'de>, N: TryFrom<u64>>(deserializer: D) -> Result<N, D::Error> {
    convert(&Value::deserialize(deserializer)?).map_err(D::Error::custom)
}

pub fn optional_whole<'de, D: Deserializer<'de>, N: TryFrom<u64>>(
    deserializer: D,
) -> Result<Option<N>, D::Error> {
    let value = Option::<Value>::deserialize(deserializer)?;
    value.as_ref().map(convert).transpose().map_err(D::Error::custom)
}

/// Clients that quote their numbers quote `true` too, and send null for what they leave out.
pub fn flag<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Null => Ok(false),
        Value::Bool(flag) => Ok(flag),
        other => other.as_str().and_then(|text| text.to_lowercase().parse().ok()).ok_or_else(|| {
            D::Error::custom(format!("{} is neither true nor false", excerpt(&other.to_string())))
        }),
    }
}

/// Up to 128 bits, which only a string can carry.
pub fn optional_wide<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u128>, D::Error> {
    let wide = |value: Value| {
        value.as_str().and_then(|text| text.trim().parse().ok()).map_or_else(|| convert(&value), Ok)
    };
    Option::<Value>::deserialize(deserializer)?.map(wide).transpose().map_err(D::Error::custom)
}

/// As a number where every JSON reader keeps it whole, and otherwise as a string.
pub fn spell_whole(number: impl Into<u128>) -> Value {
    let number = number.into();
    if (number as f64) < EXACT_FLOAT_LIMIT { (number as u64).into() } else { number.to_string().into() }
}

#[derive(Debug, PartialEq, thiserror::Error)]
enum NumberError {
    #[error("{0} is too large")]
    TooLarge(String),
    #[error("{0} is negative")]
    Negative(String),
    #[error("{0} is not a whole number")]
    NotWhole(String),
}

fn convert<N: TryFrom<u64>>(value: &Value) -> Result<N, NumberError> {
    let (exact, float) = match value {
        Value::Number(number) => (number.as_u64(), number.as_f64()),
        Value::String(text) => (text.trim().parse().ok(), text.trim().parse().ok()),
        _ => (None, None),
    };
    let fault = match (exact, float) {
        (Some(number), _) => match N::try_from(number) {
            Ok(number) => return Ok(number),
            Err(_) => NumberError::TooLarge,
        },
        (_, Some(float)) if float < 0.0 => NumberError::Negative,
        (_, Some(float)) if float >= EXACT_FLOAT_LIMIT => NumberError::TooLarge,
        (_, Some(float)) if float.fract() == 0.0 => return convert(&Value::from(float as u64)),
        _ => NumberError::NotWhole,
    };
    Err(fault(excerpt(&value.to_string())))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn spellings_of_five_agree() {
        for five in [json!(5), json!(5.0), json!("5"), json!(" 5.0 ")] {
            assert_eq!(convert::<u32>(&five), Ok(5));
        }
        assert_eq!(convert::<u64>(&json!(u64::MAX.to_string())), Ok(u64::MAX));
    }

    #[test]
    fn refusals_name_the_value_and_the_cause() {
        for (value, message) in [
            (json!(5.5), "5.5 is not a whole number"),
            (json!(-1), "-1 is negative"),
            (json!(5_000_000_000u64), "5000000000 is too large"),
            (json!(1e30), "1e+30 is too large"),
            (json!("NaN"), "\"NaN\" is not a whole number"),
            (json!(true), "true is not a whole number"),
        ] {
            assert_eq!(convert::<u32>(&value).unwrap_err().to_string(), message);
        }
    }
}
