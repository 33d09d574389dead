//! Reads the LuaLS annotations of the standard library.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::support::project_files;

/// A field, or a function's parameter.
pub struct Member {
    pub name: String,
    pub kind: String,
    pub about: String,
    pub is_optional: bool,
}

pub enum Form {
    Class { parents: Vec<String> },
    Alias { meaning: String },
    Function { returns: Option<String> },
}

pub struct Item {
    pub name: String,
    pub about: String,
    pub form: Form,
    pub members: Vec<Member>,
}

pub struct Source {
    pub stem: String,
    /// Whether it must be required, as `limber.STEM`; otherwise its functions are globals.
    pub is_module: bool,
    pub items: Vec<Item>,
}

pub const STRICT: &str = "limber.Strict";

pub fn sources() -> Vec<Source> {
    let read = |path: PathBuf| {
        let stem = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let items = items(&std::fs::read_to_string(&path).unwrap(), &stem);
        Source { stem, is_module: path.parent().unwrap().ends_with("limber"), items }
    };
    let folders = ["stdlib/meta", "stdlib", "stdlib/meta/limber", "stdlib/limber"];
    let paths = folders.into_iter().flat_map(|folder| project_files(folder, "lua"));
    paths.filter(|path| !path.ends_with("sandbox.lua") && !path.ends_with("ordering.lua")).map(read).collect()
}

/// The named fields of a class, with those that it inherits.
pub fn fields_of<'a>(class: &str, items: &[&'a Item]) -> BTreeSet<&'a str> {
    let item = items.iter().find(|item| item.name == class).unwrap_or_else(|| panic!("no stub declares {class}"));
    let own = item.members.iter().map(|field| field.name.as_str()).filter(|name| !name.starts_with('['));
    own.chain(item.parents().iter().flat_map(|parent| fields_of(parent, items))).collect()
}

impl Item {
    pub fn parents(&self) -> &[String] {
        if let Form::Class { parents } = &self.form { parents } else { &[] }
    }

    pub fn is_function(&self) -> bool {
        matches!(self.form, Form::Function { .. })
    }
}

/// A type, and the words after it.
fn split_type(text: &str) -> (String, String) {
    let (mut depth, mut is_quoted, mut last) = (0, false, ' ');
    let end = text.find(|letter| {
        is_quoted ^= letter == '"';
        depth += i32::from("({[<".contains(letter)) - i32::from(")}]>".contains(letter));
        let before = std::mem::replace(&mut last, letter);
        letter == ' ' && before != ':' && depth == 0 && !is_quoted
    });
    let (kind, about) = text.split_at(end.unwrap_or(text.len()));
    (kind.to_owned(), about.trim().to_owned())
}

fn member(text: &str) -> Member {
    let (name, rest) = text.split_once(' ').unwrap();
    let (kind, about) = split_type(rest);
    Member { name: name.trim_end_matches('?').to_owned(), kind, about, is_optional: name.ends_with('?') }
}

fn items(text: &str, stem: &str) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    let (mut about, mut params, mut returns) = (Vec::new(), Vec::new(), None);
    for line in text.lines() {
        let (tag, rest) = line.split_once(' ').unwrap_or((line, ""));
        let declared = match tag {
            "---@class" => {
                let rest = rest.trim_start_matches("(exact) ");
                let (name, parents) = rest.split_once(": ").unwrap_or((rest, ""));
                Some((name, Form::Class { parents: parents.split_terminator(", ").map(str::to_owned).collect() }))
            }
            "---@alias" => rest.split_once(' ').map(|(name, meaning)| (name, Form::Alias { meaning: meaning.into() })),
            "function" => rest.split('(').next().map(|name| (name, Form::Function { returns: returns.take() })),
            "return" if rest.starts_with("function(") => Some((stem, Form::Function { returns: returns.take() })),
            _ if tag.starts_with("---") => {
                match tag {
                    "---@field" => items.last_mut().unwrap().members.push(member(rest)),
                    "---@param" => params.push(member(rest)),
                    "---@return" => returns = Some(split_type(rest).0),
                    _ => about.extend(line.strip_prefix("---").filter(|text| !text.starts_with('@'))),
                }
                continue;
            }
            _ => None,
        };
        let (about, members) = (std::mem::take(&mut about).join(" "), std::mem::take(&mut params));
        items.extend(declared.map(|(name, form)| Item { name: name.to_owned(), about, form, members }));
        returns = None;
    }
    items
}
