//! Emotes staged for chat, static emotes, and figures that are lost on a chat's background.

use image::RgbaImage;

use crate::formats_support::play;
use crate::support::*;

const FEELINGS: [&str; 7] = ["cheer", "laugh", "love", "cry", "angry", "facepalm", "shock"];
const PIP: &str = "shot { actor { figure = require 'limber.humanoid' {} } }";

fn covered(picture: &RgbaImage) -> f64 {
    picture.pixels().filter(|pixel| pixel[3] >= 128).count() as f64 / f64::from(picture.width() * picture.height())
}

#[test]
fn each_stock_emote_has_a_chat_loop_and_no_two_start_alike() {
    let names = |module: &str| printed(&format!("for name in pairs(require 'limber.{module}') do print(name) end"));
    assert_eq!(names("chat"), names("emotes"));
    let folder = Folder::new();
    folder.ok(&["render", &project_file("scripts/emote_pack.lua"), "--for", "discord", "--size", "28", "-o", "out/"]);
    let first = |name: &str| play(&folder, &format!("out/{name}.gif")).pictures.swap_remove(0);
    let firsts: Vec<(String, RgbaImage)> = names("chat").lines().map(|name| (name.to_owned(), first(name))).collect();
    assert_eq!(firsts.len(), 29);
    for (index, (name, picture)) in firsts.iter().enumerate() {
        assert!(!FEELINGS.contains(&name.as_str()) || covered(picture) >= 0.6, "{name}: {}", covered(picture));
        for (other, another) in &firsts[..index] {
            let differs = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| (0..4).any(|at| a[at].abs_diff(b[at]) > 40);
            assert!(picture.pixels().zip(another.pixels()).filter(differs).count() > 28 * 28 / 5, "{name} and {other}");
        }
    }
}

#[test]
fn an_emote_is_staged_for_chat_when_it_goes_to_a_platform() {
    let folder = Folder::with_script(PIP);
    let cover = |more: &[&str]| {
        folder.ok(&[&["render", "main.lua", "--emote", "angry", "--size", "64", "-o", "a.gif"], more].concat());
        covered(&play(&folder, "a.gif").pictures[0])
    };
    assert!(cover(&["--for", "discord"]) > 0.6 && cover(&["--chat"]) > 0.6);
    assert!(cover(&[]) < 0.35 && cover(&["--for", "discord", "--chat=false"]) < 0.35);
    assert!(cover(&["--chat", "--view", "full"]) < 0.4);
}

#[test]
fn a_sign_shows_the_words_that_it_is_given() {
    let folder = Folder::with_script(PIP);
    let red = |more: &[&str]| {
        folder
            .ok(&[&["render", "main.lua", "--emote", "sign", "--chat", "--size", "128", "-o", "a.png"], more].concat());
        folder.picture("a.png").pixels().filter(|pixel| pixel.0 == [0xe8, 0x30, 0x4f, 255]).count()
    };
    assert!(red(&["--caption", "."]) * 4 < red(&[]));
    let wrong =
        "shot { actor { figure = require 'limber.humanoid' {}, play = require('limber.emotes').wave, words = 'hi' } }";
    assert_says(&error_of(wrong), &["words", "use text"]);
}

#[test]
fn each_platform_has_a_static_file_within_its_limit() {
    let folder = Folder::with_script(
        "local dots = {}
        for i = 1, 100 do dots[i] = prop { shape = sphere { radius = 0.12, color = ('hsl(%d 80%% 50%%)'):format(i * 37) },
          position = { i % 10 / 5, i // 10 / 5, 0 } } end
        shot { duration = 4, fps = 5, style = 'smooth', camera = 'front', dots }",
    );
    let platforms = [
        ("discord", "png", 128, 262_144),
        ("discord-sticker", "png", 320, 524_288),
        ("slack", "png", 128, 128_000),
        ("7tv", "png", 512, 7 << 20),
        ("telegram", "png", 512, 512_000),
        ("signal", "png", 512, 307_200),
        ("whatsapp", "webp", 512, 102_400),
    ];
    for (platform, ending, side, limit) in platforms {
        folder.ok(&["render", "main.lua", "--for", platform, "--still", "-o", "out/"]);
        let name = format!("out/main.{ending}");
        let bytes = folder.read(&name);
        assert!(
            bytes.len() <= limit && !bytes.windows(4).any(|chunk| chunk == b"acTL" || chunk == b"ANIM"),
            "{platform}"
        );
        assert_eq!(folder.picture(&name).dimensions(), (side, side));
    }
    folder.ok(&["render", "main.lua", "--for", "twitch", "-o", "a.png"]);
    assert_eq!([28, 56, 112].map(|side| folder.picture(&format!("a_{side}.png")).width()), [28, 56, 112]);
    assert_says(&folder.fails(&["render", "main.lua", "--for", "whatsapp", "-o", "a.png"]), &["whatsapp takes .webp"]);
}

fn ball(color: &str, more: &str) -> Folder {
    Folder::with_script(&format!("shot {{ {more} prop {{ shape = sphere {{ radius = 1, color = '{color}' }} }} }}"))
}

#[test]
fn check_finds_a_figure_that_is_lost_on_dark_or_on_light_chat() {
    let finding = |folder: Folder, more: &[&str]| {
        let output = folder.run(&[&["check", "main.lua", "--json"], more].concat());
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        (output.status.success(), report["findings"][0]["message"].as_str().unwrap_or_default().to_owned())
    };
    let (passes, message) = finding(ball("#33333a", ""), &["--for", "discord"]);
    assert!(!passes && message.contains("dark chat") && message.contains("--border"), "{message}");
    // Where it is not known to be for chat, it is only minor.
    let (passes, message) = finding(ball("white", "style = 'flat',"), &[]);
    assert!(passes && message.contains("light chat"), "{message}");
    for (folder, more) in [
        (ball("#33333a", ""), &["--border"][..]),
        (ball("white", ""), &[]),
        (ball("#33333a", "background = 'red',"), &[]),
    ] {
        assert_eq!(finding(folder, more), (true, String::new()));
    }
}

#[test]
fn a_batchs_page_shows_each_emote_as_small_as_its_platform_does() {
    let folder = ball("red", "");
    folder.ok(&["batch", "main.lua", "--for", "twitch", "--size", "56", "-o", "out"]);
    let page = String::from_utf8(folder.read("out/index.html")).unwrap();
    assert_eq!(page.matches("width=\"28\" height=\"28\"").count(), 2);
}

#[test]
fn an_emote_of_a_script_keeps_its_style_and_what_its_actor_wears() {
    let folder = Folder::with_script(
"local cape = require('limber.effects').cape { color = 'lime' }
        shot { style = 'pixel', palette = { 'black', 'white', 'lime' },
          actor { figure = require 'limber.humanoid' { colors = { hair = 'white', eyes = 'black', top = 'white', bottom = 'black' } }, wear = { cape } } }",
);
    folder.ok(&["render", "main.lua", "--emote", "wave", "--size", "64", "--view", "back", "-o", "a.png"]);
    let picture = folder.picture("a.png");
    let count = |color: [u8; 4]| picture.pixels().filter(|pixel| pixel.0 == color).count();
    let [black, white, lime, clear] = [[0, 0, 0, 255], [255; 4], [0, 255, 0, 255], [0; 4]].map(count);
    assert_eq!(black + white + lime + clear, 64 * 64);
    assert!(lime > 200, "{lime}");
}
