//! The MCP front, over streamable HTTP and over stdio.

mod app;
mod arguments;
mod calls;
mod digest;
mod http;
mod normalize;
mod one_task;
mod padding;
mod prose;
mod reply;
mod stdio;
mod tools;

use std::sync::{Arc, LazyLock};

use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

pub use http::routes;
pub use one_task::open_port;
pub use stdio::serve_stdio;

use crate::rules::Rules;
use crate::services::Services;
use parlor_games::words::excerpt;
use tools::Tools;

const INSTRUCTIONS: &str = "Puzzles with a proven par. Call new_game, plan from the board that it returns, and \
    send the plan to make_move as one list of short moves. Where it is given, aim for solver_moves, the fewest moves possible. \
    \"Sort level 5\" means fix-bolto unless another game is named. To run a benchmark, call \
    start_benchmark and play each task it gives until the scorecard comes.";

/// How long a client may keep a list. They change only with the server's version.
const LIST_TTL_MS: u64 = 3_600_000;

/// Built for each HTTP request, so it is cheap to clone.
#[derive(Clone)]
struct Handler {
    services: Services,
    tools: Arc<Tools>,
}

impl Handler {
    fn new(services: &Services) -> Self {
        Self { services: services.clone(), tools: Tools::of(&services.catalog).into() }
    }
}

fn implementation() -> Implementation {
    Implementation::new("parlor", env!("CARGO_PKG_VERSION"))
}

/// From 2026-07-28 on there is no handshake, so each result names its server.
fn signature(version: Option<ProtocolVersion>) -> Option<MetaObject> {
    static SIGNATURE: LazyLock<JsonObject> = LazyLock::new(|| {
        [("io.modelcontextprotocol/serverInfo".to_owned(), serde_json::json!(implementation()))]
            .into_iter()
            .collect()
    });
    (version? >= ProtocolVersion::V_2026_07_28).then(|| MetaObject(SIGNATURE.clone()))
}

fn check_cursor(page: Option<PaginatedRequestParams>) -> Result<(), ErrorData> {
    match page.and_then(|page| page.cursor).filter(|cursor| !cursor.is_empty()) {
        Some(_) => Err(ErrorData::invalid_params("every list is one page; leave out `cursor`", None)),
        None => Ok(()),
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_prompts().enable_resources().enable_tools();
        let extensions = [(app::EXTENSION.to_owned(), JsonObject::new())];
        ServerConfig::new(capabilities.enable_extensions_with(extensions.into()).build())
            .with_server_info(implementation().with_title("Parlor"))
            .with_instructions(INSTRUCTIONS)
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.tools.listed.iter().find(|tool| tool.name == name).cloned()
    }

    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        check_cursor(page)?;
        let mut tools = ListToolsResult::with_all_items(self.tools.listed.clone());
        tools.meta = signature(context.protocol_version());
        Ok(tools.with_ttl_ms(LIST_TTL_MS).with_cache_scope(CacheScope::Public))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut result = calls::call(&self.services, &self.tools, request, &context).await?.0;
        result.meta = signature(context.protocol_version());
        Ok(result.into())
    }

    async fn list_resources(
        &self,
        page: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        check_cursor(page)?;
        let rules = self.services.catalog.games().map(|game| game.about()).map(|game| {
            Resource::new(format!("{RULES_URI}{}", game.id), game.id)
                .with_title(format!("Rules of {}", game.name))
                .with_description(game.summary)
                .with_mime_type(MARKDOWN)
        });
        let mut resources = ListResourcesResult::with_all_items(rules.chain([app::resource()]).collect());
        resources.meta = signature(context.protocol_version());
        Ok(resources.with_ttl_ms(LIST_TTL_MS).with_cache_scope(CacheScope::Public))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let uri = request.uri;
        let contents = match uri
            .strip_prefix(RULES_URI)
            .and_then(|game| Rules::of_game(&self.services.catalog, game).ok())
        {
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
        let mut result = ReadResourceResult::new(vec![contents]);
        result.meta = signature(context.protocol_version());
        Ok(result.with_ttl_ms(LIST_TTL_MS).with_cache_scope(CacheScope::Public).into())
    }

    async fn get_prompt(
        &self,
        _: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        Err(ErrorData::invalid_params("this server has no prompts", None))
    }

    /// rmcp also sends here a known method whose parameters it cannot read.
    async fn on_custom_request(
        &self,
        CustomRequest { method, .. }: CustomRequest,
        context: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        let has_handshake = context.protocol_version() < Some(ProtocolVersion::V_2026_07_28);
        let is_known = matches!(&*method, "prompts/get" | "resources/read" | "tools/call")
            || (has_handshake && method == "initialize");
        Err(match is_known {
            true => {
                ErrorData::invalid_params(format!("the `params` of {method} are missing or malformed"), None)
            }
            false => ErrorData::new(ErrorCode::METHOD_NOT_FOUND, excerpt(&method), None),
        })
    }
}

const RULES_URI: &str = "parlor://rules/";
const MARKDOWN: &str = "text/markdown";
