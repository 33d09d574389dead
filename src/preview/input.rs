//! Keys and the mouse, turned into changes to the state.

use glam::{Vec2, Vec3};
use minifb::Key;

use super::action::{Action, DIGITS};
use super::handles::JointHandle;
use super::screen::{Control, Projection, Screen, ScreenRect, Slider};
use super::state::PreviewState;
use crate::base::{Result, bail};
use crate::motion::gait::Intent;
use crate::motion::take::RATE;
use crate::rig::JointId;

const DEGREES_A_PIXEL: f32 = 0.4;
const ZOOM_A_NOTCH: f32 = 1.12;
const PIXELS_A_NOTCH: f32 = 40.0;

pub enum KeyEvent {
    Key(Key, bool),
    Letter(char),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mouse {
    pub at: Vec2,
    pub left: bool,
    /// The right button or the middle one.
    pub other: bool,
    /// Notches away from the user.
    pub wheel: f32,
}

enum MouseDrag {
    Orbit,
    Pan(Projection),
    Scrub(ScreenRect),
    Slide(Slider),
    /// The handle, the joint that it turns, and where it was taken hold of, in the shot and from the mouse.
    Pose {
        handle: JointHandle,
        pivot: JointId,
        from: Vec3,
        slip: Vec2,
        projection: Projection,
        load: u64,
    },
}

#[derive(Default)]
pub struct InputState {
    held: Vec<Key>,
    mouse: Mouse,
    drag: Option<MouseDrag>,
}

impl InputState {
    fn holds(&self, keys: &[Key]) -> bool {
        keys.iter().any(|key| self.held.contains(key))
    }

    fn shift(&self) -> bool {
        self.holds(&[Key::LeftShift, Key::RightShift])
    }

    /// Keys that are let go while another window has the keyboard are never heard of.
    pub fn release_keys(&mut self) {
        self.held.clear();
    }

    /// Lets time pass with the keys as they are. Returns whether the picture has changed.
    pub fn advance(&self, seconds: f64, state: &mut PreviewState) -> bool {
        let axis = |more, less| f32::from(self.holds(&[more])) - f32::from(self.holds(&[less]));
        let intent = Intent { forward: axis(Key::W, Key::S), turn: axis(Key::A, Key::D), run: self.shift() };
        // A tick at a time, so that a held digit does not lapse while a slow picture is drawn.
        let ticks = (seconds * RATE).ceil().max(1.0);
        let mut has_changed = false;
        for _ in 0..ticks as usize {
            if let Some(performance) = &mut state.performance {
                for (digit, key) in DIGITS.into_iter().enumerate() {
                    if self.holds(&[key]) {
                        performance.hold(digit);
                    }
                }
            }
            has_changed |= state.advance(seconds / ticks, intent);
        }
        has_changed
    }

    pub fn key_event(&mut self, key_event: KeyEvent, state: &mut PreviewState) -> Result<()> {
        let key = match (key_event, &mut state.typing) {
            (KeyEvent::Key(key, false), _) => {
                self.held.retain(|held| *held != key);
                return Ok(());
            }
            (KeyEvent::Key(key, true), None) => key,
            (KeyEvent::Key(Key::Enter | Key::NumPadEnter, true), typing) => {
                return typing.take().map_or(Ok(()), |(name, text)| state.act(Action::Set(name, text)));
            }
            (key_event, typing) => {
                match (key_event, typing.as_mut()) {
                    (KeyEvent::Key(Key::Escape, _), _) => *typing = None,
                    (KeyEvent::Key(Key::Backspace, _), Some((_, text))) => _ = text.pop(),
                    (KeyEvent::Letter(letter), Some((_, text))) if !letter.is_control() => text.push(letter),
                    _ => {}
                }
                return Ok(());
            }
        };
        let is_repeat = self.holds(&[key]);
        if !is_repeat {
            self.held.push(key);
        }
        let control = self.holds(&[Key::LeftCtrl, Key::RightCtrl, Key::LeftSuper, Key::RightSuper]);
        let emotes_from = state.performance.as_ref().map(|performance| performance.first_emote);
        let action =
            Action::of_key(key, self.shift(), control, emotes_from).filter(|action| !is_repeat || action.repeats());
        // Another shot or frame under a handle that is being dragged would get its pose.
        match action {
            Some(action) if !matches!(self.drag, Some(MouseDrag::Pose { .. })) => state.act(action),
            _ => Ok(()),
        }
    }

    pub fn has_moved(&self, mouse: Mouse) -> bool {
        mouse != self.mouse || mouse.wheel != 0.0
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn point(&mut self, mouse: Mouse, state: &mut PreviewState, screen: &mut Screen) -> Result<()> {
        let before = std::mem::replace(&mut self.mouse, mouse);
        screen.mouse = mouse.at;
        if mouse.wheel != 0.0 {
            if screen.under_mouse().any(|control| matches!(control, Control::Sidebar)) {
                screen.scroll = (screen.scroll - (mouse.wheel * PIXELS_A_NOTCH) as i32).max(0);
            } else if screen.under_mouse().any(|control| matches!(control, Control::Viewport(_)))
                && let Some(viewpoint) = state.viewpoint()
            {
                viewpoint.zoom(libm::powf(ZOOM_A_NOTCH, mouse.wheel));
            }
        }
        match (before.left || before.other, mouse.left || mouse.other) {
            (false, true) => screen.under_mouse().next().map_or(Ok(()), |control| self.press(control.clone(), state)),
            (true, is_down) => {
                let dragged = if mouse.at == before.at { Ok(()) } else { self.pull(before.at, state) };
                if is_down { dragged } else { self.release(state) }
            }
            (false, false) => Ok(()),
        }
    }

    fn press(&mut self, control: Control, state: &mut PreviewState) -> Result<()> {
        state.typing = None;
        self.drag = match control {
            Control::Viewport(projection) if self.mouse.other || self.shift() => Some(MouseDrag::Pan(projection)),
            Control::Viewport(projection) => return self.grab(projection, state),
            _ if self.mouse.other => None,
            Control::Button(action) => return state.act(action),
            Control::Slider(slider) => Some(MouseDrag::Slide(slider)),
            Control::Scrub(lanes) => Some(MouseDrag::Scrub(lanes)),
            Control::Sidebar => None,
        };
        if matches!(self.drag, Some(MouseDrag::Slide(_) | MouseDrag::Scrub(_))) {
            self.pull(self.mouse.at, state)
        } else {
            Ok(())
        }
    }

    fn grab(&mut self, projection: Projection, state: &mut PreviewState) -> Result<()> {
        let Some(view) = state.view() else { return Ok(()) };
        let Some(handle) = projection.handle_at(state, &view, self.mouse.at) else {
            self.drag = Some(MouseDrag::Orbit);
            return Ok(());
        };
        let rig = view.shot.actors()[handle.actor].rig();
        let from = handle.position(view.shot, &view.shot_state);
        let slip = view.camera.project(from).unwrap_or_default() - projection.seen(self.mouse.at);
        let pivot = handle.pivot(rig);
        let is_tip = handle.limb(rig).is_some();
        let is_solved = view.shot.world().constraints.iks.iter().any(|ik| {
            ik.actor == handle.actor
                && ik.spec.weight_at(view.time) >= 1.0
                && pivot.is_some_and(|pivot| ik.spec.joints.contains(&pivot))
        });
        let selected = if is_tip || state.is_posing { pivot.unwrap_or(handle.joint) } else { handle.joint };
        state.select(handle.actor, Some(selected));
        if !state.is_posing {
            return Ok(());
        }
        let Some(pivot) = pivot else { bail!("the root has no bone above it to turn") };
        if is_solved {
            bail!("IK places this joint on this frame; move its target in the script");
        }
        state.check_can_store()?;
        state.act(Action::Seek(state.time()))?;
        // The shot's own camera would frame each new pose afresh, and move the figure from under the mouse.
        state.viewpoint();
        self.drag = Some(MouseDrag::Pose { handle, pivot, from, slip, projection, load: state.loads });
        Ok(())
    }

    fn pull(&mut self, before: Vec2, state: &mut PreviewState) -> Result<()> {
        let at = self.mouse.at;
        match &self.drag {
            Some(MouseDrag::Orbit) => {
                if let Some(viewpoint) = state.viewpoint() {
                    viewpoint.orbit((at - before) * Vec2::new(-1.0, 1.0) * DEGREES_A_PIXEL);
                }
            }
            Some(MouseDrag::Pan(projection)) => {
                if let Some(viewpoint) = state.viewpoint() {
                    viewpoint.pan(projection.seen(at) - projection.seen(before));
                }
            }
            Some(MouseDrag::Scrub(lanes)) => {
                state.act(Action::Seek(
                    f64::from((at.x - lanes.x as f32) / lanes.width.max(1) as f32) * state.time_range().length,
                ))?;
            }
            Some(MouseDrag::Slide(slider)) => state.act(slider.drag_to(at))?,
            // After a save, the handle's numbers may mean another joint.
            Some(MouseDrag::Pose { load, .. }) if *load != state.loads => {
                self.drag = None;
                state.posing.posture = None;
            }
            Some(MouseDrag::Pose { handle, pivot, from, slip, projection, .. }) => {
                let Some(view) = state.view() else { return Ok(()) };
                let goal = view.camera.unproject(projection.seen(at) + *slip, *from);
                state.posing.posture = Some(handle.reach(view.shot, view.time, *pivot, goal)?);
            }
            None => {}
        }
        Ok(())
    }

    fn release(&mut self, state: &mut PreviewState) -> Result<()> {
        let (Some(MouseDrag::Pose { .. }), Some(project)) = (self.drag.take(), state.project.clone()) else {
            return Ok(());
        };
        state.check_can_store().inspect_err(|_| state.posing.posture = None)?;
        if state.posing.posture.is_some() {
            state.posing.store(&project.shots[state.shot_index()])?;
            state.say(format!("stored in {}; Ctrl+Z undoes", state.posing.path.display()));
        }
        Ok(())
    }
}
