//! Imports run one way: down the table in docs/architecture.md, and with no cycle inside a folder.

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::{fs, path::Path};

/// All the code of a module, without its tests' files.
fn code(path: &Path) -> String {
    match fs::read_dir(path) {
        // Other folders hold data.
        Ok(_) if !path.join("mod.rs").exists() => String::new(),
        Ok(entries) => entries.map(|entry| code(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs") => {
            fs::read_to_string(path).unwrap().split("#[cfg(test)]").next().unwrap().into()
        }
        Err(_) => String::new(),
    }
}

/// For each module in a folder, the others there that it names after one of `prefixes`.
fn imports(folder: &Path, prefixes: &str) -> BTreeMap<String, BTreeSet<String>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut modules: BTreeMap<_, _> =
        paths.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), code(&path))).collect();
    modules.retain(|name, code| !code.is_empty() && !["mod", "main"].contains(&&**name));
    let path = Regex::new(&format!(r"(?:{prefixes})::(\w+|\{{[^;]*)")).unwrap();
    let first_word = Regex::new(r"::\{[^}]*\}|::\w+|(\w+)").unwrap();
    let named = |own: &String, code: &str| {
        let words = path.captures_iter(code).flat_map(|found| first_word.captures_iter(found.get(1).unwrap().as_str()));
        words
            .filter_map(|word| Some(word.get(1)?.as_str().to_owned()))
            .filter(|name| name != own && modules.contains_key(name))
            .collect()
    };
    modules.iter().map(|(name, code)| (name.clone(), named(name, code))).collect()
}

fn assert_no_cycle(folder: &Path, prefixes: &str) {
    let mut left = imports(folder, prefixes);
    while let Some(leaf) = left.keys().find(|name| left[*name].iter().all(|other| !left.contains_key(other))).cloned() {
        left.remove(&leaf);
    }
    assert!(left.is_empty(), "a cycle in {} among {left:?}", folder.display());
    for inner in
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.join("mod.rs").exists())
    {
        assert_no_cycle(
            &inner,
            &format!("super|crate::{}", inner.strip_prefix("src").unwrap().display()).replace('/', "::"),
        );
    }
}

#[test]
fn no_modules_import_each_other() {
    assert_no_cycle(Path::new("src"), "crate");
}

#[test]
fn a_module_imports_only_from_its_own_row_and_those_above() {
    let manual = fs::read_to_string("docs/architecture.md").unwrap();
    let rows: Vec<&str> =
        manual.lines().skip_while(|line| !line.starts_with("| row |")).take_while(|line| !line.is_empty()).collect();
    let row = |name: &str| {
        let found =
            rows.iter().position(|row| row.contains(&format!("`{name}`")) || row.contains(&format!("`{name}/`")));
        found.unwrap_or_else(|| panic!("the table lacks {name}"))
    };
    for (module, imported) in imports(Path::new("src"), "crate") {
        assert!(imported.iter().all(|other| row(other) <= row(&module)), "{module} imports {imported:?}");
    }
}
