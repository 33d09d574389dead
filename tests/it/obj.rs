//! OBJ and MTL.

use image::ImageFormat;

use crate::model_support::{assert_color, encoded, front_view, notes, png};
use crate::support::{Folder, assert_at, assert_says};

pub const SQUARE: &str = "mtllib my paints.mtl
o square
v 0 0 0
v 1 0 0
v 1 1 0
v 0 1 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
usemtl paint
f -4/1 -3/2 -2/3 -1/4
";

fn with_material(lines: &str) -> Folder {
    let folder = Folder::new();
    folder.write("m.obj", SQUARE);
    folder.write("my paints.mtl", lines);
    folder
}

#[test]
fn it_keeps_its_units_and_a_concave_face_keeps_its_notch() {
    let folder = Folder::new();
    folder.write("m.obj", "v 0 0 0\nv 40 30 0\nv 80 0 0\nv 40 40 0\nf 1 2 3 4\n");
    assert_at(folder.sample(&["m.obj"], &[0.0])[0].bounds("m")[1], [80.0, 40.0, 0.0], 1e-5);
    let view = front_view(&folder, "m.obj", "flat");
    let column: Vec<u32> = (0..64).filter(|&y| view.get_pixel(32, y)[3] > 200).collect();
    let width = (0..64).filter(|&x| (0..64).any(|y| view.get_pixel(x, y)[3] > 0)).count();
    assert!(column.len().abs_diff(width / 8) <= 2, "{column:?} of {width}");
}

/// Linear light of 0.2158 is 128 in sRGB.
#[test]
fn colors_are_srgb_unless_blender_wrote_them() {
    for (lines, wanted) in [
        ("newmtl paint\nKd 1 0.502 0", [255, 128, 0, 255]),
        ("# Blender 4.2 MTL File\nnewmtl paint\nKd 1 0.2158 0", [255, 128, 0, 255]),
        ("newmtl paint\nKd 1 0 0\nd 0.5", [255, 0, 0, 128]),
        ("newmtl paint\nKd 1 0 0\nTr 0.75", [255, 0, 0, 64]),
    ] {
        assert_color(front_view(&with_material(lines), "m.obj", "flat").get_pixel(32, 26), wanted);
    }
}

#[test]
fn a_tga_gives_the_color_and_another_picture_the_holes() {
    let folder = with_material("newmtl paint\nKd 0 0 0\nmap_Kd maps\\green.tga\nmap_d holes.png");
    folder.write("maps/green.tga", encoded(1, &[[0, 255, 0, 255]], ImageFormat::Tga));
    folder.write("holes.png", png(8, &[[[255; 4]; 4], [[0, 0, 0, 255]; 4]].concat()));
    let view = front_view(&folder, "m.obj", "flat");
    assert_color(view.get_pixel(22, 28), [0, 255, 0, 255]);
    assert_eq!(view.get_pixel(42, 28)[3], 0);
}

#[test]
fn a_material_file_obeys_the_folder_rule() {
    let folder = Folder::new();
    folder.write("model/m.obj", SQUARE.replace("my paints", "../paints"));
    folder.write("paints.mtl", "newmtl paint\nKd 1 0 0");
    assert_says(&notes(&folder, "model/m.obj"), &["../paints.mtl", "not in the model's folder"]);
    assert_color(front_view(&folder, "model/m.obj", "flat").get_pixel(32, 32), [255; 4]);
    folder.write("model/m.mtl", "newmtl paint\nKd 0 0 1");
    assert_color(front_view(&folder, "model/m.obj", "flat").get_pixel(32, 32), [0, 0, 255, 255]);
}

#[test]
fn faces_may_differ_in_what_their_corners_have() {
    let folder = Folder::new();
    let points = "v 0 0 0 0 1 0\nv 1 0 0 0 1 0\nv 1 1 0 0 1 0\nv 0 1 0 0 1 0\nvt 0 0\nvn 0 0 1\n";
    folder.write("m.obj", format!("{points}f 1/1/1 2/1/1 3/1/1\nf 1 4 3\nl 1 2\n"));
    assert_says(&notes(&folder, "m.obj"), &["lines are left out", "no texture coordinates"]);
    let view = front_view(&folder, "m.obj", "flat");
    assert_color(view.get_pixel(22, 22), [0, 255, 0, 255]);
    assert_color(view.get_pixel(42, 42), [0, 255, 0, 255]);
}

#[test]
fn faults_give_their_line() {
    let folder = with_material("");
    for (sound, broken, line) in [("v 1 1 0", "v 1 one 0", "line 5"), ("-1/4", "9/4", "line 12")] {
        folder.write("m.obj", SQUARE.replace(sound, broken));
        assert_says(&folder.fails(&["info", "m.obj"]), &["m.obj", line, broken]);
    }
    folder.write("m.obj", "v 0 0 0\n");
    assert_says(&folder.fails(&["info", "m.obj"]), &["no faces"]);
}
