//! The real window, on an X server of its own that it fills exactly.

use std::process::Command;
use std::time::{Duration, Instant};

use image::RgbaImage;
use serde_json::Value;

use crate::reload_support::{PATIENCE, Running, limber};
use crate::support::Folder;

/// The middle of the picture, and the pixels from there to the top of a square shot's frame.
pub const CENTER: [i32; 2] = [372, 313];
pub const HALF_HEIGHT: f64 = 262.08;

pub struct Window {
    pub run: Running,
    pub folder: Folder,
    display: String,
    _server: Running,
}

impl Window {
    pub fn open(script: &str) -> Self {
        Self::on(Folder::with_script(script), &["main.lua"])
    }

    pub fn on(folder: Folder, arguments: &[&str]) -> Self {
        Self::prepared(folder, arguments, |_, _| {})
    }

    /// `prepare` is given the command and the name of the display.
    pub fn prepared(folder: Folder, arguments: &[&str], prepare: impl FnOnce(&mut Command, &str)) -> Self {
        let server = ["-displayfd", "1", "-screen", "0", "960x720x24", "-nolisten", "tcp", "-terminate"];
        let server = Running::start(Command::new("Xvfb").args(server));
        let display = server.out.until("Xvfb", |number| Some(format!(":{number}")));
        let mut command = limber(&folder, &[&["preview", "--trace"], arguments].concat());
        prepare(&mut command, &display);
        let run = Running::start(command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY"));
        let window = Self { run, folder, display, _server: server };
        window.until("the first load", |state| state["loads"].as_u64() >= Some(1));

        window.send("mousemove 300 20");
        window
    }

    pub fn use_layout(&self, layout: &str) {
        // The server takes up the layout of xdotool's keyboard when that first types.
        self.send("key F9");
        assert!(Command::new("setxkbmap").arg(layout).env("DISPLAY", &self.display).status().unwrap().success());
    }

    /// Runs xdotool's commands.
    pub fn send(&self, commands: &str) {
        assert!(
            Command::new("xdotool").args(commands.split(' ')).env("DISPLAY", &self.display).status().unwrap().success()
        );
    }

    /// Waits for a picture whose state passes a test.
    #[track_caller]
    pub fn until(&self, what: &str, test: impl Fn(&Value) -> bool) -> Value {
        self.run.out.until(what, |line| serde_json::from_str(line).ok().filter(&test))
    }

    /// Moves the mouse or its buttons, and waits until the window has drawn twice, so that it has surely looked.
    pub fn mouse(&self, commands: &str) {
        self.send(commands);
        for _ in 0..2 {
            self.run.out.during(Duration::ZERO);
            self.send("key F9");
            self.until("a picture", |_| true);
        }
    }

    pub fn drag(&self, [x, y]: [i32; 2], [to_x, to_y]: [i32; 2]) {
        self.mouse(&format!("mousemove {x} {y}"));
        self.mouse("mousedown 1");
        self.mouse(&format!("mousemove {to_x} {to_y}"));
        self.send("mouseup 1");
    }

    pub fn click(&self, at: [i32; 2]) {
        self.drag(at, at);
        self.mouse("mousemove 300 20");
    }

    /// Where something that the trace names is, once it shows.
    #[track_caller]
    pub fn place(&self, name: &str) -> [i32; 2] {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let places = self.state()["places"].take();
            match serde_json::from_value(places[name].clone()) {
                Ok(place) => return place,
                Err(_) => assert!(Instant::now() < deadline, "no {name} among {places}"),
            }
        }
    }

    #[track_caller]
    pub fn press(&self, name: &str) {
        self.click(self.place(name));
    }

    #[track_caller]
    pub fn pull(&self, name: &str, [right, down]: [i32; 2]) {
        let [x, y] = self.place(name);
        self.drag([x, y], [x + right, y + down]);
        self.mouse("mouseup 1");
    }

    /// The place on the ruler of a share of the shot.
    pub fn ruler(&self, share: f64) -> [i32; 2] {
        let [[start, y], [end, _]] = ["ruler start", "ruler end"].map(|name| self.place(name));
        [start + (f64::from(end - start) * share).round() as i32, y]
    }

    pub fn scrub(&self, share: f64) {
        self.drag(self.ruler(0.1), self.ruler(share));
        self.mouse("mouseup 1");
    }

    /// Presses Ctrl+S, and returns what a file then holds.
    #[track_caller]
    pub fn keep(&self, file: &str) -> String {
        self.mouse("key ctrl+s");
        let state = self.state();
        assert_eq!(state["edited"], false, "{}", state["notice"]);
        String::from_utf8_lossy(&self.folder.read(file)).into_owned()
    }

    /// Waits for a notice that has some words in it.
    #[track_caller]
    pub fn says(&self, words: &str) -> String {
        self.send("key F9");
        let has = |state: &Value| state["notice"].as_str().is_some_and(|notice| notice.contains(words));
        self.until(words, has)["notice"].as_str().unwrap().to_owned()
    }

    /// The state after everything sent so far.
    pub fn state(&self) -> Value {
        self.mouse("key F9");
        self.send("key F9");
        self.until("a picture", |_| true)
    }

    pub fn screenshot(&self) -> RgbaImage {
        let output = Command::new("import")
            .args(["-silent", "-window", "root", "png24:-"])
            .env("DISPLAY", &self.display)
            .output();
        image::load_from_memory(&output.unwrap().stdout).unwrap().to_rgba8()
    }

    #[track_caller]
    pub fn shows(&self, what: &str, test: impl Fn(&RgbaImage) -> bool) -> RgbaImage {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let picture = self.screenshot();
            if test(&picture) {
                return picture;
            }
            assert!(Instant::now() < deadline, "the window never showed {what}");
        }
    }
}

/// The number of the stage's pixels that have a color, and their mean place.
pub fn patch(picture: &RgbaImage, color: [u8; 3]) -> (usize, [f64; 2]) {
    let on_stage = picture.enumerate_pixels().filter(|(x, y, _)| *x < 744 && (40..586).contains(y));
    let found: Vec<[u32; 2]> = on_stage.filter(|(.., pixel)| pixel.0[..3] == color).map(|(x, y, _)| [x, y]).collect();
    (
        found.len(),
        [0, 1].map(|axis| found.iter().map(|place| f64::from(place[axis]) + 0.5).sum::<f64>() / found.len() as f64),
    )
}

/// Where a point is in the window, through a front view 4 m high that is centered on the origin.
pub fn pixel(x: f64, y: f64) -> [i32; 2] {
    [CENTER[0] + (x / 2.0 * HALF_HEIGHT).round() as i32, CENTER[1] - (y / 2.0 * HALF_HEIGHT).round() as i32]
}

pub const FRONT: &str = "camera = { view = 'front', height = 4, target = { 0, 0, 0 } }";
