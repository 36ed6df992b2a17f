//! Color Sort over GraphQL, with the schema that `colorsort` clients expect.

mod http;
mod levels;
mod limits;
mod protocol;
mod roots;
mod socket;
mod types;

use async_graphql::{PathSegment, Request, Response, Schema, ServerError, Value};
use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};

pub(super) use http::routes;

use crate::players::Caller;
use crate::services::Services;
use levels::Levels;
use roots::{Mutation, Query, Subscription};

const GAME: &str = "color-sort";

/// The schema, behind its limits. A clone shares what is known about the levels.
#[derive(Clone)]
pub struct Graph(Schema<Query, Mutation, Subscription>);

impl Graph {
    pub fn new(services: &Services) -> Self {
        let schema = Schema::build(Query, Mutation, Subscription);
        Self(schema.data(services.clone()).data(Levels::new(services)).finish())
    }

    pub async fn execute(&self, mut request: Request, caller: Caller) -> Response {
        match limits::check(&mut request) {
            Ok(_) => with_nulls_propagated(self.0.execute(request.data(caller)).await),
            Err(error) => Response::from_errors(vec![error]),
        }
    }

    /// One response for a query or a mutation, and any number for a subscription.
    fn stream(&self, mut request: Request, caller: Caller) -> BoxStream<'static, Response> {
        match limits::check(&mut request) {
            Ok(_) => self.0.execute_stream(request.data(caller)).map(with_nulls_propagated).boxed(),
            Err(error) => stream::iter([Response::from_errors(vec![error])]).boxed(),
        }
    }
}

fn refusal(message: impl Into<String>) -> Response {
    Response::from_errors(vec![ServerError::new(message, None)])
}

/// The library leaves out a non-null field that failed. Typed clients rely on `data` being null then.
fn with_nulls_propagated(mut response: Response) -> Response {
    let Value::Object(data) = &response.data else { return response };
    let is_left_out = |error: &ServerError| match error.path.first() {
        Some(PathSegment::Field(name)) => !data.contains_key(name.as_str()),
        _ => false,
    };
    if response.errors.iter().any(is_left_out) {
        response.data = Value::Null;
    }
    response
}
