//! Sheets by part, of depth, and fitted tightly.

use serde_json::Value;

use crate::support::*;

/// A red ball, half in front of a blue card and half behind a green one.
const THINGS: &str = "shot { size = 100, style = 'flat', outline = false, camera = 'front',
  prop { name = 'ball', shape = sphere { radius = 0.5, color = 'red' } },
  prop { shape = box { size = { 2, 2, 0.01 }, color = 'blue' }, position = { 0, 0, -1 } },
  prop { shape = box { size = { 1, 2, 0.01 }, color = 'lime' }, position = { 0.5, 0, 1 } } }";

#[test]
fn a_part_has_a_sheet_of_its_own_with_what_hides_it_cut_out() {
    let folder = Folder::with_script(THINGS);
    folder.ok(&["sheet", "main.lua", "--part", "ball", "-o", "s.png"]);
    let json: Value = serde_json::from_slice(&folder.read("s.json")).unwrap();
    let (base, part) = (folder.picture("s.png"), folder.picture(json["meta"]["partImages"]["ball"].as_str().unwrap()));
    assert_eq!([base[(40, 50)].0, part[(40, 50)].0], [[0, 0, 255, 255], [255, 0, 0, 255]]);
    let area: f64 = part.pixels().map(|pixel| f64::from(pixel[3]) / 255.0).sum();
    let radius = 0.5 * json["meta"]["pixelsPerMeter"].as_f64().unwrap();
    assert_near(area / (std::f64::consts::PI * radius * radius), 0.5, 0.02);
    assert_says(&folder.fails(&["sheet", "main.lua", "--part", "bal"]), &["bal", "ball"]);
}

#[test]
fn depth_is_gray_by_meters_toward_the_viewer() {
    let folder = Folder::with_script(THINGS);
    folder.ok(&["sheet", "main.lua", "--depth", "-o", "s.png"]);
    let json: Value = serde_json::from_slice(&folder.read("s.json")).unwrap();
    let (depth, range) = (folder.picture("s_d.png"), json["meta"]["depthRange"].as_f64().unwrap());
    let meters = |x, y| (f64::from(depth[(x, y)][0]) - 128.0) / 127.0 * range;
    for (got, wanted) in [(meters(15, 15), -1.0), (meters(48, 50), 0.5), (meters(75, 50), 1.0)] {
        assert_near(got, wanted, 0.03);
    }
}

#[test]
fn a_far_flung_shot_is_named_and_a_tight_fit_wins_back_its_room() {
    let folder = Folder::with_script(
        "for name, far in pairs { stand = 0, sway = 0.1, lunge = 3 } do
          shot { name = name, size = 64, fps = 4, outline = false, camera = 'front',
            prop { shape = sphere { radius = 0.5 }, position = { { 0, { 0, 0, 0 } }, { 1, { far, 0, 0 } } } } }
        end",
    );
    let said = folder.run(&["sheet", "main.lua", "-o", "s.png"]).stderr;
    assert_says(&String::from_utf8_lossy(&said), &["lunge", "--tight"]);
    folder.ok(&["sheet", "main.lua", "--tight", "-o", "t.png"]);
    let scale = |name: &str| {
        serde_json::from_slice::<Value>(&folder.read(name)).unwrap()["meta"]["pixelsPerMeter"].as_f64().unwrap()
    };
    // The ball is 1 m across, and its lunge 4 m.
    assert_near(scale("t.json") / scale("s.json"), 4.0, 0.3);
}

#[test]
fn an_actor_takes_its_cloth_to_its_own_sheet_and_no_border() {
    let hero = "actor { name = 'hero', figure = require 'limber.humanoid' { cape = true } }";
    let folder = Folder::with_script(&format!("shot {{ size = 32, duration = 0.1, {hero} }}"));
    let arguments = ["sheet", "main.lua", "--part", "hero", "-o", "s.png"];
    folder.ok(&arguments);
    let is_empty = |name: &str| folder.picture(name).pixels().all(|pixel| pixel[3] == 0);
    assert_eq!([is_empty("s.png"), is_empty("s_part_hero.png")], [true, false]);
    assert_says(&folder.fails(&[&arguments[..], &["--border"]].concat()), &["border", "--part"]);
}
