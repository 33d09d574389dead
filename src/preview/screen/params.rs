//! A control for each of a script's parameters.

use egui::color_picker::{Alpha, color_picker_color32};
use egui::{
    Align, Button, Color32, ComboBox, DragValue, Label, Layout, Popup, PopupCloseBehavior, Rect, RichText, Slider,
    SliderClamping, TextEdit, Ui, UiBuilder, vec2,
};

use super::pass::{Pass, toggle};
use super::style::{ACCENT, TEXT};
use crate::base::Color;
use crate::preview::action::Action;
use crate::preview::document::can_keep;
use crate::project::{Param, ParamValue, Project};

const FIELD_WIDTH: f32 = 76.0;
const PICKER_WIDTH: f32 = 180.0;

/// A number's range. One that the script leaves open reaches as far again as its default is from zero.
fn range(param: &Param) -> [f64; 2] {
    let ParamValue::Number(default) = param.default else { return [0.0, 1.0] };
    let room = if default == 0.0 { 1.0 } else { default.abs() };
    [param.min.unwrap_or(default - room), param.max.unwrap_or(default + room)]
}

/// Rounded, or three steps of 0.1 would print as 0.30000000000000004.
fn number_text(value: f64) -> String {
    ((value * 1e9).round() / 1e9 + 0.0).to_string()
}

/// Text that is typed into a copy, and given back when the typing ends.
fn text_field(ui: &mut Ui, pass: &mut Pass, name: &str, value: &str) -> Option<String> {
    let id = ui.id().with(name);
    let mut text = ui.data(|data| data.get_temp(id)).unwrap_or(value.to_owned());
    let response = ui.add(TextEdit::singleline(&mut text).desired_width(FIELD_WIDTH - 8.0));
    pass.named(ui, &format!("param {name}"), &response);
    let is_typing = response.has_focus();
    ui.data_mut(|data| if is_typing { _ = data.insert_temp(id, text.clone()) } else { data.remove::<String>(id) });
    (response.lost_focus() && text != value).then_some(text)
}

/// A swatch that opens a picker.
fn color_field(ui: &mut Ui, pass: &mut Pass, name: &str, text: &str) -> Option<String> {
    let [red, green, blue, alpha] = Color::parse(text).unwrap_or(Color::WHITE).to_bytes();
    let mut color = Color32::from_rgba_unmultiplied(red, green, blue, alpha);
    let swatch = ui.add_sized([24.0, 22.0], Button::new("").fill(color));
    pass.named(ui, &format!("color {name}"), &swatch);
    let picker = Popup::from_toggle_button_response(&swatch).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = picker.show(|ui| {
        // Its first row is cut off: the field beside the swatch takes numbers, and there is no clipboard to copy to.
        let (top, hidden) = (ui.cursor().min, ui.spacing().interact_size.y + ui.spacing().item_spacing.y);
        let area = Rect::from_min_size(top - vec2(0.0, hidden), vec2(2.0, 2.0) * PICKER_WIDTH);
        let mut inner = ui.new_child(UiBuilder::new().max_rect(area));
        inner.shrink_clip_rect(area.expand(20.0).with_min_y(top.y));
        inner.spacing_mut().slider_width = PICKER_WIDTH;
        let has_changed =
            color_picker_color32(&mut inner, &mut color, if alpha < 255 { Alpha::OnlyBlend } else { Alpha::Opaque });
        ui.allocate_space(vec2(PICKER_WIDTH, inner.min_rect().bottom() - top.y));
        has_changed
    });
    shown?.inner.then(|| Color::from_bytes(color.to_srgba_unmultiplied()).to_hex())
}

/// The control at the right of its name. It returns a new value, as it would be typed.
fn field(ui: &mut Ui, pass: &mut Pass, param: &Param, value: &ParamValue) -> Option<String> {
    let mut chosen = None;
    let response = match value.clone() {
        _ if !param.choices.is_empty() => {
            let list = ComboBox::from_id_salt(&param.name).width(FIELD_WIDTH).selected_text(value.to_string());
            let choose = |ui: &mut Ui| {
                let names = param.choices.iter().map(ToString::to_string);
                chosen = names.filter(|name| pass.is_clicked(ui, name, *name == value.to_string())).last();
            };
            list.show_ui(ui, choose).response
        }
        ParamValue::Bool(is_on) => {
            let response = ui.add_sized([FIELD_WIDTH, 22.0], toggle(if is_on { "on" } else { "off" }, is_on));
            chosen = response.clicked().then(|| (!is_on).to_string());
            response
        }
        ParamValue::Number(mut number) => {
            let [low, high] = range(param);
            let field = DragValue::new(&mut number).speed((high - low) / 200.0).update_while_editing(false);
            let response = ui.add_sized([FIELD_WIDTH, 22.0], field.custom_formatter(|value, _| number_text(value)));
            let within = number.clamp(param.min.unwrap_or(f64::MIN), param.max.unwrap_or(f64::MAX));
            chosen = response.changed().then(|| number_text(if response.dragged() { within } else { number }));
            response
        }
        ParamValue::Color(text) => {
            let typed = text_field(ui, pass, &param.name, &text);
            return color_field(ui, pass, &param.name, &text).or(typed);
        }
        ParamValue::Text(text) => return text_field(ui, pass, &param.name, &text),
    };
    pass.named(ui, &format!("param {}", param.name), &response);
    chosen
}

pub fn show(ui: &mut Ui, pass: &mut Pass, project: &Project, param: &Param) {
    // What was chosen shows at once, before the script has run again.
    let overridden = pass.state.document.edits.param(&param.name).and_then(|text| param.parse(text).ok());
    let value = overridden.as_ref().unwrap_or(&param.default);
    let mut chosen = None;
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 24.0), Layout::right_to_left(Align::Center), |ui| {
        chosen = ui.push_id(&param.name, |ui| field(ui, pass, param, value)).inner;
        if overridden.is_some() {
            let reset = ui.small_button("×");
            pass.tip(&reset, format!("back to {}", param.default));
            if pass.named(ui, &format!("reset {}", param.name), &reset) {
                pass.act(Action::Set(param.name.clone(), None));
            }
        }
        let name = RichText::new(&param.name).color(if overridden.is_some() { ACCENT } else { TEXT });
        let label =
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(name).truncate())).inner;
        if label.hovered() && !can_keep(project, param) {
            pass.tip(&label, "locked: its default is computed, so a change cannot be kept");
        }
    });
    let [low, high] = range(param);
    if let (&ParamValue::Number(mut number), true) = (value, param.choices.is_empty() && low < high) {
        let step = param.step.unwrap_or_else(|| libm::exp10(libm::log10((high - low) / 100.0).floor()));
        ui.spacing_mut().slider_width = ui.available_width();
        let slider =
            Slider::new(&mut number, low..=high).show_value(false).smart_aim(false).clamping(SliderClamping::Never);
        let response = ui.push_id(("slider", &param.name), |ui| ui.add(slider)).inner;
        pass.named(ui, &format!("slider {}", param.name), &response);
        let stepped = (low + ((number - low) / step).round() * step).clamp(low, high);
        chosen = response.changed().then(|| number_text(stepped)).or(chosen);
    }
    if chosen.is_some() {
        pass.act(Action::Set(param.name.clone(), chosen));
    }
}
