//! A `limber` that keeps running, and the lines that it prints.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crate::support::Folder;

/// Only a test that fails waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

pub struct Lines(Receiver<String>);

impl Lines {
    pub fn of(stream: impl Read + Send + 'static) -> Self {
        let (sender, lines) = mpsc::channel();
        let forward =
            move || BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        std::thread::spawn(forward);
        Self(lines)
    }

    /// Reads on until `pick` takes a line.
    #[track_caller]
    pub fn until<T>(&self, what: &str, mut pick: impl FnMut(&str) -> Option<T>) -> T {
        let (deadline, mut last) = (Instant::now() + PATIENCE, String::new());
        loop {
            let Ok(line) = self.0.recv_timeout(deadline.saturating_duration_since(Instant::now())) else {
                panic!("gave up waiting for {what}; the last line was: {last}")
            };
            if let Some(picked) = pick(&line) {
                return picked;
            }
            last = line;
        }
    }

    #[track_caller]
    pub fn saying(&self, part: &str) -> String {
        self.until(part, |line| line.contains(part).then(|| line.to_owned()))
    }

    /// The lines not yet read, and those that come within some time.
    pub fn during(&self, time: Duration) -> Vec<String> {
        std::thread::sleep(time);
        self.0.try_iter().collect()
    }
}

/// A process that ends with the test.
pub struct Running {
    pub child: Child,
    pub out: Lines,
    pub err: Lines,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (out, err) = (Lines::of(child.stdout.take().unwrap()), Lines::of(child.stderr.take().unwrap()));
        Self { child, out, err }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub fn limber(folder: &Folder, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_limber"));
    command.args(arguments).current_dir(folder.path(""));
    command
}
