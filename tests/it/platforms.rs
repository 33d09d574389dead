//! `--for` and `--max-bytes`.

use glam::DVec3;
use image::{Rgba, RgbaImage};

use crate::formats_support::{ORBIT, ffprobe, play, play_video, psnr, render, source};
use crate::support::{Folder, assert_near, assert_says, project_file};

#[test]
fn a_budget_is_met_and_mostly_used() {
    let folder = Folder::with_script(ORBIT);
    let source = source(&folder, &[]);
    for (name, percent) in [("a.gif", 80), ("a.apng", 38), ("a.webp", 65)] {
        render(&folder, name, &[]);
        let limit = folder.read(name).len() * percent / 100;
        let said = render(&folder, name, &["--max-bytes", &limit.to_string()]);
        assert!((limit * 2 / 3..=limit).contains(&folder.read(name).len()), "{name}: {said}");
        assert_says(&said, &[&format!("to fit {limit} bytes"), "dB"]);
        assert!(psnr(&source, &play(&folder, name).pictures) >= 35.0, "{name}: {said}");
    }
}

#[test]
fn what_fits_already_is_left_alone() {
    let folder = Folder::with_script(ORBIT);
    render(&folder, "plain.gif", &[]);
    assert_eq!(render(&folder, "a.gif", &["--max-bytes", "1MiB"]), "");
    assert!(folder.read("a.gif") == folder.read("plain.gif"));
}

#[test]
fn a_tight_budget_costs_frames_but_no_time() {
    let folder = Folder::with_script(ORBIT);
    assert_says(&render(&folder, "a.gif", &["--max-bytes", "9k"]), &["fps", "colors"]);
    let delays = play(&folder, "a.gif").milliseconds;
    assert!(folder.read("a.gif").len() <= 9000 && delays.len() < 25);
    assert_eq!(delays.iter().sum::<u32>(), 1000);
}

#[test]
fn what_cannot_fit_says_by_how_much_and_writes_nothing() {
    let strobe = r#"background = function(t) return t * 5 % 1 < 0.5 and "black" or "white" end, size = 96,"#;
    let folder = Folder::with_script(ORBIT);
    folder.write("strobe.lua", ORBIT.replace("size = 96,", strobe));
    for (arguments, says) in [
        (&["main.lua", "--max-bytes", "500"][..], "over the limit of 500"),
        (&["main.lua", "--for", "signal", "--duration", "4"], "1.00 s over signal's limit of 3 s"),
        (&["main.lua", "--for", "slack", "--duration", "10"], "80 frames, 30 over slack's limit of 50"),
        (&["main.lua", "--for", "signal", "--once"], "only loops"),
        (&["main.lua", "--for", "discord", "-o", "out/a.webp"], "discord takes .gif"),
        (&["strobe.lua", "--for", "twitch"], "flashes 5 times a second, 2 over"),
    ] {
        assert_says(&folder.fails(&[&["render"], arguments].concat()), &[says]);
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn a_limit_on_frames_lowers_the_rate() {
    let folder = Folder::with_script(&ORBIT.replace("duration = 1, loop = true", "duration = 3.5"));
    assert_says(&render(&folder, "a.gif", &["--for", "slack"]), &["at most 50 frames"]);
    let played = play(&folder, "a.gif");
    assert_eq!((played.pictures.len(), played.pictures[0].dimensions()), (50, (128, 128)));
    assert!(played.milliseconds.iter().sum::<u32>().abs_diff(3500) <= 80);
}

#[test]
fn a_closing_frame_does_not_break_a_limit_on_time() {
    let folder =
        Folder::with_script(&ORBIT.replace(
            "duration = 1, loop = true",
            "duration = 3, fps = 5, background = { { 0, 'red' }, { 3, 'blue' } }",
        ));
    render(&folder, "a.png", &["--for", "signal", "--size", "64"]);
    assert_eq!(play(&folder, "a.png").milliseconds, [200; 15]);
}

#[test]
fn twitch_gets_three_sizes_that_open_on_the_poster() {
    let folder = Folder::with_script(&ORBIT.replace("size = 96, style = \"smooth\"", "poster = 0.4"));
    assert_eq!(folder.ok(&["render", "main.lua", "--for", "twitch"]).lines().count(), 3);
    let mut source = source(&folder, &["--size", "112"]);
    source.rotate_left(10);
    assert!(psnr(&source, &play(&folder, "out/orbit_112.gif").pictures) > 40.0);
    assert_eq!(play(&folder, "out/orbit_56.gif").pictures[0].dimensions(), (56, 56));

    // The outline is whole if every pixel beside a clear one is dark.
    let small = &play(&folder, "out/orbit_28.gif").pictures[0];
    let is_edge = |x: u32, y: u32| {
        let beside = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
        beside.iter().any(|&(x, y)| small.get_pixel_checked(x, y).is_none_or(|pixel| pixel[3] == 0))
    };
    let edge: Vec<_> = small.enumerate_pixels().filter(|(x, y, pixel)| pixel[3] == 255 && is_edge(*x, *y)).collect();
    assert!(
        edge.len() > 20 && edge.iter().all(|(_, _, pixel)| pixel.0[..3].iter().all(|&part| part < 150)),
        "{edge:?}"
    );
}

/// In decibels: of luma where the source is opaque, and of whole pictures on a black page and on a white one.
fn luma_and_pages(source: &[RgbaImage], shown: &[RgbaImage]) -> [f64; 3] {
    let pairs = || source.iter().zip(shown).flat_map(|(source, shown)| source.pixels().zip(shown.pixels()));
    let color = |pixel: &Rgba<u8>| DVec3::from([0, 1, 2].map(|channel| f64::from(pixel[channel])));
    let decibels =
        |squares: Vec<f64>| 10.0 * (255.0 * 255.0 * squares.len() as f64 / squares.iter().sum::<f64>()).log10();
    let luma = |(a, b)| (color(a) - color(b)).dot(DVec3::new(0.2126, 0.7152, 0.0722)).powi(2);
    let on = |page: f64| {
        let over = |pixel: &Rgba<u8>| (color(pixel) - page) * f64::from(pixel[3]) / 255.0;
        decibels(pairs().map(|(a, b)| over(a).distance_squared(over(b)) / 3.0).collect())
    };
    [decibels(pairs().filter(|(source, _)| source[3] == 255).map(luma).collect()), on(0.0), on(255.0)]
}

/// The limits are the platforms' own, not read from Limber. Of the stock emotes, `cheer` changes most from frame to frame.
#[test]
#[ignore = "needs ffmpeg"]
fn the_busiest_stock_emote_fits_every_platform() {
    let pack = std::fs::read_to_string(project_file("scripts/emote_pack.lua")).unwrap();
    // The same triangles at every size.
    let folder = Folder::with_script(&format!("require('limber.reuse').coarseness = 1\n{pack}"));
    folder.ok(&["render", "main.lua", "--shot", "cheer", "--size", "16", "-o", "whole.apng"]);
    let duration = f64::from(play(&folder, "whole.apng").milliseconds.iter().sum::<u32>()) / 1000.0;
    for (platform, name, side, bytes, least_fps) in [
        ("discord", "a.gif", 128, 256 << 10, 25.0),
        ("slack", "a.gif", 128, 128_000, 25.0),
        ("discord-sticker", "a.apng", 320, 512 << 10, 20.0),
        ("signal", "a.apng", 512, 300 << 10, 15.0),
        ("7tv", "a.webp", 512, 7 << 20, 25.0),
        ("whatsapp", "a.webp", 512, 500 << 10, 25.0),
        ("telegram", "a.webm", 512, 256_000, 25.0),
    ] {
        render(&folder, name, &["--shot", "cheer", "--for", platform]);
        assert!(folder.read(name).len() <= bytes, "{platform}");
        let is_video = platform == "telegram";
        let (shown, seconds) = if is_video {
            let seconds = ffprobe(&folder, name)["format"]["duration"].as_str().unwrap().parse().unwrap();
            (play_video(&folder, name, side), seconds)
        } else {
            let played = play(&folder, name);
            (played.pictures, f64::from(played.milliseconds.iter().sum::<u32>()) / 1000.0)
        };
        assert_near(seconds, duration, 0.005);
        assert_eq!(shown[0].dimensions(), (side, side));
        assert!(shown.len() as f64 >= (least_fps * duration).floor(), "{platform}: {} frames", shown.len());
        let fps = (shown.len() as f64 / duration).to_string();
        // A video is supersampled, and numbered pictures are not unless that is asked for.
        let smooth: &[&str] = if is_video { &["--antialias", "2"] } else { &[] };
        let source =
            source(&folder, &[&["--shot", "cheer", "--size", &side.to_string(), "--fps", &fps], smooth].concat());

        let qualities = if is_video { luma_and_pages(&source, &shown).to_vec() } else { vec![psnr(&source, &shown)] };
        assert!(qualities.iter().all(|&decibels| decibels >= 35.0), "{platform}: {qualities:?} dB");
    }
}

#[test]
fn whatsapp_opens_on_the_poster() {
    let folder = Folder::with_script(&ORBIT.replace("size = 96", "poster = 0.4, size = 96"));
    render(&folder, "a.webp", &["--for", "whatsapp", "--size", "96"]);
    let mut source = source(&folder, &[]);
    source.rotate_left(10);
    assert!(psnr(&source, &play(&folder, "a.webp").pictures) > 35.0);
}

#[test]
fn whatsapp_gets_two_frames_of_a_shot_that_has_one() {
    for (timing, delays) in [("duration = 0, fps = 10", [50, 50]), ("duration = 1, loop = true, fps = 1", [500, 500])] {
        let folder = Folder::with_script(&ORBIT.replace("duration = 1, loop = true", timing));
        assert_says(&render(&folder, "a.webp", &["--for", "whatsapp", "--size", "32"]), &["written twice"]);
        let played = play(&folder, "a.webp");
        assert_eq!(played.milliseconds, delays);
        let only = source(&folder, &["--size", "32"]).remove(0);
        assert!(psnr(&[only.clone(), only], &played.pictures) > 35.0);
    }
}
