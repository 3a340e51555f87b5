//! `worker`, and `--nats`, against a real nats-server.

mod admission;
mod commands;
mod credentials;
mod failures;
pub mod nats;

use crate::contest::site::Site;
use crate::contest::{echo_course, write_challenge};
use nats::Nats;

/// A contest that judges nothing itself. `top` goes at the top of its challenge.
fn site_on(nats: &Nats, top: &str, settings: &str) -> Site {
    let course = echo_course(settings);
    write_challenge(&course, &format!("limits.wall = '200s'\n{top}"), "");
    Site::start(course, &["--nats", &nats.url(), "--jobs", "0"])
}

fn await_workers(client: &crate::contest::site::Client, count: usize) {
    crate::service::eventually("the workers", || {
        client.get("/metrics").text().contains(&format!("underpar_workers {count}\n")).then_some(())
    });
}
