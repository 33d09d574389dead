//! APNG, WebP, video and plain PNGs, and how files are written.

use std::process::Command;

use crate::formats_support::{ORBIT, ffprobe, play, play_video, psnr, render, source, tool};
use crate::support::{Folder, assert_near, assert_says};

#[test]
fn apng_and_webp_are_exact_by_default() {
    let folder = Folder::with_script(ORBIT);
    for background in ["transparent", "#204060"] {
        let arguments = ["--fps", "30", "--size", "97x75", "--background", background];
        let source = source(&folder, &arguments);
        for name in ["a.apng", "a.webp"] {
            render(&folder, name, &arguments);
            let played = play(&folder, name);
            assert_eq!((played.pictures.len(), played.milliseconds.iter().sum()), (30, 1000));
            // The WebP decoder rounds when it blends, even an opaque pixel.
            let slack = u8::from(name == "a.webp");
            for (source, shown) in source.iter().zip(&played.pictures).flat_map(|(a, b)| a.pixels().zip(b.pixels())) {
                let is_same = (0..3).all(|i| source[i].abs_diff(shown[i]) <= slack);
                assert!(source[3] == shown[3] && (is_same || source[3] == 0), "{name}: {source:?} is {shown:?}");
            }
        }
    }
}

#[test]
fn palettes_and_loss_are_smaller_and_keep_soft_edges() {
    let folder = Folder::with_script(ORBIT);
    let source = source(&folder, &[]);
    for (name, option) in [("a.apng", "--colors=128"), ("a.webp", "--colors=128"), ("a.webp", "--quality=80")] {
        render(&folder, name, &[]);
        let exact = folder.read(name).len();
        render(&folder, name, &[option]);
        let shown = play(&folder, name).pictures;
        assert!(folder.read(name).len() < exact, "{name} {option}");
        assert!(psnr(&source, &shown) > 30.0, "{name} {option}");
        assert!(source[5].pixels().zip(shown[5].pixels()).all(|(a, b)| a[3].abs_diff(b[3]) < 32), "{name} {option}");
    }
}

#[test]
fn the_bytes_do_not_depend_on_threads() {
    let folder = Folder::with_script(ORBIT);
    for (name, option) in [("a.gif", "--quality=60"), ("a.apng", "--colors=64"), ("a.webp", "--quality=80")] {
        let [one, five] = ["1", "5"].map(|jobs| {
            render(&folder, name, &[option, "--duration", "3", "--jobs", jobs]);
            folder.read(name)
        });
        assert!(one == five, "{name}");
    }
}

#[test]
fn a_failure_leaves_the_old_file_and_no_litter() {
    let folder = Folder::with_script(ORBIT);
    folder.write("out/a.webm", "old");
    let mut command = Command::new(env!("CARGO_BIN_EXE_limber"));
    let output = command
        .args(["render", "main.lua", "-o", "out/a.webm"])
        .current_dir(folder.path(""))
        .env("PATH", "")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_says(&String::from_utf8_lossy(&output.stderr), &["need ffmpeg", ".webp"]);
    assert_eq!(folder.read("out/a.webm"), b"old");
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 1);
}

#[test]
fn a_result_has_the_permissions_of_any_other_file() {
    let folder = Folder::with_script(ORBIT);
    render(&folder, "deep/down/a.png", &[]);
    let permissions = |name| std::fs::metadata(folder.path(name)).unwrap().permissions();
    assert_eq!(permissions("deep/down/a.png"), permissions("main.lua"));
}

#[test]
fn what_a_format_cannot_do_is_refused() {
    let folder = Folder::with_script(ORBIT);
    for (arguments, says) in [
        (&["-o", "a.jpg"][..], ".webp"),
        (&["-o", "a.png", "--max-bytes", "10k"], "animated formats"),
        (&["-o", "a.mp4", "--colors", "8"], "no palette"),
        (&["-o", "{shoot}.gif"], "'shot'"),
    ] {
        assert_says(&folder.fails(&[&["render", "main.lua"], arguments].concat()), &[says]);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn webm_has_alpha_and_mp4_a_stated_background() {
    let folder = Folder::with_script(ORBIT);
    let source = source(&folder, &["--size", "256"]);
    for (name, codec, corner) in [("a.webm", "vp9", 0), ("a.mp4", "h264", 255)] {
        let said = render(&folder, name, &["--size", "256"]);
        assert_eq!(said.contains("#ffffff"), name == "a.mp4", "{said}");
        let probed = ffprobe(&folder, name);
        assert_eq!(probed["streams"].as_array().unwrap().len(), 1);
        assert_eq!(probed["streams"][0]["codec_name"], codec);
        let tags = ["color_primaries", "color_transfer", "color_range", "color_space"];
        let matrix = if name == "a.mp4" { "bt709" } else { "smpte170m" };
        assert_eq!(tags.map(|tag| &probed["streams"][0][tag]), ["bt709", "iec61966-2-1", "tv", matrix]);
        assert_near(probed["format"]["duration"].as_str().unwrap().parse().unwrap(), 1.0, 0.002);
        let shown = play_video(&folder, name, 256);
        assert!(psnr(&source, &shown) > 32.0);
        assert!(shown[7][(0, 0)][3] == corner && shown[7][(0, 0)][0] >= corner.saturating_sub(2));
    }
    assert_says(&render(&folder, "odd.mp4", &["--size", "97x75"]), &["98x76"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_webm_keeps_its_color_to_the_edge_for_a_player_that_assumes_bt601() {
    let folder = Folder::with_script(
        "shot { size = 64, style = 'flat', prop { shape = sphere { radius = 1, color = '#20c040' } } }",
    );
    render(&folder, "a.webm", &[]);
    let to_rgb = "-vf scale=in_color_matrix=bt601:flags=accurate_rnd+full_chroma_int -pix_fmt rgba";
    let bytes = tool(&folder, "ffmpeg", &format!("-v error -c:v libvpx-vp9 -i a.webm {to_rgb} -f rawvideo -"));
    let shown: Vec<_> = bytes.chunks(4).filter(|pixel| pixel[3] > 16).collect();
    assert!(shown.iter().filter(|pixel| pixel[3] < 240).count() > 50);
    for pixel in shown {
        assert!(pixel.iter().zip([0x20, 0xc0, 0x40]).all(|(got, wanted)| got.abs_diff(wanted) <= 3), "{pixel:?}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_uses_most_of_its_bytes_or_says_that_none_fits() {
    let folder = Folder::with_script(ORBIT);
    for name in ["a.webm", "a.mp4"] {
        render(&folder, name, &["--size", "256"]);
        let limit = folder.read(name).len() * 3 / 4;
        assert_says(&render(&folder, name, &["--size", "256", "--max-bytes", &limit.to_string()]), &["quality"]);
        assert!((limit * 88 / 100..=limit).contains(&folder.read(name).len()), "{name}");
        assert_says(&folder.fails(&["render", "main.lua", "--max-bytes", "300", "-o", name]), &["over the limit"]);
    }
}

#[test]
#[ignore = "needs ffmpeg and webpinfo"]
fn other_readers_accept_apng_and_webp() {
    let folder = Folder::with_script(ORBIT);
    for option in ["--once", "--colors=32", "--quality=70"] {
        render(&folder, "a.webp", &[option]);
        let said = String::from_utf8(tool(&folder, "webpinfo", "-diag a.webp")).unwrap();
        assert_eq!(said.matches("Chunk ANMF").count(), 25);
        assert_says(
            &said,
            &["No error detected", if option == "--once" { "count      : 1" } else { "count      : 0" }],
        );
    }
    for option in ["--once", "--colors=32"] {
        render(&folder, "a.apng", &[option]);
        assert_eq!(ffprobe(&folder, "a.apng")["streams"][0]["nb_read_frames"], "25");
    }
}
