//! A page's description, in the hash form of Aseprite and TexturePacker.

use serde_json::{Map, Value, json};

use super::cell::SpriteCell;
use super::layers::Layer;
use super::pack::PageLayout;
use super::page::{Page, PageFiles, PageFrame, Tag};
use crate::base::PixelRect;

/// Frames are named by number, from `first`, since Phaser's Aseprite loader skips any other.
pub fn describe(page: &Page, layout: &PageLayout, cell: &SpriteCell, first: usize, names: &PageFiles) -> Value {
    let mut frames = Map::new();
    let mut animations = Map::new();
    let mut tags = Vec::new();
    for (tag, entries) in &page.animations {
        let numbers = first + frames.len()..first + frames.len() + entries.len();
        let name = tag.name.clone();
        let mut described =
            json!({ "name": name, "from": numbers.start, "to": numbers.end - 1, "direction": "forward" });
        if !tag.loops {
            described["repeat"] = json!("1");
        }
        tags.push(described);
        animations.insert(name, numbers.clone().map(|number| number.to_string()).collect());
        for (number, entry) in numbers.zip(entries) {
            frames.insert(number.to_string(), frame(entry, page.corner(layout, entry), tag, cell));
        }
    }
    let mut meta = json!({
        "app": "limber",
        "version": env!("CARGO_PKG_VERSION"),
        "image": names.picture,
        "format": "RGBA8888",
        "size": { "w": layout.size[0], "h": layout.size[1] },
        "scale": "1",
        "pixelsPerMeter": cell.scale,
        "frameTags": tags,
    });
    for (layer, file) in &names.layers {
        match layer {
            Layer::Normals => meta["normalImage"] = json!(file),
            Layer::Depth => {
                meta["depthImage"] = json!(file);
                meta["depthRange"] = json!(cell.depth);
            }
            Layer::Part(name) => meta["partImages"][name] = json!(file),
        }
    }
    Value::Object(Map::from_iter([
        ("frames".to_owned(), frames.into()),
        ("animations".to_owned(), animations.into()),
        ("meta".to_owned(), meta),
    ]))
}

fn frame(entry: &PageFrame, [x, y]: [usize; 2], tag: &Tag, cell: &SpriteCell) -> Value {
    let area = entry.area;
    let info = &entry.info;
    let [width, height] = cell.size;
    let pivot = json!({ "x": f64::from(cell.pivot.x) / width as f64, "y": f64::from(cell.pivot.y) / height as f64 });
    let mut frame = json!({
        "frame": { "x": x, "y": y, "w": area.width(), "h": area.height() },
        "rotated": false,
        "trimmed": area != PixelRect::of_size(cell.size),
        "spriteSourceSize": { "x": area.left, "y": area.top, "w": area.width(), "h": area.height() },
        "sourceSize": { "w": width, "h": height },
        "anchor": pivot,
        "pivot": pivot,
        "duration": info.milliseconds,
    });
    if !info.events.is_empty() {
        frame["events"] = json!(info.events);
    }
    if !info.sockets.is_empty() {
        let rounded = |point: &glam::Vec3| json!(point.to_array().map(|x| (f64::from(x) * 10.0).round() / 10.0));
        frame["sockets"] =
            Value::Object(tag.socket_names.iter().cloned().zip(info.sockets.iter().map(rounded)).collect());
    }
    frame
}
