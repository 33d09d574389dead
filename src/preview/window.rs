//! The window itself, and the loop that keeps it up to date.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use glam::Vec2;
use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};
use serde_json::{Map, Value, json};

use super::clicks;
use super::input::{InputState, KeyEvent, Mouse};
use super::screen::Screen;
use super::state::{PreviewState, Setup};
use crate::base::{Error, Notes, Result};

const SIZE: (usize, usize) = (960, 720);
const FRAME: Duration = Duration::from_micros(16_600);
/// The window system is asked, not waited on. Polls come quickly for a while after the mouse has moved.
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

fn report(state: &PreviewState, screen: &Screen, took: Duration) -> Value {
    let params = state.project.iter().flat_map(|project| &project.params);
    let params: Map<String, Value> = params.map(|param| (param.name.clone(), param.value.to_string().into())).collect();
    json!({
        "loads": state.loads,
        "error": state.error().map(Error::to_string),
        "shot": state.shot().map(|shot| shot.name()),
        "params": params,
        "t": state.time(),
        "playing": state.transport.is_playing,
        "mode": format!("{:?}", state.mode()).to_lowercase(),
        "recording": state.is_recording(),
        "notice": state.notice.as_ref().map(|notice| &notice.0),
        "edited": !state.document.edits.is_empty(),
        "tip": screen.tip,
        "places": Map::from_iter(screen.places.iter().map(|(name, at)| (name.clone(), json!([at.x as i32, at.y as i32])))),
        "milliseconds": took.as_secs_f64() * 1e3,
    })
}

fn new_window(file: &Path, (width, height): (usize, usize)) -> Result<Window> {
    let options = WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
    let file = file.display();
    Window::new(&format!("{file} - Limber"), width, height, options).map_err(|_| {
        let way_out = format!("to render on each save without one, run: limber render {file} --watch");
        Error::new(format!("there is no display to open a window on; {way_out}"))
    })
}

/// Runs until the window is closed. `shown` hears of each new picture.
pub fn open(setup: Setup, shown: impl Fn(Value) -> Result<()>) -> Result<()> {
    let mut window = new_window(&setup.file, SIZE)?;
    let mut state = PreviewState::new(setup)?;
    let mut screen = Screen::new();
    let outcome = loop {
        let outcome = run(&mut window, &mut state, &mut screen, &shown);
        if outcome.is_err() || window.is_open() || state.document.edits.is_empty() || state.asks_to_quit {
            break outcome;
        }
        // minifb cannot refuse to close a window, so another takes its place to ask the question.
        state.asks_to_quit = true;
        match new_window(&state.setup.file, window.get_size()) {
            Ok(next) => window = next,
            Err(error) => break Err(error),
        }
    };
    if !state.document.edits.is_empty() {
        Notes::from_iter(["the edits made in the window were not kept"]).show();
    }
    state.stop_performing().and(outcome)
}

fn run(
    window: &mut Window,
    state: &mut PreviewState,
    screen: &mut Screen,
    shown: &dyn Fn(Value) -> Result<()>,
) -> Result<()> {
    let (typed, key_events) = mpsc::channel();
    window.set_input_callback(Box::new(Listener(typed)));
    window.set_target_fps(0);
    let clicks = clicks::listen(window);
    let mut input = InputState::default();
    let [mut played, mut drawn, mut presented, mut touched] = [Instant::now(); 4];
    let mut size = (0, 0);
    let mut is_stale = true;
    let mut was_active = false;
    let mut loads = 0;
    while window.is_open() && !state.is_done && !state.setup.is_interrupted.load(Ordering::Relaxed) {
        let mut events = input.point(mouse(window), Vec2::new(size.0 as f32, size.1 as f32));
        events.extend(clicks.try_iter().flat_map(|click| input.missed(click)));
        // One at a time, so that each meets the panels as the one before has left them.
        for event in events {
            screen.respond(state, Some(event), input.modifiers());
            (is_stale, touched) = (true, Instant::now());
        }
        for key_event in key_events.try_iter() {
            let is_typing = screen.takes(if let KeyEvent::Key(key, _) = key_event { Some(key) } else { None });
            if let Some(event) = input.key_event(key_event, is_typing, state) {
                screen.respond(state, Some(event), input.modifiers());
            }
            is_stale = true;
        }
        if std::mem::replace(&mut was_active, window.is_active()) && !was_active {
            input.release_keys();
        }
        let seconds = std::mem::replace(&mut played, Instant::now()).elapsed().as_secs_f64();
        is_stale |= input.advance(seconds.min(LONGEST_TURN), state) || size != window.get_size();

        // A load does not wait for its turn.
        let is_due = is_stale && (drawn.elapsed() >= FRAME && !state.awaits_load() || loads != state.loads);
        if is_due {
            (size, drawn, loads) = (window.get_size(), Instant::now(), state.loads);
            is_stale = screen.draw(state, size, input.modifiers());
        }
        let presents = (is_due || presented.elapsed() >= REFRESH) && size.0 * size.1 > 0;
        if presents {
            let sent = window.update_with_buffer(screen.pixels(), size.0, size.1);
            sent.map_err(|cause| Error::new(format!("cannot draw the window: {cause:?}")))?;
            presented = Instant::now();
            if is_due {
                shown(report(state, screen, drawn.elapsed()))?;
            }
        }
        let poll = if touched.elapsed() < QUICK_POLL_TIME { QUICK_POLL } else { SLOW_POLL };
        let wait =
            if is_stale && !state.awaits_load() { poll.min(FRAME.saturating_sub(drawn.elapsed())) } else { poll };
        is_stale |= state.receive(if presents { Duration::ZERO } else { wait });
        // Sending a picture reads the window's events too, and a second poll would lose the wheel's.
        if !presents {
            window.update();
        }
    }
    Ok(())
}
