//! What NATS adds, and how it scales, on loopback: `cargo bench --bench workers`. It needs nats-server.

#[path = "support/services.rs"]
mod services;

use serde_json::json;
use services::nats::Nats;
use services::site::{Client, Site};
use services::{await_judged, course, cpu_millis, millis_of, percentile, service};

const PAIRS: usize = 300;
const BUSY_JOBS: usize = 40;
const BUSY_PROGRAM: &str = "for((i=0;i<100000;i++));do :;done";
const DISPATCH_PLAYERS: usize = 100;
const DISPATCH_JOBS: usize = 4000;

fn main() {
    let nats = Nats::start("");
    added_cost(&nats);
    // The machine's speed drifts, so each run is held against its own programs' time.
    let [one, two] = [1, 2].map(|workers| {
        let Drained { seconds, in_programs, .. } = drain(&nats, "", BUSY_PROGRAM, BUSY_JOBS, workers, "1");
        println!("{BUSY_JOBS} busy jobs on {workers} of one slot: {seconds:.1} s for {in_programs:.1} s of programs");
        in_programs / seconds
    });
    println!("programs running at once: {one:.2} and {two:.2}, ratio {:.2}", two / one);
    // A source that breaks a rule is never run, so only the handling of its job is left.
    let Drained { seconds, cpu_millis: [server, queue], .. } =
        drain(&nats, "rules.max_bytes = 1", "cat", DISPATCH_JOBS, 2, "16");
    let jobs = DISPATCH_JOBS as f64;
    println!(
        "dispatch: {:.0} jobs a second; CPU for each: server {:.2} ms, NATS {:.2} ms",
        jobs / seconds,
        server / jobs,
        queue / jobs
    );
}

fn site(settings: &str, args: &[&str]) -> Site {
    let course = course::Course::trial(settings, &[("1", "1")]);
    course.write("underpar.toml", "[contest]\nsubmissions_per_minute = 100000");
    Site::start(course, args)
}

/// The same trial on two servers in turn: one judges it itself, and one sends it out.
fn added_cost(nats: &Nats) {
    let _worker = nats.worker("one", &[]);
    let sites = [site("", &[]), site("", &["--nats", &nats.url(), "--jobs", "0"])];
    let players = sites.each_ref().map(|site| site.join("seat"));
    service::eventually("the worker", || {
        players[1].get("/metrics").text().contains("underpar_workers 1\n").then_some(())
    });
    let offer = json!({"challenge": "trial", "language": "bash", "source": "echo 1"});
    let once = |player: &Client| {
        millis_of(|| drop(player.send("POST /api/v1/trials", offer.clone()).is(200).says("accepted")))
    };
    let pairs = std::iter::repeat_with(|| (once(&players[0]), once(&players[1]))).skip(3).take(PAIRS);
    let (mut here, mut there): (Vec<f64>, Vec<f64>) = pairs.unzip();
    for percent in [50, 99] {
        let (here, there) = (percentile(&mut here, percent), percentile(&mut there, percent));
        println!(
            "one job, p{percent}: local {here:.1} ms, through NATS {there:.1} ms, added {:.1} ms, ratio {:.2}",
            there - here,
            there / here
        );
    }
}

struct Drained {
    /// From the first start to the last result.
    seconds: f64,
    in_programs: f64,
    /// Of the server, and of NATS.
    cpu_millis: [f64; 2],
}

/// Queues wrong answers, which need no confirming, and then starts the workers.
fn drain(nats: &Nats, settings: &str, source: &str, jobs: usize, workers: usize, slots: &str) -> Drained {
    let site = site(settings, &["--nats", &nats.url(), "--jobs", "0"]);
    let players: Vec<Client> = (0..DISPATCH_PLAYERS.min(jobs)).map(|seat| site.join(&format!("seat{seat}"))).collect();
    let ids: Vec<u64> = players.iter().cycle().take(jobs).map(|player| player.submit(source)).collect();
    let cpu = || [cpu_millis(&site.server), cpu_millis(&nats.server)];
    let before = cpu();
    let _workers: Vec<_> = std::thread::scope(|scope| {
        let starting: Vec<_> = (0..workers)
            .map(|number| scope.spawn(move || nats.worker(&number.to_string(), &["--jobs", slots])))
            .collect();
        starting.into_iter().map(|worker| worker.join().unwrap()).collect()
    });
    players[0].await_entry(ids[0], |entry| entry["status"] != "queued");
    let seconds = millis_of(|| await_judged(&site, jobs)) / 1e3;
    let total = site
        .database()
        .query_row("SELECT sum(card ->> '$.result.wall_ms') / 1000.0 FROM results", [], |row| row.get(0));
    Drained { seconds, in_programs: total.unwrap(), cpu_millis: [0, 1].map(|at| cpu()[at] - before[at]) }
}
