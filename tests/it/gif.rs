//! The faults that GIF encoders are known for.

use image::RgbaImage;

use crate::formats_support::{ORBIT, play, psnr, render, source};
use crate::support::{Folder, assert_says};

const WHITE_BALL: &str = r#"
shot {
  duration = 1, size = 80, style = "flat",
  prop { shape = sphere { radius = 0.4, color = "white" }, position = { { 0, { -1, 0, 0 } }, { 1, { 1, 0.5, 0 } } } },
}"#;

fn mask(picture: &RgbaImage, threshold: u8) -> Vec<bool> {
    picture.pixels().map(|pixel| pixel[3] >= threshold).collect()
}

#[test]
fn a_second_lasts_a_second_at_any_rate() {
    let folder = Folder::with_script(ORBIT);
    for (fps, frames) in [("30", 30), ("20", 20), ("24", 24), ("60", 50)] {
        let said = render(&folder, "a.gif", &["--fps", fps]);
        let delays = play(&folder, "a.gif").milliseconds;
        assert_eq!((delays.len(), delays.iter().sum()), (frames, 1000), "at {fps} fps");
        assert!(delays.iter().all(|&delay| delay >= 20));
        if fps == "60" { assert_says(&said, &["60", "50 fps", "same duration"]) } else { assert_eq!(said, "") }
    }
}

#[test]
fn rounding_the_frames_makes_no_delay_too_short() {
    let folder = Folder::with_script(ORBIT);
    render(&folder, "a.gif", &["--fps", "50", "--duration", "0.07"]);
    let delays = play(&folder, "a.gif").milliseconds;
    assert!(delays.iter().all(|&delay| delay >= 20) && delays.iter().sum::<u32>() == 70, "{delays:?}");
}

#[test]
fn a_loop_does_not_show_its_first_frame_twice() {
    let folder = Folder::with_script(&ORBIT.replace("loop = true,", ""));
    render(&folder, "a.gif", &["--fps", "20"]);
    let pictures = play(&folder, "a.gif").pictures;
    assert_eq!(pictures.len(), 20);
    assert_ne!(mask(&pictures[0], 128), mask(&pictures[19], 128));
}

#[test]
fn a_white_figure_has_no_fringe_and_follows_the_threshold() {
    let folder = Folder::with_script(WHITE_BALL);
    let source = source(&folder, &[]);
    assert_ne!(mask(&source[0], 30), mask(&source[0], 220));
    for threshold in [30, 128, 220] {
        render(&folder, "a.gif", &["--alpha-threshold", &threshold.to_string()]);
        let pictures = play(&folder, "a.gif").pictures;
        assert_eq!(pictures.len(), source.len());
        for (shown, source) in pictures.iter().zip(&source) {
            assert_eq!(mask(shown, 255), mask(source, threshold));
            assert!(shown.pixels().all(|pixel| pixel[3] == 0 || pixel.0 == [255; 4]));
        }
    }
}

#[test]
fn a_matte_is_blended_into_the_edge() {
    let folder = Folder::with_script(WHITE_BALL);
    render(&folder, "a.gif", &["--matte", "red", "--alpha-threshold", "1"]);
    let (source, shown) = (source(&folder, &[]), play(&folder, "a.gif").pictures);
    for (source, shown) in source[3].pixels().zip(shown[3].pixels()).filter(|(source, _)| source[3] > 0) {
        assert_eq!(shown.0, [255, source[3], source[3], 255]);
    }
}

/// Some players clear the canvas when they start again, and some go on from the last frame's disposal.
#[test]
fn nothing_is_left_behind_across_the_wrap() {
    let folder = Folder::with_script(WHITE_BALL);
    render(&folder, "a.gif", &[]);
    let file = folder.read("a.gif");
    let first_frame = file.windows(3).position(|bytes| bytes == [0x21, 0xf9, 4]).unwrap();
    folder.write("twice.gif", [&file[..file.len() - 1], &file[first_frame..]].concat());
    let (source, shown) = (source(&folder, &[]), play(&folder, "twice.gif").pictures);
    assert_eq!(shown.len(), 2 * source.len());
    shown.iter().zip(source.iter().cycle()).for_each(|(shown, source)| assert_eq!(mask(shown, 255), mask(source, 128)));
}

#[test]
fn still_pixels_keep_their_color_however_lossy() {
    let folder = Folder::with_script(ORBIT);
    for background in ["transparent", "#204060"] {
        let source = source(&folder, &["--background", background]);
        for quality in ["90", "20"] {
            render(&folder, "a.gif", &["--background", background, "--quality", quality]);
            let shown = play(&folder, "a.gif").pictures;
            let mut still = 0;
            for (now, next) in (0..source.len()).map(|frame| (frame, (frame + 1) % source.len())) {
                for (x, y, pixel) in source[now].enumerate_pixels().filter(|(x, y, p)| source[next][(*x, *y)] == **p) {
                    assert_eq!(shown[now][(x, y)], shown[next][(x, y)], "frame {now} at {x}, {y}");
                    still += usize::from(pixel[3] == 255);
                }
            }
            assert!(still > 5000);
            assert!(psnr(&source, &shown) > if quality == "90" { 42.0 } else { 25.0 });
        }
    }
}

#[test]
fn flat_colors_are_exact_among_shaded_ones() {
    let card = r##"prop { name = "card", shape = box { size = 0.8, color = "#12c4a7", unlit = true }, position = { 0, 0, -1 } },"##;
    let folder = Folder::with_script(
        &ORBIT.replace("style = \"smooth\",", &format!("style = \"smooth\", background = \"#fedcba\", {card}")),
    );
    render(&folder, "a.gif", &["--quality", "40", "--colors", "32"]);
    let (source, shown) = (source(&folder, &[]), play(&folder, "a.gif").pictures);
    for flat in [[0x12, 0xc4, 0xa7, 255], [0xfe, 0xdc, 0xba, 255]] {
        let pairs = source.iter().zip(&shown).flat_map(|(source, shown)| source.pixels().zip(shown.pixels()));
        let exact = pairs.filter(|(source, _)| source.0 == flat).inspect(|(_, shown)| assert_eq!(shown.0, flat));
        assert!(exact.count() > 1000);
    }
}

#[test]
fn a_fading_background_is_exact_in_every_frame() {
    let fade = r##"duration = 4, background = { { 0, "#001040" }, { 4, "#f0e020" } },"##;
    let folder = Folder::with_script(&ORBIT.replace("duration = 1,", fade));
    render(&folder, "a.gif", &[]);
    let (source, shown) = (source(&folder, &[]), play(&folder, "a.gif").pictures);
    assert_eq!(shown.len(), 100);
    source.iter().zip(&shown).for_each(|(source, shown)| assert_eq!(source[(0, 0)], shown[(0, 0)]));
}

#[test]
fn a_thing_that_shows_for_one_frame_has_its_colors() {
    let folder = Folder::with_script(
        r#"shot {
          duration = 8, fps = 25, size = 64, style = "smooth",
          prop { shape = sphere { radius = 1, color = "lime" }, visible = { { 0, false }, { 0.11, true }, { 0.13, false } } },
        }"#,
    );
    render(&folder, "a.gif", &[]);
    let (source, shown) = (source(&folder, &[]), play(&folder, "a.gif").pictures);
    assert_eq!(source[3][(32, 32)][3], 255);
    assert!(psnr(&source, &shown) > 42.0);
    source.iter().zip(&shown).for_each(|(source, shown)| assert_eq!(mask(shown, 255), mask(source, 128)));
}

#[test]
fn it_repeats_unless_told_once() {
    let folder = Folder::with_script(ORBIT);
    for (arguments, repeats) in [(&[][..], true), (&["--once"][..], false)] {
        render(&folder, "a.GIF", arguments);
        assert_eq!(folder.read("a.GIF").windows(16).any(|bytes| bytes == b"NETSCAPE2.0\x03\x01\0\0\0"), repeats);
    }
}

#[test]
fn a_blank_gif_says_why_and_what_would_show_it() {
    let faint = |alpha: &str| {
        let tint = format!("{{ {{ 0, '#ffffff00' }}, {{ 0.02, '#ffffff{alpha}' }}, {{ 0.04, '#ffffff00' }} }}");
        let square = format!("prop {{ shape = box {{ size = 1, unlit = true, outline = false }}, tint = {tint} }}");
        let camera = "camera = { eye = { 0, 0, 3 }, target = { 0, 0, 0 } }";
        Folder::with_script(&format!("shot {{ size = 16, fps = 50, duration = 4, {camera}, {square} }}"))
    };
    let folder = faint("33");
    for arguments in [&[][..], &["--max-bytes", "1M"]] {
        let said = render(&folder, "a.gif", arguments);
        assert_says(&said, &["blank", "--alpha-threshold"]);
        let advised = said.split("--alpha-threshold ").nth(1).unwrap().split(' ').next().unwrap();
        assert_eq!(render(&folder, "a.gif", &["--alpha-threshold", advised]), "");
        assert!(play(&folder, "a.gif").pictures[1].pixels().any(|pixel| pixel[3] == 255));
    }
    assert_says(&render(&faint("00"), "a.gif", &[]), &["nothing shows"]);
    assert_eq!(render(&faint("ff"), "a.gif", &[]), "", "one frame in 200 shows");
}
