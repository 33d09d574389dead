//! The editor stubs say what the bindings accept: no more, and no less.
//!
//! A binding answers a name that is far from any that it knows with the list of those that it does.

use std::collections::BTreeSet;
use std::process::Command;

use crate::stubs_support::{Form, Item, STRICT, fields_of, sources};
use crate::support::{Folder, assert_says, project_file};

const WRONG: &str = "qqqqqqqqqqqq";
const PRELUDE: &str = "local gait, humanoid = require 'limber.gait', require 'limber.humanoid'
    local acting, symbols = require 'limber.acting', require 'limber.symbols'
    local effects, props = require 'limber.effects', require 'limber.props'
    local bone, still = skeleton { { 'a' } }, clip {}
    local svg = '<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 1 1\"><g id=\"a\"><rect width=\"1\" height=\"1\"/></g></svg>'\n";

/// Where each table goes that is not a constructor's own argument, and each choice of names. `@` marks the place.
const PLACES: &[(&str, &str)] = &[
    ("BlendPoint", "blend { x = 0, { 0, still, @ = 1 } }"),
    ("Camera", "shot { camera = { @ = 1 } }"),
    ("CaptureChannels", "clean { still, offset = { a = { @ = 1 } } }"),
    ("Driver", "actor { figure = bone, drive = { { @ = 1 } } }"),
    ("DrawingJoint", "drawing { svg = svg, joints = { { 'a', @ = 1 } } }"),
    ("DrawingLayer", "drawing { svg = svg, layers = { a = { @ = 1 } } }"),
    ("Warp", "drawing { svg = svg, layers = { a = { morphs = { b = { @ = 1 } } } } }"),
    ("WarpPin", "drawing { svg = svg, layers = { a = { morphs = { b = { { 0, 0, @ = 1 } } } } } }"),
    ("BlendMode", "drawing { svg = svg, layers = { a = { blend = '@' } } }"),
    ("EmoteSymbolOptions", "symbols.for_emote('a', { @ = 1 })"),
    ("Finish", "shot { finish = { @ = 1 } }"),
    ("Mask", "shot { finish = { mask = { @ = 1 } } }"),
    ("Light", "shot { lights = { { @ = 1 } } }"),
    ("Rim", "shot { rim = { @ = 1 } }"),
    ("Outline", "shot { outline = { @ = 1 } }"),
    (
        "Stage",
        "shot { actor { figure = bone, play = emote { duration = 1, stage = function() return { @ = 1 } end } } }",
    ),
    ("Prop", "props.figure '@'"),
    ("Footstep", "gait.steps { { @ = 1 } }"),
    ("Hold", "actor { figure = bone, hold = { { @ = 1 } } }"),
    ("HumanoidColors", "humanoid { colors = { @ = 1 } }"),
    ("Ik", "actor { figure = bone, ik = { { @ = 1 } } }"),
    ("ImportOptions", "import('a.glb', { @ = 1 })"),
    ("Joint", "skeleton { { 'a', @ = 1 } }"),
    ("Key", "actor { figure = bone, rx = { { 0, 0, @ = 1 } } }"),
    ("Keys", "actor { figure = bone, rx = { { 0, 0 }, @ = 1 } }"),
    ("NameKeys", "clip { tracks = { face = { { 0, 'a' }, @ = 1 } } }"),
    ("Layer", "actor { figure = bone, layers = { { still, @ = 1 } } }"),
    ("Limb", "skeleton { { 'a' }, limbs = { a = { @ = 1 } } }"),
    ("Limit", "skeleton { { 'a', limit = { @ = 1 } } }"),
    ("ParamOptions", "param('a', 1, { @ = 1 })"),
    ("PoseFile", "return { version = 1, @ = 1 }"),
    ("PoseKey", "clip { poses = { { 0, {}, @ = 1 } } }"),
    ("Poses", "clip { poses = { { 0, {} }, @ = 1 } }"),
    ("RigidJoint", "rigid { shape = box { size = 1 }, joints = { { @ = 1 } } }"),
    ("SpringBone", "actor { figure = bone, springs = { { 'a', @ = 1 } } }"),
    ("Socket", "skeleton { { 'a' }, sockets = { a = { @ = 1 } } }"),
    ("StoredPose", "return { version = 1, { @ = 1 } }"),
    ("Transition", "states { clips = { a = still }, first = 'a', { @ = 1 } }"),
    ("ClothPlace", "cloth { pin = '@' }"),
    ("EaseName", "ease '@'"),
    ("Framing", "shot { camera = { framing = '@' } }"),
    ("Interpolation", "actor { figure = bone, rx = { { 0, 0 }, interpolate = '@' } }"),
    ("Rule", "shot { waive = { '@' } }"),
    ("Skinning", "actor { figure = bone, skinning = '@' }"),
    ("Symbol", "symbols.figure '@'"),
    ("View", "shot { camera = { view = '@' } }"),
];

/// The names that are offered in place of a wrong one. What begins with `return` is a file of poses.
fn accepted(place: &str) -> BTreeSet<String> {
    let (folder, code) = (Folder::with_script("shot {}"), place.replace('@', WRONG));
    folder.write(if code.starts_with("return") { "main.poses.lua" } else { "main.lua" }, format!("{PRELUDE}{code}"));
    let message = String::from_utf8(folder.run(&["check", "main.lua"]).stderr).unwrap();
    let listed = message.lines().next().and_then(|line| line.split_once("expected one of "));
    listed.map_or(vec![&*message], |(_, names)| names.split(", ").collect()).into_iter().map(str::to_owned).collect()
}

fn is_strict(item: &Item, items: &[&Item]) -> bool {
    let inherits = |parent: &String| items.iter().any(|other| other.name == *parent && is_strict(other, items));
    item.name == STRICT || item.parents().iter().any(inherits)
}

#[test]
fn every_table_has_the_fields_and_every_choice_the_names_that_its_stub_lists() {
    let sources = sources();
    let items: Vec<&Item> = sources.iter().flat_map(|source| &source.items).collect();
    let mut faults = Vec::new();
    for item in &items {
        let declared = match &item.form {
            Form::Class { .. } if is_strict(item, &items) => fields_of(&item.name, &items),
            Form::Alias { meaning } if meaning.split('|').all(|choice| choice.starts_with('"')) => {
                meaning.split('|').map(|choice| choice.trim_matches('"')).collect()
            }
            _ => continue,
        };
        let takes_it =
            |other: &&&Item| matches!(&other.members[..], [only] if only.kind == item.name && is_strict(item, &items));
        let constructors = items.iter().filter(|other| other.is_function()).filter(takes_it);
        let listed = PLACES.iter().filter(|place| item.name.strip_prefix("limber.") == Some(place.0));
        let places: Vec<String> = constructors
            .map(|constructor| format!("{} {{ @ = 1 }}", constructor.name))
            .chain(listed.map(|place| place.1.to_owned()))
            .collect();
        if places.is_empty() && !items.iter().any(|other| other.parents().contains(&item.name)) {
            faults.push(format!("{}: say in PLACES where it goes", item.name));
        }
        let declared: BTreeSet<String> = declared.into_iter().map(str::to_owned).collect();
        for (place, accepted) in places.iter().map(|place| (place, accepted(place))) {
            if accepted != declared {
                let (unlisted, refused) = (&accepted - &declared, &declared - &accepted);
                faults.push(format!("{}, in {place}: the stub lacks {unlisted:?}, the binding {refused:?}", item.name));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_function_has_a_stub_and_every_stub_a_function() {
    const LUAS_OWN: &str = "assert error getmetatable ipairs load next pairs pcall print rawequal rawget rawlen rawset \
        require select setmetatable tonumber tostring type warn xpcall";
    let sources = sources();
    let mut script = "local function list(prefix, library)
          for name, value in pairs(library) do if type(value) == 'function' then print(prefix .. name) end end
        end
        list('', _G); shot {}\n"
        .to_owned();
    for stem in sources.iter().filter(|source| source.is_module).map(|source| &source.stem) {
        script += &format!("local m = require 'limber.{stem}'\n");
        script += &format!("if type(m) == 'function' then print '{stem}' else list('{stem}.', m) end\n");
    }
    let listed = String::from_utf8(Folder::with_script(&script).run(&["info", "main.lua"]).stderr).unwrap();
    let functions = sources.iter().flat_map(|source| &source.items).filter(|item| item.is_function());
    let declared = functions.map(|function| function.name.as_str()).filter(|name| !name.contains(':'));
    assert_eq!(listed.lines().collect::<BTreeSet<_>>(), declared.chain(LUAS_OWN.split_whitespace()).collect());
}

/// What lua-language-server finds wrong in a folder.
fn diagnosed(folder: &Folder) -> String {
    let mut server = Command::new(project_file(".ci/tools/lua/bin/lua-language-server"));
    server.arg("--check").arg(folder.path("")).arg("--checklevel=Warning").arg("--logpath").arg(folder.path("log"));
    String::from_utf8(server.output().unwrap().stdout).unwrap()
}

#[test]
#[ignore = "needs lua-language-server: .ci/run installs it"]
fn after_init_the_language_server_passes_the_template_and_flags_misspellings() {
    let folder = Folder::new();
    folder.ok(&["init"]);
    assert_says(&diagnosed(&folder), &["no problems"]);
    folder.write("field.lua", "shot { durration = 1 }");
    folder.write("nested.lua", "shot { camera = { yaww = 1 } }");
    folder.write("emote.lua", "print(require('limber.emotes').wav)");
    assert_says(&diagnosed(&folder), &["field.lua:1", "nested.lua:1", "emote.lua:1"]);
}
