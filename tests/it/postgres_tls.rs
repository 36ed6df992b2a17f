//! How the connection to PostgreSQL is secured.

use std::io::Read;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::Command;

use crate::databases::Database;
use crate::harness::*;

/// It opens the database and, with no input, ends.
fn opening(url: &str, environment: &[(&str, &str)]) -> Command {
    let mut command = parlor();
    command.env_clear().args(["mcp", "--database", url]).envs(environment.iter().copied());
    command
}

#[test]
fn a_unix_socket_takes_a_user_and_is_not_asked_for_tls() {
    let folder = tempfile::tempdir().unwrap();
    let listener = UnixListener::bind(folder.path().join(".s.PGSQL.5432")).unwrap();
    let server = std::thread::spawn(move || {
        let mut bytes = [0; 1024];
        let count = listener.accept().unwrap().0.read(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes[..count]).into_owned()
    });
    let url = format!("postgres://ada:secret@/games?host={}&sslrootcert=root.pem", folder.path().display());
    let message = complaint(&mut opening(&url, &[("PGSSLMODE", "require")]));
    assert!(message.contains("cannot open the database") && !message.contains("secret"), "{message}");
    let greeting = server.join().unwrap();
    assert!(greeting.contains("user\0ada\0") && greeting.contains("database\0games\0"), "{greeting:?}");
}

/// Writes `NAME.key`, and `NAME.crt` for localhost, which is its own signer.
fn make_certificate(folder: &Path, name: &str) {
    let line = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {name}.key -out {name}.crt \
         -subj /CN={name} -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE"
    );
    output(Command::new("openssl").args(line.split_whitespace()).current_dir(folder), "");
    chown(folder.join(format!("{name}.key")), Some(folder.metadata().unwrap().uid()), None).unwrap();
}

#[tokio::test]
#[ignore = "needs PostgreSQL; .ci/run runs it"]
async fn only_the_right_signer_and_name_are_accepted() {
    let database = Database::postgres();
    let data = database.file().with_file_name("data");
    let [right, wrong] = ["server", "stranger"].map(|name| {
        make_certificate(&data, name);
        data.join(format!("{name}.crt")).display().to_string()
    });
    let by_address = database.location();
    let by_name = by_address.replace("127.0.0.1", "localhost") + "?hostaddr=127.0.0.1";
    let refuses = |url: &str, environment: &[(&str, &str)], cause: &str| {
        assert_mentions(&complaint(&mut opening(url, environment)).into(), cause);
    };
    refuses(&by_name, &[("PGSSLROOTCERT", "system")], "does not support TLS");
    refuses(&by_name, &[("PGSSLMODE", "verify_full")], "unknown sslmode");

    database.execute("ALTER SYSTEM SET ssl = on").await;
    database.stop();
    database.start();
    for mode in ["require", "verify-ca", "verify-full"] {
        let signed_by = |root| [("PGSSLMODE", mode), ("PGSSLROOTCERT", root)];
        output(&mut opening(&by_name, &signed_by(&right)), "");
        refuses(&by_name, &signed_by(&wrong), "signer as sslrootcert");
        refuses(&by_address, &signed_by(&right), "not valid for name");
    }
    output(&mut opening(&by_address, &[("PGSSLMODE", "require")]), "");
    output(&mut opening(&by_name, &[("PGSSLROOTCERT", "system"), ("SSL_CERT_FILE", &right)]), "");
    refuses(&by_name, &[("PGSSLROOTCERT", "system")], "UnknownIssuer");
}
