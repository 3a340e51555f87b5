//! The connection to NATS. No message from here holds a credential.

use super::Result;
use async_nats::{Client, ConnectErrorKind, ConnectOptions, Event, ServerAddr};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, path::PathBuf, time::Duration};

#[derive(clap::Args)]
pub struct Credentials {
    /// A NATS credentials file
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_creds: Option<PathBuf>,
    /// Demand TLS, and trust this authority's certificate
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_ca: Option<PathBuf>,
    /// A client certificate for TLS
    #[arg(long, value_name = "FILE", requires_all = ["nats", "nats_key"])]
    nats_cert: Option<PathBuf>,
    /// The client certificate's key
    #[arg(long, value_name = "FILE", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
}

impl Credentials {
    /// What no submission may read.
    pub fn secret_files(&self) -> Vec<PathBuf> {
        self.nats_creds.iter().chain(&self.nats_key).cloned().collect()
    }

    /// `urls` are a cluster's, with commas between them. Once made, the connection mends itself. With
    /// `may_be_away`, a NATS that does not answer is no error: the client connects when it does.
    pub(super) async fn connect(&self, urls: &str, may_be_away: bool) -> Result<Client> {
        let servers =
            urls.split(',').map(|url| url.trim().parse()).collect::<std::result::Result<Vec<ServerAddr>, _>>();
        let servers = servers.map_err(|_| "--nats takes an address such as nats://host:4222 or tls://host:4222")?;
        let place =
            servers.iter().map(|server| format!("{}:{}", server.host(), server.port())).collect::<Vec<_>>().join(", ");
        let options = async |is_lost: bool| {
            let was_lost = AtomicBool::new(is_lost);
            Result::Ok(self.options(&servers[0]).await?.event_callback(move |event| {
                match event {
                    Event::Disconnected if !was_lost.swap(true, Ordering::Relaxed) => {
                        tracing::warn!("lost NATS; trying again until it is back")
                    }
                    Event::Connected if was_lost.swap(false, Ordering::Relaxed) => tracing::info!("NATS is back"),
                    _ => {}
                }
                std::future::ready(())
            }))
        };
        let error = match options(false).await?.connect(servers.clone()).await {
            Ok(client) => return Ok(client),
            Err(error) => error,
        };
        let complaint = format!("cannot connect to NATS at {place}: {error}");
        if !may_be_away
            || !matches!(error.kind(), ConnectErrorKind::Io | ConnectErrorKind::TimedOut | ConnectErrorKind::Dns)
        {
            return Err(complaint.into());
        }
        tracing::warn!("{complaint}; trying again until it is there");
        Ok(options(true).await?.retry_on_initial_connect().connect(servers.clone()).await?)
    }

    async fn options(&self, server: &ServerAddr) -> Result<ConnectOptions> {
        let mut options = ConnectOptions::new()
            .name("underpar")
            .ping_interval(Duration::from_secs(5))
            .request_timeout(Some(Duration::from_secs(5)))
            .reconnect_delay_callback(|attempts| Duration::from_millis(200 * attempts.saturating_sub(1).min(5) as u64));
        let decoded = |part: &str| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned();
        let from_env = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let user = server.username().map(decoded).or_else(|| from_env("UNDERPAR_NATS_USER"));
        let password = server.password().map(decoded).or_else(|| from_env("UNDERPAR_NATS_PASSWORD"));
        options = match (user, password, from_env("UNDERPAR_NATS_TOKEN")) {
            (Some(user), Some(password), _) => options.user_and_password(user, password),
            (Some(token), None, _) | (None, _, Some(token)) => options.token(token),
            _ => options,
        };
        for file in [&self.nats_creds, &self.nats_ca, &self.nats_cert, &self.nats_key].into_iter().flatten() {
            std::fs::File::open(file).map_err(|error| format!("cannot read {}: {error}", file.display()))?;
        }
        if let Some(file) = &self.nats_creds {
            options = options
                .credentials_file(file)
                .await
                .map_err(|_| format!("{} is not a NATS credentials file", file.display()))?;
        }
        if let Some(file) = &self.nats_ca {
            options = options.add_root_certificates(file.clone()).require_tls(true);
        }
        if let Some((certificate, key)) = self.nats_cert.clone().zip(self.nats_key.clone()) {
            options = options.add_client_certificate(certificate, key).require_tls(true);
        }
        Ok(options)
    }
}
