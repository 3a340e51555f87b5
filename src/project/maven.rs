//! Java in Maven's layout, built with the JDK alone and the jars that came with it.

use super::entry_point::Source;
use super::plan::{Plan, Tree};
use crate::text::shell_word;
use regex::Regex;

pub fn plan(tree: &Tree) -> Result<Plan, String> {
    let language = tree.language("java")?;
    let pom = tree.text("pom.xml").unwrap_or_default();
    let found = |pattern: &str, text: &str| Some(Regex::new(pattern).ok()?.captures(text)?.get(1)?.as_str().to_owned());
    let class = |source: &Source| {
        found(r"package\s+([\w.]+)\s*;", &source.code)
            .map_or(source.stem.into(), |package| format!("{package}.{}", source.stem))
    };
    let main = found(r"[mM]ainClass>\s*([\w.]+)\s*<", &pom).map_or_else(|| tree.entry().map(class), Ok);
    let mut plan = Plan::new(language, main.clone().map(|_| language.run.clone()));
    let jars: Vec<&str> =
        tree.files().map(|(name, _)| name).filter(|name| name.ends_with(".jar") && !name.contains("wrapper")).collect();
    let path = ["classes"].into_iter().chain(jars.iter().copied()).collect::<Vec<_>>().join(":");
    for dependency in pom.split("<dependency>").skip(1).filter_map(|rest| rest.split("</dependency>").next()) {
        let [group, artifact] = ["groupId", "artifactId"]
            .map(|tag| found(&format!(r"<{tag}>\s*([^<\s]+)"), dependency).unwrap_or_default());
        let is_here = jars.iter().any(|jar| jar.contains(&artifact));
        plan.lacks.extend((!is_here && !dependency.contains(">test<")).then(|| format!("{group}:{artifact}")));
    }
    // The language's `run` reads its last arguments from this file.
    plan.add("main-class", format!("-cp {} {}", crate::json::quoted(&path), main.unwrap_or_default()));
    let path = shell_word(&path);
    let compile = |sources: &str| {
        format!(
            "find {sources} -name '*.java' ! -name module-info.java -exec \"$TOOLCHAIN\" -J-XX:+UseSerialGC -J-XX:-UsePerfData -nowarn -encoding UTF-8 -d classes -cp {path} {{}} +"
        )
    };
    let has_layout = tree.files().any(|(name, _)| name.starts_with("src/main/"));
    plan.build = format!(
        "mkdir -p classes; {}\n[ ! -d src/main/resources ] || cp -R src/main/resources/. classes",
        compile(if has_layout { "src/main" } else { ". -path '*/test' -prune -o" })
    );
    let tests: Vec<String> = tree.sources.iter().filter(|source| source.code.contains("@Test")).map(class).collect();
    let launcher = match jars.iter().any(|jar| jar.contains("junit-platform-console")) {
        true => {
            "org.junit.platform.console.ConsoleLauncher --disable-banner --disable-ansi-colors --scan-classpath classes"
                .into()
        }
        false => format!("org.junit.runner.JUnitCore {}", super::plan::words(&tests)),
    };
    plan.test = (!tests.is_empty())
        .then(|| format!("{}\njava -XX:+UseSerialGC -XX:-UsePerfData -cp {path} {launcher}", compile("src/test")));
    Ok(plan)
}
