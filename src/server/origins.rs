//! Which addresses the server answers to, and which web pages may use it.

use std::net::{IpAddr, SocketAddr};

use axum::http::header::{HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use url::Url;

use super::Failure;

pub struct Site {
    pub address: SocketAddr,
    pub public_url: Option<Url>,
    /// Further names that lead here.
    pub other_hosts: Vec<String>,
    /// Origins of other sites whose pages may play here.
    pub guests: Vec<Url>,
}

impl Site {
    /// The address to give to people, without a closing slash.
    pub fn base_url(&self) -> String {
        match &self.public_url {
            Some(url) => url.as_str().trim_end_matches('/').to_owned(),
            None if self.address.ip().is_unspecified() => format!("http://127.0.0.1:{}", self.address.port()),
            None => format!("http://{}", self.address),
        }
    }

    /// The address by which one request came, which a port mapping may have changed.
    pub(super) fn base_url_for(&self, headers: &HeaderMap) -> String {
        let is_plain = |host: &&str| host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_:[]".contains(c));
        match header(headers, HOST).filter(is_plain) {
            Some(host) if self.public_url.is_none() => format!("http://{host}"),
            _ => self.base_url(),
        }
    }

    /// Refuses a request that another site's page sent, directly or by pointing its own name at this server.
    pub(super) fn check(&self, headers: &HeaderMap, path: &str) -> Result<(), Failure> {
        let host = header(headers, HOST);
        if !host.is_none_or(|host| self.answers_to(host)) {
            let error = "this server does not answer to that host name; its operator can name it with --public-url or --allow-host";
            return Err(Failure::new(StatusCode::FORBIDDEN, "forbidden_host", error));
        }
        if headers.contains_key(ORIGIN)
            && !header(headers, ORIGIN).is_some_and(|o| self.trusts(o, host, path))
        {
            let error = "pages of that origin may not use this server; its operator can add --allow-origin";
            return Err(Failure::new(StatusCode::FORBIDDEN, "forbidden_origin", error));
        }
        Ok(())
    }

    fn answers_to(&self, host: &str) -> bool {
        let public = self.public_url.as_ref().and_then(Url::host_str);
        let name =
            host.rsplit_once(':').filter(|(_, port)| !port.contains(']')).map_or(host, |(name, _)| name);
        let mut ours = self.other_hosts.iter().map(String::as_str).chain(public).chain(["localhost"]);
        // Only a name can be rebound, so a plain address is safe.
        ip(name).is_some() || ours.any(|ours| ours.eq_ignore_ascii_case(name))
    }

    fn trusts(&self, origin: &str, host: Option<&str>, path: &str) -> bool {
        let Ok(origin) = Url::parse(origin) else { return false };
        let is_own = host
            .and_then(|host| host.parse::<Authority>().ok())
            .is_some_and(|host| host == *origin.authority());
        let is_local = origin
            .host_str()
            .is_some_and(|name| name == "localhost" || ip(name).is_some_and(|ip| ip.is_loopback()));
        // MCP clients that run in a browser, such as the Inspector, are served from another local port.
        (if matches!(path, "/mcp" | "/mcp/") { is_local } else { is_own })
            || self.public_url.iter().chain(&self.guests).any(|url| url.origin() == origin.origin())
    }
}

fn header(headers: &HeaderMap, name: axum::http::HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn ip(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}
