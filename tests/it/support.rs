//! Runs the real binary on scripts in a temporary folder.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use glam::DVec3;
use image::RgbaImage;
use serde_json::Value;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds `script` as `main.lua`.
    pub fn with_script(script: &str) -> Self {
        let folder = Self::new();
        folder.write("main.lua", script);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        decode(&self.path(name))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_limber"));
        command.args(arguments).current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// Runs it from a shell that has first run `setup`.
    #[cfg(unix)]
    pub fn run_after(&self, setup: &str, arguments: &[&str]) -> Output {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{setup}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_limber")]);
        shell.args(arguments).current_dir(self.0.path()).output().unwrap()
    }

    /// Runs it with 1.5 GB of memory and 20 s of processor time.
    #[cfg(unix)]
    pub fn run_capped(&self, arguments: &[&str]) -> Output {
        self.run_after("ulimit -d 1500000; ulimit -t 20", &[arguments, &["--jobs", "2"]].concat())
    }

    /// Runs it with 4 GB of address space.
    #[cfg(unix)]
    pub fn run_in_4_gb(&self, arguments: &[&str]) -> Output {
        self.run_after("ulimit -v 4194304", &[arguments, &["--jobs", "2"]].concat())
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{arguments:?} failed: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The message of a run that must exit with status 1.
    #[track_caller]
    pub fn fails(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments:?} said: {message}");
        message
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.ok(arguments)).unwrap()
    }

    /// `limber sample` with some arguments, at some times.
    #[track_caller]
    pub fn sample(&self, arguments: &[&str], times: &[f64]) -> Vec<Sample> {
        let times = format!("--at={}", times.iter().map(f64::to_string).collect::<Vec<_>>().join(","));
        let report = self.json(&[&["sample"], arguments, &[&times]].concat());
        report["samples"].as_array().unwrap().iter().map(|sample| Sample(sample["objects"].clone())).collect()
    }
}

#[track_caller]
pub fn decode(path: &Path) -> RgbaImage {
    image::open(path).unwrap().to_rgba8()
}

/// The objects of a shot at one time.
pub struct Sample(pub Value);

#[track_caller]
pub fn point(value: &Value) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| value[axis].as_f64().expect("a point")))
}

impl Sample {
    /// The position of `"thing"` or `"thing.joint"`.
    #[track_caller]
    pub fn at(&self, name: &str) -> DVec3 {
        point(name.split_once('.').map_or(&self.0[name]["position"], |(thing, joint)| &self.0[thing]["joints"][joint]))
    }

    #[track_caller]
    pub fn bounds(&self, thing: &str) -> [DVec3; 2] {
        [0, 1].map(|corner| point(&self.0[thing]["bounds"][corner]))
    }
}

#[track_caller]
pub fn sample(script: &str, times: &[f64]) -> Vec<Sample> {
    Folder::with_script(script).sample(&["main.lua"], times)
}

/// The message of a script that must be refused.
#[track_caller]
pub fn error_of(script: &str) -> String {
    Folder::with_script(script).fails(&["info", "main.lua"])
}

/// What a script prints.
#[track_caller]
pub fn printed(script: &str) -> String {
    let output = Folder::with_script(&format!("{script}\nshot {{}}")).run(&["info", "main.lua"]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stderr).unwrap().trim().to_owned()
}

/// One frame of a script, with more arguments for `render`.
#[track_caller]
pub fn still(script: &str, arguments: &[&str]) -> RgbaImage {
    let folder = Folder::with_script(script);
    folder.ok(&[&["render", "main.lua", "-o", "still.png"], arguments].concat());
    folder.picture("still.png")
}

/// Times from 0 to `duration`, `rate` a second.
pub fn times(duration: f64, rate: f64) -> Vec<f64> {
    (0..=(duration * rate).round() as usize).map(|step| step as f64 / rate).collect()
}

/// A file of the repository.
pub fn project_file(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name).to_str().unwrap().to_owned()
}

/// The files with some ending in a folder of the repository, in order.
pub fn project_files(folder: &str, ending: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(project_file(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|own| own == ending)).collect();
    files.sort();
    files
}

#[track_caller]
pub fn assert_near(got: f64, wanted: f64, tolerance: f64) {
    assert!((got - wanted).abs() <= tolerance, "got {got}, wanted {wanted} ± {tolerance}");
}

#[track_caller]
pub fn assert_at(got: DVec3, wanted: impl Into<DVec3>, tolerance: f64) {
    let wanted = wanted.into();
    assert!(got.distance(wanted) <= tolerance, "got {got}, wanted {wanted} ± {tolerance}");
}

#[track_caller]
pub fn assert_says(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "expected {part:?} in: {message}");
    }
}

/// An expression for a humanoid 1.7 tall with legs of 0.84, who stands with the arms down and faces +z.
pub const PERSON: &str = "(function()
    local function limb(radius) return capsule { radius = radius } end
    local joints = {
      { 'pelvis', offset = { 0, 0.97, 0 }, shape = ellipsoid { radius = { 0.15, 0.11, 0.1 } } },
      { 'spine', parent = 'pelvis', offset = { 0, 0.12, 0 }, shape = limb(0.11) },
      { 'chest', parent = 'spine', offset = { 0, 0.18, 0 }, shape = ellipsoid { radius = { 0.15, 0.17, 0.11 } } },
      { 'neck', parent = 'chest', offset = { 0, 0.2, 0 }, shape = limb(0.04) },
      { 'head', parent = 'neck', offset = { 0, 0.08, 0 }, shape = sphere { radius = 0.11, at = { 0, 0.08, 0 } } },
      at_ease = true,
    }
    for _, side in ipairs { { '_L', 1 }, { '_R', -1 } } do
      local s, x = side[1], side[2]
      for _, joint in ipairs {
        { 'shoulder' .. s, parent = 'chest', offset = { 0.2 * x, 0.15, 0 }, shape = limb(0.04) },
        { 'elbow' .. s, parent = 'shoulder' .. s, offset = { 0.29 * x, 0, 0 }, shape = limb(0.035) },
        { 'wrist' .. s, parent = 'elbow' .. s, offset = { 0.27 * x, 0, 0 }, shape = sphere { radius = 0.04, at = { 0.05 * x, 0, 0 } } },
        { 'hip' .. s, parent = 'pelvis', offset = { 0.1 * x, -0.05, 0 }, shape = limb(0.06) },
        { 'knee' .. s, parent = 'hip' .. s, offset = { 0, -0.42, 0 }, shape = limb(0.05) },
        { 'ankle' .. s, parent = 'knee' .. s, offset = { 0, -0.42, 0 }, shape = box { size = { 0.09, 0.08, 0.26 }, at = { 0, -0.04, 0.06 } } },
        { 'toe' .. s, parent = 'ankle' .. s, offset = { 0, -0.06, 0.17 } },
      } do joints[#joints + 1] = joint end
    end
    return skeleton(joints)
  end)()";
