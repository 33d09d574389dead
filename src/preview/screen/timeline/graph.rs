//! The curve editor: the curves of one row, with axes, keys and handles.

use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, pos2, vec2};
use glam::DVec2;

use super::axis::Axis;
use super::canvas::{Canvas, Grip};
use crate::preview::edit::ChannelCurve;
use crate::preview::screen::style::{ACCENT, CURVES, DIM, HOVERED, LOCKED, PANEL, RAISED, SMALL, TEXT};

/// Pixels from one point of a curve to the next.
const STRIDE: f32 = 4.0;
/// The least ranges of degrees and of other values, so that rounding is not magnified into motion.
const LEAST_RANGES: [f64; 2] = [0.1, 10.0];

#[derive(Default)]
pub struct Graph {
    /// The curve that the axis and the handles are of.
    pub chosen: Option<String>,
    /// By curve. They hold still during a drag.
    ranges: Vec<(String, [f64; 2])>,
}

impl Graph {
    /// Curves in degrees share a range, and each other has its own.
    fn fit(&mut self, curves: &[ChannelCurve], times: &[f64]) {
        let range = |curve: &ChannelCurve| {
            let group = curves.iter().filter(|other| other.name == curve.name || other.is_degrees && curve.is_degrees);
            let values = group.flat_map(|own| {
                times.iter().map(|&time| (own.value)(time)).chain(own.handles.iter().map(|handle| handle.tip.y))
            });
            let (low, high) = values.fold((0f64, 0f64), |(low, high), value| (low.min(value), high.max(value)));
            let margin = (LEAST_RANGES[usize::from(curve.is_degrees)] - (high - low)).max(0.0) / 2.0;
            (curve.name.clone(), [low - margin, high + margin])
        };
        self.ranges = curves.iter().map(range).collect();
    }

    /// `is_pressed` says that the button has just gone down.
    pub fn show(&mut self, canvas: &mut Canvas, area: Rect, is_dragging: bool, is_pressed: bool) {
        let state = canvas.pass.state;
        let [curves, pinned] = state.curves();
        let (legend, plot) = area.split_top_bottom_at_y(area.top() + 20.0);
        let xs = (0..=(plot.width() / STRIDE) as u16).map(|step| plot.left() + f32::from(step) * STRIDE);
        let times: Vec<f64> = xs.map(|x| canvas.axis.number(x)).collect();
        if !is_dragging {
            self.fit(curves, &times);
        }
        let axis_of = |curve: &ChannelCurve| {
            let numbers = self.ranges.iter().find(|own| own.0 == curve.name).map_or([-1.0, 1.0], |own| own.1);
            Axis { numbers, pixels: [plot.bottom() - 12.0, plot.top() + 12.0] }
        };
        let chosen = curves.iter().position(|curve| Some(&curve.name) == self.chosen.as_ref()).unwrap_or(0);
        canvas.painter.rect_filled(plot, 3, RAISED);
        for (x, _) in canvas.axis.ticks(56.0) {
            canvas.painter.vline(x, plot.y_range(), Stroke::new(1.0, HOVERED));
        }
        for (y, text) in curves.get(chosen).into_iter().flat_map(|curve| axis_of(curve).ticks(24.0)) {
            canvas.painter.hline(plot.x_range(), y, Stroke::new(1.0, if text == "0" { LOCKED } else { HOVERED }));
            canvas.painter.text(pos2(plot.right() - 4.0, y), Align2::RIGHT_BOTTOM, text, SMALL, DIM);
        }
        let line = |canvas: &Canvas, curve: &ChannelCurve| {
            let point = |&time: &f64| pos2(canvas.axis.pixel(time), axis_of(curve).pixel((curve.value)(time)));
            Vec::from_iter(times.iter().map(point))
        };
        let clipped = canvas.painter.with_clip_rect(plot);
        for before in pinned.iter().filter(|before| curves.iter().any(|curve| curve.name == before.name)) {
            clipped.extend(Shape::dashed_line(&line(canvas, before), Stroke::new(1.0, ACCENT), 5.0, 4.0));
        }
        let mut pen = legend.left_center();
        let mut picked = None;
        for (index, curve) in curves.iter().enumerate() {
            let color = CURVES[index % CURVES.len()];
            clipped.line(line(canvas, curve), Stroke::new(if index == chosen { 2.0 } else { 1.0 }, color));
            let value = (curve.value)(state.time());
            let text = format!("{} {:.*}", curve.name, if curve.is_degrees { 0 } else { 2 }, value + 1e-9);
            let label = canvas.painter.text(pen, Align2::LEFT_CENTER, text, SMALL, color);
            if index == chosen {
                canvas.painter.hline(label.x_range(), label.bottom() + 1.0, Stroke::new(1.5, color));
            }
            canvas.pass.place(format!("curve {}", curve.name), label.center());
            if is_pressed && canvas.mouse.is_some_and(|mouse| label.expand(4.0).contains(mouse)) {
                picked = Some(curve.name.clone());
            }
            pen.x += (label.width() + 14.0).max(curve.name.len() as f32 * 6.0 + 46.0);
        }
        // The chosen curve's keys lie on top.
        for index in (0..curves.len()).filter(|&index| index != chosen).chain(curves.get(chosen).map(|_| chosen)) {
            keys(canvas, &curves[index], axis_of(&curves[index]), CURVES[index % CURVES.len()], index == chosen);
        }
        self.chosen = picked.or(self.chosen.take());
    }
}

/// The chosen curve shows the handles of its selected keys.
fn keys(canvas: &mut Canvas, curve: &ChannelCurve, values: Axis, color: Color32, is_chosen: bool) {
    let (state, times) = (canvas.pass.state, canvas.axis);
    let place = |point: DVec2| -> Pos2 { pos2(times.pixel(point.x), values.pixel(point.y)) };
    for handle in curve.handles.iter().filter(|handle| is_chosen && state.selection.contains(&handle.owner)) {
        let tip = place(handle.tip);
        canvas.painter.line_segment([place(handle.root), tip], Stroke::new(1.0, TEXT));
        canvas.painter.rect_filled(Rect::from_center_size(tip, vec2(7.0, 7.0)), 1, TEXT);
        let side = if handle.tip.x < handle.root.x { "in" } else { "out" };
        canvas.add_grip(format!("{side} handle"), Grip::Handle(handle.clone(), values), tip);
    }
    for (number, dot) in (1..).zip(&curve.dots) {
        let at = place(DVec2::new(dot.time, dot.value));
        let lock = state.sheet().lists[dot.key.list].lock(dot.key.item, &dot.path);
        let fill = match &lock {
            Some(_) => LOCKED,
            None if is_chosen && state.selection.contains(&dot.key) => ACCENT,
            None => color,
        };
        canvas.painter.circle(at, if is_chosen { 4.5 } else { 3.5 }, fill, Stroke::new(1.0, PANEL));
        canvas.tip_near(at, || {
            format!("{} {}, {}", curve.name, dot.value, lock.clone().unwrap_or(state.sheet().describe(dot.key)))
        });
        if lock.is_none() {
            canvas.add_grip(
                format!("dot {number} of {}", curve.name),
                Grip::Dot(dot.clone(), curve.name.clone(), values),
                at,
            );
        }
    }
}
