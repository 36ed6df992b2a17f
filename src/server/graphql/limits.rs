//! What one document may ask for.
//!
//! The library's own limits come too late: its parser recurses on every bracket, and it expands fragments
//! in full before it counts them, which takes exponential time. The walk here stops at the budget.

use async_graphql::parser::types::{ExecutableDocument, OperationType, Selection, SelectionSet};
use async_graphql::{Request, ServerError};

const MAX_LENGTH: usize = 16 * 1024;
/// Counting them all, nested or not, bounds the parser's stack without a second lexer.
const MAX_BRACKETS: usize = 200;
/// A full introspection goes 17 deep, and costs about 1,000.
const MAX_DEPTH: usize = 24;
const MAX_COST: usize = 5_000;

/// What a field costs, and how many times over the fields below it count.
fn price(field: &str) -> (usize, usize) {
    match field {
        "solvable" | "newGame" | "moveBulk" => (400, 1),
        "levels" => (400, 30),
        "level" | "game" | "move" | "undo" | "resetGame" => (50, 1),
        "history" => (1, 100),
        // Introspection's way round in a circle.
        "fields" => (1, 10),
        _ => (1, 1),
    }
}

/// Parses the request's document, and says what kind of operation it would run.
pub fn check(request: &mut Request) -> Result<Option<OperationType>, ServerError> {
    if request.query.trim().is_empty() {
        return Err(fault(r#"there is no `query`; send one like {"query":"{ levels { id } }"}"#.to_owned()));
    }
    if request.query.len() > MAX_LENGTH || request.query.matches(['{', '[', '(']).count() > MAX_BRACKETS {
        let kibibytes = MAX_LENGTH / 1024;
        return Err(fault(format!(
            "the query is too large; keep it to {kibibytes} KiB and {MAX_BRACKETS} pairs of brackets"
        )));
    }
    // Some clients send an empty name for none.
    request.operation_name.take_if(|name| name.is_empty());
    let asked = request.operation_name.clone();
    let mut walk = Walk { document: request.parsed_query()?, cost: 0 };
    let mut kind = None;
    for (name, operation) in walk.document.operations.iter() {
        let (selections, ty) = (&operation.node.selection_set.node, operation.node.ty);
        let is_one_field = matches!(&*selections.items, [only] if matches!(only.node, Selection::Field(_)));
        if ty == OperationType::Subscription && !is_one_field {
            return Err(fault("a subscription selects one field; start another for each game".to_owned()));
        }
        walk.add(selections, 1, 1)?;
        if asked.is_none() || asked.as_deref() == name.map(|name| name.as_str()) {
            kind = Some(ty);
        }
    }
    Ok(kind)
}

fn fault(message: String) -> ServerError {
    ServerError::new(message, None)
}

struct Walk<'a> {
    document: &'a ExecutableDocument,
    cost: usize,
}

impl Walk<'_> {
    fn add(&mut self, selections: &SelectionSet, depth: usize, times: usize) -> Result<(), ServerError> {
        for selection in &selections.items {
            let (below, (cost, repeats)) = match &selection.node {
                // `level` and `solvable` are also plain values of a `SolveResult`.
                Selection::Field(field) if field.node.selection_set.node.items.is_empty() => (None, (1, 1)),
                Selection::Field(field) => (Some(&field.node.selection_set), price(&field.node.name.node)),
                Selection::InlineFragment(fragment) => (Some(&fragment.node.selection_set), (1, 1)),
                Selection::FragmentSpread(spread) => {
                    let fragment = self.document.fragments.get(&spread.node.fragment_name.node);
                    (fragment.map(|fragment| &fragment.node.selection_set), (1, 1))
                }
            };
            self.cost += cost * times;
            if self.cost > MAX_COST {
                return Err(fault(format!(
                    "the query is too complex: it costs over {MAX_COST}; send it in parts"
                )));
            }
            if depth > MAX_DEPTH {
                return Err(fault(format!("the query is nested too deep; keep it to {MAX_DEPTH} levels")));
            }
            if let Some(below) = below {
                self.add(&below.node, depth + 1, times * repeats)?;
            }
        }
        Ok(())
    }
}
