//! What the mouse does over the shot's picture, the handles on it, and the view at chat size.

use egui::{Color32, PointerButton, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use glam::{Vec2, Vec3};

use super::pass::{Pass, wheel};
use super::pictures::Pictures;
use super::stage::{Stage, nearest};
use super::style::{ACCENT, CHAT_GROUNDS, CURVES, GOOD, PANEL, SHOT_EDGE};
use crate::base::{Image, Result};
use crate::overlay::Overlaid;
use crate::preview::action::{Action, PreviewMode};
use crate::preview::edit::{Edit, Grip, Handle};
use crate::preview::state::{CurrentView, PreviewState};
use crate::render::render;
use crate::scene::ActorJoint;

const DEGREES_A_PIXEL: f32 = 0.4;
const ZOOM_A_NOTCH: f32 = 1.12;
/// A drag of the pelvis that strays less than this share sideways goes straight up or down.
const PLUMB: f32 = 0.25;
/// An emoji within a line, one by itself, and a sticker.
const CHAT_SIZES: [usize; 3] = [22, 48, 128];

#[derive(Clone, Copy)]
enum Drag {
    Orbit,
    Pan,
    /// The handle, with its point and the mouse's when it was taken.
    Handle {
        handle: Handle,
        from: Vec3,
        mouse: Pos2,
        twists: bool,
    },
}

#[derive(Default)]
pub struct Viewport {
    drag: Option<Drag>,
    /// At a revision of the state.
    chat: Option<(u64, [Image; 3])>,
    pictures: Pictures,
}

impl Viewport {
    pub fn show(&mut self, ui: &mut Ui, pass: &mut Pass, area: Rect, names_joints: bool) {
        let state = pass.state;
        let response = ui.interact(area, ui.id().with("viewport"), Sense::drag());
        let Some(view) = state.view() else { return };
        let stage = Stage::new(area, view.camera, view.shot.output());
        let painter = ui.painter_at(area);
        if !state.has_own_view() && state.performance.is_none() || state.shows_export {
            painter.rect_stroke(stage.picture, 0, Stroke::new(1.0, SHOT_EDGE), StrokeKind::Outside);
        }
        let are_shown = state.mode() == PreviewMode::Pose || state.shows_curves() || names_joints;
        let handles = if are_shown { Handle::all(view.shot, view.time) } else { Vec::new() };
        let placed = |handle: Handle| Some((handle, stage.pixel(handle.position(view.shot, &view.shot_state))?));
        let handles: Vec<_> = handles.into_iter().filter_map(placed).collect();
        let hovered = nearest(&handles, response.hover_pos().filter(|_| self.drag.is_none())).map(|near| near.0);
        for &(handle, at) in &handles {
            let rig = view.shot.actors()[handle.actor].rig();
            let (radius, color) = match handle.grip {
                Grip::Ik(..) => (5.5, CURVES[2]),
                Grip::Body => (6.0, GOOD),
                _ if handle.limb(rig).is_some() => (5.0, ACCENT),
                _ => (3.5, Color32::WHITE),
            };
            painter.circle(at, radius + 2.0 * f32::from(Some(handle) == hovered), color, Stroke::new(1.5, PANEL));
            pass.place(format!("handle {}", handle.name(rig)), at);
            pass.tips.extend((Some(handle) == hovered).then(|| handle.name(rig)));
        }
        let pointed = |ActorJoint { actor, joint }| placed(Handle { actor, grip: Grip::Joint(joint) });
        if let Some((_, at)) = pass.pointed.and_then(pointed) {
            painter.circle_stroke(at, 11.0, Stroke::new(3.0, ACCENT));
        }
        if state.shows_chat {
            self.chat(ui, state, &view, area);
        }
        if response.hovered() && wheel(ui) != 0.0 {
            pass.act(Action::Zoom(libm::powf(ZOOM_A_NOTCH, wheel(ui))));
        }
        if response.drag_started() {
            self.drag = press(ui, pass, &response, &view, hovered);
        } else if let Some(drag) = self.drag.filter(|_| response.drag_delta() != egui::Vec2::ZERO) {
            let pulled = pull(drag, &response, &view, &stage);
            pass.act(pulled.unwrap_or_else(|error| Action::Say(error.to_string())));
        }
        self.drag = self.drag.filter(|_| response.dragged());
    }

    /// The shot as it will be posted, with no overlays.
    fn chat(&mut self, ui: &Ui, state: &PreviewState, view: &CurrentView, area: Rect) {
        if self.chat.as_ref().is_none_or(|chat| chat.0 != state.revision) {
            let frame = Overlaid::new(view.shot).frame_from(view.camera, view.shot_state.clone(), view.time);
            let pictures = |frame| CHAT_SIZES.map(|side| render(&frame, view.shot.output().size_within(side)));
            self.chat = frame.ok().map(|frame| (state.revision, pictures(frame)));
        }
        let Some((_, pictures)) = &self.chat else { return };
        let size =
            vec2(CHAT_SIZES.iter().map(|&side| side as f32 + 10.0).sum::<f32>() + 10.0, CHAT_SIZES[2] as f32 + 16.0);
        for (row, ground) in (1u8..).zip(CHAT_GROUNDS.into_iter().rev()) {
            let card =
                Rect::from_min_size(area.left_bottom() + vec2(12.0, -4.0 - f32::from(row) * (size.y + 8.0)), size);
            if !area.contains_rect(card) {
                continue;
            }
            ui.painter().rect_filled(card, 8, ground);
            let mut left = card.left() + 10.0;
            for (side, picture) in CHAT_SIZES.into_iter().zip(pictures) {
                self.pictures.paint(ui, &side.to_string(), picture, pos2(left + side as f32 / 2.0, card.center().y));
                left += side as f32 + 10.0;
            }
        }
    }
}

fn press(ui: &Ui, pass: &mut Pass, response: &Response, view: &CurrentView, hovered: Option<Handle>) -> Option<Drag> {
    let modifiers = ui.input(|input| input.modifiers);
    if modifiers.shift || !response.drag_started_by(PointerButton::Primary) {
        return Some(Drag::Pan);
    }
    let Some(handle) = hovered else { return Some(Drag::Orbit) };
    let rig = view.shot.actors()[handle.actor].rig();
    let (pivot, is_posing) = (handle.pivot(rig), pass.state.mode() == PreviewMode::Pose);
    let own = if let Grip::Joint(joint) = handle.grip { Some(joint) } else { pivot };
    pass.act(Action::Choose(handle.actor, if is_posing || handle.limb(rig).is_some() { pivot } else { own }));
    pass.actions.extend((handle.grip == Grip::Body).then(|| Action::Row(Some("body".to_owned()))));
    if !is_posing {
        return None;
    }
    let is_solved = view.shot.world().constraints.iks.iter().any(|ik| {
        ik.actor == handle.actor
            && ik.spec.weight_at(view.time) >= 1.0
            && pivot.is_some_and(|pivot| pivot != ik.spec.end() && ik.spec.joints.contains(&pivot))
    });
    if is_solved {
        pass.act(Action::Say("IK places this joint on this frame; move its target".to_owned()));
        return None;
    }
    pass.act(Action::BeginPosing);
    let from = handle.position(view.shot, &view.shot.state(pass.state.pose_time()));
    Some(Drag::Handle { handle, from, mouse: response.interact_pointer_pos()?, twists: modifiers.ctrl })
}

fn pull(drag: Drag, response: &Response, view: &CurrentView, stage: &Stage) -> Result<Action> {
    let (step, at) = (response.drag_delta(), response.interact_pointer_pos().unwrap_or_default());
    let Drag::Handle { handle, from, mouse, twists } = drag else {
        return Ok(match drag {
            Drag::Orbit => Action::Orbit(Vec2::new(-step.x, step.y) * DEGREES_A_PIXEL),
            _ => Action::Pan(stage.seen(at) - stage.seen(at - step)),
        });
    };
    // A save may have taken away what was held.
    if !Handle::all(view.shot, view.time).contains(&handle) {
        return Ok(Action::Drop);
    }
    let pixels = at - mouse;
    let goal = match handle.grip {
        Grip::Ik(chain, field) => {
            return Ok(Action::Drag(Edit::IkPoint { chain, field, time: view.time, point: stage.moved(from, pixels) }));
        }
        _ if twists => return Ok(Action::Posture(handle.twist(view.shot, view.time, pixels.x))),
        Grip::Body => body_goal(stage, from, pixels),
        _ => stage.moved(from, pixels),
    };
    handle.reach(view.shot, view.time, goal).map(Action::Posture)
}

/// Up the picture is straight up for the pelvis, unless it is seen from above or below.
fn body_goal(stage: &Stage, from: Vec3, pixels: egui::Vec2) -> Vec3 {
    let upright = (stage.camera.rotation * Vec3::Y).y;
    if upright < 0.5 {
        return stage.moved(from, pixels);
    }
    let across = if pixels.x.abs() < PLUMB * pixels.y.abs() { 0.0 } else { pixels.x };
    let rise = (stage.moved(from, vec2(0.0, pixels.y)) - from).y / (upright * upright);
    stage.moved(from, vec2(across, 0.0)) + Vec3::Y * rise
}
