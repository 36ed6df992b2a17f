//! What clients may send, and rmcp refuses before any handler sees it.

use std::borrow::Cow;

use axum::body::Bytes;
use serde_json::value::RawValue;

/// A batch passes the rate limit as one request.
const MAX_BATCH: usize = 32;

pub fn message(message: Bytes) -> Bytes {
    without_null_arguments(match crate::lenient_json::mended(&message) {
        Cow::Owned(mended) => mended.into(),
        Cow::Borrowed(_) => message,
    })
}

/// Some clients send `"arguments": null` for none.
fn without_null_arguments(message: Bytes) -> Bytes {
    let replaced = || {
        str::from_utf8(&message).ok().filter(|text| text.contains("null"))?;
        let mut json: serde_json::Value = serde_json::from_slice(&message).ok()?;
        *json.pointer_mut("/params/arguments").filter(|arguments| arguments.is_null())? =
            serde_json::json!({});
        Some(json.to_string().into())
    };
    replaced().unwrap_or(message)
}

/// The messages of a JSON-RPC batch, which a server of protocol 2025-03-26 must take.
pub fn batch(message: &Bytes) -> Option<Vec<Bytes>> {
    let items: Vec<&RawValue> = serde_json::from_slice(message).ok()?;
    let messages = items.iter().map(|item| message.slice_ref(item.get().as_bytes()));
    (1..=MAX_BATCH).contains(&items.len()).then(|| messages.collect())
}
