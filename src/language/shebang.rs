//! A script's first line. The judge reads it itself, so a CR or a missing run bit does no harm.

#[derive(Debug, PartialEq)]
pub struct Shebang {
    /// A path, or after `env` a name to look for.
    pub interpreter: String,
    pub arguments: Vec<String>,
}

impl Shebang {
    pub fn parse(source: &[u8]) -> Option<Self> {
        let source = source.strip_prefix(crate::text::BOM).unwrap_or(source);
        let line = source.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
        let line = String::from_utf8_lossy(line);
        let mut words = line.split_ascii_whitespace().map(str::to_owned).peekable();
        if words.next_if(|word| word.rsplit('/').next() == Some("env")).is_some() {
            words.next_if(|word| word == "-S");
        }
        Some(Self { interpreter: words.next()?, arguments: words.collect() })
    }

    /// Its arguments up to any comment, less a last flag that only says that the file comes next, as in `-f` or `-Mf`.
    pub fn flags(self, source_flags: &[String]) -> Vec<String> {
        let mut flags: Vec<String> =
            self.arguments.into_iter().take_while(|word| !word.starts_with('#') && word != "-*-").collect();
        flags.pop_if(|last| source_flags.contains(last));
        if let Some(last) = flags.last_mut().filter(|last| is_cluster(last))
            && source_flags.contains(&format!("-{}", &last[last.len() - 1..]))
        {
            last.pop();
        }
        if flags.first().is_some_and(|first| first.starts_with(['-', '+'])) { flags } else { Vec::new() }
    }

    pub fn program_name(&self) -> &str {
        self.interpreter.rsplit('/').next().unwrap_or_default()
    }
}

fn is_cluster(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|letters| letters.len() > 1 && letters.bytes().all(|b| b.is_ascii_alphabetic()))
}
