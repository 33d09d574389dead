//! The side panel: what the mode offers, parameters, overlays and shots; or the outliner.

use egui::{Align, Align2, Layout, Rect, RichText, ScrollArea, Sense, TextEdit, Ui, pos2, vec2};

use super::outliner::{self, is_found};
use super::pass::{Pass, heading, within};
use super::pictures::Pictures;
use super::style::{ACCENT, BACKDROP, CODE, DIM, HOVERED, RAISED, SMALL, TEXT};
use super::{params, pose_panel};
use crate::preview::action::{Action, DIGITS, OVERLAY_KEYS, PreviewMode};
use crate::preview::background::{ICON, POSTER};
use crate::preview::performance::Performance;
use crate::scene::OVERLAYS;

const POSTERS_ACROSS: usize = 3;
const TAKES_HEIGHT: f32 = 96.0;
/// Fewer shots than this need no search.
const MANY_SHOTS: usize = 7;

#[derive(Default)]
pub struct Sidebar {
    pub shows_outliner: bool,
    /// Among the shots, and in the outliner.
    searches: [String; 2],
}

fn search_field(ui: &mut Ui, pass: &mut Pass, text: &mut String) {
    let response = ui.add(TextEdit::singleline(text).hint_text("search").desired_width(f32::INFINITY));
    pass.named(ui, "search", &response);
}

impl Sidebar {
    pub fn show(&mut self, ui: &mut Ui, pass: &mut Pass, area: Rect, pictures: &mut Pictures) {
        let inner = area.with_min_x(area.left() + 12.0).with_max_x(area.right() - 2.0);
        within(ui, "sidebar", inner, Layout::top_down(Align::Min), |ui| {
            ui.horizontal(|ui| {
                self.shows_outliner &= !pass.is_clicked(ui, "Controls", !self.shows_outliner);
                self.shows_outliner |= pass.is_clicked(ui, "Outliner", self.shows_outliner);
            });
            ScrollArea::vertical().id_salt(self.shows_outliner).auto_shrink(false).min_scrolled_height(0.0).show(
                ui,
                |ui| {
                    ui.set_width((inner.width() - 10.0).max(0.0));
                    if self.shows_outliner {
                        search_field(ui, pass, &mut self.searches[1]);
                        outliner::show(ui, pass, &self.searches[1]);
                    } else {
                        self.controls(ui, pass, pictures);
                    }
                },
            );
        });
    }

    fn controls(&mut self, ui: &mut Ui, pass: &mut Pass, pictures: &mut Pictures) {
        let state = pass.state;
        let Some(project) = &state.project else { return };
        match (&state.performance, state.mode()) {
            (Some(performance), _) => performing(ui, pass, performance, pictures),
            (_, PreviewMode::Pose) => pose_panel::show(ui, pass),
            _ => {}
        }
        if !project.params.is_empty() {
            heading(ui, "Parameters");
            project.params.iter().for_each(|param| params::show(ui, pass, project, param));
        }
        if state.rig_view().is_some() {
            self.shots(ui, pass, pictures);
            heading(ui, "Layers");
            state.subject().into_iter().for_each(|subject| outliner::parts(ui, pass, subject.actor(), ""));
        } else if state.performance.is_none() {
            overlays(ui, pass);
            self.shots(ui, pass, pictures);
        }
    }

    fn shots(&mut self, ui: &mut Ui, pass: &mut Pass, pictures: &mut Pictures) {
        let state = pass.state;
        let all = state.project.as_ref().map_or(&[][..], |project| &project.shots);
        heading(ui, "Shots");
        let search = &mut self.searches[0];
        if all.len() >= MANY_SHOTS {
            search_field(ui, pass, search)
        } else {
            search.clear()
        }
        let found: Vec<_> = all.iter().enumerate().filter(|(_, shot)| is_found(shot.name(), search)).collect();
        let (side, width) = (POSTER as f32, (ui.available_width() / POSTERS_ACROSS as f32).floor());
        for row in found.chunks(POSTERS_ACROSS) {
            let (_, strip) = ui.allocate_space(vec2(ui.available_width(), side + 22.0));
            for (column, &(index, shot)) in row.iter().enumerate().filter(|_| ui.is_rect_visible(strip)) {
                let cell =
                    Rect::from_min_size(strip.min + vec2(column as f32 * width, 0.0), vec2(width, strip.height()));
                let response = ui.interact(cell, ui.id().with(("shot", index)), Sense::click());
                let is_shown = index == state.shot_index();
                let poster =
                    Rect::from_center_size(pos2(cell.center().x, cell.top() + side / 2.0 + 2.0), vec2(side, side));
                if is_shown || response.hovered() {
                    ui.painter().rect_filled(poster.expand(2.0), 6, if is_shown { ACCENT } else { DIM });
                }
                ui.painter().rect_filled(poster, 4, BACKDROP);
                if let Some(image) = state.background.posters.get(shot.name()) {
                    pictures.paint(ui, &format!("shot {}", shot.name()), image, poster.center());
                }
                let mut name = egui::text::LayoutJob::simple_singleline(
                    shot.name().to_owned(),
                    SMALL,
                    if is_shown { TEXT } else { DIM },
                );
                name.wrap = egui::text::TextWrapping::truncate_at_width(width - 2.0);
                let name = ui.painter().layout_job(name);
                if name.elided {
                    pass.tip(&response, shot.name());
                }
                ui.painter().galley(Align2::CENTER_BOTTOM.align_size_within_rect(name.size(), cell).min, name, TEXT);
                if pass.named(ui, &format!("shot {}", shot.name()), &response) {
                    pass.act(Action::Shot(index));
                }
            }
        }
    }
}

fn overlays(ui: &mut Ui, pass: &mut Pass) {
    let state = pass.state;
    let (whole, half) = (ui.available_width(), (ui.available_width() / 2.0 - 2.0).floor());
    heading(ui, "Overlays");
    for pair in OVERLAY_KEYS.chunks(2) {
        ui.horizontal(|ui| {
            for &(key, overlay) in pair {
                let name = OVERLAYS.iter().find(|named| named.1 == overlay).map_or("", |named| named.0);
                pass.chip(
                    ui,
                    half,
                    (name, &format!("{key:?}")),
                    state.overlays.contains(&overlay),
                    Action::Overlay(overlay),
                );
            }
        });
    }
    ui.horizontal(|ui| {
        pass.chip(ui, half, ("chat size", "C"), state.shows_chat, Action::Chat);
        pass.chip(ui, half, ("pin", "Y"), state.pinned.is_some(), Action::Pin);
    });
    if state.has_own_view() {
        heading(ui, "Camera");
        pass.chip(ui, whole, ("keep this view", "V"), false, Action::KeepView);
        pass.chip(ui, whole, ("back to the shot's", "0"), false, Action::View(None));
    }
}

fn performing(ui: &mut Ui, pass: &mut Pass, performance: &Performance, pictures: &mut Pictures) {
    let (state, width) = (pass.state, ui.available_width());
    heading(
        ui,
        if performance.has_machine() { "Hold a state's digit; A and D turn" } else { "W A S D to walk, Shift to run" },
    );
    let record = match performance.is_live() {
        false => "punch in here",
        true if state.is_recording() => "stop and save",
        true => "record",
    };
    pass.chip(ui, width, (record, "R"), state.is_recording(), Action::Record);
    pass.chip(ui, width, ("new take", "N"), false, Action::NewTake);
    if !performance.takes.is_empty() {
        heading(ui, "Takes");
        ScrollArea::vertical().id_salt("takes").max_height(TAKES_HEIGHT).show(ui, |ui| takes(ui, pass, performance));
    }
    if !performance.emotes.is_empty() {
        heading(ui, if performance.has_machine() { "States and emotes" } else { "Emotes" });
        emotes(ui, pass, performance, pictures);
    }
}

/// The latest first.
fn takes(ui: &mut Ui, pass: &mut Pass, performance: &Performance) {
    for path in performance.takes.iter().rev() {
        let is_shown = !performance.is_live() && performance.take.as_ref().is_some_and(|take| take.1 == *path);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        pass.chip(ui, ui.available_width(), (&name, ""), is_shown, Action::Take(path.clone()));
    }
}

fn emotes(ui: &mut Ui, pass: &mut Pass, performance: &Performance, pictures: &mut Pictures) {
    let (state, width, side) = (pass.state, ui.available_width(), ICON as f32);
    let playing = performance.sample(state.time()).and_then(|sample| sample.emotes.last());
    let page = performance.emotes.iter().enumerate().skip(performance.first_emote).take(DIGITS.len());
    for (digit, (index, (name, _))) in (1..).zip(page) {
        let (row, response) = ui.allocate_exact_size(vec2(width, side), Sense::click());
        let (icon, words) = row.split_left_right_at_x(row.left() + side);
        let (painter, words) = (ui.painter(), words.shrink2(vec2(8.0, 4.0)));
        painter.rect_filled(row, 5, if response.hovered() { HOVERED } else { RAISED });
        painter.rect_filled(icon, 5, BACKDROP);
        if let Some(image) = state.background.icons.get(name) {
            pictures.paint(ui, &format!("emote {name}"), image, icon.center());
        }
        if let Some(playing) = playing.filter(|playing| playing.name == *name) {
            let done = vec2(words.width() * playing.progress.clamp(0.0, 1.0), 2.0);
            painter.rect_filled(Rect::from_min_size(words.left_bottom(), done), 0, ACCENT);
        }
        painter.text(words.right_center(), Align2::RIGHT_CENTER, digit, CODE, ACCENT);
        let label = egui::Label::new(RichText::new(name)).truncate();
        within(ui, name, words.with_max_x(words.right() - 12.0), Layout::left_to_right(Align::Center), |ui| {
            ui.add(label)
        });
        if pass.named(ui, &format!("emote {name}"), &response) {
            pass.act(Action::Emote(index));
        }
    }
    if performance.emotes.len() > DIGITS.len() {
        let [page, pages] =
            [performance.first_emote + 1, performance.emotes.len()].map(|count| count.div_ceil(DIGITS.len()));
        pass.chip(ui, width, (&format!("more ({page} of {pages})"), "Tab"), false, Action::NextEmotes);
    }
}
