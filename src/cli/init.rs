//! `limber init`.

use std::path::{Path, PathBuf};

use clap::Args;
use include_dir::{Dir, File};

use crate::base::{Error, Notes, Result, bail, say};
use crate::export::{BakeFormat, BakeOptions, bake, write_file};
use crate::project::Settings;
use crate::script::{LIBRARY, load};

/// Where the library is copied for the editor to read. Scripts always run with the one in the binary.
const EDITOR_FOLDER: &str = ".limber";
/// Files of the standard library that define no name for scripts.
const INTERNAL: [&str; 2] = ["ordering.lua", "sandbox.lua"];
const EDITOR_SETTINGS: &str = r#"{
  "runtime.version": "Lua 5.4",
  "runtime.builtin": { "io": "disable", "os": "disable", "debug": "disable" },
  "workspace.library": [".limber"]
}
"#;

#[derive(Args)]
pub struct InitCommand {
    /// The folder to start in
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// What to start from
    #[arg(long, default_value = "character", value_parser = ["character", "drawing", "model"])]
    template: String,
}

fn files_under<'a>(dir: &'a Dir<'a>) -> Vec<&'a File<'a>> {
    dir.files().chain(dir.dirs().flat_map(files_under)).collect()
}

impl InitCommand {
    /// Gives the model template something to show, unless the user's own model is there already.
    fn bake_stand_in(&self) -> Result<()> {
        let script = self.dir.join(EDITOR_FOLDER).join("stand_in.lua");
        let model = self.dir.join("model.glb");
        if model.exists() {
            return Ok(());
        }
        let Some(source) = LIBRARY.get_file("templates/stand_in.lua") else {
            return Ok(());
        };
        write_file(&script, source.contents())?;
        bake(
            &load(&script, &Settings::default())?.shots.iter().collect::<Vec<_>>(),
            BakeFormat::Glb,
            &BakeOptions::default(),
            &model,
            &Notes::default(),
        )
    }

    fn write_stubs(&self) -> Result<()> {
        let is_for_editor = |path: &Path| !path.starts_with("templates") && !INTERNAL.iter().any(|own| path == *own);
        let mut files = files_under(&LIBRARY).into_iter().filter(|file| is_for_editor(file.path()));
        files.try_for_each(|file| write_file(&self.dir.join(EDITOR_FOLDER).join(file.path()), file.contents()))
    }

    pub fn run(&self) -> Result<()> {
        let (script, stubs) = (self.dir.join("main.lua"), self.dir.join(EDITOR_FOLDER));
        let is_script = |entry: std::fs::DirEntry| entry.path().extension().is_some_and(|ending| ending == "lua");
        let has_scripts = self.dir.read_dir().is_ok_and(|entries| entries.flatten().any(is_script));
        if script.exists() || stubs.is_dir() && has_scripts {
            self.write_stubs()?;
            if !self.dir.join(".luarc.json").exists() {
                let note =
                    format!("there is no .luarc.json; add \"{EDITOR_FOLDER}\" to your editor's Lua workspace.library");
                Notes::from_iter([note]).show();
            }
            say!("there is a project here already, so only its editor completion was refreshed");
            return super::print(stubs.display());
        }
        let folder = Path::new("templates").join(&self.template);
        let template =
            LIBRARY.get_dir(&folder).ok_or_else(|| Error::new(format!("there is no template '{}'", self.template)))?;
        let own: Vec<(PathBuf, &[u8])> = template
            .files()
            .map(|file| (self.dir.join(file.path().file_name().unwrap_or_default()), file.contents()))
            .collect();
        if let Some((path, _)) = own.iter().find(|(path, _)| path.exists()) {
            bail!("{} is there already, and is left as it is; start in another folder", path.display());
        }
        self.write_stubs()?;
        match self.dir.join(".luarc.json") {
            path if path.exists() => {
                let note = format!("{} is kept; add \"{EDITOR_FOLDER}\" to its workspace.library", path.display());
                Notes::from_iter([note]).show();
            }
            path => write_file(&path, EDITOR_SETTINGS.as_bytes())?,
        }
        own.iter().try_for_each(|(path, contents)| write_file(path, contents))?;
        if self.template == "model" {
            self.bake_stand_in()?;
        }
        say!("next: limber preview {0}, or limber render {0}", script.display());
        super::print(script.display())
    }
}
