//! The ruler, and the lanes that always show: keys, events, layers and findings, or a take.

use egui::{Align2, Rect, Stroke, pos2, vec2};

use super::canvas::{Canvas, Grip, LANE};
use crate::motion::MarkKind;
use crate::motion::take::{RATE, TakeSample};
use crate::preview::screen::style::{ACCENT, ALARM, DIM, GOOD, LAYER, LOCKED, RAISED, SMALL, TEXT};

/// Pixels from the last selected key to the grip that scales them.
const GRIP_GAP: f32 = 13.0;

impl Canvas<'_, '_> {
    pub fn ruler(&mut self, row: Rect) {
        if let Some(looped) = self.pass.state.transport.looped {
            self.painter.rect_filled(self.axis.span(looped, row.with_min_y(row.bottom() - 7.0)), 2, LAYER);
        }
        for (x, text) in self.axis.ticks(56.0) {
            self.painter.vline(x, row.bottom() - 6.0..=row.bottom() - 1.0, Stroke::new(1.0, DIM));
            self.painter.text(pos2(x, row.top()), Align2::CENTER_TOP, text, SMALL, DIM);
        }
    }

    pub fn lanes(&mut self, area: Rect) {
        let state = self.pass.state;
        let lane = |(index, name): (u8, &str)| {
            let lane = Rect::from_min_size(
                area.min + vec2(0.0, f32::from(index) * LANE + 1.0),
                vec2(area.width(), LANE - 2.0),
            );
            self.label(name, lane, false);
            self.painter.rect_filled(self.axis.span([0.0, state.time_range().duration], lane), 3, RAISED);
            lane
        };
        if let Some(performance) = &state.performance {
            let [steps, emotes] = [(0, "moving"), (1, "emotes")].map(lane);
            return self.take(performance.samples(), steps, emotes);
        }
        let [keys, events, layers, findings] = [(0, "keys"), (1, "events"), (2, "layers"), (3, "check")].map(lane);
        self.marks(keys, events);
        self.stacks("all", &state.sheet().summary, keys);
        if let Some([first, last]) = state.sheet().span(&state.selection) {
            for (name, own, other, way) in [("first", first, last, -1.0), ("last", last, first, 1.0)] {
                let at = self.axis.on(keys, own) + vec2(way * GRIP_GAP, 0.0);
                self.painter.rect_filled(Rect::from_center_size(at, vec2(4.0, LANE - 3.0)), 2, ACCENT);
                self.tip_near(at, || "drag to stretch the selected keys".to_owned());
                self.add_grip(format!("{name} end"), Grip::End { own, other }, at);
            }
        }
        self.layers(state.layers(), layers);
        for finding in &state.background.findings {
            let at = self.axis.on(findings, finding.t);
            self.painter.circle_filled(at, 4.5, ALARM);
            self.tip_near(at, || format!("{}: {}", finding.label(), finding.message));
        }
    }

    /// Events, and the keys that are in no list of a script.
    fn marks(&mut self, keys: Rect, events: Rect) {
        let state = self.pass.state;
        let written = &state.sheet().summary;
        // A capture has a key on every frame: those that would be drawn over one another are left out.
        let mut last = [f32::MIN; 2];
        for mark in state.marks() {
            let event = if let MarkKind::Event(name) = &mark.kind { Some(name) } else { None };
            let at = self.axis.on(if event.is_some() { events } else { keys }, mark.time);
            let last = &mut last[usize::from(event.is_some())];
            let is_clear = at.x - *last >= 8.0 && self.painter.clip_rect().x_range().contains(at.x);
            match event {
                Some(name) => {
                    self.tip_near(at, || format!("{name} at {:.2} s", mark.time));
                    self.painter.circle_filled(at, 3.5, GOOD);
                }
                None if is_clear && written.iter().all(|stack| (self.axis.pixel(stack.time) - at.x).abs() > 8.0) => {
                    self.tip_near(at, || {
                        format!("key at {:.2} s, locked: it is imported, repeated or worked out", mark.time)
                    });
                    self.diamond(at, 3.5, LOCKED);
                    *last = at.x;
                }
                None => {}
            }
        }
    }

    /// Each layer takes the first row in which it overlaps no other.
    fn layers(&mut self, spans: &[[f64; 2]], lane: Rect) {
        let mut rows: Vec<usize> = Vec::new();
        for span in spans {
            let is_free = |row: &usize| {
                !rows.iter().zip(spans).any(|(used, other)| used == row && other[0] < span[1] && span[0] < other[1])
            };
            rows.push((0..).find(is_free).unwrap_or(0));
        }
        let height = (lane.height() / (rows.iter().max().unwrap_or(&0) + 1) as f32).max(2.0);
        for (index, (span, row)) in spans.iter().zip(rows).enumerate() {
            let top = lane.top() + row as f32 * height;
            let bar = self.axis.span(*span, lane.with_min_y(top).with_max_y(top + height - 1.0));
            self.painter.rect_filled(bar, 3, LAYER);
            if self.mouse.is_some_and(|mouse| bar.contains(mouse)) {
                self.pass.tips.push(format!("layer {}, from {:.2} to {:.2} s", index + 1, span[0], span[1]));
            }
        }
    }

    fn take(&mut self, samples: &[TakeSample], steps: Rect, emotes: Rect) {
        let span = |start: usize, length: usize| [start, start + length].map(|index| index as f64 / RATE);
        let moves = |pair: &[TakeSample]| {
            let [from, to] = [&pair[0].placement, &pair[1].placement];
            from.position != to.position || from.heading != to.heading
        };
        let mut start = 0;
        for run in Vec::from_iter(samples.windows(2).map(moves)).chunk_by(|a, b| a == b) {
            if run[0] {
                self.painter.rect_filled(
                    self.axis.span(span(start, run.len()), steps.shrink2(vec2(0.0, 5.0))),
                    0,
                    GOOD,
                );
            }
            start += run.len();
        }
        let is_one_emote = |a: &TakeSample, b: &TakeSample| match (a.emotes.last(), b.emotes.last()) {
            (Some(a), Some(b)) => a.name == b.name && a.progress <= b.progress,
            (a, b) => a.is_none() && b.is_none(),
        };
        let mut start = 0;
        for run in samples.chunk_by(is_one_emote) {
            if let Some(emote) = run[0].emotes.last() {
                let bar = self.axis.span(span(start, run.len() - 1), emotes);
                self.painter.rect_filled(bar, 3, LAYER);
                let at = bar.left_center() + vec2(4.0, 0.0);
                self.painter.with_clip_rect(bar).text(at, Align2::LEFT_CENTER, &emote.name, SMALL, TEXT);
            }
            start += run.len();
        }
    }
}
