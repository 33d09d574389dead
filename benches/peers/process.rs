//! Running programs, and timing things.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// A program and its arguments.
#[derive(Clone)]
pub struct Call(Vec<String>);

impl Call {
    /// `words` are split at spaces.
    pub fn new(words: &str) -> Self {
        Self(Vec::new()).with(words)
    }

    pub fn limber(words: &str) -> Self {
        Self(vec![env!("CARGO_BIN_EXE_limber").into()]).with(words)
    }

    pub fn with(mut self, words: &str) -> Self {
        self.0.extend(words.split_whitespace().map(String::from));
        self
    }

    /// Adds one argument, which may have spaces.
    pub fn and(mut self, argument: impl AsRef<Path>) -> Self {
        self.0.push(argument.as_ref().to_string_lossy().into());
        self
    }

    pub fn to(self, output: impl AsRef<Path>) -> Self {
        self.with("-o").and(output)
    }

    /// What it printed, or why it failed.
    pub fn try_run(&self) -> Result<String, String> {
        let output = Command::new(&self.0[0]).args(&self.0[1..]).output().map_err(|cause| cause.to_string())?;
        let [said, complaint] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        if output.status.success() { Ok(said) } else { Err(complaint + &said) }
    }

    pub fn run(&self) -> String {
        self.try_run().unwrap_or_else(|cause| panic!("{} failed: {cause}", self.0.join(" ")))
    }

    /// The best of some runs, from start to exit.
    pub fn seconds(&self, runs: usize) -> f64 {
        best_of(runs, || self.run())
    }

    /// One run's seconds, and the most megabytes that it or a child held; those are not a number without GNU time.
    pub fn seconds_and_megabytes(&self) -> (f64, f64) {
        if !is_installed("time --version") {
            return (self.seconds(1), f64::NAN);
        }
        let report = tempfile::NamedTempFile::new().unwrap();
        let mut watched = Call::new("time -f %M").to(report.path());
        watched.0.extend(self.0.clone());
        let seconds = watched.seconds(1);
        (seconds, std::fs::read_to_string(report.path()).unwrap().trim().parse::<f64>().unwrap() * 1024.0 / 1e6)
    }
}

/// Whether a command runs. If not, that is said.
pub fn is_installed(probe: &str) -> bool {
    Call::new(probe).try_run().inspect_err(|_| println!("  (left out: `{probe}` does not run)")).is_ok()
}

pub fn best_of<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        std::hint::black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(time).fold(f64::INFINITY, f64::min)
}

pub fn project_file(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}
