//! Limits per client. Addresses live in this module's memory only, and are forgotten when they fall quiet.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::http::{HeaderMap, StatusCode};
use dashmap::DashMap;
use governor::{DefaultKeyedRateLimiter, Quota};

use super::Failure;

const CONNECTIONS_PER_CLIENT: usize = 1_000;
const LONGEST_DELAY: Duration = Duration::from_secs(3);

/// The other end of a connection. It has no `Debug`, so that it cannot slip into a log.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Client(IpAddr);

impl From<IpAddr> for Client {
    /// One IPv6 customer commonly has a whole /64.
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

pub struct Throttle {
    rate: Option<(NonZeroU32, DefaultKeyedRateLimiter<Client>)>,
    /// How many proxies of the operator's own stand in front.
    proxies: usize,
    connections: DashMap<Client, usize>,
}

/// Counts one connection against its client for as long as it lives.
pub struct Admission(Option<(Arc<Throttle>, Client)>);

impl Throttle {
    /// A `rate` of 0 turns every limit per client off.
    pub fn new(rate: u32, proxies: usize) -> Self {
        let rate =
            NonZeroU32::new(rate).map(|rate| (rate, governor::RateLimiter::keyed(Quota::per_second(rate))));
        Self { rate, proxies, connections: DashMap::new() }
    }

    /// Who sent a request: each proxy appends its peer to `X-Forwarded-For`, and the rest is hearsay.
    pub(super) fn sender(&self, peer: Client, headers: &HeaderMap) -> Client {
        let forwarded = || {
            let values =
                headers.get_all("x-forwarded-for").into_iter().filter_map(|value| value.to_str().ok());
            let hop = values.flat_map(|list| list.split(',')).nth_back(self.proxies.checked_sub(1)?)?.trim();
            hop.parse().or_else(|_| hop.parse().map(|socket: SocketAddr| socket.ip())).ok()
        };
        forwarded().map_or(peer, Client::from)
    }

    /// At a whole number of requests a second, the next is always less than a second away.
    pub(super) fn check(&self, client: Client) -> Result<(), Failure> {
        match &self.rate {
            Some((rate, limiter)) if limiter.check_key(&client).is_err() => {
                let error =
                    format!("too many requests; send at most {rate} a second, or several moves in one");
                Err(Failure::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", error))
            }
            _ => Ok(()),
        }
    }

    /// For a client that never retries: it waits for its turn, and is refused only if that takes too long.
    pub(super) async fn delay(&self, client: Client) -> Result<(), Failure> {
        let Some((_, limiter)) = &self.rate else { return Ok(()) };
        tokio::time::timeout(LONGEST_DELAY, limiter.until_key_ready(&client))
            .await
            .or_else(|_| self.check(client))
    }

    pub(super) fn admit(self: &Arc<Self>, peer: Client) -> Option<Admission> {
        if self.rate.is_none() || self.proxies > 0 {
            return Some(Admission(None));
        }
        let mut open = self.connections.entry(peer).or_default();
        (*open < CONNECTIONS_PER_CLIENT).then(|| {
            *open += 1;
            Admission(Some((self.clone(), peer)))
        })
    }

    pub(super) async fn forget_quiet_clients(self: Arc<Self>) {
        let Some((_, limiter)) = &self.rate else { return };
        loop {
            tokio::time::sleep(Duration::from_secs(10)).await;
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        if let Some((throttle, client)) = &self.0 {
            throttle.connections.remove_if_mut(client, |_, open| {
                *open -= 1;
                *open == 0
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(address: &str) -> Client {
        address.parse::<IpAddr>().unwrap().into()
    }

    #[test]
    fn an_ipv6_network_is_one_client() {
        assert!(client("2001:db8::1") == client("2001:db8::ffff:2"));
        assert!(client("2001:db8::1") != client("2001:db8:0:1::1"));
        assert!(client("::ffff:192.0.2.1") == client("192.0.2.1"));
    }

    #[test]
    fn connections_are_counted_and_then_forgotten() {
        let (throttle, peer) = (Arc::new(Throttle::new(1, 0)), client("192.0.2.1"));
        let open: Vec<_> = std::iter::from_fn(|| throttle.admit(peer)).collect();
        assert_eq!(open.len(), CONNECTIONS_PER_CLIENT);
        assert!(throttle.admit(client("192.0.2.2")).is_some());
        drop(open);
        assert!(throttle.connections.is_empty());
    }
}
