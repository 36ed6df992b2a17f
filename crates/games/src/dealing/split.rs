//! Keeping training boards apart from the boards of benchmarks.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    Train,
    Test,
}

impl Split {
    /// A quarter of all boards are for tests.
    pub fn of(fingerprint: u64) -> Self {
        if fingerprint.is_multiple_of(4) { Self::Test } else { Self::Train }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the splits are train and test")]
pub struct UnknownSplit;

impl FromStr for Split {
    type Err = UnknownSplit;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match &*text.trim().to_lowercase() {
            "train" => Ok(Self::Train),
            "test" => Ok(Self::Test),
            _ => Err(UnknownSplit),
        }
    }
}
