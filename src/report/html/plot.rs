//! A scatter plot with a line through it, in SVG.

use crate::units::show_duration;
use maud::{Markup, html};
use std::time::Duration;

/// It is drawn twice, and the style sheet shows the one whose text is legible on the screen.
const SIZES: [(&str, f64, f64); 2] = [("wide", 640.0, 320.0), ("compact", 340.0, 300.0)];
/// The room around the dots' area.
const LEFT: f64 = 60.0;
const RIGHT: f64 = 16.0;
const TOP: f64 = 28.0;
const BOTTOM: f64 = 44.0;
/// At most how wide a Latin character of a label is, and how high a line.
const CHAR_WIDTH: f64 = 7.5;
const LINE_HEIGHT: f64 = 14.0;
const DOT_RADIUS: f64 = 4.5;

pub struct Dot {
    pub x: f64,
    pub y: f64,
    pub title: String,
    pub label: Option<String>,
    pub is_lead: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Linear,
    /// Linear, with ticks only at whole numbers.
    Whole,
    Logarithmic,
    /// Logarithmic.
    Seconds,
}

pub struct Plot<'a> {
    pub description: &'a str,
    /// Each axis's name and scale.
    pub x: (&'a str, Scale),
    pub y: (&'a str, Scale),
    pub dots: Vec<Dot>,
    /// Drawn dashed.
    pub line: Vec<(f64, f64)>,
}

struct Axis {
    low: f64,
    high: f64,
    scale: Scale,
    pixels: (f64, f64),
}

/// What something covers, in pixels.
#[derive(Clone, Copy)]
struct Area {
    left: f64,
    bottom: f64,
    width: f64,
    height: f64,
}

impl Scale {
    fn is_logarithmic(self) -> bool {
        matches!(self, Self::Logarithmic | Self::Seconds)
    }

    fn of(self, value: f64) -> f64 {
        if self.is_logarithmic() { value.max(1e-5).log10() } else { value }
    }

    fn show(self, value: f64) -> String {
        match self {
            Self::Seconds => show_duration(Duration::from_micros((value * 1e6).round() as u64)),
            _ if value.abs() >= 1e7 => format!("{value:e}"),
            _ => ((value * 1e6).round() / 1e6 + 0.0).to_string(),
        }
    }
}

impl Axis {
    fn over(values: impl Iterator<Item = f64> + Clone, scale: Scale, pixels: (f64, f64)) -> Self {
        let scaled = values.map(|value| scale.of(value));
        let low = scaled.clone().fold(f64::MAX, f64::min);
        let high = scaled.fold(f64::MIN, f64::max);
        let least_margin = match scale {
            Scale::Linear if high > low => 0.0,
            Scale::Linear | Scale::Whole => 0.5,
            Scale::Logarithmic | Scale::Seconds => 0.35 - (high - low) / 2.0,
        };
        let margin = ((high - low) * 0.06).max(least_margin);
        Self { low: low - margin, high: high + margin, scale, pixels }
    }

    fn at(&self, value: f64) -> f64 {
        let share = ((self.scale.of(value) - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        (self.pixels.0 + (self.pixels.1 - self.pixels.0) * share).round()
    }

    /// Each one's place and text. `room` is what a text needs along the axis.
    fn ticks(&self, room: fn(&str) -> f64) -> Vec<(f64, String)> {
        let span = self.high - self.low;
        let round = |from: i32, steps: &'static [f64]| {
            (from..20).flat_map(move |power| steps.iter().map(move |step| step * 10f64.powi(power)))
        };
        let values: Vec<f64> = if self.scale.is_logarithmic() {
            let steps: &[f64] = if span > 2.5 { &[1.0] } else { &[1.0, 2.0, 5.0] };
            round(-5, steps).filter(|value| (self.low..=self.high).contains(&value.log10())).collect()
        } else {
            let finest = if self.scale == Scale::Whole { 0 } else { -6 };
            let step = round(finest, &[1.0, 2.0, 5.0]).find(|step| span / step <= 8.0).unwrap_or(span);
            ((self.low / step).ceil() as i64..=(self.high / step).floor() as i64)
                .map(|count| count as f64 * step)
                .collect()
        };
        let mut ticks: Vec<_> = values.into_iter().map(|value| (self.at(value), self.scale.show(value))).collect();
        ticks.dedup_by(|(at, text), (kept_at, kept)| (*at - *kept_at).abs() < room(text).midpoint(room(kept)) + 4.0);
        ticks
    }
}

impl Area {
    fn overlaps(&self, other: &Self) -> bool {
        self.left < other.left + other.width
            && other.left < self.left + self.width
            && self.bottom - self.height < other.bottom
            && other.bottom - other.height < self.bottom
    }
}

fn text_width(text: &str) -> f64 {
    text.chars().map(|c| if c.is_ascii() && !"mwMW@".contains(c) { CHAR_WIDTH } else { 12.0 }).sum()
}

impl Plot<'_> {
    pub fn render(&self) -> Markup {
        html! { figure.plot {
            figcaption { (self.description) }
            @for (class, width, height) in SIZES { (self.draw(class, width, height)) }
        } }
    }

    fn draw(&self, class: &str, width: f64, height: f64) -> Markup {
        let right = width - RIGHT;
        let bottom = height - BOTTOM;
        let x = Axis::over(self.dots.iter().map(|dot| dot.x), self.x.1, (LEFT, right));
        let y = Axis::over(self.dots.iter().map(|dot| dot.y), self.y.1, (bottom, TOP));
        let line: Vec<String> = self.line.iter().map(|point| format!("{},{}", x.at(point.0), y.at(point.1))).collect();
        html! { svg viewBox=(format!("0 0 {width} {height}")) class=(class) role="img" aria-label=(self.description) {
            @for (at, text) in y.ticks(|_| LINE_HEIGHT) {
                line x1=(LEFT) x2=(right) y1=(at) y2=(at) {}
                text x=(LEFT - 6.0) y=(at + 4.0) text-anchor="end" { (text) }
            }
            @for (at, text) in x.ticks(text_width) {
                line x1=(at) x2=(at) y1=(TOP) y2=(bottom) {}
                text x=(at.min(width - text_width(&text) / 2.0)) y=(bottom + 18.0) text-anchor="middle" { (text) }
            }
            text.axis x="0" y="13" { (self.y.0) }
            text.axis x=(LEFT.midpoint(right)) y=(height - 6.0) text-anchor="middle" { (self.x.0) }
            polyline points=(line.join(" ")) {}
            @for dot in &self.dots { circle.lead[dot.is_lead] cx=(x.at(dot.x)) cy=(y.at(dot.y)) r=(DOT_RADIUS) { title { (dot.title) } } }
            @for (dot, label, area) in self.labels(&x, &y, width) { text.lead[dot.is_lead] x=(area.left) y=(area.bottom - 3.0) { (label) } }
        } }
    }

    /// Each label goes in the first free place around its dot, or is left to the dot's tooltip.
    fn labels(&self, x: &Axis, y: &Axis, page_width: f64) -> Vec<(&Dot, &str, Area)> {
        let around = |dot: &Dot| Area {
            left: x.at(dot.x) - DOT_RADIUS,
            bottom: y.at(dot.y) + DOT_RADIUS,
            width: 2.0 * DOT_RADIUS,
            height: 2.0 * DOT_RADIUS,
        };
        let mut taken: Vec<Area> = self.dots.iter().map(around).collect();
        let mut placed = Vec::new();
        let leads_first =
            [true, false].into_iter().flat_map(|is_lead| self.dots.iter().filter(move |dot| dot.is_lead == is_lead));
        for (dot, label) in leads_first.filter_map(|dot| Some((dot, dot.label.as_deref()?))) {
            let width = text_width(label);
            let right = x.at(dot.x) + 7.0;
            let left = x.at(dot.x) - 7.0 - width;
            let above = y.at(dot.y) - 2.0;
            let below = y.at(dot.y) + 2.0 + LINE_HEIGHT;
            let is_free = |area: &Area| {
                area.left > LEFT
                    && area.bottom > TOP + 4.0
                    && area.left + width < page_width
                    && !taken.iter().any(|other| other.overlaps(area))
            };
            let places = [(right, above), (left, below), (right, below), (left, above)];
            let free = places
                .map(|(left, bottom)| Area { left, bottom, width, height: LINE_HEIGHT })
                .into_iter()
                .find(is_free);
            taken.extend(free);
            placed.extend(free.map(|area| (dot, label, area)));
        }
        placed
    }
}
