//! Python sources, as a script or a package, with the packages that came with them and none of this machine's.

use super::entry_point::{Source, folder_of, folders_above};
use super::fetch::Wanted;
use super::files::dependency_folder;
use super::plan::{self, Plan, Tree};
use crate::json::quoted;
use crate::text::shell_word;
use toml::Value;

pub const MARKS: &[&str] = &["pyproject.toml", "requirements.txt", "setup.py", "__main__.py"];
pub const PACKAGE_MARKS: [&str; 2] = ["__init__.py", "__main__.py"];
/// For a folder that is itself the package.
const PACKAGE: &str = "solution/";

pub fn plan(tree: &Tree) -> Result<Plan, String> {
    let language = tree.language("python")?;
    let mut plan = Plan::new(language, Ok(Vec::new()));
    let settings: Value =
        tree.text("pyproject.toml").and_then(|text| toml::from_str(&text).ok()).unwrap_or(toml::Table::new().into());
    let requirements = requirements(tree, &settings);
    let is_missing = |plan: &Plan, name: &str| {
        !plan.all_files(tree).any(|(path, _)| path.split('/').any(|part| plain_name(part) == name))
    };
    let names: Vec<String> = requirements.iter().map(|line| plain_name(line)).collect();
    // A course with its own table for Python has said which packages there are.
    if language.is_built_in {
        if names.iter().any(|name| is_missing(&plan, name)) {
            plan.fetch(tree, Wanted::Python(requirements));
        }
        let is_imported = |name: &String| {
            tree.sources.iter().any(|source| !source.is_aside() && !source.is_build_script() && imports(source, name))
        };
        plan.needs = names.into_iter().filter(|name| is_missing(&plan, name) && is_imported(name)).collect();
    }
    let mut roots = Vec::new();
    let start = match script(&settings) {
        Some((module, function)) => Ok(format!("import {module} as m; sys.exit(m.{function}())")),
        None => tree
            .entry()
            .or_else(|reason| only_main(tree).ok_or(reason))
            .map(|entry| start_at(entry, tree, &mut plan, &mut roots)),
    };
    let holders =
        plan.all_files(tree).filter_map(|(name, _)| dependency_folder(name).or(name.ends_with(".whl").then_some(name)));
    let holders: std::collections::BTreeSet<&str> = holders.collect();
    roots.extend(["", "src/"].into_iter().chain(holders).map(|folder| format!("{}{folder}", plan.nest)));
    let list: Vec<String> = roots.iter().map(|root| quoted(root)).collect();
    // Without `site` there are no packages of this machine's, and no `exit` either.
    let launch = |start: String| {
        format!(
            "import runpy, site, sys; site.setquit(); top = sys.argv.pop() + '/'; sys.path[:1] = [top + root for root in [{}]]; {start}",
            list.join(", ")
        )
    };
    let words = |start| ["-S".into(), "-c".into(), launch(start), "{dir}".into()];
    plan.run = start.map(|start| plan::run_with(language, &words(start)[usize::from(!language.is_built_in)..]));
    let tests = tree
        .sources
        .iter()
        .filter(|source| (source.is_test && source.stem.starts_with("test")) || source.stem.ends_with("_test"));
    let tests: Vec<String> = tests.map(|source| format!("{}{}", plan.nest, tree.path_of(source))).collect();
    let needs_pytest = tree.sources.iter().any(|source| {
        source.is_test && source.code.lines().any(|line| line.starts_with("def test") || line.contains("import pytest"))
    });
    let path = shell_word(&roots.iter().map(|root| format!("./{root}")).collect::<Vec<_>>().join(":"));
    let runner = if needs_pytest { "pytest -q -p no:cacheprovider" } else { "unittest" };
    plan.test =
        (!tests.is_empty()).then(|| format!("PYTHONPATH={path} \"$TOOLCHAIN\" -B -m {runner} {}", plan::words(&tests)));
    Ok(plan)
}

/// The statement that runs it. Adds the folders that its imports may start from.
fn start_at(entry: &Source, tree: &Tree, plan: &mut Plan, roots: &mut Vec<String>) -> String {
    let path = &entry.file.name[tree.top.len()..];
    let is_package = |folder: &str| tree.has(&format!("{folder}__init__.py"));
    let is_packages_main = entry.stem == "__main__" && is_package(folder_of(path)) && path.contains('/');
    if !entry.needs_its_package() && !is_packages_main {
        roots.extend(folders_above(path).map(String::from));
        return format!("runpy.run_path(top + {}, run_name='__main__')", quoted(path));
    }
    let outside = folders_above(path).skip(1).find(|folder| !is_package(folder));
    if outside.is_none() {
        plan.nest =
            tree.top.split_inclusive('/').next_back().filter(|name| !name.contains('.')).unwrap_or(PACKAGE).into();
    }
    let root = outside.unwrap_or_default();
    roots.push(root.into());
    let module = format!("{}{}", plan.nest, &path[root.len()..]).trim_end_matches(".py").replace('/', ".");
    format!("runpy.run_module({}, run_name='__main__', alter_sys=True)", quoted(&module))
}

fn only_main<'a, 'b>(tree: &'b Tree<'a>) -> Option<&'b Source<'a>> {
    let mut mains = tree.sources.iter().filter(|source| source.stem == "__main__" && !source.is_aside());
    mains.next().filter(|_| mains.next().is_none())
}

/// The module and the function of its one script.
fn script(settings: &Value) -> Option<(&str, &str)> {
    let scripts =
        [settings.get("project"), poetry(settings)].into_iter().find_map(|table| table?.get("scripts")?.as_table())?;
    scripts.values().next().filter(|_| scripts.len() == 1)?.as_str()?.split_once(':')
}

fn poetry(settings: &Value) -> Option<&Value> {
    settings.get("tool")?.get("poetry")
}

fn requirements(tree: &Tree, settings: &Value) -> Vec<String> {
    let files = tree.files().filter(|(name, _)| name.starts_with("requirements") && name.ends_with(".txt"));
    let texts: Vec<String> = files.filter_map(|(name, _)| tree.text(name)).collect();
    let lines = texts.iter().flat_map(|text| text.lines()).filter_map(|line| line.split(['#', '\\']).next());
    let listed = settings
        .get("project")
        .and_then(|project| project.get("dependencies")?.as_array())
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    let of_poetry = poetry(settings)
        .and_then(|poetry| poetry.get("dependencies")?.as_table())
        .into_iter()
        .flat_map(|table| table.keys())
        .filter(|name| *name != "python");
    let all = lines.chain(listed).chain(of_poetry.map(String::as_str)).map(str::trim);
    all.filter(|line| line.starts_with(char::is_alphanumeric)).map(String::from).collect()
}

/// Of a requirement, or of a package's file or folder, as an import would have it.
fn plain_name(text: &str) -> String {
    let parts = text
        .split('-')
        .enumerate()
        .take_while(|(at, part)| *at == 0 || !part.starts_with(|c: char| c.is_ascii_digit()));
    let name = parts.map(|(_, part)| part).collect::<Vec<_>>().join("_").to_lowercase();
    name.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default().into()
}

fn imports(source: &Source, name: &str) -> bool {
    let mut lines = source.code.lines().map(|line| super::entry_point::words(line).take(2).collect::<Vec<_>>());
    lines.any(|words| matches!(words[..], ["import" | "from", module] if module.eq_ignore_ascii_case(name)))
}
