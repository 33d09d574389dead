//! The window itself, and the loop that keeps it up to date.

use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use glam::Vec2;
use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};
use serde_json::{Map, Value, json};

use super::input::{InputState, KeyEvent, Mouse};
use super::screen::Screen;
use super::state::{PreviewState, Setup};
use crate::base::{Error, Result};

const SIZE: (usize, usize) = (960, 720);
const FRAME: Duration = Duration::from_micros(16_600);
/// The window system is asked, not waited on. A click that falls between two polls is lost, so they come quickly
/// for a while after the mouse has moved.
const QUICK_POLL: Duration = Duration::from_millis(2);
const SLOW_POLL: Duration = Duration::from_millis(20);
const QUICK_POLL_TIME: Duration = Duration::from_secs(2);
/// Nothing says when the window has been uncovered, so a still picture is sent again this often.
const REFRESH: Duration = Duration::from_millis(500);
/// The most time that one turn of the loop plays, so that a stall does not become a leap.
const LONGEST_TURN: f64 = 0.25;
/// Notches of the wheel in one of minifb's units. On X11 it counts a notch twice, as a press and a release.
const NOTCHES: f32 = if cfg!(windows) {
    1.0 / 12.0
} else if cfg!(target_os = "macos") {
    1.0
} else {
    0.5
};

/// Polling would lose a key that is tapped between two polls.
struct Listener(Sender<KeyEvent>);

impl InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        if let Some(letter) = char::from_u32(code) {
            _ = self.0.send(KeyEvent::Letter(letter));
        }
    }

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        _ = self.0.send(KeyEvent::Key(key, is_down));
    }
}

fn mouse(window: &Window) -> Mouse {
    Mouse {
        at: window.get_unscaled_mouse_pos(MouseMode::Pass).map_or(Vec2::NEG_ONE, Vec2::from),
        left: window.get_mouse_down(MouseButton::Left),
        other: window.get_mouse_down(MouseButton::Right) || window.get_mouse_down(MouseButton::Middle),
        wheel: window.get_scroll_wheel().map_or(0.0, |wheel| (wheel.1 * NOTCHES).clamp(-3.0, 3.0)),
    }
}

fn report(state: &PreviewState, took: Duration) -> Value {
    let params = state.project.iter().flat_map(|project| &project.params);
    let params: Map<String, Value> = params.map(|param| (param.name.clone(), param.value.to_string().into())).collect();
    json!({
        "loads": state.loads,
        "error": state.error.as_ref().map(Error::to_string),
        "shot": state.shot().map(|shot| shot.name()),
        "params": params,
        "t": state.time(),
        "playing": state.transport.is_playing,
        "mode": format!("{:?}", state.mode()).to_lowercase(),
        "recording": state.is_recording(),
        "notice": state.notice.as_ref().map(|notice| &notice.0),
        "milliseconds": took.as_secs_f64() * 1e3,
    })
}

/// Runs until the window is closed. `shown` hears of each new picture.
pub fn open(setup: Setup, shown: impl Fn(Value) -> Result<()>) -> Result<()> {
    let options = WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
    let file = setup.file.display();
    let mut window = Window::new(&format!("{file} - Limber"), SIZE.0, SIZE.1, options).map_err(|_| {
        let way_out = format!("to render on each save without one, run: limber render {file} --watch");
        Error::new(format!("there is no display to open a window on; {way_out}"))
    })?;
    let (typed, key_events) = mpsc::channel();
    let (sent, events) = mpsc::channel();
    window.set_input_callback(Box::new(Listener(typed)));
    window.set_target_fps(0);
    let mut state = PreviewState::new(setup, sent)?;
    let mut screen = Screen::new()?;
    let mut input = InputState::default();
    let [mut played, mut drawn, mut presented, mut touched] = [Instant::now(); 4];
    let mut size = (0, 0);
    let mut is_stale = true;
    let mut was_active = false;
    let mut loads = 0;
    while window.is_open() && !state.is_done && !state.setup.is_interrupted.load(Ordering::Relaxed) {
        for key_event in key_events.try_iter() {
            state.attempt(|state| input.key_event(key_event, state));
            is_stale = true;
        }
        if std::mem::replace(&mut was_active, window.is_active()) && !was_active {
            input.release_keys();
        }
        let pointer = mouse(&window);
        if input.has_moved(pointer) {
            // Moves over other windows matter only as the mouse leaves this one.
            let whole = Vec2::new(size.0 as f32, size.1 as f32);
            let is_inside = |point: Vec2| point.cmpge(Vec2::ZERO).all() && point.cmplt(whole).all();
            if is_inside(pointer.at) || is_inside(screen.mouse) || input.is_dragging() {
                is_stale = true;
                touched = Instant::now();
            }
            state.attempt(|state| input.point(pointer, state, &mut screen));
        }
        let seconds = std::mem::replace(&mut played, Instant::now()).elapsed().as_secs_f64();
        is_stale |= input.advance(seconds.min(LONGEST_TURN), &mut state) || size != window.get_size();

        // A save does not wait for its turn.
        let is_due = is_stale && (drawn.elapsed() >= FRAME && !state.awaits_save() || loads != state.loads);
        if is_due {
            size = window.get_size();
            drawn = Instant::now();
            loads = state.loads;
            is_stale = false;
            screen.draw(&state, size);
        }
        let presents = (is_due || presented.elapsed() >= REFRESH) && size.0 * size.1 > 0;
        if presents {
            let sent = window.update_with_buffer(screen.pixels(), size.0, size.1);
            sent.or_else(|cause| {
                state.stop_performing().and(Err(Error::new(format!("cannot draw the window: {cause:?}"))))
            })?;
            presented = Instant::now();
            if is_due {
                shown(report(&state, drawn.elapsed()))?;
            }
        }
        let poll = if touched.elapsed() < QUICK_POLL_TIME { QUICK_POLL } else { SLOW_POLL };
        let wait =
            if is_stale && !state.awaits_save() { poll.min(FRAME.saturating_sub(drawn.elapsed())) } else { poll };
        for event in
            events.recv_timeout(if presents { Duration::ZERO } else { wait }).into_iter().chain(events.try_iter())
        {
            state.receive(event);
            is_stale = true;
        }
        // Sending a picture reads the window's events too, and a second poll would lose the wheel's.
        if !presents {
            window.update();
        }
    }
    state.stop_performing()
}
