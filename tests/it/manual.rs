//! The manual is true: its Lua runs, its links lead somewhere, and its generated pages are fresh.
//!
//! `LIMBER_UPDATE=1 cargo test --test it manual` writes the generated pages again.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::mesh_support::{Statue, tentacle};
use crate::stubs_support::{Form, Item, Member, STRICT, sources};
use crate::support::{Folder, project_file, project_files};
use crate::vrm_support::Avatar;

fn pages() -> Vec<(PathBuf, String)> {
    let paths = project_files("docs", "md").into_iter().chain(project_files("", "md"));
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap().replace('\r', ""))).collect()
}

/// Stand-ins for the reader's own files, by the names that the manual gives them.
fn readers_files() -> Vec<(&'static str, Vec<u8>)> {
    let folder = Folder::with_script(
        "local figure, emotes = require 'limber.humanoid' {}, require 'limber.emotes'
         for name, play in pairs { Cheer = emotes.cheer, Idle = emotes.nod, Walking = require('limber.gait').walk {} } do
           shot { name = name, actor { figure = figure, play = play }, prop { name = 'Shield', shape = box { size = 0.1 } } }
         end",
    );
    folder.ok(&["export", "main.lua", "-o", "Knight.glb"]);
    let kept = |name: &str| std::fs::read_to_string(project_file(name)).unwrap();
    let renamed = [("head", "Skull"), ("wrist_L", "Claw.L"), ("wrist_R", "Claw.R")];
    let robot = renamed.iter().fold(kept("examples/art/strut.bvh"), |text, (from, to)| text.replace(from, to));
    vec![
        ("avatar.vrm", Avatar::version_1().gltf.glb()),
        ("dance.vrma", folder.read("Knight.glb")),
        ("Knight.glb", folder.read("Knight.glb")),
        ("moves.glb", folder.read("Knight.glb")),
        ("sword.glb", folder.read("Knight.glb")),
        ("robot.bvh", robot.into()),
        ("robot.svg", kept("examples/art/robot.svg").into()),
        ("wren.psd", std::fs::read(project_file("examples/art/wren.psd")).unwrap()),
        ("hero.png", std::fs::read(project_file("examples/art/hero.png")).unwrap()),
        ("statue.obj", Statue::A_POSE.obj().into()),
        ("tentacle.obj", tentacle().into()),
        ("walk.bvh", kept("examples/art/strut.bvh").into()),
        ("takes/hero_001.take.json", kept("tests/stored/v1/wave.take.json").into()),
    ]
}

/// A page's Lua blocks add up to `main.lua`, but for one that begins with another file's name in a comment.
/// In the tutorial and the guides, the commands between them are run too.
#[test]
fn every_lua_block_runs_and_every_guide_can_be_followed() {
    let files = readers_files();
    for (path, text) in pages().iter().filter(|page| page.1.contains("```lua\n")) {
        println!("{}", path.display());
        let (folder, mut script, name) = (Folder::new(), String::new(), path.file_name().unwrap().to_str().unwrap());
        files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
        for (language, block) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            let file = block.lines().next().unwrap().strip_prefix("-- ").filter(|name| name.ends_with(".lua"));
            match (language, file) {
                ("lua", Some(file)) => folder.write(file, block),
                ("lua", None) => {
                    script += block;
                    folder.write("main.lua", &script);
                }
                ("sh", _)
                    if ["tutorial.md", "flat-pictures.md", "bare-meshes.md"].contains(&name)
                        || name.starts_with("guide-") =>
                {
                    for line in block.lines().filter(|line| !line.starts_with("limber preview")) {
                        let words = line.split_whitespace().skip(1).take_while(|word| *word != "#");
                        folder.ok(&words.map(|word| word.trim_matches('\'')).collect::<Vec<_>>());
                    }
                }
                _ => {}
            }
        }
        folder.ok(&["render", "main.lua", "--size", "32", "-o", "{shot}.png"]);
    }
}

fn anchor(heading: &str) -> String {
    heading
        .to_lowercase()
        .replace(|letter: char| !letter.is_alphanumeric() && !" -_".contains(letter), "")
        .replace(' ', "-")
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for (page, text) in pages() {
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_section = |target: &Path| {
                let text = std::fs::read_to_string(target).unwrap();
                text.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' ')).any(|h| anchor(h.1) == section)
            };
            if !(link.starts_with("https:") || target.exists() && (section.is_empty() || has_section(&target))) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[track_caller]
fn assert_fresh(page: &str, text: &str) {
    if std::env::var_os("LIMBER_UPDATE").is_some() {
        std::fs::write(project_file(page), text).unwrap();
    }
    let is_fresh = std::fs::read_to_string(project_file(page)).is_ok_and(|kept| kept.replace('\r', "") == text);
    assert!(is_fresh, "{page} is out of date; run: LIMBER_UPDATE=1 cargo test --test it manual");
}

#[test]
fn the_page_of_commands_is_fresh() {
    let folder = Folder::new();
    let help = |arguments: &[&str]| folder.ok(arguments).replace("limber.exe", "limber");
    // Each option of a command, as a row.
    let rows = |command: &str| -> Vec<String> {
        let text = help(&[command, "-h"]).replace("\n          ", "  ");
        let parts = text.lines().filter_map(|line| line.strip_prefix("  ")?.trim().split_once("  "));
        let cell = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").replace('*', "\\*");
        parts
            .filter(|row| row.0 != "-h, --help")
            .map(|(name, about)| format!("| `{}` | {} |\n", name.replace('|', "\\|"), cell(about)))
            .collect()
    };
    let of_sample = rows("sample");
    let shared: Vec<String> =
        rows("export").into_iter().filter(|row| of_sample.contains(row) && row.contains("`-")).collect();
    let table = "| Argument | Meaning |\n| --- | --- |\n";
    let mut page = format!(
        "# The command line\n\n<!-- Generated from `limber COMMAND -h` by tests/it/manual.rs. -->\n\n\
         Results go to standard output, and messages to standard error. The exit status is 0 when done, 1 for bad input or\n\
         faults found, 2 for wrong usage, and 130 after Ctrl+C. SIGTERM and SIGHUP end it as they end any program, once it\n\
         has removed its unfinished files.\n\n\
         ## Shared options\n\nEvery command that reads scripts or models takes these.\n\n{table}{}",
        shared.concat()
    );
    let overview = help(&["-h"]);
    let commands = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    for (command, about) in commands.map_while(|line| line.trim().split_once("  ")).filter(|line| line.0 != "help") {
        let own: String = rows(command).into_iter().filter(|row| !shared.contains(row)).collect();
        write!(page, "\n## limber {command}\n\n{}.\n\n{table}{own}", about.trim()).unwrap();
    }
    assert_fresh("docs/commands.md", &page);
}

/// A type as Markdown, with a link from each of Limber's names.
fn linked(kind: &str) -> String {
    let plain = kind.replace('|', " \\| ").replace('<', "&lt;").replace('[', "\\[");
    let mut pieces = plain.split("limber.");
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |text, piece| {
        let (name, rest) = piece.split_at(piece.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(piece.len()));
        format!("{text}[{name}](#{}-type){rest}", name.to_lowercase())
    })
}

fn table(members: &[Member], parents: &[String]) -> String {
    let row = |Member { name, kind, about, is_optional }: &Member| {
        let name = if name == "[integer]" { "[1], [2], ..." } else { name };
        format!("| `{name}{}` | {} | {about} |\n", if *is_optional { "?" } else { "" }, linked(kind))
    };
    let rows: String = members.iter().map(row).collect();
    let parents: Vec<String> = parents.iter().filter(|parent| *parent != STRICT).map(|parent| linked(parent)).collect();
    let own = (!rows.is_empty()).then(|| format!("\n| Name | Type | Meaning |\n| --- | --- | --- |\n{rows}"));
    let inherited = (!parents.is_empty()).then(|| format!("\nIt has the fields of {}.\n", parents.join(" and ")));
    own.into_iter().chain(inherited).collect()
}

#[test]
fn the_lua_reference_is_fresh() {
    let sources = sources();
    let items: Vec<&Item> = sources.iter().flat_map(|source| &source.items).collect();
    let uses = |name: &str| {
        let mentions = |item: &Item| {
            let meaning = match &item.form {
                Form::Alias { meaning } | Form::Function { returns: Some(meaning) } => Some(meaning),
                _ => None,
            };
            let kinds = item.members.iter().map(|member| &member.kind).chain(item.parents()).chain(meaning);
            kinds.flat_map(|kind| kind.split(|c: char| !c.is_alphanumeric() && c != '.')).any(|word| word == name)
        };
        items.iter().filter(|item| mentions(item)).count()
    };
    // A table that only one constructor takes is shown under it.
    let options = |function: &Item| match &function.members[..] {
        [only] if function.is_function() && uses(&only.kind) == 1 => items.iter().find(|item| item.name == only.kind),
        _ => None,
    };
    let mut page = "# Lua reference\n\n<!-- Generated from the annotations in stdlib by tests/it/manual.rs. -->\n\n\
        A name with `?` may be left out, and `[1]` is a table's first entry. [Scripts](scripts.md) has the conventions.\n\n\
        | Section | Functions |\n| --- | --- |\n"
        .to_owned();
    let mut body = String::new();
    for source in &sources {
        let is_inlined = |item: &Item| items.iter().filter_map(|other| options(other)).any(|it| it.name == item.name);
        let is_public = |item: &Item| item.is_function() || !source.is_module || uses(&item.name) > 0;
        let mut shown: Vec<&Item> =
            source.items.iter().filter(|item| item.name != STRICT && is_public(item) && !is_inlined(item)).collect();
        if shown.is_empty() {
            continue;
        }
        shown.sort_by_key(|item| !item.is_function());
        let stem = &source.stem;
        let title = if source.is_module { format!("limber.{stem}") } else { format!("Globals: {stem}") };
        let functions = shown.iter().filter(|item| item.is_function() && !item.name.contains(':'));
        let links: Vec<String> = functions.map(|item| format!("[{}](#{})", item.name, anchor(&item.name))).collect();
        writeln!(page, "| [{title}](#{}) | {} |", anchor(&title), links.join(", ")).unwrap();
        writeln!(body, "\n## {title}").unwrap();
        for item in shown {
            let (name, shape) = (item.name.trim_start_matches("limber."), options(item).unwrap_or(&item));
            let (heading, summary) = match &item.form {
                Form::Function { returns } => {
                    (name.to_owned(), returns.as_ref().map(|kind| format!("Returns {}.", linked(kind))))
                }
                Form::Alias { meaning } => (format!("{name} (type)"), Some(linked(meaning))),
                Form::Class { .. } => (format!("{name} (type)"), None),
            };
            let takes = options(item).map(|table| format!("Takes one table. {}", table.about));
            let words = [Some(item.about.clone()), takes, summary].into_iter().flatten().collect::<Vec<_>>().join(" ");
            let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
            let words = if words.is_empty() { words } else { format!("\n{words}\n") };
            write!(body, "\n### {heading}\n{words}{}", table(&shape.members, shape.parents())).unwrap();
        }
    }
    assert_fresh("docs/reference.md", &(page + &body));
}
