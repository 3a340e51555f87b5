//! A scatter plot of times, in SVG.

use maud::{Markup, html};

const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 300.0;
const LEFT: f64 = 64.0;
const RIGHT: f64 = 620.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = 256.0;
/// About how wide a character of a label is, and how high a line.
const CHAR_WIDTH: f64 = 6.5;
const LINE_HEIGHT: f64 = 13.0;

pub struct Dot {
    pub x: f64,
    pub seconds: f64,
    pub title: String,
    pub label: Option<String>,
    pub is_lead: bool,
}

pub struct Plot<'a> {
    pub description: &'a str,
    pub x_name: &'a str,
    pub is_x_logarithmic: bool,
    pub dots: Vec<Dot>,
    /// Drawn dashed.
    pub line: Vec<(f64, f64)>,
}

struct Axis {
    low: f64,
    high: f64,
    is_logarithmic: bool,
    pixels: (f64, f64),
}

impl Axis {
    fn over(values: impl Iterator<Item = f64> + Clone, is_logarithmic: bool, pixels: (f64, f64)) -> Self {
        let scaled = values.map(|value| if is_logarithmic { value.max(1e-5).log10() } else { value });
        let low = scaled.clone().fold(f64::MAX, f64::min);
        let high = scaled.fold(f64::MIN, f64::max);
        let margin = ((high - low) * 0.06).max(if is_logarithmic { 0.35 - (high - low) / 2.0 } else { 0.5 });
        Self { low: low - margin, high: high + margin, is_logarithmic, pixels }
    }

    fn at(&self, value: f64) -> f64 {
        let scaled = if self.is_logarithmic { value.max(1e-5).log10() } else { value };
        (self.pixels.0
            + (self.pixels.1 - self.pixels.0) * ((scaled - self.low) / (self.high - self.low)).clamp(0.0, 1.0))
        .round()
    }

    fn ticks(&self) -> Vec<f64> {
        let span = self.high - self.low;
        if self.is_logarithmic {
            let steps: &[f64] = if span > 2.5 { &[1.0] } else { &[1.0, 2.0, 5.0] };
            let round = (-5..20).flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power)));
            return round.filter(|value| (self.low..=self.high).contains(&value.log10())).collect();
        }
        let step = (0..20)
            .flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10f64.powi(power)))
            .find(|step| span / step <= 10.0)
            .unwrap_or(span);
        ((self.low / step).ceil() as i64..=(self.high / step).floor() as i64).map(|count| count as f64 * step).collect()
    }
}

impl Plot<'_> {
    pub fn render(&self) -> Markup {
        let x = Axis::over(self.dots.iter().map(|dot| dot.x), self.is_x_logarithmic, (LEFT, RIGHT));
        let y = Axis::over(self.dots.iter().map(|dot| dot.seconds), true, (BOTTOM, TOP));
        let time = |seconds: f64| {
            crate::units::show_duration(std::time::Duration::from_micros((seconds * 1e6).round() as u64))
        };
        let line: Vec<String> =
            self.line.iter().map(|&(size, seconds)| format!("{},{}", x.at(size), y.at(seconds))).collect();
        html! {
            div.scroll { svg viewBox=(format!("0 0 {WIDTH} {HEIGHT}")) role="img" aria-label=(self.description) {
                @for tick in y.ticks() {
                    line x1=(LEFT) x2=(RIGHT) y1=(y.at(tick)) y2=(y.at(tick)) {}
                    text x=(LEFT - 8.0) y=(y.at(tick) + 4.0) text-anchor="end" { (time(tick)) }
                }
                @for tick in x.ticks() {
                    line x1=(x.at(tick)) x2=(x.at(tick)) y1=(TOP) y2=(BOTTOM) {}
                    text x=(x.at(tick)) y=(BOTTOM + 16.0) text-anchor="middle" { (tick) }
                }
                text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 6.0) text-anchor="middle" { (self.x_name) }
                polyline points=(line.join(" ")) {}
                @for dot in &self.dots {
                    circle.lead[dot.is_lead] cx=(x.at(dot.x)) cy=(y.at(dot.seconds)) r="4.5" { title { (dot.title) } }
                }
                @for (dot, label, left, baseline) in self.labels(&x, &y) { text.lead[dot.is_lead] x=(left) y=(baseline) { (label) } }
            } }
        }
    }

    /// Each label goes in the first free place around its dot, or is left to the dot's tooltip.
    fn labels(&self, x: &Axis, y: &Axis) -> Vec<(&Dot, &str, f64, f64)> {
        let mut placed: Vec<(&Dot, &str, f64, f64)> = Vec::new();
        let width = |label: &str| label.chars().count() as f64 * CHAR_WIDTH;
        let leads_first =
            [true, false].into_iter().flat_map(|is_lead| self.dots.iter().filter(move |dot| dot.is_lead == is_lead));
        for (dot, label) in leads_first.filter_map(|dot| Some((dot, dot.label.as_deref()?))) {
            let right = x.at(dot.x) + 8.0;
            let left = x.at(dot.x) - 8.0 - width(label);
            let level = y.at(dot.seconds);
            let is_free = |&(start, baseline): &(f64, f64)| {
                let clashes = |(_, other, other_start, other_baseline): &(_, &str, f64, f64)| {
                    (baseline - other_baseline).abs() < LINE_HEIGHT
                        && start < other_start + width(other)
                        && *other_start < start + width(label)
                };
                start > LEFT && start + width(label) < WIDTH && !placed.iter().any(clashes)
            };
            let place = [(right, level - 5.0), (left, level + 14.0), (right, level + 14.0), (left, level - 5.0)]
                .into_iter()
                .find(is_free);
            placed.extend(place.map(|(start, baseline)| (dot, label, start, baseline)));
        }
        placed
    }
}
