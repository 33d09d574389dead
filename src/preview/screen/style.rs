//! The window's colors, fonts and sizes.

use std::sync::Arc;

use egui::epaint::AlphaFromCoverage;
use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Shadow, Stroke, TextStyle,
    Theme, vec2,
};

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub const PANEL: Color32 = rgb(0x1f1d26);
pub const RAISED: Color32 = rgb(0x2f2c3a);
pub const HOVERED: Color32 = rgb(0x3f3b4e);
pub const TEXT: Color32 = rgb(0xece9f4);
pub const DIM: Color32 = rgb(0x9a94ab);
pub const LOCKED: Color32 = rgb(0x767089);
pub const ACCENT: Color32 = rgb(0xffb454);
pub const ALARM: Color32 = rgb(0xff5c72);
pub const GOOD: Color32 = rgb(0x3ecf8e);
pub const LAYER: Color32 = rgb(0x7a6cf0);
/// What shows through a clear background: light, since outlines are dark.
pub const BACKDROP: Color32 = rgb(0xe9e6f0);
pub const SHOT_EDGE: Color32 = rgb(0xc4bed3);
pub const CHAT_GROUNDS: [Color32; 2] = [rgb(0x313338), rgb(0xffffff)];
pub const CURVES: [Color32; 7] =
    [rgb(0xff6b85), rgb(0x3ecf8e), rgb(0x5ab0ff), rgb(0xffd75e), rgb(0xc792ff), rgb(0x5fe0e0), rgb(0xff9ad5)];

pub const SMALL: FontId = FontId::proportional(12.0);
pub const CODE: FontId = FontId::monospace(12.0);

/// What is laid over the rest.
pub fn card() -> Frame {
    Frame::new().fill(PANEL).corner_radius(6).inner_margin(10).stroke(Stroke::new(1.0, HOVERED))
}

pub fn apply(context: &Context) {
    let mut fonts = FontDefinitions::empty();
    for (name, bytes) in [("body", epaint_default_fonts::UBUNTU_LIGHT), ("code", epaint_default_fonts::HACK_REGULAR)] {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
    }
    // The font for code has more letters.
    fonts.families.insert(FontFamily::Proportional, vec!["body".to_owned(), "code".to_owned()]);
    fonts.families.insert(FontFamily::Monospace, vec!["code".to_owned()]);
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        let [body, heading] = [14.0, 16.0].map(FontId::proportional);
        style.text_styles = [
            (TextStyle::Small, SMALL),
            (TextStyle::Body, body.clone()),
            (TextStyle::Button, body),
            (TextStyle::Heading, heading),
            (TextStyle::Monospace, CODE),
        ]
        .into();
        // Nothing moves by itself, so that a paused window draws nothing.
        style.animation_time = 0.0;
        style.visuals.text_cursor.blink = false;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(4.0, 4.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 24.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.indent = 14.0;
        let visuals = &mut style.visuals;
        // Thin light strokes on a dark ground look fainter than their area says.
        visuals.text_options.alpha_from_coverage = AlphaFromCoverage::Gamma(0.62);
        (visuals.window_fill, visuals.panel_fill, visuals.extreme_bg_color) = (PANEL, PANEL, RAISED);
        (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke = Stroke::new(1.0, PANEL);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.45 };
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke.color = HOVERED;
        let grounds = [
            (&mut widgets.inactive, RAISED),
            (&mut widgets.hovered, HOVERED),
            (&mut widgets.active, HOVERED),
            (&mut widgets.open, HOVERED),
        ];
        for (widget, ground) in grounds {
            (widget.weak_bg_fill, widget.bg_fill, widget.bg_stroke) = (ground, HOVERED, Stroke::NONE);
            (widget.fg_stroke.color, widget.corner_radius, widget.expansion) = (TEXT, CornerRadius::same(5), 0.0);
        }
    });
}
