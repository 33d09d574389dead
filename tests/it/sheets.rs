//! Sprite sheets and filmstrips.

use image::{Rgba, RgbaImage, imageops};
use serde_json::{Value, json};

use crate::formats_support::source;
use crate::support::{Folder, assert_near, assert_says, project_file};

/// A post with a red nose toward +z. `CAMERA` is for plain renders to compare with.
pub const POST: &str = r##"
local post = skeleton {
  { "base", shape = capsule { radius = 0.15, to = "top", color = "#3f6fd1" } },
  { "top", parent = "base", offset = { 0, 1, 0 }, shape = sphere { radius = 0.12, at = { 0, 0, 0.5 }, color = "red", unlit = true } },
  sockets = { nose = { "top", at = { 0, 0, 0.5 } } },
}
local function play(name, motion) shot { name = name, fps = 10, size = 64, --[[CAMERA]] actor { figure = post, play = motion } } end
play("sway", clip { loop = true, events = { { 0.3, "creak" } }, tracks = { base = { rz = { { 0, 0 }, { 0.5, 40 }, { 1, 0 } } } } })
play("hop", clip { tracks = { base = { y = { { 0, 0 }, { 0.2, 0.6 }, { 0.5, 0.6 } } } } })
play("slide", clip { tracks = { base = { z = { { 0, 0 }, { 0.4, 2 } } } } })
"##;

pub struct Sheet {
    pub json: Value,
    pub page: RgbaImage,
}

fn numbers<const N: usize>(value: &Value, fields: [&str; N]) -> [u32; N] {
    fields.map(|field| value[field].as_u64().unwrap() as u32)
}

impl Sheet {
    fn make(folder: &Folder, arguments: &[&str]) -> Self {
        folder.ok(&[&["sheet", "main.lua", "-o", "s.png"], arguments].concat());
        Self::read(folder, "s.json")
    }

    pub fn read(folder: &Folder, name: &str) -> Self {
        let json: Value = serde_json::from_slice(&folder.read(name)).unwrap();
        let page = folder.picture(json["meta"]["image"].as_str().unwrap());
        assert_eq!(numbers(&json["meta"]["size"], ["w", "h"]), [page.width(), page.height()]);
        Self { json, page }
    }

    pub fn frames(&self, animation: &str) -> Vec<&Value> {
        let names = self.json["animations"][animation].as_array().unwrap();
        names.iter().map(|name| &self.json["frames"][name.as_str().unwrap()]).collect()
    }

    pub fn rebuild(&self, frame: &Value) -> RgbaImage {
        let ([x, y, w, h], [width, height]) =
            (numbers(&frame["frame"], ["x", "y", "w", "h"]), numbers(&frame["sourceSize"], ["w", "h"]));
        let [left, top] = numbers(&frame["spriteSourceSize"], ["x", "y"]).map(i64::from);
        let mut picture = RgbaImage::new(width, height);
        imageops::replace(&mut picture, &*imageops::crop_imm(&self.page, x, y, w, h), left, top);
        picture
    }

    pub fn pictures(&self, animation: &str) -> Vec<RgbaImage> {
        self.frames(animation).into_iter().map(|frame| self.rebuild(frame)).collect()
    }

    fn scale(&self) -> f64 {
        self.json["meta"]["pixelsPerMeter"].as_f64().unwrap()
    }

    /// In pixels.
    pub fn pivot(&self) -> [f64; 2] {
        let frame = &self.json["frames"]["0"];
        [("x", "w"), ("y", "h")]
            .map(|(at, side)| frame["pivot"][at].as_f64().unwrap() * frame["sourceSize"][side].as_f64().unwrap())
    }
}

#[test]
fn rebuilt_frames_equal_plain_renders_in_pixels_and_pivot() {
    let folder = Folder::with_script(POST);
    let grid = Sheet::make(&folder, &["--directions", "4", "--pitch", "0"]);
    let packed = Sheet::make(&folder, &["--directions", "4", "--pitch", "0", "--pack"]);
    // The camera that puts the origin on the pivot, seen from the figure's left.
    let ([x, y], scale) = (grid.pivot(), grid.scale());
    let (up, along, height) = ((y - 32.0) / scale, (x - 32.0) / scale, 64.0 / scale);
    let camera = format!("camera = {{ view = 'left', height = {height}, target = {{ 0, {up}, {along} }} }},");
    folder.write("main.lua", POST.replace("--[[CAMERA]]", &camera));
    for shot in ["sway", "hop", "slide"] {
        let (plain, rebuilt) = (source(&folder, &["--shot", shot]), packed.pictures(&format!("{shot}_w")));
        assert!(rebuilt == grid.pictures(&format!("{shot}_w")));
        assert_eq!(plain.len(), rebuilt.len());
        // The two cameras are rounded differently, which can move a sample across an edge.
        let pairs = plain.iter().zip(&rebuilt).flat_map(|(a, b)| a.pixels().zip(b.pixels()));
        let unequal = pairs.filter(|(a, b)| (0..4).any(|i| a[i].abs_diff(b[i]) > 1)).count();
        assert!(unequal <= plain.len(), "{shot}: {unequal} pixels differ");
    }
    let frames = packed.json["frames"].as_object().unwrap();
    assert!(frames.values().all(|frame| frame["anchor"] == grid.json["frames"]["0"]["pivot"]));
    for picture in frames.values().map(|frame| packed.rebuild(frame)) {
        assert!(picture.enumerate_pixels().all(|(x, y, pixel)| pixel[3] == 0 || x % 63 != 0 && y % 63 != 0), "cut off");
    }
}

#[test]
fn directions_face_as_named_and_sockets_follow() {
    let folder = Folder::with_script(POST);
    let sheet = Sheet::make(&folder, &["--shot", "hop", "--directions", "8", "--size", "128"]);
    let names = ["s", "sw", "w", "nw", "n", "ne", "e", "se"].map(|point| format!("hop_{point}"));
    for (step, name) in names.iter().enumerate() {
        assert_eq!(sheet.json["meta"]["frameTags"][step]["name"], *name);
        let (turn, pitch) = ((45.0 * step as f64).to_radians(), 30f64.to_radians());
        let x = sheet.pivot()[0] - 0.5 * turn.sin() * sheet.scale();
        let y = sheet.pivot()[1] - (pitch.cos() - 0.5 * turn.cos() * pitch.sin()) * sheet.scale();
        let socket = &sheet.frames(name)[0]["sockets"]["nose"];
        assert_near(socket[0].as_f64().unwrap(), x, 0.06);
        assert_near(socket[1].as_f64().unwrap(), y, 0.06);
        assert_eq!(sheet.pictures(name)[0][(x as u32, y as u32)], Rgba([255, 0, 0, 255]), "{name}");
    }
}

#[test]
fn tags_have_durations_events_and_repeats() {
    let folder = Folder::with_script(POST);
    let sheet = Sheet::make(&folder, &["--loop", "sl*", "--fps", "30", "--godot"]);
    let tags = json!([
        { "name": "sway", "from": 0, "to": 29, "direction": "forward" },
        { "name": "hop", "from": 30, "to": 45, "direction": "forward", "repeat": "1" },
        { "name": "slide", "from": 46, "to": 57, "direction": "forward" },
    ]);
    assert_eq!(sheet.json["meta"]["frameTags"], tags);
    assert_eq!(sheet.frames("sway").iter().map(|frame| frame["duration"].as_u64().unwrap()).sum::<u64>(), 1000);
    assert_eq!(sheet.frames("sway")[9]["events"], json!(["creak"]));
    let resource = String::from_utf8(folder.read("s.tres")).unwrap();
    assert_eq!(resource.matches("type=\"AtlasTexture\"").count(), 58);
    assert_says(&resource, &["path=\"s.png\"", "\"loop\": false,\n\"name\": &\"hop\",\n\"speed\": 30.0"]);
    assert_says(&folder.fails(&["sheet", "main.lua", "--loop", "slid"]), &["'slide'"]);
}

#[test]
fn bilinear_sampling_never_touches_a_neighbor() {
    let folder = Folder::with_script(POST);
    for arguments in [&["--pack"][..], &["--extrude", "1", "--background", "teal"]] {
        let sheet = Sheet::make(&folder, &[arguments, &["--directions", "4"]].concat());
        for frame in sheet.json["frames"].as_object().unwrap().values() {
            // A sample on the frame's border reads one pixel beyond it, which must be the border's own.
            let [x, y, w, h] = numbers(&frame["frame"], ["x", "y", "w", "h"]);
            for (u, v) in (x - 1..=x + w).flat_map(|u| (y - 1..=y + h).map(move |v| (u, v))) {
                assert_eq!(sheet.page[(u, v)], sheet.page[(u.clamp(x, x + w - 1), v.clamp(y, y + h - 1))]);
            }
        }
    }
}

#[test]
fn only_a_packed_sheet_merges_duplicates() {
    let folder = Folder::with_script(POST);
    let grid = Sheet::make(&folder, &["--shot", "hop", "--columns", "4"]);
    assert_eq!(grid.page.dimensions(), (256, 128));
    assert_eq!(grid.frames("hop")[5]["frame"], json!({ "x": 64, "y": 64, "w": 64, "h": 64 }));
    let packed = Sheet::make(&folder, &["--shot", "hop", "--pack"]);
    let places: Vec<&Value> = packed.frames("hop").iter().map(|frame| &frame["frame"]).collect();
    assert!(places[2..].iter().all(|&place| place == places[2]));
}

#[test]
fn pages_keep_to_their_size_and_lose_nothing() {
    let folder = Folder::with_script(POST);
    let whole = Sheet::make(&folder, &[]);
    let first = Sheet::make(&folder, &["--max-page", "200"]);
    let others = first.json["meta"]["related_multi_packs"].as_array().unwrap();
    let others: Vec<Sheet> = others.iter().map(|name| Sheet::read(&folder, name.as_str().unwrap())).collect();
    assert!(others.iter().chain([&first]).all(|sheet| sheet.page.width().max(sheet.page.height()) <= 200));
    assert!([first.pictures("sway"), others[0].pictures("sway+1")].concat() == whole.pictures("sway"));
    assert!(
        others[0].pictures("hop") == whole.pictures("hop") && others[1].pictures("slide") == whole.pictures("slide")
    );
    assert_says(&folder.fails(&["sheet", "main.lua", "--max-page", "50"]), &["64x64", "--max-page"]);
}

#[test]
fn the_rest_of_a_split_animation_takes_no_other_animations_name() {
    let folder = Folder::with_script(&POST.replace("\"hop\"", "\"sway+1\""));
    let whole = Sheet::make(&folder, &[]);
    let said = folder.run(&["sheet", "main.lua", "-o", "s.png", "--max-page", "200"]).stderr;
    assert_says(&String::from_utf8(said).unwrap(), &["goes on as 'sway++1'"]);
    let [first, second] = ["s.json", "s-1.json"].map(|name| Sheet::read(&folder, name));
    assert!([first.pictures("sway"), second.pictures("sway++1")].concat() == whole.pictures("sway"));
    assert!(second.pictures("sway+1") == whole.pictures("sway+1"));
}

#[test]
fn root_motion_goes_on_request_and_a_fixed_scale_holds() {
    let folder = Folder::with_script(POST);
    let arguments = ["--shot", "slide", "--directions", "2", "--pixels-per-meter", "50"];
    let travel = |sheet: &Sheet| {
        let noses: Vec<f64> =
            sheet.frames("slide_e").iter().map(|frame| frame["sockets"]["nose"][0].as_f64().unwrap()).collect();
        noses[noses.len() - 1] - noses[0]
    };
    assert_near(travel(&Sheet::make(&folder, &arguments)), 100.0, 0.1);
    assert_near(travel(&Sheet::make(&folder, &[&arguments[..], &["--in-place"]].concat())), 0.0, 0.1);
    assert_says(
        &folder.fails(&[&["sheet", "main.lua", "--size", "64"], &arguments[..]].concat()),
        &["needs frames of"],
    );
}

#[test]
fn a_ball_has_the_normals_of_a_sphere() {
    let folder = Folder::with_script("shot { outline = 0, prop { shape = sphere { radius = 1 } } }");
    let sheet = Sheet::make(&folder, &["--pixels-per-meter", "40", "--normals"]);
    let (normals, [x, y]) = (folder.picture("s_n.png"), sheet.pivot());
    assert!(normals.pixels().zip(sheet.page.pixels()).all(|(normal, color)| normal[3] == color[3]));
    for (right, up) in [(0.5, 0.5), (24.5, 0.5), (-10.5, 24.5)] {
        let pixel = normals[((x + right) as u32, (y - up) as u32)];
        let normal = [right / 40.0, up / 40.0, (1.0 - (right * right + up * up) / 1600.0f64).sqrt()];
        (0..3).for_each(|axis| assert_near(f64::from(pixel[axis]) / 127.5 - 1.0, normal[axis], 0.03));
    }
}

#[test]
fn a_filmstrip_has_a_labelled_row_for_each_shot() {
    let fade = "background = { { 0, 'black' }, { 1, 'blue' } }, prop { shape = sphere { radius = 1 } }";
    let folder = Folder::with_script(&format!("shot {{ name = 'one', {fade} }} shot {{ name = '二\\n', {fade} }}"));
    folder.ok(&["filmstrip", "main.lua", "-o", "strip.png", "--frames", "6", "--size", "100"]);
    let strip = folder.picture("strip.png");
    let (pitch, row) = (strip.width() / 6, strip.height() / 2);
    for top in [0, row] {
        (0..6).for_each(|step| assert_eq!(strip[(step * pitch + 95, top + 35)], Rgba([0, 0, 51 * step as u8, 255])));
        assert!(imageops::crop_imm(&strip, 0, top + 2, 100, 22).to_image().pixels().any(|pixel| pixel[0] < 100));
    }
}

#[test]
fn the_game_production_loops_its_gaits_and_marks_its_hit() {
    let folder = Folder::new();
    folder.ok(&[
        "sheet",
        &project_file("scripts/game_sheets.lua"),
        "-o",
        "s.png",
        "--pack",
        "--size",
        "32",
        "--fps",
        "12",
    ]);
    let sheet = Sheet::read(&folder, "s.json");
    let tags = sheet.json["meta"]["frameTags"].as_array().unwrap();
    assert!(tags.iter().filter(|tag| tag["repeat"].is_null()).map(|tag| &tag["name"]).eq(["idle", "walk", "run"]));
    assert_eq!(sheet.frames("punch").iter().filter(|frame| frame["events"] == json!(["hit"])).count(), 1);
}
