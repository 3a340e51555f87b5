use super::{Status, console};
use crate::diagnostic::Diagnostic;
use crate::report::{cases, json::EntryResult};
use crate::result::{Redacted, Scorecard};
use crate::submission::MAX_EXECUTABLE;
use crate::units::count;
use crate::{files, text::visible, verdict::Verdict};
use crate::{language::Languages, project};
use anyhow::{Result, anyhow, bail};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use std::{path::PathBuf, sync::Arc, time::Duration};
use ureq::tls::{RootCerts, TlsConfig};

const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// So that a restart of the server is waited out.
const FAILED_POLLS: u32 = 60;
const UNTRUSTED: &str = "\nTo trust a private certificate, set SSL_CERT_FILE to a readable file that holds its authority's. \
    One that signs itself must be made with basicConstraints=CA:FALSE.";

/// Send a solution to a contest, and wait for its verdict
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar submit robot-paths mine.py --server https://golf.example.com")]
pub struct Args {
    /// A challenge's id
    challenge: String,
    /// Sent byte for byte; its name gives the language and the style
    file: PathBuf,
    /// The contest's address
    #[arg(long, value_name = "URL", env = "UNDERPAR_SERVER", default_value = "http://127.0.0.1:8080")]
    server: String,
    /// From the contest's account page
    #[arg(long, value_name = "TOKEN", env = "UNDERPAR_TOKEN", hide_env_values = true)]
    token: String,
    /// In place of what the file's name says
    #[arg(long, value_name = "ID")]
    language: Option<String>,
    /// Only run the visible cases, without entering
    #[arg(long = "try")]
    is_trial: bool,
    /// Print the submission's number, and do not wait
    #[arg(long, conflicts_with = "is_trial")]
    no_wait: bool,
}

struct Api {
    agent: ureq::Agent,
    base: String,
    authorization: String,
}

/// A folder of outputs goes as a zip.
fn read(path: &std::path::Path) -> Result<(String, Vec<u8>)> {
    if !path.is_dir() {
        return Ok((files::name_of(path), files::read_within(path, MAX_EXECUTABLE)?));
    }
    let (files, _) = project::files::read(path, &Languages::load(None)?).map_err(Diagnostic::new)?;
    Ok(("outputs.zip".into(), project::archive::zip(&files)?))
}

pub fn run(args: &Args) -> Result<Status> {
    let (name, source) =
        read(&args.file).map_err(|error| Diagnostic::new(format!("cannot read {}: {error}", args.file.display())))?;
    let api = Api::new(args);
    let offer = json!({
        "challenge": args.challenge, "file_name": name, "language": args.language, "source_base64": BASE64_STANDARD.encode(source),
    });
    let answer = if args.is_trial {
        api.ask("trials", Some(&offer))?
    } else {
        let id = api.ask("submissions", Some(&offer))?["id"].as_u64().ok_or_else(|| api.not_a_contest())?;
        if args.no_wait {
            return Ok(console::print(&format!("{id}\n")).map(|()| Status::Done)?);
        }
        console::say("submitted", &format!("{}/submissions/{id}", api.base));
        api.await_verdict(id)?
    };
    let result: EntryResult = serde_json::from_value(answer["result"].clone()).map_err(|_| api.not_a_contest())?;
    let mut card = Scorecard::from(result);
    card.submission.path = name;
    let hidden = card.run.total.saturating_sub(card.run.cases.len());
    let hidden_passed =
        card.run.passed.saturating_sub(card.run.cases.iter().filter(|case| case.verdict == Verdict::Accepted).count());
    let mut text = cases::render(&Redacted::new(&card), None, &[]);
    if hidden > 0 && card.run.message.is_none() {
        text += &format!("  it passed {hidden_passed} of {}\n", count(hidden, "hidden case"));
    }
    if answer["provisional"] == true {
        text += "  provisional, until it has been confirmed and timed\n";
    }
    console::print(&text)?;
    Ok(Status::of_verdict(card.run.verdict))
}

impl Api {
    fn new(args: &Args) -> Self {
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but is small, and async-nats uses it too")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls =
            TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
        let config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).tls_config(tls.build());
        let scheme = if args.server.contains("://") { "" } else { "http://" };
        Self {
            agent: config
                .timeout_connect(Some(Duration::from_secs(15)))
                .timeout_global(Some(Duration::from_secs(300)))
                .build()
                .into(),
            base: format!("{scheme}{}", args.server.trim().trim_end_matches('/')),
            authorization: format!("Bearer {}", args.token.trim()),
        }
    }

    /// A refusal is the user's mistake, and anything else the judge's.
    fn ask(&self, route: &str, body: Option<&Value>) -> Result<Value> {
        let url = format!("{}/api/v1/{route}", self.base);
        let response = match body {
            Some(body) => self
                .agent
                .post(url)
                .header("Authorization", &self.authorization)
                .content_type("application/json")
                .send(body.to_string()),
            None => self.agent.get(url).header("Authorization", &self.authorization).call(),
        };
        let mut response = response.map_err(|error| {
            let hint = if error.to_string().contains("certificate") { UNTRUSTED } else { "" };
            anyhow!("cannot reach {}: {error}{hint}", self.base)
        })?;
        let status = response.status();
        if let Some(elsewhere) = response.headers().get("location") {
            bail!(
                Diagnostic::new(format!("{} sends us on to {}", self.base, visible(elsewhere)))
                    .help("name that site with --server")
            );
        }
        let answer: Value =
            serde_json::from_reader(response.body_mut().as_reader()).map_err(|_| match status.as_u16() {
                502..=504 => anyhow!("the server behind {} is down or restarting ({status}); try again", self.base),
                _ => self.not_a_contest().context(status),
            })?;
        match answer["error"].as_str() {
            _ if status.is_success() => Ok(answer),
            Some(reason) if status.is_client_error() => bail!(Diagnostic::new(reason)),
            reason => bail!("the server failed: {}", reason.unwrap_or(status.as_str())),
        }
    }

    fn await_verdict(&self, id: u64) -> Result<Value> {
        let mut pause = Duration::from_millis(20);
        let mut failures = 0;
        let mut is_said = false;
        loop {
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(pause * 3 / 2);
            match self.ask(&format!("submissions/{id}"), None) {
                Ok(answer) if answer["status"] == "done" => return Ok(answer),
                Ok(answer) => {
                    if let Some(wanted) =
                        answer["waits_for"].as_str().filter(|_| !std::mem::replace(&mut is_said, true))
                    {
                        console::say("waiting", &format!("for {wanted}"));
                    }
                    failures = 0;
                }
                Err(error) if error.is::<Diagnostic>() || failures >= FAILED_POLLS => return Err(error),
                Err(_) => failures += 1,
            }
        }
    }

    fn not_a_contest(&self) -> anyhow::Error {
        anyhow!("{} does not answer as an underpar contest does", self.base)
    }
}
