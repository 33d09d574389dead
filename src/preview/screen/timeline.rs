//! The transport, and under it the lanes that time runs across.

use glam::Vec2;

use super::framebuffer::ScreenRect;
use super::text::Face;
use super::{ACCENT, ALARM, Control, DIM, HOVERED, PANEL, RAISED, Screen, TEXT, packed};
use crate::motion::MarkKind;
use crate::motion::take::{RATE, TakeSample};
use crate::overlay::JointCurves;
use crate::preview::action::Action;
use crate::preview::state::PreviewState;

const LANE: i32 = 17;
const GRAPH: i32 = 84;
const LABELS: i32 = 62;
const EVENT: u32 = 0x3ecf8e;
const LAYER: u32 = 0x7a6cf0;
/// Seconds between the ruler's numbers: the first that leaves room for them is used.
const TICKS: [f64; 12] = [0.02, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 300.0, 900.0];

pub(super) fn height(state: &PreviewState) -> i32 {
    66 + 4 * LANE + state.graph().map_or(0, |_| GRAPH)
}

/// Where times fall across the lanes.
#[derive(Clone, Copy)]
struct Axis {
    left: f32,
    /// Pixels a second.
    scale: f64,
}

impl Axis {
    fn x(self, time: f64) -> f32 {
        self.left + (time * self.scale).clamp(-1e6, 1e6) as f32
    }

    fn span(self, [start, stop]: [f64; 2], lane: ScreenRect) -> ScreenRect {
        ScreenRect::new(self.x(start) as i32, lane.y, ((self.x(stop) - self.x(start)) as i32).max(2), lane.height)
            .within(lane)
    }
}

impl Screen {
    pub(super) fn timeline(&mut self, state: &PreviewState, area: ScreenRect) {
        self.framebuffer.fill(area, PANEL);
        let mut rows = area.inset(12, 6);
        let range = state.time_range();
        self.transport(state, rows.cut_top(32).inset(0, 3));
        let mut labels = rows.cut_left(LABELS);
        rows.cut_right(6);
        // A recording grows, and a scale that changed with it would make everything slide.
        let length = if state.is_recording() { (range.length / 10.0).floor() * 10.0 + 10.0 } else { range.length };
        let lanes = rows;
        let axis = Axis { left: rows.x as f32, scale: f64::from(rows.width) / length.max(1e-3) };
        self.control(lanes.inset(-10, 0), Control::Scrub(lanes));
        labels.cut_top(22);
        self.ruler(rows.cut_top(22), axis, length);
        let mut lane = |screen: &mut Self, name: &str| {
            screen.text(labels.cut_top(LANE), name, Face::Small, DIM);
            let lane = rows.cut_top(LANE).inset(0, 1);
            screen.framebuffer.rounded(axis.span([0.0, range.duration], lane), 3, RAISED);
            lane
        };
        if let Some(performance) = &state.performance {
            let [steps, emotes] = ["moving", "emotes"].map(|name| lane(self, name));
            self.take_lanes(performance.samples(), axis, steps, emotes);
        } else {
            let [keys, events, layers, findings] = ["keys", "events", "layers", "check"].map(|name| lane(self, name));
            self.marks(state, axis, keys, events);
            self.layers(state.layers(), axis, layers);
            for finding in &state.background.findings {
                let center = Vec2::new(axis.x(finding.t), findings.center().y);
                self.framebuffer.disc(center, 4.5, ALARM);
                self.tip_near(center, || format!("{}: {}", finding.label(), finding.message));
            }
        }
        if let Some(graph) = state.graph() {
            self.graph(
                graph,
                state.time() / range.duration.max(1e-9),
                labels,
                axis.span([0.0, range.duration], rows.inset(0, 1)),
            );
        }
        let x = axis.x(state.time());
        let color = if state.is_recording() { ALARM } else { ACCENT };
        self.framebuffer.fill(ScreenRect::new(x as i32 - 1, lanes.y + 16, 2, lanes.height - 16), color);
        self.framebuffer.disc(Vec2::new(x.floor(), lanes.y as f32 + 17.0), 4.0, color);
    }

    fn transport(&mut self, state: &PreviewState, mut row: ScreenRect) {
        let button = row.cut_left(LABELS - 12);
        let range = state.time_range();
        let time = state.time();
        self.button(button, "", false, if state.is_recording() { Action::Record } else { Action::Play });
        if state.is_recording() {
            self.framebuffer.disc(button.center(), 6.0, ALARM);
        } else if state.transport.is_playing {
            for x in [-5, 2] {
                self.framebuffer.fill(ScreenRect::new(button.center().x as i32 + x, button.y + 7, 3, 12), TEXT);
            }
        } else {
            self.framebuffer.triangle(button.center(), 7.0, TEXT);
        }
        row.cut_left(12);
        self.button(row.cut_right(26), "+", false, Action::Faster(1));
        self.centered(row.cut_right(52), &format!("{}×", state.transport.speed()), Face::Body, TEXT);
        self.button(row.cut_right(26), "−", false, Action::Faster(-1));
        self.words(&mut row, &format!("{time:.2}"), Face::Code, TEXT);
        self.words(
            &mut row,
            &format!(" / {:.2} s   frame {:<6}", range.duration, range.frame_at(time)),
            Face::Code,
            DIM,
        );
        let actor = state.shot().zip(state.actor()).map_or("", |(shot, actor)| &shot.actors()[actor].spec.name);
        let subject = match (&state.performance, state.graph()) {
            (Some(_), _) if state.is_recording() => format!("recording {actor}"),
            (Some(performance), _) => match &performance.take {
                Some((_, path)) if !performance.is_live() => {
                    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
                }
                _ => format!("rehearsing {actor}"),
            },
            (None, Some(graph)) => graph.title.clone(),
            (None, None) => actor.to_owned(),
        };
        self.words(&mut row, &subject, Face::Body, TEXT);
    }

    fn ruler(&mut self, row: ScreenRect, axis: Axis, length: f64) {
        let Some(step) = TICKS.into_iter().find(|step| step * axis.scale >= 56.0) else { return };
        for tick in 0..=(length / step + 1e-6) as i32 {
            let time = (f64::from(tick) * step * 100.0).round() / 100.0;
            let x = axis.x(time) as i32;
            self.framebuffer.fill(ScreenRect::new(x, row.bottom() - 6, 1, 5), DIM);
            self.centered(ScreenRect::new(x - 25, row.y, 50, 14), &time.to_string(), Face::Small, DIM);
        }
    }

    fn tip_near(&mut self, point: Vec2, text: impl FnOnce() -> String) {
        if (self.mouse - point).abs().max_element() < 7.0 {
            self.tip = Some(self.tip.take().map_or(String::new(), |tip| tip + "\n") + &text());
        }
    }

    fn marks(&mut self, state: &PreviewState, axis: Axis, keys: ScreenRect, events: ScreenRect) {
        // A capture has a key on every frame: those that would be drawn over one another are left out.
        let mut last = [f32::MIN; 2];
        for mark in state.marks().iter().filter(|mark| (0.0..=state.time_range().length + 1e-6).contains(&mark.time)) {
            let x = axis.x(mark.time);
            let last = &mut last[usize::from(matches!(mark.kind, MarkKind::Event(_)))];
            let is_crowded = x - *last < 3.0;
            match &mark.kind {
                MarkKind::Event(name) => {
                    let center = Vec2::new(x, events.center().y);
                    self.tip_near(center, || format!("{name} at {:.2} s", mark.time));
                    if !is_crowded {
                        self.framebuffer.disc(center, 3.5, EVENT);
                    }
                }
                _ if is_crowded => {}
                _ => self.framebuffer.diamond(Vec2::new(x, keys.center().y), 4.5, TEXT),
            }
            if !is_crowded {
                *last = x;
            }
        }
        let posed =
            state.shot().zip(state.actor()).into_iter().flat_map(|(shot, actor)| &shot.actors()[actor].spec.poses);
        for pose in posed {
            self.framebuffer.diamond(Vec2::new(axis.x(pose.time), keys.center().y), 6.5, ACCENT);
        }
    }

    /// Each layer takes the first row in which it overlaps no other.
    fn layers(&mut self, spans: &[[f64; 2]], axis: Axis, lane: ScreenRect) {
        let mut rows: Vec<usize> = Vec::new();
        for span in spans {
            let is_free = |row: &usize| {
                !rows.iter().zip(spans).any(|(used, other)| used == row && other[0] < span[1] && span[0] < other[1])
            };
            rows.push((0..).find(is_free).unwrap_or(0));
        }
        let height = (lane.height / (rows.iter().max().unwrap_or(&0) + 1) as i32).max(2);
        for (index, (span, row)) in spans.iter().zip(rows).enumerate() {
            let bar = axis.span(*span, ScreenRect { y: lane.y + row as i32 * height, height: height - 1, ..lane });
            self.framebuffer.rounded(bar, 3, LAYER);
            if bar.contains(self.mouse) {
                self.tip = Some(format!("layer {}, from {:.2} to {:.2} s", index + 1, span[0], span[1]));
            }
        }
    }

    fn take_lanes(&mut self, samples: &[TakeSample], axis: Axis, steps: ScreenRect, emotes: ScreenRect) {
        for (index, pair) in samples.windows(2).enumerate() {
            let [from, to] = [&pair[0].placement, &pair[1].placement];
            if from.position != to.position || from.heading != to.heading {
                self.framebuffer
                    .fill(axis.span([index, index + 2].map(|index| index as f64 / RATE), steps.inset(0, 5)), EVENT);
            }
        }
        let is_one_emote = |a: &TakeSample, b: &TakeSample| match (a.emotes.last(), b.emotes.last()) {
            (Some(a), Some(b)) => a.name == b.name && a.progress <= b.progress,
            (a, b) => a.is_none() && b.is_none(),
        };
        let mut start = 0;
        for run in samples.chunk_by(is_one_emote) {
            if let Some(emote) = run[0].emotes.last() {
                let bar = axis.span([start, start + run.len() - 1].map(|index| index as f64 / RATE), emotes);
                self.framebuffer.rounded(bar, 3, LAYER);
                self.part(bar, |screen| screen.text(bar.inset(4, 0), &emote.name, Face::Small, TEXT));
            }
            start += run.len();
        }
    }

    /// `now` is the playhead's share of the shot.
    fn graph(&mut self, graph: &JointCurves, now: f64, mut labels: ScreenRect, area: ScreenRect) {
        self.framebuffer.rounded(area, 3, RAISED);
        self.framebuffer.fill(ScreenRect { height: 1, ..area }, HOVERED);
        labels.cut_top(6);
        let inner = area.inset(0, 5);
        let place = |point: Vec2| {
            Vec2::new(inner.x as f32, inner.bottom() as f32)
                + point * Vec2::new(inner.width as f32, -inner.height as f32)
        };
        for plot in &graph.plots {
            let value = plot.values[(now.clamp(0.0, 1.0) * (plot.values.len() - 1) as f64).round() as usize];
            let label = if plot.name == "stretch" {
                format!("str {value:.2}")
            } else {
                format!("{} {}", plot.name, value.round() + 0.0)
            };
            self.text(labels.cut_top(LANE), &label, Face::Small, packed(plot.color));
            for (from, to) in plot.points().zip(plot.points().skip(1)) {
                self.framebuffer.line(place(from), place(to), 0.8, packed(plot.color));
            }
        }
    }
}
