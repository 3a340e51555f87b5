//! Gets a project's declared dependencies from this machine's default registries.
//!
//! The network is reachable here, so no file of the project's is: each tool gets only names and versions, in a new
//! folder, and is told to run no script of any package.

use super::files::{MAX_DEPENDENCY_BYTES, MAX_DEPENDENCY_FILES};
use crate::language::Toolchain;
use crate::sandbox::File;
use crate::{files, text};
use regex::Regex;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, time::Duration};
use wait_timeout::ChildExt;

const PATIENCE: Duration = Duration::from_secs(600);
const NPM_NAME: &str = r"^(@\w[\w.-]*/)?\w[\w.-]*$";
/// No address, path or alias fits these.
const NPM_VERSION: &str = r"^(latest|[ ~^<>=|*xv\d][ ~^<>=|*xv\d.]*(-[\w.]*\d)?|)$";
const REQUIREMENT: &str =
    r#"^[A-Za-z0-9][\w.-]*(\[[\w, -]*\])?\s*([<>=!~]=*\s*[\w.*+!]+\s*,?\s*)*(;[\w\s"'<>=!~.()-]*)?$"#;

pub enum Wanted {
    /// Each with its entry in a manifest.
    Crates {
        crates: Vec<(String, toml::Value)>,
        lock: Option<String>,
    },
    /// Names and versions.
    Npm(Vec<(String, String)>),
    Python(Vec<String>),
}

pub struct Fetcher<'a> {
    /// By a language's id.
    pub toolchain: &'a dyn Fn(&str) -> Result<Toolchain, String>,
}

impl Fetcher<'_> {
    /// The files, by their paths from a project's top. What is not in a registry is left out.
    pub fn fetch(&self, wanted: &Wanted) -> Result<Vec<File>, String> {
        let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
        let top = folder.path();
        let write = |name: &str, content: &str| fs::write(top.join(name), content).map_err(|error| error.to_string());
        let fits = |pattern: &str, text: &str| Regex::new(pattern).expect("the pattern is valid").is_match(text);
        let fetched = match wanted {
            Wanted::Crates { crates, lock } => {
                write("Cargo.toml", &manifest(crates))?;
                write("lib.rs", "")?;
                // It only holds versions back: the manifest alone says where anything comes from.
                lock.iter()
                    .filter(|lock| {
                        lock.lines().all(|line| {
                            !line.contains("source")
                                || line.contains("\"registry+https://github.com/rust-lang/crates.io-index\"")
                        })
                    })
                    .try_for_each(|lock| write("Cargo.lock", lock))?;
                run(&self.beside("rust", "cargo")?, &["vendor", "--quiet", "--respect-source-config"], top)
                    .map(|()| "vendor")
            }
            Wanted::Npm(packages) => {
                let plain =
                    packages.iter().filter(|(name, version)| fits(NPM_NAME, name) && fits(NPM_VERSION, version));
                let dependencies: serde_json::Map<_, _> =
                    plain.map(|(name, version)| (name.clone(), version.as_str().into())).collect();
                write("package.json", &serde_json::json!({"dependencies": dependencies}).to_string())?;
                // A package from git is built whatever the flags say, so there is to be no git.
                let flags = [
                    "install",
                    "--ignore-scripts",
                    "--git=false",
                    "--no-bin-links",
                    "--no-audit",
                    "--no-fund",
                    "--legacy-peer-deps",
                    "--loglevel=error",
                ];
                run(&self.beside("javascript", "npm")?, &flags, top).map(|()| "node_modules")
            }
            Wanted::Python(requirements) => {
                let python = (self.toolchain)("python")?.program;
                // Installing a wheel runs nothing of it.
                let flags = [
                    "-I",
                    "-m",
                    "pip",
                    "install",
                    "--quiet",
                    "--only-binary=:all:",
                    "--no-compile",
                    "--target=site-packages",
                    "--",
                ];
                let install = |some: &[&str]| run(&python, &[&flags[..], some].concat(), top);
                let plain: Vec<&str> =
                    requirements.iter().map(String::as_str).filter(|line| fits(REQUIREMENT, line)).collect();
                // One that has no wheel may not be needed at all.
                let singly = |reason| {
                    if plain.len() > 1 && plain.iter().filter(|one| install(&[one]).is_ok()).count() > 0 {
                        Ok(())
                    } else {
                        Err(reason)
                    }
                };
                if plain.is_empty() {
                    Err("none is named in a registry".into())
                } else {
                    install(&plain).or_else(singly).map(|()| "site-packages")
                }
            }
        };
        read(top, fetched?)
    }

    /// A toolchain's companion, or else that name on the PATH.
    fn beside(&self, language: &str, program: &str) -> Result<PathBuf, String> {
        Ok(Some((self.toolchain)(language)?.bin().join(program)).filter(|path| path.exists()).unwrap_or(program.into()))
    }
}

fn manifest(crates: &[(String, toml::Value)]) -> String {
    let in_registry = crates
        .iter()
        .filter(|(_, source)| ["git", "registry", "registry-index"].iter().all(|key| source.get(key).is_none()));
    let dependency = |(at, (name, source)): (usize, &(String, toml::Value))| {
        let mut table = toml::Table::from_iter([("package".into(), name.as_str().into())]);
        table.insert("version".into(), source.get("version").unwrap_or(source).as_str().unwrap_or("*").into());
        table.extend(source.get("features").map(|features| ("features".into(), features.clone())));
        // Cargo takes one crate under one name only, and a table for each lets it be declared again.
        format!(
            "[target.'cfg(any(all(), t{at}))'.dependencies]\n{} = {}\n",
            toml::Value::from(name.as_str()),
            toml::Value::from(table)
        )
    };
    "[package]\nname = 'fetching'\nversion = '0.0.0'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n[workspace]\n"
        .to_owned()
        + &in_registry.enumerate().map(dependency).collect::<String>()
}

fn run(program: &Path, arguments: &[&str], folder: &Path) -> Result<(), String> {
    let name = files::name_of(program);
    let log = folder.join("log");
    let attempt = || {
        let mut command = Command::new(program);
        let mut child = command
            .args(arguments)
            .current_dir(folder)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(fs::File::create(&log)?)
            .spawn()?;
        let status = child.wait_timeout(PATIENCE)?;
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        std::io::Result::Ok((status, fs::read(&log)?))
    };
    match attempt().map_err(|error| format!("cannot run {name}: {error}"))? {
        (Some(status), _) if status.success() => Ok(()),
        (Some(_), said) => Err(format!("{name} said: {}", text::excerpt(said.trim_ascii(), 300))),
        (None, _) => Err(format!("{name} did not finish")),
    }
}

fn read(top: &Path, folder: &str) -> Result<Vec<File>, String> {
    let paths: Vec<PathBuf> =
        files::walk(&top.join(folder)).into_iter().filter(|path| path.is_file() && !path.is_symlink()).collect();
    let bytes: u64 = paths.iter().map(|path| path.metadata().map_or(0, |found| found.len())).sum();
    if paths.len() > MAX_DEPENDENCY_FILES || bytes > MAX_DEPENDENCY_BYTES {
        return Err(format!(
            "they are past the limit of {MAX_DEPENDENCY_FILES} files and {} MiB",
            MAX_DEPENDENCY_BYTES >> 20
        ));
    }
    let file = |path: &PathBuf| {
        Ok(File {
            name: path.strip_prefix(top).unwrap_or(path).to_string_lossy().into(),
            content: fs::read(path)?.into(),
        })
    };
    paths.iter().map(file).collect::<std::io::Result<_>>().map_err(|error| error.to_string())
}
