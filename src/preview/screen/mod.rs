//! Draws the preview's state, and notes as it goes what each part of the window does when it is pressed.

mod framebuffer;
mod notices;
mod params;
mod sidebar;
mod text;
mod timeline;
mod viewport;

use framebuffer::Framebuffer;
pub use framebuffer::ScreenRect;
use glam::Vec2;
pub use params::Slider;
use text::{Face, Lettering};
pub use viewport::Projection;

use super::action::{Action, PreviewMode};
use super::state::PreviewState;
use crate::base::Result;

const PANEL: u32 = 0x1f1d26;
const RAISED: u32 = 0x2f2c3a;
const HOVERED: u32 = 0x3f3b4e;
const TEXT: u32 = 0xece9f4;
const DIM: u32 = 0x9a94ab;
const ACCENT: u32 = 0xffb454;
const ALARM: u32 = 0xff5c72;
/// What shows through a clear background: light, since outlines are dark.
const BACKDROP: u32 = 0xe9e6f0;
const SIDEBAR_WIDTH: i32 = 216;
/// In a window narrower than this, the picture gets the sidebar's room.
const NARROW: i32 = 560;

/// What pressing on part of the window starts.
#[derive(Clone)]
pub enum Control {
    Button(Action),
    Slider(Slider),
    /// The part of the timeline that time runs across.
    Scrub(ScreenRect),
    Viewport(Projection),
    Sidebar,
}

pub struct Screen {
    framebuffer: Framebuffer,
    lettering: Lettering,
    pub mouse: Vec2,
    /// Later ones lie on top.
    controls: Vec<(ScreenRect, Control)>,
    /// Pixels by which the sidebar is scrolled.
    pub scroll: i32,
    /// What to say about the thing under the mouse.
    tip: Option<String>,
}

impl Screen {
    pub fn new() -> Result<Self> {
        let framebuffer = Framebuffer::default();
        let lettering = Lettering::new()?;
        Ok(Self { framebuffer, lettering, mouse: Vec2::NEG_ONE, controls: Vec::new(), scroll: 0, tip: None })
    }

    pub fn pixels(&self) -> &[u32] {
        &self.framebuffer.pixels
    }

    /// The controls under the mouse, the topmost first.
    pub fn under_mouse(&self) -> impl Iterator<Item = &Control> {
        self.controls.iter().rev().filter(|control| control.0.contains(self.mouse)).map(|control| &control.1)
    }

    pub fn draw(&mut self, state: &PreviewState, (width, height): (usize, usize)) {
        self.framebuffer.resize(width, height);
        self.controls.clear();
        let mut rest = self.framebuffer.whole;
        let bar = rest.cut_top(40);
        let timeline = rest.cut_bottom(timeline::height(state));
        let sidebar = rest.cut_right(if rest.width < NARROW { 0 } else { SIDEBAR_WIDTH });
        self.part(rest, |screen| screen.viewport(state, rest));
        self.part(rest, |screen| screen.notices(state, rest));
        self.part(bar, |screen| screen.bar(state, bar));
        self.part(sidebar, |screen| screen.sidebar(state, sidebar));
        self.part(timeline, |screen| screen.timeline(state, timeline));
        if state.shows_help {
            self.help();
        }
        self.show_tip();
    }

    fn part(&mut self, area: ScreenRect, draw: impl FnOnce(&mut Self)) {
        let outer = self.framebuffer.clip();
        self.framebuffer.set_clip(area.within(outer));
        draw(self);
        self.framebuffer.set_clip(outer);
    }

    fn bar(&mut self, state: &PreviewState, area: ScreenRect) {
        self.framebuffer.fill(area, PANEL);
        let mut row = area.inset(12, 7);
        for (label, action) in [("Help", Action::Help), ("Export", Action::Export)] {
            self.button(row.cut_right(64), label, false, action);
            row.cut_right(6);
        }
        row.cut_right(66);
        for (label, mode) in
            [("Pose", PreviewMode::Pose), ("Perform", PreviewMode::Perform), ("View", PreviewMode::View)]
        {
            self.button(row.cut_right(72), label, mode == state.mode(), Action::Mode(mode));
            row.cut_right(4);
        }
        self.framebuffer.disc(row.cut_left(10).center(), 4.0, if state.error.is_some() { ALARM } else { 0x3ecf8e });
        row.cut_left(8);
        let name = state.setup.file.file_name().unwrap_or_default().to_string_lossy();
        self.words(&mut row, &name, Face::Title, TEXT);
        if let Some(shot) = state.shot() {
            self.words(&mut row, &format!("   {}", shot.name()), Face::Body, DIM);
        }
    }

    fn text(&mut self, area: ScreenRect, text: &str, face: Face, color: u32) {
        self.lettering.draw(&mut self.framebuffer, area, text, face, color);
    }

    /// Text that takes its width off the left of a row.
    fn words(&mut self, row: &mut ScreenRect, text: &str, face: Face, color: u32) {
        let width = self.lettering.width(text, face).min(row.width);
        self.text(row.cut_left(width), text, face, color);
    }

    fn centered(&mut self, area: ScreenRect, text: &str, face: Face, color: u32) {
        let width = self.lettering.width(text, face).min(area.width);
        self.text(area.centered(width, area.height), text, face, color);
    }

    /// Returns whether the mouse is over it.
    fn control(&mut self, area: ScreenRect, control: Control) -> bool {
        let area = area.within(self.framebuffer.clip());
        self.controls.push((area, control));
        area.contains(self.mouse)
    }

    fn button(&mut self, area: ScreenRect, label: &str, is_on: bool, action: Action) {
        let ground = if self.control(area, Control::Button(action)) { HOVERED } else { RAISED };
        self.framebuffer.rounded(area, 5, if is_on { ACCENT } else { ground });
        self.centered(area.inset(3, 0), label, Face::Body, if is_on { PANEL } else { TEXT });
    }
}

fn packed(color: crate::base::Color) -> u32 {
    u32::from_be_bytes(color.to_bytes()) >> 8
}
