//! Gathers what a file has that is not drawn, so that a hundred layers with one fault make one note.

use crate::base::Notes;

const NAMES_SHOWN: usize = 4;

#[derive(Default)]
pub struct Omissions(Vec<Omission>);

struct Omission {
    what: String,
    way_out: &'static str,
    layers: Vec<String>,
}

impl Omissions {
    /// `what` is a clause, such as "layer effects are not drawn".
    pub fn add(&mut self, layer: &str, what: impl Into<String>, way_out: &'static str) {
        let what = what.into();
        let layer = format!("'{layer}'");
        match self.0.iter_mut().find(|omission| omission.what == what) {
            Some(omission) if omission.layers.contains(&layer) => {}
            Some(omission) => omission.layers.push(layer),
            None => self.0.push(Omission { what, way_out, layers: vec![layer] }),
        }
    }

    pub fn add_blend_mode(&mut self, layer: &str, mode: &str) {
        let way_out = "choose another mode, or merge the layer with those under it";
        self.add(layer, format!("the blend mode {mode} is drawn as normal"), way_out);
    }

    pub fn report(self, notes: &Notes) {
        for Omission { what, way_out, layers } in self.0 {
            let (shown, others) = layers.split_at(layers.len().min(NAMES_SHOWN));
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            notes.add(format!("{what} ({}{more}); {way_out}", shown.join(", ")));
        }
    }
}
