//! What is laid over the rest: the error, passing notices, tips and the help.

use super::framebuffer::ScreenRect;
use super::text::Face;
use super::{ACCENT, ALARM, Control, DIM, HOVERED, PANEL, Screen, TEXT};
use crate::preview::action::{Action, HELP};
use crate::preview::state::PreviewState;

const LINE: i32 = 18;
const MOST_ERROR_LINES: usize = 10;

impl Screen {
    pub(super) fn notices(&mut self, state: &PreviewState, area: ScreenRect) {
        let mut room = area.inset(12, 12);
        if let Some(error) = &state.error {
            let mut lines = self.lettering.wrap(&error.to_string(), Face::Code, room.width - 32);
            lines.truncate(MOST_ERROR_LINES);
            let mut card = room.cut_top(lines.len() as i32 * LINE + 20);
            self.framebuffer.rounded(card, 6, PANEL);
            self.framebuffer.rounded(card.cut_left(20).inset(8, 10), 2, ALARM);
            self.lines(card.inset(0, 10), &lines, Face::Code);
        } else if state.project.is_none() {
            self.centered(area, "Loading…", Face::Title, HOVERED);
        }
        if let Some((text, _)) = &state.notice {
            let (lines, width, height) = self.paragraph(text, room.width);
            let card = room.cut_bottom(height).centered(width, height);
            self.framebuffer.rounded(card, 6, PANEL);
            self.lines(card.inset(10, 6), &lines, Face::Body);
        }
    }

    /// Text broken into lines, and the size of a card that holds them.
    fn paragraph(&mut self, text: &str, widest: i32) -> (Vec<String>, i32, i32) {
        let lines = self.lettering.wrap(text, Face::Body, widest - 20);
        let width = lines.iter().map(|line| self.lettering.width(line, Face::Body)).max().unwrap_or(0);
        let height = lines.len() as i32 * LINE + 12;
        (lines, (width + 20).min(widest), height)
    }

    fn lines(&mut self, mut area: ScreenRect, lines: &[String], face: Face) {
        for line in lines {
            self.text(area.cut_top(LINE), line, face, TEXT);
        }
    }

    pub(super) fn show_tip(&mut self) {
        let Some(text) = self.tip.take() else { return };
        let (lines, width, height) = self.paragraph(&text, self.framebuffer.whole.width.min(440));
        let x = (self.mouse.x as i32 - width / 2).min(self.framebuffer.whole.width - width).max(0);
        let card = ScreenRect::new(x, self.mouse.y as i32 - height - 12, width, height);
        self.framebuffer.rounded(card, 6, HOVERED);
        self.lines(card.inset(10, 6), &lines, Face::Body);
    }

    pub(super) fn help(&mut self) {
        let whole = self.framebuffer.whole;
        self.framebuffer.paint(whole, 0, |_, _| 110);
        self.control(whole, Control::Button(Action::Help));
        let card = whole.centered(whole.width.min(680), 400);
        self.framebuffer.rounded(card, 10, PANEL);
        let mut room = card.inset(28, 20);
        for pair in HELP.chunks(2) {
            let mut band = room.cut_top(56 + 22 * pair[0].1.len() as i32);
            let width = band.width / 2;
            for (title, entries) in pair {
                let mut column = band.cut_left(width);
                self.text(column.cut_top(34), title, Face::Title, TEXT);
                for (keys, meaning) in *entries {
                    let mut row = column.cut_top(22);
                    self.text(row.cut_left(118), keys, Face::Code, ACCENT);
                    self.text(row, meaning, Face::Body, DIM);
                }
            }
        }
    }
}
