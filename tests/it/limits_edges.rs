//! Each limit in `docs/limits.md`, just under and just over, with 4 GB of address space.

use std::io::Write;

use image::{GrayImage, Luma};
use serde_json::json;

use crate::gltf_support::Gltf;
use crate::support::Folder;

const INFO: &str = "info main.lua";
/// Builds the shot, and neither frames nor draws it.
const SAMPLE: &str = "sample main.lua --at 0";
const CUBE: &str = "local cube = skeleton { { 'a', shape = box { size = 0.1 } } }";

/// The command must succeed in the folder made for the first amount, and name `cause` in that made for the second.
#[track_caller]
fn assert_edge<T>(command: &str, [under, over]: [T; 2], cause: &str, make: impl Fn(T) -> Folder) {
    let run = |amount| make(amount).run_in_4_gb(&Vec::from_iter(command.split(' ')));
    let output = run(under);
    assert!(
        output.status.success(),
        "under {cause:?}: {}: {:.400}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    let output = run(over);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains(cause), "over {cause:?}: {}: {said:.400}", output.status);
}

/// For a script in which `n` is the amount.
#[track_caller]
fn assert_script_edge(command: &str, amounts: [&str; 2], cause: &str, script: &str) {
    assert_edge(command, amounts, cause, |amount| Folder::with_script(&format!("local n = {amount}\n{script}")));
}

fn with_file(name: &str, contents: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::with_script(&format!("shot {{ actor {{ figure = import '{name}' }} }}"));
    folder.write(name, contents);
    folder
}

fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    GrayImage::from_pixel(width, height, Luma([200])).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn svg(body: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 1'>{body}</svg>")
}

/// A model with so many vertices at the origin, of which its one triangle uses three.
fn model_of(vertices: usize) -> Gltf {
    let mut model = Gltf::triangle();
    model.json["accessors"][0] = json!({ "type": "VEC3", "componentType": 5126, "count": vertices });
    model.primitive()["indices"] = model.accessor("SCALAR", 5121, 3, &[0, 1, 2]).into();
    model
}

#[test]
#[ignore = "runs six thousand million steps"]
fn steps() {
    // An empty loop is one instruction a turn.
    assert_script_edge(INFO, ["2999000000", "3001000000"], "3000 million steps", "for _ = 1, n do end shot {}");
}

#[test]
fn memory_of_lua() {
    let script = "local all, text = {}, ('x'):rep(1 << 20) for i = 1, n do all[i] = text .. i end shot {}";
    assert_script_edge(INFO, ["505", "512"], "512 MB", script);
}

#[test]
#[ignore = "fills 2 GB"]
fn memory_of_what_is_built() {
    // Each texture is 64 MB.
    let picture = png(4096, 4096);
    assert_edge(INFO, [31, 32], "2048 MB", |count| {
        let folder = Folder::with_script(&format!(
            "local all = {{}}
            for i = 1, {count} do
              all[i] = mesh {{ vertices = {{ {{ 0, 0, 0 }} }}, uvs = {{ {{ 0, 0 }} }}, faces = {{}}, texture = 'a.png' }}
            end
            shot {{}}"
        ));
        folder.write("a.png", &picture);
        folder
    });
}

#[test]
fn depths_of_tables_and_clips() {
    assert_script_edge(INFO, ["48", "49"], "48 deep", "local t = {} for _ = 2, n do t = { t } end shot(t)");
    let clips = format!(
        "{CUBE} local c = clip {{ duration = 1 }}
        for _ = 2, n do c = clip {{ c, speed = 1 }} end
        shot {{ actor {{ figure = cube, play = c }} }}"
    );
    assert_script_edge(SAMPLE, ["100", "101"], "levels of clips", &clips);
}

#[test]
#[ignore = "slow"]
fn sizes_of_tables_and_clips() {
    // The list, and four values for each point.
    let points = "local t, point = {}, { 0, 0, 0 } for i = 1, n do t[i] = point end path(t) shot {}";
    assert_script_edge(INFO, ["2499999", "2500000"], "values in one table", points);
    let clips = format!(
        "{CUBE} local all, c = {{}}, clip {{ duration = 0.01 }}
        for i = 1, n - 1 do all[i] = c end
        shot {{ actor {{ figure = cube, play = sequence(all) }} }}"
    );
    assert_script_edge(SAMPLE, ["100000", "100001"], "clips within one clip", &clips);
}

#[test]
fn numbers_and_speeds() {
    let placed = "shot { prop { shape = box { size = 1 }, position = { n, 0, 0 } } }";
    assert_script_edge(SAMPLE, ["1e9", "1e9 + 1"], "±1e9", placed);
    assert_script_edge(SAMPLE, ["-1e9", "-1e9 - 1"], "±1e9", placed);
    for script in [
        "shot { particles { velocity = { n, 0, 0 } } }",
        "shot { rigid { shape = box { size = 1 }, spin = { 0, n, 0 } } }",
        "shot { gravity = { 0, -n, 0 }, cloth {} }",
    ] {
        assert_script_edge(INFO, ["10000", "10001"], "no longer than 10000", script);
    }
}

#[test]
fn lengths_and_rates() {
    assert_script_edge(INFO, ["3600", "3600.01"], "3600", "shot { duration = n }");
    assert_script_edge(
        INFO,
        ["3600", "3601"],
        "3600",
        &format!("{CUBE} shot {{ actor {{ figure = cube, play = clip {{ duration = 1, times = n }} }} }}"),
    );
    assert_script_edge(INFO, ["1000", "1000.1"], "1000", "shot { duration = 1, fps = n }");
    assert_script_edge(INFO, ["1000", "1000.001"], "frames", "shot { duration = n, fps = 1000, loop = true }");
}

#[test]
fn sides_of_pictures() {
    assert_script_edge("render main.lua -o a.png", ["16384", "16385"], "16384", "shot { size = { n, 2 } }");
    assert_edge(INFO, [16_384, 16_385], "pixels on a side", |width| with_file("a.png", png(width, 2)));
}

#[test]
#[ignore = "slow"]
fn areas_of_pictures() {
    let script = "shot { size = { 8192, n }, prop { shape = box { size = 1 } } }";
    assert_script_edge("render main.lua -o a.png", ["8192", "8193"], "pixels in a picture", script);
    assert_edge(SAMPLE, [8192, 8193], "pixels in a picture", |height| with_file("a.png", png(8192, height)));
}

#[test]
#[ignore = "slow"]
fn layers_of_drawings() {
    let layers = |count: usize, picture: &[u8]| {
        let folder = Folder::with_script("shot { actor { figure = drawing { 'layers' } } }");
        (0..count).for_each(|layer| folder.write(&format!("layers/part{layer}.png"), picture));
        folder
    };
    assert_edge(SAMPLE, [1000, 1001], "layers", |count| layers(count, &png(2, 2)));
    // Mostly clear, as layers are. A hundred and twenty-eight of them have 2³¹ pixels.
    let mut sparse = image::GrayAlphaImage::new(4096, 4096);
    sparse[(9, 9)].0 = [200, 255];
    let mut picture = std::io::Cursor::new(Vec::new());
    sparse.write_to(&mut picture, image::ImageFormat::Png).unwrap();
    assert_edge(SAMPLE, [128, 129], "pixels in all layers", |count| layers(count, picture.get_ref()));
}

#[test]
fn depth_of_xml() {
    assert_edge(SAMPLE, [256, 257], "nested elements", |depth: usize| {
        // The root is the first level.
        let [open, close] = ["<g>", "</g>"].map(|tag| tag.repeat(depth - 1));
        with_file("a.svg", svg(&format!("{open}<rect width='1' height='1'/>{close}")))
    });
}

#[test]
fn joints() {
    let script = "local joints = { { '1', shape = box { size = 1 } } }
        for i = 2, n do joints[i] = { tostring(i), parent = tostring(i - 1), offset = { 0, 0.01, 0 } } end
        shot { actor { figure = skeleton(joints) } }";
    assert_script_edge(INFO, ["20000", "20001"], "joints", script);
}

#[test]
#[ignore = "fills 2 GB"]
fn vertices() {
    assert_edge(SAMPLE, [20_000_000, 20_000_001], "vertices", |count| with_file("a.glb", model_of(count).glb()));
    let script = "local points, parts = {}, {}
        for i = 1, 100000 do points[i] = { i, i % 2, 0 } end
        local piece = mesh { vertices = points, faces = { { 1, 2, 3 } } }
        for i = 1, n do parts[i] = piece end
        shot { prop { shape = parts } }";
    assert_script_edge(SAMPLE, ["200", "201"], "vertices in a figure", script);
}

#[test]
fn cells_of_a_skin() {
    // With no blend, the skin is as long as its shape.
    let script = "local rod = box { size = { 1, 0.02, 0.02 } }
        shot { prop { shape = skin { rod, blend = 0, detail = 1 / n } } }";
    assert_script_edge(SAMPLE, ["399.9", "400.1"], "too fine", script);
}

#[test]
#[ignore = "slow"]
fn samples() {
    // A parabola of height 1 over each 1/300 s is straight enough in pieces of 1/64 of that, which have two samples each.
    let arches = "shot { duration = n, prop { shape = box { size = 1 }, ry = function(t)
          local share = t * 300 % 1
          return t == 0 and 0 or 4 * share * (1 - share) + (t > 1e-3 and t < 4e-3 and 3 or 0)
        end } }";
    assert_script_edge(SAMPLE, ["104", "105"], "samples of one function", arches);
    // The side is n, with three quarters of the cube's size to spare all round, and four more points.
    let ground = "shot { prop { shape = box { size = 1 } }, ground { size = n, detail = 0.1, height = function() return 0 end } }";
    assert_script_edge(SAMPLE, ["197", "199"], "points of ground", ground);
}

#[test]
fn effects() {
    let script = "local all = { duration = 0.1 } for i = 1, n do all[i] = particles { rate = 1 } end shot(all)";
    assert_script_edge(SAMPLE, ["10000", "10001"], "emitters", script);
    assert_script_edge(SAMPLE, ["256", "257"], "256", "shot { duration = 0.1, cloth { grid = { n, 2 }, settle = 0 } }");
}

#[test]
#[ignore = "slow"]
fn sizes_of_simulations() {
    let particles =
        "shot { duration = 0.1, particles { bursts = { { 0, 2500000 } } }, particles { bursts = { { 0, n } } } }";
    assert_script_edge(INFO, ["2500000", "2500001"], "particles at once", particles);
    let cloth = "local all = { duration = 0.02 }
        for i = 1, 16 do all[i] = cloth { grid = { 250, i == 1 and n or 250 }, settle = 0 } end
        shot(all)";
    assert_script_edge(INFO, ["250", "251"], "masses of cloth", cloth);
    let hair = "shot { duration = 0.02, hair { radius = 1, guides = n, links = 10, children = 39, settle = 0 } }";
    assert_script_edge(INFO, ["10000", "10001"], "links of hair", hair);
}

#[test]
#[ignore = "slow"]
fn rigid_bodies() {
    let bodies = |count: &str, duration: &str| {
        format!(
            "{CUBE} local all = {{ duration = {duration}, ground {{}} }}
            for i = 1, {count} do all[i + 1] = rigid {{ shape = cube, position = {{ i % 70, 0.06, i // 70 }} }} end
            shot(all)"
        )
    };
    assert_script_edge(INFO, ["5000", "5001"], "rigid bodies", &bodies("n", "0.1"));
    assert_script_edge(INFO, ["100", "100.1"], "body-seconds", &bodies("500", "n"));
}

#[test]
#[ignore = "fills 2 GB"]
fn sizes_of_files() {
    assert_edge(INFO, [2 << 30, (2 << 30) + 1], "over the limit of 2147483648", |length: u64| {
        // A picture's reader stops at its end, and the hole after that takes no room on the disk.
        let folder = with_file("a.png", "");
        let mut file = std::fs::File::create(folder.path("a.png")).unwrap();
        file.write_all(&png(2, 2)).unwrap();
        file.set_len(length).unwrap();
        folder
    });
    // A million vertices unpack to 12 MB, and each blend shape of theirs counts as 24 MB.
    assert_edge(SAMPLE, [88, 89], "unpacked", |shapes| {
        let mut model = model_of(1_000_000);
        model.primitive()["targets"] = vec![json!({}); shapes].into();
        with_file("a.glb", model.glb())
    });
}
