//! The examples, templates, stock emotes and the Lua in the docs all run, and are sound.

use crate::support::*;

fn files(folder: &str, ending: &str) -> Vec<String> {
    let paths = std::fs::read_dir(project_file(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|own| own == ending))
        .map(|path| path.to_str().unwrap().to_owned())
        .collect()
}

#[test]
fn every_example_draws_something_and_passes_check() {
    for example in files("examples", "lua") {
        let folder = Folder::new();
        for still in folder.ok(&["render", &example, "--size", "64", "-o", "{shot}.png"]).lines() {
            let picture = folder.picture(still);
            assert!(picture.pixels().filter(|&&pixel| pixel != picture[(0, 0)]).count() > 50, "{example}");
        }
        let report = String::from_utf8(folder.run(&["check", &example]).stdout).unwrap();
        // This one shows the fault on purpose.
        if example.ends_with("angles.lua") {
            assert_says(&report, &["bone_length"])
        } else {
            assert_eq!(report, "", "{example}")
        }
    }
}

#[test]
fn the_emote_pack_loops_and_passes_check_on_every_preset() {
    let (folder, pack) = (Folder::new(), project_file("scripts/emote_pack.lua"));
    let report = folder.json(&["info", &pack, "--json"]);
    let shots = report["shots"].as_array().unwrap();
    assert!(shots.len() >= 20 && shots.iter().all(|shot| shot["duration"].as_f64() <= Some(2.0)));
    for preset in report["params"][0]["choices"].as_array().unwrap() {
        let output = folder.run(&["check", &pack, "--set", &format!("preset={}", preset.as_str().unwrap())]);
        assert!(output.status.success(), "{preset}: {}", String::from_utf8_lossy(&output.stdout));
    }
}

#[test]
fn every_template_renders_and_init_overwrites_nothing() {
    for template in ["character", "drawing", "model"] {
        let folder = Folder::new();
        folder.ok(&["init", "new", "--template", template]);
        assert!(!folder.ok(&["render", "new/main.lua", "--size", "32", "--fps", "5"]).is_empty());
        assert!(folder.path("new/.limber/meta/shots.lua").exists() && folder.path("new/.luarc.json").exists());
        folder.write("new/main.lua", "mine");
        assert_says(&folder.fails(&["init", "new"]), &["main.lua is there already"]);
        assert_eq!(folder.read("new/main.lua"), b"mine");
    }
}

/// The blocks of one page run as one script, in order, beside the examples' art.
#[test]
fn the_lua_in_the_manual_runs() {
    for page in
        ["README.md", "docs/scripts.md", "docs/figures.md", "docs/motion.md", "docs/characters.md", "docs/shots.md"]
    {
        let text = std::fs::read_to_string(project_file(page)).unwrap();
        let blocks: Vec<&str> = text.split("```lua\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
        let folder = Folder::with_script(&blocks.concat());
        folder.write("robot.svg", std::fs::read(project_file("examples/art/robot.svg")).unwrap());
        assert_says(&folder.ok(&["info", "main.lua"]), &["shot "]);
    }
}
