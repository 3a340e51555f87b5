//! Prints what the other modules log, to stderr. `RUST_LOG` picks the levels, as in `debug` or `underpar::remote=warn`.

use super::console;
use std::fmt;
use tracing::{Event, Level, Subscriber, field::Field};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

struct Printer;

pub fn init() {
    let asked = std::env::var("RUST_LOG").ok().filter(|text| !text.trim().is_empty());
    let filter = asked.and_then(|text| {
        text.parse().inspect_err(|error| console::say("warning:", &format!("RUST_LOG is ignored: {error}"))).ok()
    });
    let filter = filter.unwrap_or_else(|| Targets::new().with_target(env!("CARGO_PKG_NAME"), Level::INFO));
    tracing_subscriber::registry().with(filter).with(Printer).init();
}

impl<S: Subscriber> Layer<S> for Printer {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut words = Vec::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            words.push(if field.name() == "message" { format!("{value:?}") } else { format!("{field}={value:?}") });
        });
        let label = match *event.metadata().level() {
            Level::ERROR => "fault:",
            Level::WARN => "warning:",
            Level::INFO => "note:",
            _ => "debug:",
        };
        console::say(label, &words.join(" "));
    }
}
