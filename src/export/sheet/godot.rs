//! A `SpriteFrames` resource for Godot 4.

use super::cell::SpriteCell;
use super::layers::Layer;
use super::pack::PageLayout;
use super::page::{Page, PageFiles, Tag};

#[derive(Default)]
pub struct SpriteFrames {
    files: String,
    textures: String,
    /// Each with the numbers of its frames, from all pages.
    animations: Vec<(Tag, Vec<usize>)>,
    frames: usize,
}

impl SpriteFrames {
    pub fn add(&mut self, page: &Page, layout: &PageLayout, cell: &SpriteCell, names: &PageFiles) {
        let id = self.frames;
        let file =
            |name: &str, id: String| format!("[ext_resource type=\"Texture2D\" path={} id=\"{id}\"]\n", quoted(name));
        self.files += &file(&names.picture, format!("page_{id}"));
        let mut atlas = format!("ExtResource(\"page_{id}\")");
        if let Some((_, normals)) = names.layers.iter().find(|(layer, _)| *layer == Layer::Normals) {
            self.files += &file(normals, format!("normals_{id}"));
            self.textures += &format!(
                "[sub_resource type=\"CanvasTexture\" id=\"lit_{id}\"]\ndiffuse_texture = {atlas}\n\
                 normal_texture = ExtResource(\"normals_{id}\")\n\n"
            );
            atlas = format!("SubResource(\"lit_{id}\")");
        }
        for (tag, entries) in &page.animations {
            let numbers = self.frames..self.frames + entries.len();
            self.frames = numbers.end;
            for (number, entry) in numbers.clone().zip(entries) {
                let [x, y] = page.corner(layout, entry);
                let area = entry.area;
                let width = area.width();
                let height = area.height();
                self.textures += &format!(
                    "[sub_resource type=\"AtlasTexture\" id=\"frame_{number}\"]\natlas = {atlas}\n\
                     region = Rect2({x}, {y}, {width}, {height})\nmargin = Rect2({}, {}, {}, {})\n\n",
                    area.left,
                    area.top,
                    cell.size[0] - width,
                    cell.size[1] - height
                );
            }
            match self.animations.last_mut() {
                Some((_, earlier)) if tag.part > 0 => earlier.extend(numbers),
                _ => self.animations.push((tag.clone(), numbers.collect())),
            }
        }
    }

    pub fn text(&self, cell: &SpriteCell) -> String {
        let frame = |number: &usize| format!("{{\"duration\": 1.0, \"texture\": SubResource(\"frame_{number}\")}}");
        let animation = |(tag, numbers): &(Tag, Vec<usize>)| {
            let frames: Vec<String> = numbers.iter().map(frame).collect();
            format!(
                "{{\n\"frames\": [{}],\n\"loop\": {},\n\"name\": &{},\n\"speed\": {:.4}\n}}",
                frames.join(", "),
                tag.loops,
                quoted(&tag.name),
                tag.fps
            )
        };
        let animations: Vec<String> = self.animations.iter().map(animation).collect();
        format!(
            "[gd_resource type=\"SpriteFrames\" format=3]\n\n{}\n{}[resource]\nanimations = [{}]\n\
             metadata/pivot = Vector2({}, {})\n",
            self.files,
            self.textures,
            animations.join(", "),
            cell.pivot.x,
            cell.pivot.y
        )
    }
}

/// Godot reads JSON's escapes.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
