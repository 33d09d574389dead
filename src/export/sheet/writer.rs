//! The pages of a sheet as files.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::cell::SpriteCell;
use super::godot::SpriteFrames;
use super::layers::Layer;
use super::page::{Page, PageFiles, SheetAnimation};
use super::{Announce, SheetOptions, json};
use crate::base::{Notes, Result, bail};
use crate::export::Written;
use crate::export::file::PendingFiles;

pub struct SheetWriter<'a> {
    path: &'a Path,
    options: &'a SheetOptions,
    cell: &'a SpriteCell,
    layers: &'a [Layer],
    pages: usize,
    /// Of all animations, and of the further parts so far.
    taken_names: BTreeSet<String>,
    /// The first page's description lists the others, so it is written last.
    first: Value,
    godot: Option<SpriteFrames>,
    written: Written,
    announce: Announce<'a>,
    pending: PendingFiles,
}

impl<'a> SheetWriter<'a> {
    pub fn new(
        path: &'a Path,
        options: &'a SheetOptions,
        cell: &'a SpriteCell,
        layers: &'a [Layer],
        animation_names: BTreeSet<String>,
        announce: Announce<'a>,
    ) -> Self {
        let godot = options.godot.then(SpriteFrames::default);
        Self {
            path,
            options,
            cell,
            layers,
            pages: 0,
            taken_names: animation_names,
            first: Value::Null,
            godot,
            written: Written { frames: 0, bytes: 0, notes: Notes::default() },
            announce,
            pending: PendingFiles::default(),
        }
    }

    /// Puts an animation on the open page or on a new one. It is split only if no page can hold it.
    pub fn place(&mut self, animation: SheetAnimation, open: &mut Page<'a>, full: &mut Vec<Page<'a>>) -> Result<()> {
        let SheetAnimation { mut tag, frames } = animation;
        let animation_name = tag.name.clone();
        let mut rest = &frames[..];
        while !open.add(&tag, rest) {
            if open.animations.is_empty() {
                let counts: Vec<usize> = (1..rest.len()).collect();
                let count = counts.partition_point(|&count| self.blank().add(&tag, &rest[..count]));
                if count == 0 || !open.add(&tag, &rest[..count]) {
                    let [width, height] = self.cell.slot;
                    let side = self.options.max_page;
                    bail!(
                        "a frame of {width}x{height} does not fit on a page of {side} pixels: raise --max-page, or lower --size"
                    );
                }
                rest = &rest[count..];
                tag.part += 1;
                tag.name = self.name_part(&animation_name, tag.part);
            }
            full.push(std::mem::replace(open, self.blank()));
        }
        Ok(())
    }

    /// `walk+1` and so on, with more plus signs if that is another animation's name.
    fn name_part(&mut self, animation: &str, part: usize) -> String {
        let usual = format!("{animation}+{part}");
        let mut name = usual.clone();
        while !self.taken_names.insert(name.clone()) {
            name.insert(animation.len(), '+');
        }
        if part == 1 || name != usual {
            self.written.notes.add(format!("'{animation}' is too long for one page, and goes on as '{name}'"));
        }
        name
    }

    fn blank(&self) -> Page<'a> {
        Page::new(self.options, self.cell)
    }

    fn stem(&self, page: usize) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        if page == 0 { stem.into_owned() } else { format!("{stem}-{page}") }
    }

    fn picture_name(&self, page: usize, suffix: &str) -> String {
        format!("{}{suffix}.{}", self.stem(page), self.path.extension().unwrap_or_default().to_string_lossy())
    }

    fn names(&self, page: usize) -> PageFiles {
        PageFiles {
            picture: self.picture_name(page, ""),
            layers: self.layers.iter().map(|layer| (layer.clone(), self.picture_name(page, &layer.suffix()))).collect(),
            description: format!("{}.json", self.stem(page)),
        }
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path.with_file_name(name);
        (self.announce)(&path)?;
        self.written.bytes += bytes.len() as u64;
        self.pending.add(&path, bytes)
    }

    pub fn write_pages(&mut self, pages: &[Page]) -> Result<()> {
        for page in pages {
            let layout = page.layout();
            let names = self.names(self.pages);
            for (layer, name) in
                [&names.picture].into_iter().chain(names.layers.iter().map(|layer| &layer.1)).enumerate()
            {
                self.write(name, &page.picture(&layout, layer)?)?;
            }
            let description = json::describe(page, &layout, self.cell, self.written.frames, &names);
            if self.pages == 0 {
                self.first = description;
            } else {
                self.write(&names.description, description.to_string().as_bytes())?;
            }
            if let Some(godot) = &mut self.godot {
                godot.add(page, &layout, self.cell, &names);
            }
            self.written.frames += page.frames();
            self.pages += 1;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Written> {
        if self.pages > 1 {
            self.first["meta"]["related_multi_packs"] =
                (1..self.pages).map(|page| self.names(page).description).collect();
        }
        self.write(&self.names(0).description, self.first.to_string().as_bytes())?;
        let resource = format!("{}.tres", self.stem(0));
        if let Some(godot) = self.godot.take() {
            self.write(&resource, godot.text(self.cell).as_bytes())?;
        }
        // They may be left from an earlier run, or be the user's own, so they stay.
        let strays = [
            Some(self.names(self.pages).picture),
            (!self.options.normals).then(|| self.picture_name(0, &Layer::Normals.suffix())),
            (!self.options.depth).then(|| self.picture_name(0, &Layer::Depth.suffix())),
            (!self.options.godot).then_some(resource),
        ];
        let strays = strays.into_iter().flatten().filter(|name| self.path.with_file_name(name).exists());
        self.written.notes.extend(strays.map(|name| format!("{name}, which lies beside it, is not of this sheet")));
        self.pending.publish().map(|()| self.written)
    }
}
