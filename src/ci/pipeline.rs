//! The pipelines that `init --ci` writes.

use crate::author::scaffold::Files;
use crate::diagnostic::Diagnostic;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Platform {
    Github,
    Gitlab,
}

pub fn files(platform: Platform, git_url: &str) -> Result<Files, Diagnostic> {
    // It is written into YAML, and from there reaches a shell.
    if !git_url.contains("://") || !git_url.chars().all(|c| c.is_ascii_alphanumeric() || "-._~:/@%+".contains(c)) {
        return Err(Diagnostic::new(format!("`{git_url}` is not a git URL that cargo can install from"))
            .help("write it as https://HOST/OWNER/underpar.git"));
    }
    let (path, template) = match platform {
        Platform::Github => (".github/workflows/underpar.yml", include_str!("github.yml")),
        Platform::Gitlab => (".gitlab-ci.yml", include_str!("gitlab.yml")),
    };
    Ok(vec![(path.into(), template.replace("@GIT_URL@", git_url).into())])
}
