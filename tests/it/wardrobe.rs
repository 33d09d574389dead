//! The built-in character's options.

use image::RgbaImage;

use crate::support::*;

const PREAMBLE: &str = "local humanoid, wardrobe = require 'limber.humanoid', require 'limber.wardrobe'";
const LIME: [u8; 4] = [0, 255, 0, 255];

fn count(picture: &RgbaImage, color: [u8; 4]) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == color).count()
}

fn portrait(folder: &Folder, options: &str, camera: &str) -> RgbaImage {
    let actor = format!("actor {{ figure = humanoid {{ {options} }} }}");
    folder.write("main.lua", format!("{PREAMBLE} shot {{ size = 256, style = 'flat', camera = {camera}, {actor} }}"));
    folder.ok(&["render", "main.lua", "--at", "0", "-o", "a.png"]);
    folder.picture("a.png")
}

#[test]
fn every_choice_looks_unlike_the_others_and_is_listed_for_the_editor() {
    let folder = Folder::with_script(&format!(
        "{PREAMBLE} for option, names in pairs(wardrobe) do for _, name in ipairs(names) do
          shot {{ name = option .. '-' .. name, size = 96, camera = {{ yaw = option == 'tail' and 120 or 20 }}, actor {{ figure = humanoid {{ [option] = name }} }} }}
        end end"
    ));
    let written = folder.ok(&["render", "main.lua", "--at", "0", "-o", "{shot}.png"]);
    let annotations = std::fs::read_to_string(project_file("stdlib/limber/humanoid.lua")).unwrap();
    let mut seen = std::collections::HashMap::new();
    for file in written.lines() {
        let (option, name) = file.strip_suffix(".png").unwrap().split_once('-').unwrap();
        assert_eq!(seen.insert((option, folder.read(file)), name), None, "{file}");
        let is_listed =
            |line: &str| line.starts_with(&format!("---@field {option}? ")) && line.contains(&format!("\"{name}\""));
        assert!(annotations.lines().any(is_listed), "{file}");
    }
    assert!(seen.keys().filter(|key| key.0 == "hair").count() >= 17);
}

#[test]
fn no_hair_shows_through_the_top_of_a_hat() {
    let folder = Folder::with_script(&format!(
        "{PREAMBLE} for _, hat in ipairs {{ 'cap', 'beanie', 'top_hat', 'witch', 'cowboy', 'beret' }} do
          for _, hair in ipairs {{ 'tuft', 'spiky', 'afro', 'mohawk', 'quiff', 'topknot', 'long', 'ponytail' }} do
            local figure = humanoid {{ hat = hat, hair = hair, colors = {{ hair = 'lime' }} }}
            -- From above, this shows the middle of the crown alone.
            local camera = {{ eye = {{ 0, 3, -0.55 }}, target = {{ 0, 1, 0.02 }}, height = 0.3 }}
            shot {{ name = hat .. '-' .. hair, size = 48, style = 'flat', camera = camera, actor {{ figure = figure }} }}
        end end"
    ));
    for file in folder.ok(&["render", "main.lua", "--at", "0", "-o", "{shot}.png"]).lines() {
        assert_eq!(count(&folder.picture(file), LIME), 0, "{file}");
    }
    assert!(count(&portrait(&folder, "hat = 'cap', hair = 'long', colors = { hair = 'lime' }", "'front'"), LIME) > 200);
}

#[test]
fn each_item_takes_its_own_color() {
    let folder = Folder::new();
    let items = [
        "hat = 'cap'",
        "beard = 'full'",
        "glasses = 'square'",
        "horns = 'ram'",
        "wings = 'bat'",
        "neckwear = 'scarf'",
        "headset = true",
        "brows = 'thick'",
    ];
    for item in items {
        let name = item.split(' ').next().unwrap();
        assert!(
            count(&portrait(&folder, &format!("{item}, colors = {{ {name} = 'lime' }}"), "'bust'"), LIME) > 10,
            "{name}"
        );
    }
}

#[test]
fn an_emblem_keeps_its_proportions_and_its_way_up() {
    let folder = Folder::new();
    let flag = RgbaImage::from_fn(80, 40, |x, y| image::Rgba(if x < 40 && y < 20 { [255, 0, 255, 255] } else { LIME }));
    flag.save(folder.path("flag.png")).unwrap();
    let picture = portrait(&folder, "emblem = 'flag.png'", "{ view = 'front', target = { 0, 0.6, 0 }, height = 0.3 }");
    let corners = |color: [u8; 4]| {
        let places = picture
            .enumerate_pixels()
            .filter(|pixel| pixel.2.0 == color)
            .map(|(x, y, _)| glam::dvec2(x.into(), y.into()));
        [places.clone().reduce(glam::DVec2::min).unwrap(), places.reduce(glam::DVec2::max).unwrap()]
    };
    let ([low, high], [_, canton]) = (corners(LIME), corners([255, 0, 255, 255]));
    assert_near((high.x - low.x) / (high.y - low.y), 2.0, 0.15);
    assert!(canton.distance(low.midpoint(high)) < 4.0);
}

#[test]
fn an_item_of_ones_own_sits_on_the_skull_and_grows_with_the_head() {
    let nose = "items = function(fit) return sphere { joint = 'head', at = fit.on_head(0, -12), radius = 0.05 * fit.head, color = 'lime', outline = false } end";
    let folder = Folder::new();
    let camera = "{ view = 'front', target = { 0, 1, 0 }, height = 1.28 }";
    let areas = [1, 2].map(|size| count(&portrait(&folder, &format!("head = {size}, {nose}"), camera), LIME) as f64);
    // A meter is 200 pixels, and the soft edge is not counted.
    assert_near(areas[0].sqrt(), (std::f64::consts::PI * 100.0).sqrt(), 1.5);
    assert_near(areas[1].sqrt(), (std::f64::consts::PI * 400.0).sqrt(), 1.5);
}

#[test]
fn long_hair_lags_behind_a_step_and_comes_to_rest() {
    let script = format!(
        "{PREAMBLE} shot {{ duration = 4, actor {{ name = 'a', figure = humanoid {{ hair = 'braid', blink = false }},
          position = {{ {{ 0.5, {{ 0, 0, 0 }} }}, {{ 0.8, {{ 0, 0, 0.6 }} }} }} }} }}"
    );
    let behind: Vec<f64> =
        sample(&script, &[0.45, 0.6, 4.0]).iter().map(|at| at.at("a.head").z - at.at("a.hair_back_4").z).collect();
    assert!(behind[1] > behind[0] + 0.02, "{behind:?}");
    assert_near(behind[2], behind[0], 0.01);
}

#[test]
fn none_does_not_put_a_headset_on() {
    assert_says(&error_of("require 'limber.humanoid' { headset = 'none' }"), &["headset", "true or false"]);
}

#[test]
fn ears_and_horns_show_as_well_on_a_wide_hat_as_without_one() {
    let folder = Folder::new();
    let camera = "{ view = 'front', projection = 'orthographic', target = { 0, 1.5, 0 }, height = 1.6 }";
    // An ear's inside is the only thing of its color.
    for (item, color) in
        [("ears = 'rabbit'", [255, 166, 184, 255]), ("horns = 'antlers', colors = { horns = 'lime' }", LIME)]
    {
        let shown = |hat: &str| count(&portrait(&folder, &format!("{item}, hat = '{hat}'"), camera), color);
        let bare = shown("none");
        for hat in ["top_hat", "cowboy", "beret"] {
            assert!(bare > 100 && shown(hat) * 10 >= bare * 9, "{item} on {hat}: {} of {bare}", shown(hat));
        }
    }
}

#[test]
fn a_cape_hides_nothing_of_the_wings_from_behind() {
    let folder = Folder::new();
    let camera = "{ view = 'back', projection = 'orthographic', target = { 0, 0.6, 0 }, height = 1.4 }";
    for wings in ["angel", "bat", "fairy"] {
        let shown = |cape: &str| {
            let options = format!("wings = '{wings}', cape = true, colors = {{ wings = 'lime', cape = '{cape}' }}");
            count(&portrait(&folder, &options, camera), LIME)
        };
        let (behind_cape, behind_glass) = (shown("red"), shown("#ff000000"));
        assert!(
            behind_glass > 3000 && behind_cape * 100 >= behind_glass * 98,
            "{wings}: {behind_cape} of {behind_glass}"
        );
    }
}
