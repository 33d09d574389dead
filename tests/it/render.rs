//! The renderer and the camera, against geometry.

use image::RgbaImage;

use crate::support::*;

/// One meter is 100 pixels, with the origin in the middle.
const PLAN: &str = "size = 400, camera = { view = 'front', target = { 0, 0, 0 }, height = 4 }";

fn coverage(picture: &RgbaImage) -> f64 {
    picture.pixels().map(|pixel| f64::from(pixel[3]) / 255.0).sum()
}

/// The left, top, right and bottom of what is drawn.
fn extent(picture: &RgbaImage) -> [u32; 4] {
    let drawn = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0);
    drawn.fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (x, y, _)| {
        [left.min(x), top.min(y), right.max(x), bottom.max(y)]
    })
}

fn square(color: &str, more: &str) -> String {
    format!(
        "prop {{ shape = mesh {{ vertices = {{ {{ -1, -1, 0 }}, {{ 1, -1, 0 }}, {{ 1, 1, 0 }}, {{ -1, 1, 0 }} }}, faces = {{ {{ 1, 2, 3, 4 }} }}, color = '{color}' }}, {more} }}"
    )
}

#[test]
fn edges_are_anti_aliased_to_the_true_area_with_no_fringe_or_seam() {
    let picture = still(&format!("shot {{ {PLAN}, style = 'flat', {} }}", square("white", "rz = 17")), &[]);
    assert_near(coverage(&picture), 40_000.0, 10.0);
    assert!(picture.pixels().filter(|pixel| (1..255).contains(&pixel[3])).count() > 500);
    assert!(picture.pixels().all(|pixel| pixel[3] == 0 || pixel.0[..3] == [255; 3]));
}

#[test]
fn more_antialiasing_gives_an_edge_more_shades_and_the_same_area() {
    let script = |more: &str| format!("shot {{ {PLAN}, style = 'flat', {more} {} }}", square("white", "rz = 17"));
    let shades = |picture: RgbaImage| {
        assert_near(coverage(&picture), 40_000.0, 10.0);
        picture.pixels().map(|pixel| pixel[3]).collect::<std::collections::BTreeSet<_>>().len()
    };
    // At most one more than the samples of a pixel.
    assert_eq!(shades(still(&script(""), &[])), 5);
    assert_eq!(shades(still(&script("antialias = 2,"), &[])), 17);
    assert!((18..=65).contains(&shades(still(&script("antialias = 2,"), &["--antialias", "4"]))));
    let folder = Folder::with_script(&script("antialias = 3,"));
    assert_says(&folder.fails(&["render", "main.lua"]), &["main.lua:1", "antialias", "1, 2 or 4"]);
}

#[test]
fn translucent_things_blend_back_to_front_once() {
    let things = [square("#0000ff80", "position = { 0, 0, 1 }"), square("#ff000080", "")].join(",");
    let picture = still(&format!("shot {{ {PLAN}, style = 'flat', {things} }}"), &[]);
    // Alpha 1/2 over alpha 1/2 is 3/4, of which two thirds are the nearer color; on the diagonal too.
    for (x, y) in [(200, 199), (150, 130)] {
        picture[(x, y)]
            .0
            .into_iter()
            .zip([85, 0, 170, 192])
            .for_each(|(got, wanted)| assert!(got.abs_diff(wanted) <= 1));
    }
}

#[test]
fn crossing_surfaces_meet_by_depth() {
    let picture = still(
        &format!("shot {{ {PLAN}, style = 'flat', {}, {} }}", square("red", "ry = 30"), square("blue", "ry = -30")),
        &[],
    );
    assert_eq!([picture[(198, 200)].0, picture[(201, 200)].0], [[255, 0, 0, 255], [0, 0, 255, 255]]);
}

#[test]
fn the_outline_is_even_near_and_far_on_curves_and_corners() {
    let script = "shot { size = 400, outline = { color = 'red', width = 2 }, camera = { eye = { 0, 0, 9 }, target = { 0, 0, 0 }, fov = 40 },
        prop { shape = sphere { radius = 0.5, color = 'blue' }, position = { -0.9, 0, 4 } },
        prop { shape = box { size = 3, color = 'blue' }, position = { 3, 0, -9 }, ry = 20 } }";
    let picture = still(script, &[]);
    let ink: Vec<f64> = (0..400)
        .map(|x| picture[(x, 200)])
        .map(|pixel| f64::from(pixel[0]) * f64::from(pixel[3]) / 255.0 / 255.0)
        .collect();
    let widths: Vec<f64> =
        ink.split(|&ink| ink == 0.0).filter(|run| !run.is_empty()).map(|run| run.iter().sum()).collect();
    assert_eq!(widths.len(), 4);
    // On a flat face, a little of the inner half of a line shows too.
    widths.iter().for_each(|&width| assert_near(width, widths[0], 0.2 * widths[0]));
    assert!(widths[0] > 4.0);
}

#[test]
fn a_floor_that_passes_behind_the_eye_is_clipped_not_lost() {
    let camera = "size = 64, style = 'flat', camera = { eye = { 0, 1, 0 }, target = { 0, 1, -1 }, fov = 90 }";
    let picture = still(&format!("shot {{ {camera}, {} }}", square("lime", "rx = -90, scale = 5000")), &[]);
    assert_eq!(extent(&picture), [0, 32, 63, 63]);
    assert_near(coverage(&picture), 64.0 * 32.0, 4.0);
}

#[test]
fn a_double_sided_solid_shows_its_inside_only_through_an_opening() {
    let middle = |faces: &str, color: &str, eye: f64| {
        let vertices = "{ -1, -1, 1 }, { 1, -1, 1 }, { 0, 1, 1 }, { 0, 0, -1 }";
        let script = format!(
            "shot {{ size = 64, style = 'flat', camera = {{ eye = {{ 0, 0, {eye} }}, target = {{ 0, 0, -1 }}, fov = 40 }},
                prop {{ shape = mesh {{ vertices = {{ {vertices} }}, color = '{color}', double_sided = true,
                    faces = {{ {{ 2, 1, 4 }}, {{ 3, 2, 4 }}, {{ 1, 3, 4 }}, {faces} }} }} }} }}"
        );
        still(&script, &[])[(32, 30)].0
    };
    assert_eq!(middle("", "red", 5.0), [255, 0, 0, 255], "with no lid");
    assert_eq!(middle("{ 1, 2, 3 }", "red", 0.5), [255, 0, 0, 255], "from within");
    // Two walls of alpha 1/2.
    assert!(middle("{ 1, 2, 3 }", "#ff000080", 5.0)[3].abs_diff(192) <= 1);
}

#[test]
fn a_double_sided_solid_on_a_mirrored_joint_still_hides_what_is_in_it() {
    let script = format!(
        "local vertices, faces, weights = {{}}, {{}}, {{}}
        for at, joint in ipairs {{ 'A', 'B' }} do
          for _, p in ipairs {{ {{ -1, -1, 1 }}, {{ 1, -1, 1 }}, {{ 0, 1, 1 }}, {{ 0, 0, -1 }} }} do
            table.insert(vertices, {{ p[1] + 9 * (2 - at), p[2], p[3] }})
            table.insert(weights, {{ [joint] = 1 }})
          end
          for _, f in ipairs {{ {{ 1, 2, 3 }}, {{ 2, 1, 4 }}, {{ 3, 2, 4 }}, {{ 1, 3, 4 }} }} do
            table.insert(faces, {{ f[1] + 4 * (at - 1), f[2] + 4 * (at - 1), f[3] + 4 * (at - 1) }})
          end
        end
        local body = mesh {{ vertices = vertices, faces = faces, weights = weights, color = 'red', double_sided = true }}
        shot {{ {PLAN}, style = 'flat', prop {{ shape = sphere {{ radius = 0.2, color = 'blue' }} }},
          actor {{ figure = skeleton {{ {{ 'A' }}, {{ 'B', parent = 'A' }}, body = body }},
            play = clip {{ tracks = {{ B = {{ scale = {{ -1, 1, 1 }} }} }} }} }} }}"
    );
    assert_eq!(still(&script, &[])[(200, 200)].0, [255, 0, 0, 255]);
}

#[test]
fn a_swatch_of_an_atlas_keeps_its_gradient_and_takes_no_neighbor_from_afar() {
    let folder = Folder::with_script(&format!(
        "shot {{ {PLAN}, style = 'flat', prop {{ shape = mesh {{ texture = 'atlas.png', color = 'white',
            vertices = {{ {{ -1, -1, 0 }}, {{ 1, -1, 0 }}, {{ 1, 1, 0 }}, {{ -1, 1, 0 }} }}, faces = {{ {{ 1, 2, 3, 4 }} }},
            uvs = {{ {{ 0.25, 0.25 }}, {{ 0.75, 0.25 }}, {{ 0.75, 0.75 }}, {{ 0.25, 0.75 }} }} }} }} }}"
    ));
    let texel = |x: u32, y: u32| if x.min(y) >= 60 && x.max(y) < 196 { [x as u8, 0, 0, 255] } else { [0, 255, 0, 255] };
    RgbaImage::from_fn(256, 256, |x, y| texel(x, y).into()).save(folder.path("atlas.png")).unwrap();
    for side in [400, 8] {
        folder.ok(&["render", "main.lua", "--size", &side.to_string(), "-o", "still.png"]);
        let picture = folder.picture("still.png");
        for x in side / 4..side * 3 / 4 {
            let [red, green, ..] = picture[(x, side / 2)].0;
            assert_near(f64::from(red), (f64::from(x) + 0.5) / f64::from(side) * 256.0, 1.0);
            assert_eq!(green, 0);
        }
    }
}

#[test]
fn a_fine_texture_averages_instead_of_shimmering() {
    let folder = Folder::with_script("shot { size = 300, actor { figure = import 'checks.png', rz = 10 } }");
    RgbaImage::from_fn(2048, 2048, |x, y| if (x + y) % 2 == 0 { [255; 4].into() } else { [0, 0, 0, 255].into() })
        .save(folder.path("checks.png"))
        .unwrap();
    folder.ok(&["render", "main.lua", "-o", "still.png"]);
    let picture = folder.picture("still.png");
    assert!((100..200).all(|x| picture[(x, 150)][0].abs_diff(128) <= 2));
}

#[test]
fn the_whole_motion_is_framed_tightly_at_any_scale() {
    for scale in [0.001, 1.0, 5000.0] {
        let script = format!(
            "shot {{ size = {{ 200, 100 }}, fps = 8, prop {{ shape = sphere {{ radius = {scale} }}, position = {{ {{ 0, {{ 0, 0, 0 }} }}, {{ 1, {{ 0, 6 * {scale}, 0 }} }} }} }} }}"
        );
        let [low, high] = ["0", "1"].map(|time| extent(&still(&script, &["--at", time])));
        assert!((2..=6).contains(&high[1]) && (93..=97).contains(&low[3]), "{low:?} {high:?}");
        assert!((low[0] + low[2]).abs_diff(199) <= 2);
    }
}

#[test]
fn a_traveller_is_followed() {
    let script = "shot { size = 64, duration = 10, actor { figure = require 'limber.humanoid' {}, play = require('limber.gait').walk {} } }";
    for time in ["0", "9"] {
        let [_, top, _, bottom] = extent(&still(script, &["--at", time]));
        assert!(bottom - top > 50);
    }
}

#[test]
fn color_visibility_and_the_camera_are_animatable() {
    let ball = "prop { shape = sphere { radius = 1 }, color = { { 0, 'black' }, { 1, '#c86400' } }, visible = { { 0, true }, { 2, false } } }";
    let camera = "camera = { eye = { 0, 0, 10 }, target = { 0, 0, 0 }, fov = { { 0, 20 }, { 1, 60 } } }";
    let at = |time| still(&format!("shot {{ size = 200, style = 'flat', {camera}, {ball} }}"), &["--at", time]);
    assert_eq!(at("0.5")[(100, 100)].0, [100, 50, 0, 255]);
    let radius = 100.0 * 0.1f64.asin().tan() / 20f64.to_radians().tan();
    assert_near((coverage(&at("0.5")) / std::f64::consts::PI).sqrt(), radius, 0.1);
    assert_eq!(coverage(&at("2")), 0.0);
}

#[test]
fn the_pixel_style_has_hard_edges_and_keeps_to_its_palette() {
    let picture = still(
        "shot { size = 48, style = 'pixel', palette = { 'black', 'orange', 'white' }, prop { shape = sphere { radius = 1 } } }",
        &[],
    );
    let allowed = [[0; 4], [0, 0, 0, 255], [255, 165, 0, 255], [255; 4]];
    assert!(picture.pixels().all(|pixel| allowed.contains(&pixel.0)) && coverage(&picture) > 1000.0);
}

#[test]
fn a_shadow_falls_under_things_on_a_solid_background() {
    let script = |shadow| {
        format!(
            "shot {{ size = 100, background = 'white', shadow = {shadow}, camera = {{ pitch = 30, target = {{ 0, 0, 0 }} }}, prop {{ shape = sphere {{ radius = 0.3 }}, position = {{ 0, 1, 0 }} }} }}"
        )
    };
    assert!(still(&script("nil"), &[])[(50, 50)][0] < 220);
    assert_eq!(still(&script("false"), &[])[(50, 50)].0, [255; 4]);
}

#[test]
fn output_is_the_same_on_every_run_and_thread_count() {
    let folder = Folder::new();
    let render = |jobs| {
        folder.ok(&[
            "render",
            &project_file("examples/props.lua"),
            "--size",
            "96",
            "--fps",
            "5",
            "--jobs",
            jobs,
            "-o",
            "same.gif",
        ]);
        folder.read("same.gif")
    };
    let first = render("1");
    assert!(first == render("2") && first == render("2"));
}

#[cfg(unix)]
#[test]
fn output_is_the_same_with_the_plainest_vector_instructions() {
    let folder = Folder::with_script(
        "local mascot = actor { figure = require 'limber.humanoid' {}, play = require('limber.emotes').jump }
        local picture = actor { name = 'picture', figure = import 'noise.png', position = { 1, 0, 0 }, ry = 30 }
        shot { fps = 3, background = 'skyblue', mascot, picture }",
    );
    RgbaImage::from_fn(300, 200, |x, y| (x * y).wrapping_mul(0x9e37_79b1).to_be_bytes().into())
        .save(folder.path("noise.png"))
        .unwrap();
    for (style, size, file) in [("toon", "100", "a.gif"), ("toon", "300", "a.apng"), ("smooth", "60", "a.apng")] {
        let [best, plainest] = ["best", "baseline"].map(|level| {
            let arguments = ["render", "main.lua", "--style", style, "--size", size, "-o", file];
            assert!(folder.run_after(&format!("export LIMBER_SIMD={level}"), &arguments).status.success());
            folder.read(file)
        });
        assert!(best == plainest, "{style} at {size}");
    }
}

#[test]
fn the_ground_slides_under_a_walk_and_loops_with_it() {
    for in_place in [true, false] {
        let script = format!(
            "shot {{ duration = 1, loop = true, size = 128, camera = 'top', shadow = false, ground {{ size = 9 }},
               actor {{ figure = require 'limber.humanoid' {{}}, play = require('limber.gait').walk {{ speed = 0.9 }}, in_place = {in_place} }} }}"
        );
        let [first, between, last] = ["0", "0.2", "1"].map(|time| still(&script, &["--at", time]));
        let changed = |other: &RgbaImage| (0..128).filter(|&y| first[(2, y)][0].abs_diff(other[(2, y)][0]) > 4).count();
        assert!(changed(&between) > 30 && changed(&last) == 0, "{} and {}", changed(&between), changed(&last));
    }
}
