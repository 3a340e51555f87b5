//! A script's first line. The judge reads it itself, so a CR or a missing run bit does no harm.

#[derive(Debug, PartialEq)]
pub struct Shebang {
    /// A path, or after `env` a name to look for.
    pub interpreter: String,
    pub arguments: Vec<String>,
}

impl Shebang {
    pub fn parse(source: &[u8]) -> Option<Self> {
        let line = source.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
        let line = String::from_utf8_lossy(line);
        let mut words = line.split_ascii_whitespace().map(str::to_owned).peekable();
        if words.next_if(|word| word.rsplit('/').next() == Some("env")).is_some() {
            words.next_if(|word| word == "-S");
        }
        Some(Self { interpreter: words.next()?, arguments: words.collect() })
    }

    pub fn program_name(&self) -> &str {
        self.interpreter.rsplit('/').next().unwrap_or_default()
    }
}
