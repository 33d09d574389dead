//! Small pictures among the panels: posters, icons and the shot at chat size.

use std::collections::HashMap;

use egui::{Color32, ColorImage, Pos2, Rect, TextureHandle, TextureOptions, Ui, pos2, vec2};

use crate::base::Image;

/// Each by a name, with the pixels that it was made of.
#[derive(Default)]
pub struct Pictures(HashMap<String, (Vec<[u8; 4]>, TextureHandle)>);

impl Pictures {
    /// At its own size.
    pub fn paint(&mut self, ui: &Ui, name: &str, image: &Image, center: Pos2) {
        let size = vec2(image.width as f32, image.height as f32);
        let area = Rect::from_min_size((center - size / 2.0).round(), size);
        if !ui.is_rect_visible(area) {
            return;
        }
        if self.0.get(name).is_none_or(|known| known.0 != image.pixels) {
            let colors = ColorImage::from_rgba_unmultiplied([image.width, image.height], image.pixels.as_flattened());
            let texture = ui.ctx().load_texture(name, colors, TextureOptions::NEAREST);
            self.0.insert(name.to_owned(), (image.pixels.clone(), texture));
        }
        ui.painter().image(self.0[name].1.id(), area, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
    }
}
