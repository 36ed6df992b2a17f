//! The MCP front, over streamable HTTP and over stdio.

mod app;
mod calls;
mod http;
mod prose;
mod stdio;
mod tools;

use std::sync::Arc;

use axum::body::Bytes;
use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

pub use http::routes;
pub use stdio::serve_stdio;

use crate::sessions::Parlor;

const INSTRUCTIONS: &str = "Puzzles with a proven par. Call new_game, plan from the board that it returns, and \
    send the plan to make_move as one list of short moves. Aim for solver_moves, the fewest moves possible. \
    \"Sort level 5\" means fix-bolto unless another game is named. To run a benchmark, call \
    start_benchmark and play each task it gives until the scorecard comes.";

/// How long a client may keep a list. They change only with the server's version.
const LIST_TTL_MS: u64 = 3_600_000;

/// Built for each HTTP request, so it is cheap to clone.
#[derive(Clone)]
struct Handler {
    parlor: Parlor,
    tools: Arc<[Tool]>,
}

impl Handler {
    fn new(parlor: &Parlor) -> Self {
        Self { parlor: parlor.clone(), tools: tools::definitions(&parlor.catalog).into() }
    }
}

/// Some clients send `"arguments": null`, which rmcp refuses before any handler sees it.
fn without_null_arguments(message: Bytes) -> Bytes {
    let mend = || {
        str::from_utf8(&message).ok().filter(|text| text.contains("null"))?;
        let mut json: serde_json::Value = serde_json::from_slice(&message).ok()?;
        *json.pointer_mut("/params/arguments").filter(|arguments| arguments.is_null())? =
            serde_json::json!({});
        Some(json.to_string().into())
    };
    mend().unwrap_or(message)
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder().enable_prompts().enable_resources().enable_tools().build(),
        )
        .with_server_info(Implementation::new("parlor", env!("CARGO_PKG_VERSION")).with_title("Parlor"))
        .with_instructions(INSTRUCTIONS)
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.tools.iter().find(|tool| tool.name == name).cloned()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = ListToolsResult::with_all_items(self.tools.to_vec());
        Ok(tools.with_ttl_ms(LIST_TTL_MS).with_cache_scope(CacheScope::Public))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        calls::call(&self.parlor, request, &context).await.map(CallToolResponse::Complete)
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let rules = self.parlor.catalog.games().map(|game| game.about()).map(|game| {
            Resource::new(format!("{RULES_URI}{}", game.id), game.id)
                .with_title(format!("Rules of {}", game.name))
                .with_description(game.summary)
                .with_mime_type(MARKDOWN)
        });
        let resources = ListResourcesResult::with_all_items(rules.chain([app::resource()]).collect());
        Ok(resources.with_ttl_ms(LIST_TTL_MS).with_cache_scope(CacheScope::Public))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let uri = request.uri;
        let contents = match uri.strip_prefix(RULES_URI).and_then(|game| self.parlor.rules(game).ok()) {
            Some(rules) => ResourceContents::text(rules.rules, uri).with_mime_type(MARKDOWN),
            None if uri == app::URI => app::contents(),
            None => {
                let data = serde_json::json!({ "uri": uri });
                return Err(ErrorData::resource_not_found(
                    "no such resource; see resources/list",
                    Some(data),
                ));
            }
        };
        Ok(ReadResourceResult::new(vec![contents])
            .with_ttl_ms(LIST_TTL_MS)
            .with_cache_scope(CacheScope::Public)
            .into())
    }
}

const RULES_URI: &str = "parlor://rules/";
const MARKDOWN: &str = "text/markdown";
