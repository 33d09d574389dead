//! Imports run one way, between the folders of `src/` and inside each of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::project_file;

/// A path from the crate's root.
type Module = Vec<String>;

/// Each module's code, without comments.
struct Crate(BTreeMap<Module, String>);

impl Crate {
    fn read() -> Self {
        let mut all = Self(BTreeMap::new());
        all.add_folder(project_file("src").as_ref(), &[]);
        all
    }

    fn add_folder(&mut self, folder: &Path, module: &[String]) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            let own = if name == "mod" || name == "lib" { module.to_vec() } else { [module, &[name]].concat() };
            if path.is_dir() {
                self.add_folder(&path, &own);
            } else {
                let text = std::fs::read_to_string(&path).unwrap();
                let code = text.split("#[cfg(test)]").next().unwrap();
                self.0.insert(own, code.lines().filter(|line| !line.trim_start().starts_with("//")).collect());
            }
        }
    }

    /// Every path in a module that begins with `crate`, `super` or one of its own children, made absolute.
    fn paths_in(&self, module: &[String]) -> Vec<Module> {
        let code = &self.0[module];
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let mut found = Vec::new();
        for (at, _) in code.match_indices("::") {
            let start = code[..at].trim_end_matches(is_word).len();
            if code[..start].ends_with(':') {
                continue;
            }
            for path in expand(&code[start..]).0 {
                let ups = path.iter().take_while(|name| *name == "super").count();
                if path.first().is_some_and(|name| name == "crate") {
                    found.push(path[1..].to_vec());
                } else if ups > 0 || path.first().is_some_and(|_| self.0.contains_key(&[module, &path[..1]].concat())) {
                    found.push([&module[..module.len() - ups], &path[ups..]].concat());
                }
            }
        }
        found
    }

    /// The module that defines what a path names, through any re-exports.
    fn home(&self, path: &[String], paths: &BTreeMap<&Module, Vec<Module>>) -> Module {
        let depth = (0..=path.len()).rev().find(|&depth| self.0.contains_key(&path[..depth])).unwrap();
        let module = path[..depth].to_vec();
        let is_reexport = |other: &&Module| other.last() == path.get(depth) && other[..] != path[..=depth];
        match paths[&module].iter().filter(|_| depth < path.len()).find(is_reexport) {
            Some(source) => self.home(source, paths),
            None => module,
        }
    }

    /// Which file or folder uses which other beside it. What a folder's `mod.rs` defines belongs to all of the folder.
    fn imports(&self) -> BTreeSet<(Module, Module)> {
        let paths: BTreeMap<&Module, Vec<Module>> =
            self.0.keys().map(|module| (module, self.paths_in(module))).collect();
        let mut imports = BTreeSet::new();
        for (user, own) in &paths {
            for used in own.iter().map(|path| self.home(path, &paths)) {
                if let Some(fork) = user.iter().zip(&used).position(|(a, b)| a != b) {
                    imports.insert((user[..=fork].to_vec(), used[..=fork].to_vec()));
                }
            }
        }
        imports
    }
}

/// The paths that text such as `a::{b, c::d}` begins with, and the text that is left.
fn expand(text: &str) -> (Vec<Module>, &str) {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut paths = Vec::new();
        while !rest.starts_with('}') {
            let (more, after) = expand(rest);
            paths.extend(more);
            rest = after[after.find([',', '}']).unwrap()..].trim_start_matches([',', ' ']);
        }
        return (paths, &rest[1..]);
    }
    let rest = text.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
    let name = [text[..text.len() - rest.len()].to_owned()];
    match rest.strip_prefix("::") {
        Some(rest) => {
            let (tails, rest) = expand(rest);
            (tails.iter().map(|tail| [&name, &tail[..]].concat()).collect(), rest)
        }
        None => (vec![name.to_vec()], rest),
    }
}

/// The imports that are left once everything that uses nothing, or that nothing uses, has been taken away.
fn circles(mut imports: BTreeSet<(Module, Module)>) -> Vec<String> {
    loop {
        let (users, used): (BTreeSet<Module>, BTreeSet<Module>) = imports.iter().cloned().unzip();
        let before = imports.len();
        imports.retain(|(from, to)| used.contains(from) && users.contains(to));
        if imports.len() == before {
            return imports.iter().map(|(from, to)| format!("{} uses {}", from.join("/"), to.join("/"))).collect();
        }
    }
}

#[test]
fn a_circle_through_a_reexport_is_found() {
    let files = [("", ""), ("a", "pub use x::X;"), ("a/x", "use super::{y::Y};"), ("a/y", "fn f(_: crate::a::X) {}")];
    let module = |name: &str| name.split_terminator('/').map(str::to_owned).collect();
    let tangled = Crate(files.into_iter().map(|(name, code)| (module(name), code.to_owned())).collect());
    assert_eq!(circles(tangled.imports()), ["a/x uses a/y", "a/y uses a/x"]);
}

#[test]
fn no_folder_has_a_circle_of_imports() {
    let found = circles(Crate::read().imports());
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_folder_uses_only_those_above_it_in_the_architecture() {
    let page = std::fs::read_to_string(project_file("docs/architecture.md")).unwrap();
    let rows: Vec<&str> = page.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    let rank = |module: &Module| {
        let row = rows.iter().position(|row| row.trim_end_matches(".rs") == module[0]);
        row.unwrap_or_else(|| panic!("docs/architecture.md has no row for {}", module[0]))
    };
    for (user, used) in Crate::read().imports().iter().filter(|(user, _)| user.len() == 1) {
        assert!(rank(used) < rank(user), "{} uses {}", user[0], used[0]);
    }
}

#[test]
fn no_binding_imports_another() {
    let is_binding = |module: &Module| module.len() == 3 && module[..2] == ["script", "bindings"];
    let all = Crate::read();
    assert!(all.0.keys().any(is_binding));
    assert_eq!(all.imports().iter().find(|(user, _)| is_binding(user)), None);
}

#[test]
fn only_the_script_folder_knows_lua() {
    for (module, code) in Crate::read().0 {
        assert!(!code.contains("mlua") || module[0] == "script", "{}", module.join("/"));
    }
}
