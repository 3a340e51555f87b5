use super::api::Api;
use super::serve::Data;
use super::{Status, console};
use crate::contest::Rejection;
use crate::contest::invite::{self, Invite};
use crate::course::Course;
use crate::diagnostic::Diagnostic;
use crate::store::{Store, unusable};
use crate::text::visible;

/// Invite a candidate to an interview, and print their private link
#[derive(clap::Args)]
#[command(after_help = "Example:\n  underpar invite 'Ann Lee' --challenges pair-count,islands --time 60m")]
pub struct Args {
    /// The candidate's name
    name: String,
    /// The ids of their problems
    #[arg(long, value_name = "IDS", value_delimiter = ',', required = true)]
    challenges: Vec<String>,
    /// How long they have, once they start
    #[arg(long, value_name = "DURATION")]
    time: String,
    /// How long from now the link can be started [default: 30d]
    #[arg(long, value_name = "DURATION")]
    expires: Option<String>,
    /// The site's address, as the candidate reaches it [default: where the course was last served]
    #[arg(long, value_name = "URL", env = "UNDERPAR_SERVER")]
    server: Option<String>,
    /// An interviewer's, to ask that server; without one, the course's database is written to
    #[arg(long, value_name = "TOKEN", env = "UNDERPAR_TOKEN", hide_env_values = true)]
    token: Option<String>,
    #[command(flatten)]
    data: Data,
}

pub fn run(course: impl FnOnce() -> Result<Course, Diagnostic>, args: &Args) -> anyhow::Result<Status> {
    let invite = Invite {
        name: args.name.clone(),
        challenges: args.challenges.clone(),
        duration: args.time.clone(),
        expires: args.expires.clone(),
    };
    let link = match args.token.as_ref().filter(|_| args.data.data.is_none()) {
        Some(token) => {
            let api = Api::new(args.server.as_deref().unwrap_or(Api::LOCAL), token);
            let answer = api.ask("organiser/invitations", Some(&serde_json::json!(invite)))?;
            invite::link(&api.base, answer["code"].as_str().ok_or_else(|| api.not_a_contest())?)
        }
        None => in_database(&course()?, &invite, args)?,
    };
    if ["://127.", "://localhost"].iter().any(|host| link.contains(host)) {
        console::say("note:", "this link works only on this machine; --server gives the address that others use");
    }
    console::print(&format!("{}\n", visible(link)))?;
    Ok(Status::Done)
}

fn in_database(course: &Course, invite: &Invite, args: &Args) -> anyhow::Result<String> {
    let folder = args.data.make_folder(&course.root)?;
    let store = Store::open(&folder)?;
    let (_, code) =
        invite.make(&store, &course.settings.contest, &course.challenge_ids()?).map_err(
            |rejection| match rejection {
                Rejection::Storage(error) => unusable(error),
                mistake => Diagnostic::new(mistake.to_string()),
            },
        )?;
    let site = args.server.as_deref().map(Api::address).or(store.fact(invite::SITE).map_err(unusable)?);
    Ok(invite::link(site.as_deref().unwrap_or(Api::LOCAL), &code))
}
