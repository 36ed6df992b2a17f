//! The port on which an agent's process plays one task. It has no services: it only asks the runner.

use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::Router;
use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

use super::arguments::Arguments;
use super::reply::Reply;
use super::tools::Tools;
use super::{http, implementation, padding, signature};
use crate::error::{Error, Result};
use crate::runner::{Port, Question, Told};
use crate::server::picture;
use crate::sessions::MoveRequest;
use crate::store::SessionId;

const WAITING_QUESTIONS: usize = 16;

/// It closes when the port is dropped.
pub fn open_port() -> std::io::Result<Port> {
    let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    let (secret, (runner, questions)) = (SessionId::random().to_string(), mpsc::channel(WAITING_QUESTIONS));
    let url = format!("http://{}/{secret}/mcp", listener.local_addr()?);
    let route = http::endpoint(TaskHandler { runner, tools: Tools::of_one_task().into() });
    let router = Router::new()
        .route(&format!("/{secret}/mcp"), route.clone())
        .route(&format!("/{secret}/mcp/"), route);
    let server = AbortOnDropHandle::new(tokio::spawn(serve(TcpListener::from_std(listener)?, router)));
    Ok(Port { url, secret, questions, _server: server })
}

async fn serve(listener: TcpListener, router: Router) {
    let mut connections = JoinSet::new();
    while let Ok((stream, _)) = listener.accept().await {
        let (_, service) = (stream.set_nodelay(true), TowerToHyperService::new(router.clone()));
        connections.spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
        while connections.try_join_next().is_some() {}
    }
}

#[derive(Clone)]
struct TaskHandler {
    runner: mpsc::Sender<(Question, oneshot::Sender<Told>)>,
    tools: Arc<Tools>,
}

impl TaskHandler {
    async fn ask(&self, question: Question) -> Result<Told> {
        let (answer, answered) = oneshot::channel();
        let _ = self.runner.send((question, answer)).await;
        answered.await.map_err(|_| Error::Invalid("the benchmark has stopped; end your work".to_owned()))
    }

    async fn call(&self, tool: &str, mut fields: JsonObject, parameters: &JsonObject) -> Result<Reply> {
        let ignored = padding::remove(&mut fields, parameters)?;
        let Told { text, json } = match tool {
            "get_state" => self.ask(Question::State).await?,
            "get_rules" => self.ask(Question::Rules).await?,
            "make_move" => {
                let request: MoveRequest = Arguments::from(fields).rest()?;
                let (moves, is_brief) = (request.inputs()?.to_vec(), request.brief.unwrap_or(true));
                self.ask(Question::Moves { moves, is_brief }).await?
            }
            _ => {
                let png = picture::render(&self.ask(Question::Picture).await?.text)?;
                return Ok(Reply(CallToolResult::success(vec![ContentBlock::image(
                    BASE64_STANDARD.encode(png),
                    "image/png",
                )])));
            }
        };
        let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
        result.structured_content = json;
        Ok(Reply(result).noting(ignored))
    }
}

impl ServerHandler for TaskHandler {
    fn get_info(&self) -> ServerConfig {
        // Every client begins so, or else with one of the calls below.
        let _ = self.runner.try_send((Question::Greeting, oneshot::channel().0));
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(implementation())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        let _ = self.ask(Question::Greeting).await;
        let mut tools = ListToolsResult::with_all_items(self.tools.listed.clone());
        tools.meta = signature(context.protocol_version());
        Ok(tools.with_ttl_ms(0).with_cache_scope(CacheScope::Private))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        let no_such_tool = || ErrorData::invalid_params("this task has no such tool; see tools/list", None);
        let parameters = self.tools.parameters(&request.name).ok_or_else(no_such_tool)?;
        let mut result = self
            .call(&request.name, request.arguments.unwrap_or_default(), parameters)
            .await
            .unwrap_or_else(Reply::from)
            .0;
        result.meta = signature(context.protocol_version());
        Ok(result.into())
    }
}
