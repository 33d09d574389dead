//! The layers of SVG files.

use crate::art_support::*;
use crate::support::assert_says;

fn document(body: &str) -> String {
    let spaces = "xmlns='http://www.w3.org/2000/svg' xmlns:inkscape='urn:inkscape' xmlns:serif='urn:serif'";
    format!("<svg {spaces} width='32' height='8' viewBox='0 0 4 1'>{body}</svg>")
}

/// A file of four squares.
fn svg(body: &str) -> Art {
    Art::new("a.svg", document(body))
}

fn square(index: u32, color: &str) -> String {
    format!("<rect x='{index}' width='1' height='1' fill='{color}'/>")
}

const SKIN: &str = "<rect width='4' height='1' fill='#ffc800'/>";

#[cfg_attr(not(unix), expect(dead_code))]
pub fn specimen() -> String {
    let red = square(1, "red");
    document(&format!(
        "<style>.off {{ display: none }}</style>
        <clipPath id='c'><rect width='2' height='1'/></clipPath>
        <mask id='m'><circle r='2' fill='white'/></mask>
        <g clip-path='url(#c)' opacity='0.5'>
          <g id='head' mask='url(#m)' transform='scale(1 1)'>{SKIN}
            <g id='shut' class='off'>{red}</g>
            <g id='shade' style='mix-blend-mode:multiply'>{red}</g>
          </g>
        </g>
        <use href='#head' x='2'/>
        <line x2='4' stroke='red' stroke-width='0.5'/>
        <text y='1' font-size='1'>hi</text>"
    ))
}

#[test]
fn groups_are_layers_at_any_depth() {
    let red = square(0, "red");
    let art = svg(&format!(
        "{red}<g id='g1'>
          <g id='layer2' inkscape:label='head' transform='translate(1)'>
            <g id='Layer_3' data-name='left eye'>{red}</g>
            <g id='g1234'><g id='brow1' serif:id='brow' transform='translate(1)'>{red}</g></g>
          </g>
          <g id='arm_x5F_L'><g id='g77'>{red}</g></g>
        </g><g><g id='tail'>{red}</g></g>"
    ));
    art.assert_has(&["layer_1", "g1/head/left eye", "g1/head/brow", "g1/arm_L", "layer_3/tail"]);
    assert!(!art.paths().iter().any(|path| path.contains("g77")));
    assert_squares(&art.canvas(), &[RED, RED, RED, CLEAR]);
}

#[test]
fn every_way_of_hiding_keeps_the_layer() {
    for hiding in [
        "display='none'",
        "visibility='hidden'",
        "style='fill:red; display : none ;'",
        "style='visibility:collapse'",
        "class='a off'",
        "class='forced' style='display:inline'",
    ] {
        let art = svg(&format!(
            "<style>g.off {{ display: none }} .forced {{ display: none !important }}</style>
            <g id='head'><g id='eye'>{}</g><g id='shut' {hiding}>{}</g></g><use href='#head' x='1'/>",
            square(0, "red"),
            square(0, "blue"),
        ));
        assert_squares(&art.canvas(), &[RED, RED]);
        let script = "shot { actor { figure = drawing { 'a.svg', layers = { eye = { swap = { blink = 'shut' } } } },
            play = clip { duration = 1, tracks = { face = { blink = 1 } } } } }";
        art.folder.write("main.lua", script);
        art.folder.ok(&["render", "main.lua", "--view", "canvas", "-o", "a.png"]);
        assert_squares(&art.folder.picture("a.png"), &[BLUE, RED]);
    }
}

#[test]
fn blending_reaches_out_of_a_group_unless_it_is_isolated() {
    let shade = |index| square(index, "gray").replace("/>", " style='mix-blend-mode:multiply'/>");
    let art = svg(&format!(
        "<g id='skin'>{SKIN}</g><g id='open'>{}</g><g id='closed' style='isolation:isolate'>{}</g>
        <g id='faint' opacity='0.5'><g id='one'>{}</g><g id='two'>{}</g></g>",
        shade(0),
        shade(1),
        square(2, "red"),
        square(2, "blue"),
    ));
    assert_squares(&art.canvas(), &[BROWN, GRAY, [127, 100, 128, 255], ORANGE]);
}

#[test]
fn clip_paths_masks_and_filters_on_groups() {
    let definitions = format!(
        "<clipPath id='c'>{}</clipPath><mask id='m'>{}</mask>
        <filter id='f'><feFlood flood-color='blue'/><feComposite in2='SourceAlpha' operator='in'/></filter>",
        square(1, "red"),
        square(1, "gray"),
    );
    let cut =
        |by: &str| svg(&format!("{definitions}<g id='all' transform='translate(1)' {by}><g id='skin'>{SKIN}</g></g>"));
    for (by, color) in [("clip-path='url(#c)'", ORANGE), ("mask='url(#m)'", [255, 200, 0, 128])] {
        cut(by).assert_has(&["all/skin"]);
        assert_squares(&cut(by).canvas(), &[CLEAR, CLEAR, color, CLEAR]);
    }
    assert_eq!(cut("filter='url(#f)'").paths(), ["all"]);
    assert_squares(&cut("filter='url(#f)'").canvas(), &[CLEAR, BLUE]);
}

#[test]
fn a_level_line_between_layers_is_drawn() {
    assert_squares(&svg("<path d='M0 0.5H2' stroke='red'/>").canvas(), &[RED, RED, CLEAR]);
}

#[test]
fn text_is_drawn_and_leaves_the_numbers_of_layers_alone() {
    let art =
        svg(&format!("<g id='title'><text y='1' font-size='1.4' font-family='Odd'>HH</text></g>{}", square(3, "red")));
    assert!(art.canvas().enumerate_pixels().any(|(x, _, pixel)| x < 16 && pixel[3] > 100));
    assert_says(&art.notes(), &["Limber's own font"]);
    art.assert_has(&["title", "layer_1"]);
}

#[test]
fn it_is_drawn_as_finely_as_the_output_needs() {
    let art = svg("<g id='dot'><rect x='1.001' width='0.5' height='1' fill='red'/></g>");
    let picture = art.canvas_with(&["--size", "4096x1024"]);
    assert_pixel(&picture, [1024, 500], CLEAR);
    assert_pixel(&picture, [1026, 500], RED);
}

#[test]
fn too_many_inner_groups_stay_in_their_layers() {
    let leaves: String = (0..1200).map(|number| format!("<g id='leaf{number}'>{}</g>", square(0, "red"))).collect();
    let art = svg(&format!("<g id='tree'>{leaves}</g>"));
    assert_eq!(art.paths(), ["tree"]);
    assert_says(&art.notes(), &["only those at the top"]);
}
