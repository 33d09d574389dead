//! The window itself, and the loop that keeps it up to date.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};
use softbuffer::{Context, SoftBufferError, Surface};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::action::Action;
use super::input::InputState;
use super::screen::Screen;
use super::state::{PreviewState, Setup};
use super::x11;
use crate::base::{Error, Result, bail};

/// In points, which are pixels on an ordinary screen.
const SIZE: LogicalSize<f64> = LogicalSize::new(960.0, 720.0);
const FRAME: Duration = Duration::from_micros(16_600);
/// How often an idle window looks for what does not wake it, such as an export's progress or Ctrl+C.
const POLL: Duration = Duration::from_millis(40);
/// The most time that one turn of the loop plays, so that a stall does not become a leap.
const LONGEST_TURN: f64 = 0.25;

struct App<'a> {
    state: PreviewState,
    screen: Screen,
    input: InputState,
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    waker: EventLoopProxy<()>,
    shown: &'a dyn Fn(Value) -> Result<()>,
    /// Those since the last turn.
    events: Vec<WindowEvent>,
    played: Instant,
    drawn: Instant,
    /// The state's count of loads in the last picture.
    loads: u64,
    is_stale: bool,
    /// Whether the next turn of the wheel only repeats the last.
    is_wheel_repeated: bool,
    outcome: Result<()>,
}

/// Runs until the window is closed. `shown` hears of each new picture.
pub fn open(setup: Setup, shown: impl Fn(Value) -> Result<()>) -> Result<()> {
    if x11::lacks_keyboard_library() {
        bail!("the window needs the library libxkbcommon-x11; on Debian and Ubuntu, install libxkbcommon-x11-0");
    }
    let events = EventLoop::new().map_err(|_| {
        let way_out =
            format!("to render on each save without one, run: limber render {} --watch", setup.file.display());
        Error::new(format!("there is no display to open a window on; {way_out}"))
    })?;
    let waker = events.create_proxy();
    let mut app = App {
        state: start(setup, waker.clone())?,
        screen: Screen::new(),
        input: InputState::default(),
        surface: None,
        waker,
        shown: &shown,
        events: Vec::new(),
        played: Instant::now(),
        drawn: Instant::now(),
        loads: 0,
        is_stale: true,
        is_wheel_repeated: false,
        outcome: Ok(()),
    };
    events.run_app(&mut app).map_err(cannot_draw).and(app.outcome)
}

fn start(setup: Setup, waker: EventLoopProxy<()>) -> Result<PreviewState> {
    PreviewState::new(setup, move || _ = waker.send_event(()))
}

fn cannot_draw(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot draw the window: {cause}"))
}

/// Pixels in a point. X11 works this out from a screen's millimeters, and a factor such as 1.08 would only blur.
fn density(window: &Window) -> f64 {
    ((window.scale_factor() * 4.0).round() / 4.0).max(1.0)
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.surface.is_none() {
            self.outcome = self.create_window(events);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        self.is_wheel_repeated = x11::is_wheel_release(&event);
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if matches!(event, WindowEvent::MouseWheel { .. }) && std::mem::take(&mut self.is_wheel_repeated) {
            return;
        }
        // Of several moves in a row only the last matters, and each would lay the panels out again.
        if matches!(event, WindowEvent::CursorMoved { .. }) {
            self.events.pop_if(|last| matches!(last, WindowEvent::CursorMoved { .. }));
        }
        if !matches!(event, WindowEvent::AxisMotion { .. }) {
            self.events.push(event);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if let (Some(window), true) = (self.window(), self.outcome.is_ok()) {
            self.outcome = self.turn(&window);
        }
        if self.outcome.is_err() || self.state.is_done || self.state.setup.is_interrupted.load(Ordering::Relaxed) {
            events.exit();
        }
        let is_next = (self.is_stale || self.state.is_moving()) && !self.state.awaits_load();
        events.set_control_flow(ControlFlow::WaitUntil(if is_next {
            self.drawn + FRAME
        } else {
            Instant::now() + POLL
        }));
    }

    /// On macOS, quitting from the menu or the Dock ends the process straight after this.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let closed = self.state.close();
        self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(closed);
        self.surface = None;
    }
}

impl App<'_> {
    fn window(&self) -> Option<Rc<Window>> {
        self.surface.as_ref().map(|surface| surface.window().clone())
    }

    fn title(&self) -> String {
        format!("{} - Limber", self.state.setup.file.display())
    }

    fn create_window(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let attributes = Window::default_attributes().with_title(self.title()).with_inner_size(SIZE);
        let window = Rc::new(events.create_window(attributes).map_err(cannot_draw)?);
        if density(&window) != window.scale_factor() {
            _ = window.request_inner_size(SIZE.to_physical::<u32>(density(&window)));
        }
        x11::focus_if_unmanaged(&window);
        let context = Context::new(window.clone()).map_err(cannot_draw)?;
        self.surface = Some(Surface::new(&context, window).map_err(cannot_draw)?);
        Ok(())
    }

    fn turn(&mut self, window: &Window) -> Result<()> {
        let density = density(window) as f32;
        for event in std::mem::take(&mut self.events) {
            self.respond(event, window, density);
        }
        let seconds = std::mem::replace(&mut self.played, Instant::now()).elapsed().as_secs_f64();
        self.is_stale |= self.state.receive(Duration::ZERO);
        self.is_stale |= self.input.advance(seconds.min(LONGEST_TURN), &mut self.state);
        self.state.attempt(PreviewState::safeguard);

        // A load does not wait for its turn.
        let is_due = self.drawn.elapsed() >= FRAME && !self.state.awaits_load() || self.loads != self.state.loads;
        if !(self.is_stale && is_due) {
            return Ok(());
        }
        let size = window.inner_size();
        (self.drawn, self.loads) = (Instant::now(), self.state.loads);
        let pixels = (size.width as usize, size.height as usize);
        self.is_stale = self.screen.draw(&mut self.state, pixels, density, self.input.modifiers());
        // A window that is minimized may have no size.
        let Some(size) = NonZeroU32::new(size.width).zip(NonZeroU32::new(size.height)) else { return Ok(()) };
        self.present(size).map_err(cannot_draw)?;
        (self.shown)(self.report(density))
    }

    /// One event at a time, so that each meets the panels as the one before has left them.
    fn respond(&mut self, event: WindowEvent, window: &Window, density: f32) {
        self.is_stale = true;
        match event {
            WindowEvent::CloseRequested => self.state.attempt(|state| state.act(Action::Quit)),
            WindowEvent::DroppedFile(file) => {
                let opened = self.open_instead(file);
                self.state.attempt(|_| opened);
                window.set_title(&self.title());
            }
            event => {
                for event in self.input.translate(&event, density, &self.screen, &mut self.state) {
                    self.screen.respond(&mut self.state, Some(event), self.input.modifiers());
                }
            }
        }
    }

    fn open_instead(&mut self, file: PathBuf) -> Result<()> {
        let next = start(Setup { file, settings: Default::default(), ..self.state.setup }, self.waker.clone())?;
        self.state.close()?;
        (self.state, self.screen, self.loads) = (next, Screen::new(), 0);
        Ok(())
    }

    fn present(&mut self, (width, height): (NonZeroU32, NonZeroU32)) -> Result<(), SoftBufferError> {
        let Some(surface) = &mut self.surface else { return Ok(()) };
        surface.resize(width, height)?;
        let mut buffer = surface.buffer_mut()?;
        buffer.iter_mut().zip(self.screen.pixels()).for_each(|(shown, pixel)| *shown = pixel & 0xff_ffff);
        buffer.present()
    }

    fn report(&self, density: f32) -> Value {
        let Self { state, screen, .. } = self;
        let params = state.project.iter().flat_map(|project| &project.params);
        let params: Map<String, Value> =
            params.map(|param| (param.name.clone(), param.value.to_string().into())).collect();
        let place = |(name, at): &(String, egui::Pos2)| {
            (name.clone(), json!([at.x, at.y].map(|points| (points * density) as i32)))
        };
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
            "places": Map::from_iter(screen.places.iter().map(place)),
            "milliseconds": self.drawn.elapsed().as_secs_f64() * 1e3,
        })
    }
}
