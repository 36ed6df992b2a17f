//! The HTTP client of every command that calls a server.

use std::sync::LazyLock;

use reqwest::{Client, ClientBuilder};

/// A builder that is ready for TLS, and still serves `http://` on a machine without CA certificates.
pub fn client() -> ClientBuilder {
    static HAS_ROOTS: LazyLock<bool> = LazyLock::new(|| {
        // It fails only if a provider is installed already.
        #[allow(
            deprecated,
            reason = "ring lacks only post-quantum key exchange, and the database uses it too"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        Client::builder().build().is_ok()
    });
    let builder = Client::builder().user_agent(concat!("parlor/", env!("CARGO_PKG_VERSION")));
    if *HAS_ROOTS { builder } else { builder.tls_certs_only([]) }
}
