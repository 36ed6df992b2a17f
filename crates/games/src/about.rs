//! How a game describes itself.

/// The one description of a game, which every front quotes.
#[derive(Debug)]
pub struct About {
    pub id: &'static str,
    pub name: &'static str,
    pub summary: &'static str,
    /// The fewest words that one can play from.
    pub brief: &'static str,
    pub rules: &'static str,
    /// The rules of a single attempt, as a task tells them: nothing about undo, levels or the API.
    pub task_rules: &'static str,
    /// Whether it has [`Game::points`].
    pub is_for_points: bool,
    /// Every board move, as its short text and its JSON. The first is legal in the game that `example` starts.
    pub moves: &'static [(&'static str, &'static str)],
    /// A body for `new`.
    pub example: &'static str,
    /// The fields of [`Setup`] that this game takes.
    pub options: &'static [&'static str],
}

impl About {
    /// `Fix Bolto`, `fix_bolto` and `FixBolto` all name `fix-bolto`.
    pub fn is_named(&self, name: &str) -> bool {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().filter(|byte| !b"-_ ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
        }
        letters(self.id).eq(letters(name))
    }
}
