//! The examples, templates and stock emotes all run, and are sound.

use crate::support::*;

#[test]
#[ignore = "takes a while"]
fn every_example_draws_something_and_passes_check() {
    for example in project_files("examples", "lua") {
        let (folder, example) = (Folder::new(), example.to_str().unwrap());
        for still in folder.ok(&["render", example, "--size", "64", "-o", "{shot}.png"]).lines() {
            let picture = folder.picture(still);
            assert!(picture.pixels().filter(|&&pixel| pixel != picture[(0, 0)]).count() > 50, "{example}");
        }
        let report = String::from_utf8(folder.run(&["check", example]).stdout).unwrap();
        // This one shows the fault on purpose.
        if example.ends_with("angles.lua") {
            assert_says(&report, &["bone_length"])
        } else {
            assert!(report.lines().all(|line| line.contains("(minor)")), "{example}: {report}")
        }
    }
}

#[test]
#[ignore = "takes a while"]
fn the_emote_pack_passes_check_on_every_preset() {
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
        folder.write("new/.limber/meta/shots.lua", "old");
        std::fs::remove_file(folder.path("new/.luarc.json")).unwrap();
        folder.ok(&["init", "new"]);
        assert_eq!(
            folder.read("new/.limber/meta/shots.lua"),
            std::fs::read(project_file("stdlib/meta/shots.lua")).unwrap()
        );
        assert!(!folder.path("new/.luarc.json").exists());
        assert_eq!(folder.read("new/main.lua"), b"mine");
    }
}

#[test]
fn init_starts_again_where_no_script_is_left() {
    let folder = Folder::new();
    for _ in 0..2 {
        folder.ok(&["init"]);
        std::fs::remove_file(folder.path("main.lua")).unwrap();
    }
}

#[test]
fn completions_know_the_commands_and_their_choices() {
    for shell in ["bash", "zsh", "fish"] {
        assert_says(&Folder::new().ok(&["completions", shell]), &["filmstrip", "max-bytes", "discord-sticker"]);
    }
}
