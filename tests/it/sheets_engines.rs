//! A sheet in real game engines, in headless Chromium.

use std::process::Command;

use image::imageops;
use serde_json::Value;

use crate::sheets::{POST, Sheet};
use crate::support::{Folder, project_file};

/// As in `tests/engines/`: the side of the stage, with the sprite's anchor at its middle.
const STAGE: u32 = 256;

#[test]
#[ignore = "needs Chromium, Phaser and PixiJS: run .ci/setup.d/delivery.sh"]
fn phaser_and_pixi_play_every_frame_in_its_place() {
    let folder = Folder::with_script(POST);
    folder.ok(&["sheet", "main.lua", "-o", "sheet.png", "--pack", "--directions", "8", "--max-page", "160"]);
    let first = Sheet::read(&folder, "sheet.json");
    let last = first.json["meta"]["related_multi_packs"].as_array().unwrap().last().unwrap().as_str().unwrap();
    for (file, animation) in [("sheet.json", "sway_s"), (last, "slide_se")] {
        let mut node = Command::new("node");
        node.arg(project_file("tests/engines/play.mjs")).args([project_file(".ci/tools/engines")]);
        let output = node.arg(folder.path("")).args([file, animation]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let played: Value = serde_json::from_slice(&output.stdout).unwrap();

        let sheet = Sheet::read(&folder, file);
        let [left, top] = first.pivot().map(|pivot| STAGE / 2 - pivot.round() as u32);
        for engine in ["phaser", "pixi"] {
            assert_eq!(played[engine], sheet.json["animations"][animation], "{engine}");
            for (frame, wanted) in sheet.pictures(animation).iter().enumerate() {
                let shot = folder.picture(&format!("{engine}_{frame}.png"));
                let shown = imageops::crop_imm(&shot, left, top, wanted.width(), wanted.height()).to_image();
                for (wanted, shown) in wanted.pixels().zip(shown.pixels()) {
                    let on_black = |i: usize| (u32::from(wanted[i]) * u32::from(wanted[3]) / 255) as u8;
                    assert!((0..3).all(|i| on_black(i).abs_diff(shown[i]) <= 2), "{engine}, frame {frame}");
                }
            }
        }
    }
}
