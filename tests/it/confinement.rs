//! `--confine`.

use image::RgbaImage;

use crate::gltf_support::Gltf;
use crate::support::{Folder, assert_says};

const REFUSAL: &str = "leads out of the folder that --confine allows";

/// The same files in `pack/own`, beside a script, and in `pack-private`, which is not.
fn download() -> Folder {
    let folder = Folder::new();
    for place in ["pack/own", "pack-private"] {
        folder.write(&format!("{place}/secret.lua"), "return 7");
        folder.write(&format!("{place}/model.glb"), Gltf::triangle().glb());
        folder.write(&format!("{place}/font.ttf"), epaint_default_fonts::UBUNTU_LIGHT);
        let picture = RgbaImage::from_pixel(4, 4, image::Rgba([255; 4]));
        picture.save(folder.path(&format!("{place}/picture.png"))).unwrap();
    }
    folder
}

fn write_script(folder: &Folder, statement: &str) {
    folder.write("pack/main.lua", format!("{statement}\nshot {{ size = 8 }}"));
}

#[test]
fn every_way_to_read_a_file_stays_in_the_folder() {
    let folder = download();
    let absolute = |place: &str| folder.path(place).canonicalize().unwrap().display().to_string();
    for statement in [
        "require [[PLACE/secret]]",
        "import [[PLACE/model.glb]]",
        "import [[PLACE/picture.png]]",
        "import [[PLACE]]",
        "drawing { [[PLACE/picture.png]] }",
        "text { 'a', font = [[PLACE/font.ttf]] }",
    ] {
        for place in ["own", "./own/../own", &absolute("pack/own")] {
            write_script(&folder, &statement.replace("PLACE", place));
            folder.ok(&["info", "pack/main.lua", "--confine"]);
        }
        for place in ["../pack-private", r"own\..\..\pack-private", &absolute("pack-private")] {
            write_script(&folder, &statement.replace("PLACE", place));
            folder.ok(&["info", "pack/main.lua"]);
            assert_says(&folder.fails(&["info", "pack/main.lua", "--confine"]), &["main.lua:1", REFUSAL]);
        }
    }
}

#[test]
fn the_folder_is_that_of_the_script_that_is_run_from_wherever_it_is_run() {
    let folder = download();
    folder.write("pack/lib/up.lua", "return require '../own/secret'");
    folder.write("pack/lib/out.lua", "return require '../../pack-private/secret'");
    for (start, script) in [("", "pack/main.lua"), ("pack", "main.lua"), ("pack/lib", "../main.lua")] {
        let run = |command: &str| {
            let mut limber = crate::reload_support::limber(&folder, &[command, script, "--confine"]);
            limber.current_dir(folder.path(start)).output().unwrap()
        };
        for command in ["info", "batch"] {
            write_script(&folder, "assert(require 'lib.up' == 7)");
            assert!(run(command).status.success(), "{command} {script}");
            write_script(&folder, "require 'lib.out'");
            assert_says(&String::from_utf8_lossy(&run(command).stderr), &["out.lua:1", REFUSAL]);
        }
    }
}

#[test]
fn an_error_tells_nothing_of_what_is_outside() {
    let folder = download();
    let said = |name: &str| {
        write_script(&folder, &format!("import '{name}'"));
        folder.fails(&["info", "pack/main.lua", "--confine"]).replace('\\', "/").replace(name, "NAME")
    };
    let of_a_real_file = said("../pack-private/picture.png");
    for name in ["../pack-private/pictur.png", "../pack-privat/picture.png", "../pack-private/../pack/own/picture.png"]
    {
        assert_eq!(said(name), of_a_real_file);
    }
    assert_says(&said("own/pictur.png"), &["did you mean 'picture.png'"]);
}

#[cfg(unix)]
#[test]
fn a_link_may_lead_only_to_the_same_folder() {
    let folder = download();
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(target, folder.path(name)).unwrap();
    link("own", "pack/inner");
    link("../pack-private", "pack/outer");
    link("pack", "shortcut");
    write_script(&folder, "require 'inner.secret'");
    folder.ok(&["info", "shortcut/main.lua", "--confine"]);

    link("../../pack-private/picture.png", "pack/own/layer.png");
    for statement in ["require 'outer.secret'", "require 'outer.secre'", "import 'own'"] {
        write_script(&folder, statement);
        assert_says(&folder.fails(&["info", "pack/main.lua", "--confine"]), &[REFUSAL]);
    }
    write_script(&folder, "");
    link("../pack-private/secret.lua", "pack/main.poses.lua");
    assert_says(&folder.fails(&["info", "pack/main.lua", "--confine"]), &["main.poses.lua", REFUSAL]);
}
