//! The library, as a user's program calls it. Types are spelt out, so that a changed signature does not compile.

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use limber::{Error, Image, Result, Script, Shot};

use crate::support::{Folder, assert_at, assert_says};

const SCRIPT: &str = "local bone = skeleton { { 'root' }, { 'tip', parent = 'root', offset = { 0, 1, 0 } } }
    local slide = { { 0, { 0, 0, 0 } }, { 2, { param('far', 1), 0, 0 } } }
    shot { name = 'slide', duration = 2, poster = 0.5, size = { 48, 32 }, background = '#102030',
      actor { name = 'a', figure = bone, position = slide },
      particles { name = 'spark', bursts = { { 0, 1 } }, velocity = { 0, 0, 2 }, spread = 0, vary = 0, life = 5,
        gravity = 0, collide = false } }
    shot { name = 'rest', actor { figure = bone } }";

const _: fn() -> ExitCode = limber::main;

fn wide(point: [f32; 3]) -> glam::DVec3 {
    point.map(f64::from).into()
}

/// A name lives as long as the script, and not only as long as the `Shot`.
fn name_of<'a>(shot: Shot<'a>) -> &'a str {
    Shot::name(&shot)
}

#[test]
fn a_program_loads_measures_renders_and_saves() -> Result<()> {
    let folder = Folder::with_script(SCRIPT);
    let path: PathBuf = folder.path("main.lua");
    let params: &[(&str, &str)] = &[("far", "4")];
    let script: Script = Script::load(path, params)?;
    let shots: Vec<Shot<'_>> = Script::shots(&script).collect();
    assert_eq!(shots.iter().copied().map(name_of).collect::<Vec<_>>(), ["slide", "rest"]);

    let shot: Shot<'_> = shots[0];
    let duration: f64 = Shot::duration(&shot);
    let poster: Result<f64> = Shot::poster(&shot);
    assert_eq!((duration, poster?), (2.0, 0.5));

    let tip: Result<[f32; 3]> = Shot::position(&shot, "a.tip", 0.5f64);
    assert_at(wide(tip?), [1.0, 1.0, 0.0], 1e-6);
    let sparks: Vec<[f32; 3]> = Shot::points(&shot, "spark", 0.5f64)?;
    assert_eq!(sparks.len(), 1);
    assert_at(wide(sparks[0]), [0.0, 0.0, 1.0], 1e-4);

    let image: Image = Shot::render(&shot, 0.5f64)?;
    let size: [usize; 2] = [Image::width(&image), Image::height(&image)];
    let pixels: &[[u8; 4]] = Image::pixels(&image);
    assert_eq!((size, pixels[0]), ([48, 32], [0x10, 0x20, 0x30, 255]));

    let saved: Result<()> = Shot::save(&shot, folder.path("saved.png").as_path());
    saved?;
    assert!(folder.picture("saved.png").as_raw() == pixels.as_flattened());
    shot.save(folder.path("saved.gif").display().to_string())?;
    folder.ok(&["render", "main.lua", "--shot", "slide", "--set", "far=4", "-o", "command.gif"]);
    assert!(folder.read("saved.gif") == folder.read("command.gif"));
    Ok(())
}

#[test]
fn an_error_says_what_and_where() {
    let folder = Folder::with_script("\nshot { duratoin = 1 }");
    let path: &Path = &folder.path("main.lua");
    let loaded: std::result::Result<Script, Error> = Script::load(path, &[]);
    let error: Error = loaded.err().unwrap();
    let message: &str = Error::message(&error);
    let location: Option<(&str, usize)> = Error::location(&error);
    assert_says(message, &["duratoin", "duration"]);
    assert!(!message.contains("main.lua"));
    assert!(location.is_some_and(|(file, line)| file.ends_with("main.lua") && line == 2), "{location:?}");
    assert_says(&error.to_string(), &["main.lua:2: ", message, "shot { duratoin = 1 }"]);

    let missing = Script::load("no such file.lua", &[]).err().unwrap();
    assert_eq!(missing.location(), None);
    let boxed: Box<dyn std::error::Error + Send + Sync> = missing.into();
    assert_says(&boxed.to_string(), &["no such file.lua"]);
}

#[test]
fn a_name_that_is_not_in_the_shot_is_an_error() {
    let script = Script::load(Folder::with_script(SCRIPT).path("main.lua"), &[]).unwrap();
    let shot = script.shots().next().unwrap();
    assert_says(shot.position("a.top", 0.0).unwrap_err().message(), &["top", "tip"]);
    assert_says(shot.points("spar", 0.0).unwrap_err().message(), &["spark"]);
}

/// The traits that a program may rely on, and the second parameter of `Result`.
const _: () = {
    const fn image<T: Clone + Debug + Eq + Send + Sync + 'static>() {}
    const fn error<T: Clone + Debug + Display + std::error::Error + Send + Sync + 'static>() {}
    const fn shot<T: Copy + Send + Sync>() {}
    const fn script<T: Send + Sync + 'static>() {}
    image::<Image>();
    error::<Error>();
    shot::<Shot<'_>>();
    script::<Script>();
    let _: Result<(), u8> = std::result::Result::Err(0);
};
