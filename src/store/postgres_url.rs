//! Reads a PostgreSQL URL as libpq does, and spells it so that sqlx checks no less than libpq would.

use std::path::PathBuf;

use parlor_games::words::excerpt;
use percent_encoding::percent_decode_str;
use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

/// No error repeats the URL, which may hold a password.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum UrlError {
    #[error("is no valid URL; name one host, and percent-encode the password")]
    Malformed,
    #[error("has an option with a bad value; check port, hostaddr and sslmode")]
    BadOption,
    #[error(
        "has an unknown sslmode or PGSSLMODE; choose disable, allow, prefer, require, verify-ca or verify-full"
    )]
    UnknownMode,
    #[error("has sslrootcert=system, which proves nothing without the host's name; use sslmode=verify-full")]
    WeakMode,
    #[error(
        "asks for {0}, a safeguard that Parlor cannot give; leave it out, and use sslmode=verify-full, which proves \
         who the server is before the password is sent"
    )]
    Unhonoured(String),
}

/// libpq's variables for the safeguards that sqlx lacks, with the option that each stands for.
const VARIABLES: [(&str, &str); 8] = [
    ("PGCHANNELBINDING", "channel_binding"),
    ("PGGSSENCMODE", "gssencmode"),
    ("PGREQUIREAUTH", "require_auth"),
    ("PGREQUIREPEER", "requirepeer"),
    ("PGSSLCERTMODE", "sslcertmode"),
    ("PGSSLCRL", "sslcrl"),
    ("PGSSLCRLDIR", "sslcrldir"),
    ("PGSSLMINPROTOCOLVERSION", "ssl_min_protocol_version"),
];

/// sqlx passes over an option that it does not know. One about safety, even a misspelt one, must not be lost so.
fn is_honoured(name: &str, value: &str) -> bool {
    match (name, &*value.to_ascii_lowercase()) {
        (_, "") | ("ssl", "true" | "false") | ("requiressl", "1" | "0") => true,
        ("sslmode" | "ssl-mode" | "sslrootcert" | "ssl-root-cert" | "ssl-ca", _) => true,
        (
            "sslcert" | "ssl-cert" | "sslkey" | "ssl-key" | "sslsni" | "sslcompression" | "sslnegotiation",
            _,
        ) => true,
        ("channel_binding" | "gssencmode", "prefer" | "disable") | ("sslcertmode", "allow") => true,
        // rustls speaks nothing older.
        ("ssl_min_protocol_version", "tlsv1" | "tlsv1.1" | "tlsv1.2") => true,
        _ => !["ssl", "tls", "gss", "auth", "binding", "require"]
            .iter()
            .any(|word| name.to_lowercase().contains(word)),
    }
}

/// `variable` reads the environment. The settings that decide are added at the end, where they win.
pub fn read(text: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Url, UrlError> {
    let mut url = parse(text).ok_or(UrlError::Malformed)?;
    let (mut mode, mut root) = (variable("PGSSLMODE"), variable("PGSSLROOTCERT"));
    mode = mode.or((variable("PGREQUIRESSL").as_deref() == Some("1")).then(|| "require".to_owned()));
    for (name, option) in VARIABLES {
        let is_overridden = url.query_pairs().any(|(given, _)| given == option);
        if !is_overridden && variable(name).is_some_and(|value| !is_honoured(option, &value)) {
            return Err(UrlError::Unhonoured(name.to_owned()));
        }
    }
    for (name, value) in url.query_pairs() {
        if !is_honoured(&name, &value) {
            return Err(UrlError::Unhonoured(excerpt(&name)));
        }
        match (&*name, &*value) {
            ("sslmode" | "ssl-mode", _) => mode = Some(value.into_owned()),
            ("ssl", "true") | ("requiressl", "1") => mode = Some("require".to_owned()),
            ("sslrootcert" | "ssl-root-cert" | "ssl-ca", _) => root = Some(value.into_owned()),
            _ => {}
        }
    }
    let [mode, root] = [mode, root].map(|setting| setting.filter(|value| !value.is_empty()));
    let mode = mode.map(|mode| mode.parse()).transpose().map_err(|_| UrlError::UnknownMode)?;
    let default_root = variable("HOME").map(|home| PathBuf::from(home).join(".postgresql/root.crt"));
    let default_root = default_root.filter(|file| root.is_none() && file.is_file());

    let (mode, root_file) = match (mode, root.as_deref()) {
        // A server never speaks TLS on its Unix socket.
        _ if is_socket(&url)? => ("disable", None),
        (None | Some(PgSslMode::VerifyFull), Some("system")) => ("verify-full", Some(system_roots())),
        (_, Some("system")) => return Err(UrlError::WeakMode),
        (Some(PgSslMode::Require), None) if default_root.is_none() => ("require", None),
        // sqlx trusts the public authorities beside a given root, and they sign for anyone. So only the
        // host's name tells the server from a stranger.
        (Some(PgSslMode::Require | PgSslMode::VerifyCa | PgSslMode::VerifyFull), _) => {
            ("verify-full", default_root)
        }
        (None | Some(PgSslMode::Prefer | PgSslMode::Allow | PgSslMode::Disable), _) => return Ok(url),
    };
    let root_file = root_file.map(|file| ("sslrootcert", file.display().to_string()));
    url.query_pairs_mut().append_pair("sslmode", mode).extend_pairs(root_file);
    Ok(url)
}

/// libpq takes a user or a port without a host, as in `me@/games?host=/run/postgresql`, and a URL does not.
fn parse(text: &str) -> Option<Url> {
    let is_whole = |url: &Url| !url.path().contains('@') && url.fragment().is_none();
    match Url::parse(text) {
        Err(url::ParseError::EmptyHost) => {}
        other => return other.ok().filter(is_whole),
    }
    let (_, rest) = text.split_once("://")?;
    let authority = rest.split(['/', '?']).next()?;
    let (user, rest) = rest.split_at(authority.rfind('@').map_or(0, |at| at + 1));
    let given = Url::parse(&format!("postgres://{user}host{rest}")).ok().filter(is_whole)?;
    let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
    let parts = [
        ("user", decoded(given.username())),
        ("password", decoded(given.password().unwrap_or_default())),
        ("port", given.port().map(|port| port.to_string()).unwrap_or_default()),
    ];
    let mut url = Url::parse(&format!("postgres://{}", given.path())).ok()?;
    let parts = parts.into_iter().filter(|(_, value)| !value.is_empty());
    url.query_pairs_mut().extend_pairs(parts).extend_pairs(given.query_pairs());
    Some(url)
}

fn is_socket(url: &Url) -> Result<bool, UrlError> {
    let options = PgConnectOptions::from_url(url).map_err(|_| UrlError::BadOption)?;
    Ok(options.get_socket().is_some() || options.get_host().starts_with('/'))
}

/// sqlx would take `system` for a file's name. An empty file leaves it with the public authorities.
fn system_roots() -> PathBuf {
    openssl_probe::probe().cert_file.unwrap_or_else(|| if cfg!(windows) { "NUL" } else { "/dev/null" }.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last(name: &str, url: &Url) -> String {
        url.query_pairs().filter(|(key, _)| key == name).last().unwrap_or_default().1.into_owned()
    }

    fn read_with(rest: &str, environment: &[(&str, &str)]) -> Result<Url, UrlError> {
        let variable = |name: &str| Some(environment.iter().find(|(key, _)| *key == name)?.1.to_owned());
        read(&format!("postgres://{rest}"), variable)
    }

    #[test]
    fn the_server_is_checked_wherever_libpq_would_check_it() {
        let (require, root) = (("PGSSLMODE", "require"), ("PGSSLROOTCERT", "root.pem"));
        for (rest, environment, mode) in [
            ("db/games?sslmode=require", &[][..], "require"),
            ("db/games?ssl=true", &[], "require"),
            ("db/games?sslmode=verify-ca", &[], "verify-full"),
            ("db/games?sslmode=REQUIRE&ssl-ca=root.pem", &[], "verify-full"),
            ("db/games?sslmode=disable&sslmode=require", &[root], "verify-full"),
            ("db/games?sslrootcert=root.pem", &[require], "verify-full"),
            ("db/games", &[require, root], "verify-full"),
            ("db/games?sslrootcert=system", &[], "verify-full"),
            ("db/games?sslmode=disable", &[require, root], "disable"),
            ("%2Frun%2Fpostgresql/games", &[require, root], "disable"),
            ("/games?host=/run/postgresql&sslmode=verify-full", &[], "disable"),
        ] {
            assert_eq!(
                last("sslmode", &read_with(rest, environment).unwrap()),
                mode,
                "{rest} {environment:?}"
            );
        }
        assert_eq!(read_with("db/games?sslrootcert=system", &[require]), Err(UrlError::WeakMode));
        assert_eq!(read_with("db/games", &[("PGSSLMODE", "verify_full")]), Err(UrlError::UnknownMode));
    }

    #[test]
    fn a_safeguard_that_cannot_be_given_is_refused() {
        for option in [
            "channel_binding=require",
            "gssencmode=require",
            "sslcrl=f",
            "require_auth=scram-sha-256",
            "sslmod=require",
            "ssl=1",
        ] {
            let name = option.split('=').next().unwrap().to_owned();
            assert_eq!(
                read_with(&format!("db/games?sslmode=require&{option}"), &[]),
                Err(UrlError::Unhonoured(name))
            );
        }
        let binding = [("PGCHANNELBINDING", "require")];
        assert!(read_with("db/games", &binding).is_err());
        assert!(read_with("db/games?channel_binding=prefer&connect_timeout=5", &binding).is_ok());
    }

    #[test]
    fn the_root_in_the_home_folder_counts_as_given() {
        let home = tempfile::tempdir().unwrap();
        let root = home.path().join(".postgresql/root.crt");
        std::fs::create_dir(root.parent().unwrap()).unwrap();
        std::fs::write(&root, "").unwrap();
        let url = read_with("db/games?sslmode=require", &[("HOME", home.path().to_str().unwrap())]).unwrap();
        assert_eq!(
            [last("sslmode", &url), last("sslrootcert", &url)],
            ["verify-full", root.to_str().unwrap()]
        );
    }

    #[test]
    fn a_user_and_a_port_need_no_host() {
        let url = read_with("me:p%40s+s@:5433/games?host=/run/postgresql", &[]).unwrap();
        let parts = ["user", "password", "port", "host"].map(|name| last(name, &url));
        assert_eq!(
            (url.path(), parts),
            ("/games", ["me", "p@s+s", "5433", "/run/postgresql"].map(String::from))
        );
    }
}
