//! The tests' own way to start and call a server, and what a benchmark reads of a process.

#![allow(dead_code, reason = "each benchmark uses a part")]

#[path = "../../tests/cli/course.rs"]
pub mod course;
#[path = "../../tests/cli/workers/nats.rs"]
pub mod nats;
#[path = "../../tests/cli/service.rs"]
pub mod service;
#[path = "../../tests/cli/contest/site.rs"]
pub mod site;

use std::time::Instant;

pub fn millis_of(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1e3
}

pub fn percentile(samples: &mut [f64], percent: usize) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() * percent).div_ceil(100) - 1]
}

pub fn resident_mib(process: &service::Service) -> f64 {
    proc_field(process, "statm", 1) * rustix::param::page_size() as f64 / f64::from(1 << 20)
}

pub fn cpu_millis(process: &service::Service) -> f64 {
    (proc_field(process, "stat", 13) + proc_field(process, "stat", 14)) * 1e3
        / rustix::param::clock_ticks_per_second() as f64
}

fn proc_field(process: &service::Service, file: &str, index: usize) -> f64 {
    let text = std::fs::read_to_string(format!("/proc/{}/{file}", process.child.id())).unwrap();
    text.split_whitespace().nth(index).unwrap().parse().unwrap()
}

pub fn await_judged(site: &site::Site, count: usize) {
    let (client, line) = (site.stranger(), format!("underpar_submissions_judged_total {count}\n"));
    service::eventually("the queue to empty", || client.get("/metrics").text().contains(&line).then_some(()));
}
