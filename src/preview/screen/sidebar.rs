//! The side panel: parameters, overlays and shots, or while performing the emotes.

use super::framebuffer::ScreenRect;
use super::text::Face;
use super::{ACCENT, BACKDROP, Control, DIM, HOVERED, PANEL, RAISED, Screen, TEXT};
use crate::preview::action::{Action, DIGITS, OVERLAY_KEYS};
use crate::preview::background::{ICON, POSTER};
use crate::preview::performance::Performance;
use crate::preview::state::PreviewState;
use crate::scene::OVERLAYS;

const POSTERS_ACROSS: usize = 3;

impl Screen {
    pub(super) fn sidebar(&mut self, state: &PreviewState, area: ScreenRect) {
        self.framebuffer.fill(area, PANEL);
        self.control(area, Control::Sidebar);
        let mut column = ScreenRect { y: area.y - self.scroll, height: i32::MAX / 2, ..area.inset(12, 0) };
        if let Some(performance) = &state.performance {
            self.performing(state, performance, &mut column);
        }
        let params = state.project.as_ref().map_or(&[][..], |project| &project.params);
        if !params.is_empty() {
            self.heading(&mut column, "Parameters");
            for param in params {
                self.param(state, param, &mut column);
            }
        }
        if state.performance.is_none() {
            self.overlays(state, &mut column);
            self.shots(state, &mut column);
        }
        let whole = column.y + self.scroll - area.y + 8;
        let overflow = (whole - area.height).max(0);
        self.scroll = self.scroll.clamp(0, overflow);
        if overflow > 0 {
            let thumb = ScreenRect::new(
                area.right() - 6,
                area.y + self.scroll * area.height / whole,
                3,
                area.height * area.height / whole,
            );
            self.framebuffer.rounded(thumb, 1, HOVERED);
        }
    }

    fn heading(&mut self, column: &mut ScreenRect, title: &str) {
        column.cut_top(6);
        self.text(column.cut_top(26), title, Face::Small, DIM);
    }

    /// A button with its key at the right.
    fn chip(&mut self, area: ScreenRect, label: &str, key: &str, is_on: bool, action: Action) {
        let ground = if self.control(area, Control::Button(action)) { HOVERED } else { RAISED };
        self.framebuffer.rounded(area, 5, if is_on { ACCENT } else { ground });
        let mut row = area.inset(8, 0);
        let width = self.lettering.width(key, Face::Code);
        self.text(row.cut_right(width), key, Face::Code, if is_on { PANEL } else { DIM });
        self.text(row, label, Face::Body, if is_on { PANEL } else { TEXT });
    }

    fn overlays(&mut self, state: &PreviewState, column: &mut ScreenRect) {
        self.heading(column, "Overlays");
        let half = column.width / 2 - 2;
        for pair in OVERLAY_KEYS.chunks(2) {
            let mut row = column.cut_top(28).inset(0, 2);
            for (area, &(key, overlay)) in [row.cut_left(half), row.cut_right(half)].into_iter().zip(pair) {
                let name = OVERLAYS.iter().find(|named| named.1 == overlay).map_or("", |named| named.0);
                self.chip(area, name, &format!("{key:?}"), state.overlays.contains(&overlay), Action::Overlay(overlay));
            }
        }
        self.chip(column.cut_top(28).inset(0, 2), "at chat size", "C", state.shows_chat, Action::Chat);
    }

    fn shots(&mut self, state: &PreviewState, column: &mut ScreenRect) {
        let Some(project) = &state.project else { return };
        self.heading(column, "Shots");
        let width = column.width / POSTERS_ACROSS as i32;
        let side = POSTER as i32;
        let mut row = ScreenRect::default();
        for (index, shot) in project.shots.iter().enumerate() {
            if index % POSTERS_ACROSS == 0 {
                row = column.cut_top(side + 26);
            }
            let mut cell = row.cut_left(width);
            let is_shown = index == state.shot_index();
            let is_hovered = self.control(cell, Control::Button(Action::Shot(index)));
            let poster = cell.cut_top(side + 4).centered(side, side);
            if is_shown || is_hovered {
                self.framebuffer.rounded(poster.inset(-2, -2), 6, if is_shown { ACCENT } else { DIM });
            }
            self.framebuffer.rounded(poster, 4, BACKDROP);
            if let Some(image) = state.background.posters.get(shot.name()) {
                self.framebuffer.picture(poster, image, 1);
            }
            self.centered(cell.cut_top(18).inset(1, 0), shot.name(), Face::Small, if is_shown { TEXT } else { DIM });
            if is_hovered && self.lettering.width(shot.name(), Face::Small) > width - 2 {
                self.tip = Some(shot.name().to_owned());
            }
        }
    }

    fn performing(&mut self, state: &PreviewState, performance: &Performance, column: &mut ScreenRect) {
        self.heading(
            column,
            if performance.has_machine() {
                "Hold a state's digit; A and D turn"
            } else {
                "W A S D to walk, Shift to run"
            },
        );
        let record = if !performance.is_live() {
            "punch in here"
        } else if state.is_recording() {
            "stop and save"
        } else {
            "record"
        };
        self.chip(column.cut_top(28).inset(0, 2), record, "R", state.is_recording(), Action::Record);
        self.chip(column.cut_top(28).inset(0, 2), "new take", "N", false, Action::NewTake);
        if performance.emotes.is_empty() {
            return;
        }
        self.heading(column, if performance.has_machine() { "States and emotes" } else { "Emotes" });
        let playing = performance.sample(state.time()).and_then(|sample| sample.emotes.last());
        let page = performance.emotes.iter().enumerate().skip(performance.first_emote).take(DIGITS.len());
        for (digit, (index, (name, _))) in (1..).zip(page) {
            let mut row = column.cut_top(ICON as i32 + 4).inset(0, 2);
            let ground = if self.control(row, Control::Button(Action::Emote(index))) { HOVERED } else { RAISED };
            self.framebuffer.rounded(row, 5, ground);
            let icon = row.cut_left(ICON as i32);
            self.framebuffer.rounded(icon, 5, BACKDROP);
            if let Some(image) = state.background.icons.get(name) {
                self.framebuffer.picture(icon, image, 1);
            }
            let mut row = row.inset(8, 0);
            if let Some(playing) = playing.filter(|playing| playing.name == *name) {
                let done = (row.width as f32 * playing.progress.clamp(0.0, 1.0)) as i32;
                self.framebuffer.fill(ScreenRect::new(row.x, row.bottom() - 6, done, 2), ACCENT);
            }
            self.text(row.cut_right(8), &digit.to_string(), Face::Code, ACCENT);
            self.text(row, name, Face::Body, TEXT);
        }
        if performance.emotes.len() > DIGITS.len() {
            let [page, pages] =
                [performance.first_emote + 1, performance.emotes.len()].map(|count| count.div_ceil(DIGITS.len()));
            self.chip(
                column.cut_top(28).inset(0, 2),
                &format!("more ({page} of {pages})"),
                "Tab",
                false,
                Action::NextEmotes,
            );
        }
    }
}
