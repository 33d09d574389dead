//! Draws the preview's state, and turns what the mouse does into actions.
//!
//! The panels are egui's, drawn on the CPU over the shot's picture. They are laid out for each event, which is quick, and
//! painted only when a picture is due.

mod backdrop;
mod bar;
mod export_panel;
mod notices;
mod outliner;
mod params;
mod pass;
mod pictures;
mod pose_panel;
mod rig_stage;
mod sidebar;
mod stage;
mod style;
mod timeline;
mod viewport;

use std::time::Instant;

use backdrop::Backdrop;
use egui::epaint::ClippedShape;
use egui::{Context, Event, Modifiers, Pos2, RawInput, Rect, TexturesDelta, Ui, vec2};
use egui_software_backend::{BufferMutRef, ColorFieldOrder, EguiSoftwareRender};
use pass::Pass;
use pictures::Pictures;
use rig_stage::RigStage;
use sidebar::Sidebar;
use stage::Stage;
use timeline::Timeline;
use viewport::Viewport;

use super::action::Action;
use super::state::PreviewState;

const BAR_HEIGHT: f32 = 40.0;
const SIDEBAR_WIDTH: f32 = 216.0;
/// In a window narrower than this, the sidebar shows only when it is asked for.
const NARROW: f32 = 640.0;

/// What the panels remember from one run to the next.
#[derive(Default)]
struct Panels {
    sidebar: Sidebar,
    wants_sidebar: bool,
    timeline: Timeline,
    viewport: Viewport,
    rig_stage: RigStage,
    pictures: Pictures,
    /// Where the shot goes, and the figure that is being rigged.
    shot_area: Option<Rect>,
    rig_view: Option<Stage>,
}

pub struct Screen {
    context: Context,
    renderer: EguiSoftwareRender,
    started: Instant,
    /// In pixels, and the pixels in a point. The panels are laid out in points.
    size: (usize, usize),
    density: f32,
    panels: Panels,
    /// What the runs since the last picture have left to paint.
    shapes: Vec<ClippedShape>,
    textures: TexturesDelta,
    backdrop: Backdrop,
    pixels: Vec<u32>,
    pub places: Vec<(String, Pos2)>,
    pub tip: Option<String>,
}

impl Panels {
    fn show(&mut self, ui: &mut Ui, pass: &mut Pass, whole: Rect) {
        let (bar, rest) = whole.split_top_bottom_at_y(BAR_HEIGHT);
        let (middle, timeline) =
            rest.split_top_bottom_at_y((rest.bottom() - timeline::height(pass.state, rest.height())).round());
        let is_narrow = whole.width() < NARROW;
        let width = if is_narrow && !self.wants_sidebar { 0.0 } else { SIDEBAR_WIDTH.min(whole.width()) };
        let (stage, sidebar) = middle.split_left_right_at_x(middle.right() - width);
        bar::show(ui, pass, bar, is_narrow.then_some(&mut self.wants_sidebar));
        if sidebar.is_positive() {
            self.sidebar.show(ui, pass, sidebar, &mut self.pictures);
        }
        self.timeline.show(ui, pass, timeline);
        (self.shot_area, self.rig_view) = (stage.is_positive().then_some(stage), None);
        if let Some(view) = pass.state.rig_view().filter(|_| stage.height() > 0.0 && stage.width() > 4.0) {
            let (left, right) = stage.split_left_right_at_x((0.55 * stage.width()).round());
            (self.shot_area, self.rig_view) = (Some(right), Some(self.rig_stage.show(ui, pass, view, left)));
        }
        if let Some(area) = self.shot_area {
            self.viewport.show(ui, pass, area, self.sidebar.shows_outliner);
        }
        export_panel::show(ui, pass, middle);
        notices::show(ui, pass, stage);
        // A field that was typed in has no release to end its change.
        if ui.input(|input| input.pointer.any_released() || input.key_pressed(egui::Key::Enter)) {
            pass.act(Action::Drop);
        }
    }
}

impl Screen {
    pub fn new() -> Self {
        let context = Context::default();
        style::apply(&context);
        Self {
            context,
            // Nearly every picture differs from the last somewhere, and then its cache costs more than it saves.
            renderer: EguiSoftwareRender::new(ColorFieldOrder::Bgra).with_caching(false),
            started: Instant::now(),
            size: (0, 0),
            density: 1.0,
            panels: Panels::default(),
            shapes: Vec::new(),
            textures: TexturesDelta::default(),
            backdrop: Backdrop::default(),
            pixels: Vec::new(),
            places: Vec::new(),
            tip: None,
        }
    }

    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// A field that is typed in takes every key, and an open list takes the one that closes it.
    pub fn takes(&self, key: Option<egui::Key>) -> bool {
        self.context.text_edit_focused() || key == Some(egui::Key::Escape) && self.context.any_popup_open()
    }

    /// Runs the panels once, and does what they ask for. Returns whether they asked for anything.
    pub fn respond(&mut self, state: &mut PreviewState, event: Option<Event>, modifiers: Modifiers) -> bool {
        let whole = Rect::from_min_size(Pos2::ZERO, vec2(self.size.0 as f32, self.size.1 as f32) / self.density);
        let mut input = RawInput {
            screen_rect: Some(whole),
            time: Some(self.started.elapsed().as_secs_f64()),
            events: event.into_iter().collect(),
            modifiers,
            ..RawInput::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(self.density);
        let mut actions = Vec::new();
        let output = self.context.run_ui(input, |ui| {
            let mut pass = Pass::new(state);
            self.panels.show(ui, &mut pass, whole);
            actions.append(&mut pass.actions);
            (self.places, self.tip) = (pass.places, (!pass.tips.is_empty()).then(|| pass.tips.join("\n")));
        });
        self.shapes = output.shapes;
        self.textures.append(output.textures_delta);
        let has_asked = !actions.is_empty();
        actions.into_iter().for_each(|action| state.attempt(|state| state.act(action)));
        has_asked
    }

    /// Returns whether another picture should follow.
    pub fn draw(&mut self, state: &mut PreviewState, size: (usize, usize), density: f32, modifiers: Modifiers) -> bool {
        (self.size, self.density) = (size, density);
        let has_asked = self.respond(state, None, modifiers);
        self.backdrop.update(state, size, density, self.panels.shot_area, self.panels.rig_view);
        self.pixels.clone_from(&self.backdrop.pixels);
        if size.0 * size.1 > 0 {
            let jobs = self.context.tessellate(std::mem::take(&mut self.shapes), density);
            let mut buffer = BufferMutRef::new(bytemuck::cast_slice_mut(&mut self.pixels), size.0, size.1);
            self.renderer.render(&mut buffer, &jobs, &std::mem::take(&mut self.textures), density);
        }
        has_asked || self.context.has_requested_repaint()
    }
}
