//! Keys and the mouse, turned into changes to the studio.

use glam::{Vec2, Vec3};
use minifb::Key;

use super::action::{Action, DIGITS};
use super::handles::Handle;
use super::screen::{Control, Projection, Rect, Screen, Slider};
use super::state::Studio;
use crate::base::{Result, bail};
use crate::motion::gait::Intent;
use crate::motion::take::RATE;

const DEGREES_A_PIXEL: f32 = 0.4;
const ZOOM_A_NOTCH: f32 = 1.12;
const PIXELS_A_NOTCH: f32 = 40.0;

pub enum Stroke {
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

enum Drag {
    Orbit,
    Pan(Projection),
    Scrub(Rect),
    Slide(Slider),
    /// The handle, the joint that it turns, and where it was taken hold of, in the shot and from the mouse.
    Pose {
        handle: Handle,
        pivot: usize,
        from: Vec3,
        slip: Vec2,
        projection: Projection,
        load: u64,
    },
}

#[derive(Default)]
pub struct Input {
    held: Vec<Key>,
    mouse: Mouse,
    drag: Option<Drag>,
}

impl Input {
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
    pub fn advance(&self, seconds: f64, studio: &mut Studio) -> bool {
        let axis = |more, less| f32::from(self.holds(&[more])) - f32::from(self.holds(&[less]));
        let intent = Intent { forward: axis(Key::W, Key::S), turn: axis(Key::A, Key::D), run: self.shift() };
        // A tick at a time, so that a held digit does not lapse while a slow picture is drawn.
        let ticks = (seconds * RATE).ceil().max(1.0);
        let mut has_changed = false;
        for _ in 0..ticks as usize {
            if let Some(performance) = &mut studio.performance {
                for (digit, key) in DIGITS.into_iter().enumerate() {
                    if self.holds(&[key]) {
                        performance.hold(digit);
                    }
                }
            }
            has_changed |= studio.advance(seconds / ticks, intent);
        }
        has_changed
    }

    pub fn stroke(&mut self, stroke: Stroke, studio: &mut Studio) -> Result<()> {
        let key = match (stroke, &mut studio.typing) {
            (Stroke::Key(key, false), _) => {
                self.held.retain(|held| *held != key);
                return Ok(());
            }
            (Stroke::Key(key, true), None) => key,
            (Stroke::Key(Key::Enter | Key::NumPadEnter, true), typing) => {
                return typing.take().map_or(Ok(()), |(name, text)| studio.act(Action::Set(name, text)));
            }
            (stroke, typing) => {
                match (stroke, typing.as_mut()) {
                    (Stroke::Key(Key::Escape, _), _) => *typing = None,
                    (Stroke::Key(Key::Backspace, _), Some((_, text))) => _ = text.pop(),
                    (Stroke::Letter(letter), Some((_, text))) if !letter.is_control() => text.push(letter),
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
        let emotes_from = studio.performance.as_ref().map(|performance| performance.first_emote);
        let action =
            Action::of_key(key, self.shift(), control, emotes_from).filter(|action| !is_repeat || action.repeats());
        // Another shot or frame under a handle that is being dragged would get its pose.
        match action {
            Some(action) if !matches!(self.drag, Some(Drag::Pose { .. })) => studio.act(action),
            _ => Ok(()),
        }
    }

    pub fn has_moved(&self, mouse: Mouse) -> bool {
        mouse != self.mouse || mouse.wheel != 0.0
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn point(&mut self, mouse: Mouse, studio: &mut Studio, screen: &mut Screen) -> Result<()> {
        let before = std::mem::replace(&mut self.mouse, mouse);
        screen.mouse = mouse.at;
        if mouse.wheel != 0.0 {
            if screen.under_mouse().any(|control| matches!(control, Control::Sidebar)) {
                screen.scroll = (screen.scroll - (mouse.wheel * PIXELS_A_NOTCH) as i32).max(0);
            } else if screen.under_mouse().any(|control| matches!(control, Control::Stage(_))) {
                if let Some(viewpoint) = studio.viewpoint() {
                    viewpoint.zoom(libm::powf(ZOOM_A_NOTCH, mouse.wheel));
                }
            }
        }
        match (before.left || before.other, mouse.left || mouse.other) {
            (false, true) => screen.under_mouse().next().map_or(Ok(()), |control| self.press(control.clone(), studio)),
            (true, is_down) => {
                let dragged = if mouse.at == before.at { Ok(()) } else { self.pull(before.at, studio) };
                if is_down { dragged } else { self.release(studio) }
            }
            (false, false) => Ok(()),
        }
    }

    fn press(&mut self, control: Control, studio: &mut Studio) -> Result<()> {
        studio.typing = None;
        self.drag = match control {
            Control::Stage(projection) if self.mouse.other || self.shift() => Some(Drag::Pan(projection)),
            Control::Stage(projection) => return self.grab(projection, studio),
            _ if self.mouse.other => None,
            Control::Button(action) => return studio.act(action),
            Control::Slider(slider) => Some(Drag::Slide(slider)),
            Control::Scrub(lanes) => Some(Drag::Scrub(lanes)),
            Control::Sidebar => None,
        };
        if matches!(self.drag, Some(Drag::Slide(_) | Drag::Scrub(_))) {
            self.pull(self.mouse.at, studio)
        } else {
            Ok(())
        }
    }

    fn grab(&mut self, projection: Projection, studio: &mut Studio) -> Result<()> {
        let Some(sight) = studio.sight() else { return Ok(()) };
        let Some(handle) = projection.handle_at(studio, &sight, self.mouse.at) else {
            self.drag = Some(Drag::Orbit);
            return Ok(());
        };
        let rig = sight.shot.actors[handle.actor].rig();
        let from = handle.position(sight.shot, &sight.moment);
        let slip = sight.camera.project(from).unwrap_or_default() - projection.seen(self.mouse.at);
        let pivot = handle.pivot(rig);
        let is_tip = handle.limb(rig).is_some();
        let is_solved = sight.shot.constraints().iter().any(|ik| {
            ik.actor == handle.actor
                && ik.weight(sight.time) >= 1.0
                && pivot.is_some_and(|pivot| ik.spec.joints.contains(&pivot))
        });
        let selected = if is_tip || studio.is_posing { pivot.unwrap_or(handle.joint) } else { handle.joint };
        studio.select(handle.actor, Some(selected));
        if !studio.is_posing {
            return Ok(());
        }
        let Some(pivot) = pivot else { bail!("the root has no bone above it to turn") };
        if is_solved {
            bail!("IK places this joint on this frame; move its target in the script");
        }
        studio.check_can_store()?;
        studio.act(Action::Seek(studio.time()))?;
        // The shot's own camera would frame each new pose afresh, and move the figure from under the mouse.
        studio.viewpoint();
        self.drag = Some(Drag::Pose { handle, pivot, from, slip, projection, load: studio.loads });
        Ok(())
    }

    fn pull(&mut self, before: Vec2, studio: &mut Studio) -> Result<()> {
        let at = self.mouse.at;
        match &self.drag {
            Some(Drag::Orbit) => {
                if let Some(viewpoint) = studio.viewpoint() {
                    viewpoint.orbit((at - before) * Vec2::new(-1.0, 1.0) * DEGREES_A_PIXEL);
                }
            }
            Some(Drag::Pan(projection)) => {
                if let Some(viewpoint) = studio.viewpoint() {
                    viewpoint.pan(projection.seen(at) - projection.seen(before));
                }
            }
            Some(Drag::Scrub(lanes)) => {
                studio.act(Action::Seek(
                    f64::from((at.x - lanes.x as f32) / lanes.width.max(1) as f32) * studio.reel().length,
                ))?;
            }
            Some(Drag::Slide(slider)) => studio.act(slider.drag_to(at))?,
            // After a save, the handle's numbers may mean another joint.
            Some(Drag::Pose { load, .. }) if *load != studio.loads => {
                self.drag = None;
                studio.posing.posture = None;
            }
            Some(Drag::Pose { handle, pivot, from, slip, projection, .. }) => {
                let Some(sight) = studio.sight() else { return Ok(()) };
                let goal = sight.camera.unproject(projection.seen(at) + *slip, *from);
                studio.posing.posture = Some(handle.reach(sight.shot, sight.time, *pivot, goal)?);
            }
            None => {}
        }
        Ok(())
    }

    fn release(&mut self, studio: &mut Studio) -> Result<()> {
        let (Some(Drag::Pose { .. }), Some(project)) = (self.drag.take(), studio.project.clone()) else {
            return Ok(());
        };
        studio.check_can_store().inspect_err(|_| studio.posing.posture = None)?;
        if studio.posing.posture.is_some() {
            studio.posing.store(&project.shots[studio.shot_index()])?;
            studio.say(format!("stored in {}; Ctrl+Z undoes", studio.posing.path.display()));
        }
        Ok(())
    }
}
