//! Takes LaTeX apart, from the front. What is never closed runs to the end.

pub struct Scanner<'a>(pub &'a str);

impl<'a> Scanner<'a> {
    pub fn next(&mut self) -> Option<char> {
        let first = self.0.chars().next()?;
        self.0 = &self.0[first.len_utf8()..];
        Some(first)
    }

    pub fn skip(&mut self, start: &str) -> bool {
        self.0.strip_prefix(start).map(|rest| self.0 = rest).is_some()
    }

    fn take(&mut self, len: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(len);
        self.0 = rest;
        taken
    }

    /// After its backslash.
    pub fn command(&mut self) -> &'a str {
        let letters = self.0.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(self.0.len());
        self.take(if letters > 0 { letters } else { self.0.chars().next().map_or(0, char::len_utf8) })
    }

    /// Up to `end`, whatever is in between.
    pub fn raw_until(&mut self, end: &str) -> &'a str {
        let taken = self.take(self.0.find(end).unwrap_or(self.0.len()));
        self.skip(end);
        taken
    }

    /// Up to an `end` that is outside braces and environments.
    pub fn until(&mut self, end: &str) -> &'a str {
        let whole = self.0;
        let mut depth = 0;
        loop {
            let taken = &whole[..whole.len() - self.0.len()];
            let is_in_a_name = end.ends_with(char::is_alphabetic)
                && self.0.strip_prefix(end).is_some_and(|rest| rest.starts_with(char::is_alphabetic));
            if self.0.is_empty() || (depth <= 0 && !is_in_a_name && self.skip(end)) {
                return taken;
            }
            depth += match self.next() {
                Some('{') => 1,
                Some('}') => -1,
                Some('\\') => match self.command() {
                    "begin" => 1,
                    "end" => -1,
                    _ => 0,
                },
                _ => 0,
            };
        }
    }

    /// Up to the brace that closes one that has been passed.
    pub fn group(&mut self) -> &'a str {
        let whole = self.0;
        let mut depth = 1;
        while let Some(c) = self.next() {
            match c {
                '\\' => _ = self.next(),
                '{' => depth += 1,
                '}' if depth == 1 => return &whole[..whole.len() - self.0.len() - 1],
                '}' => depth -= 1,
                _ => {}
            }
        }
        whole
    }

    /// In braces, or else one command or character.
    pub fn argument(&mut self) -> &'a str {
        let start = self.0.trim_start();
        self.0 = start;
        match self.next() {
            Some('{') => return self.group(),
            Some('\\') => _ = self.command(),
            _ => {}
        }
        &start[..start.len() - self.0.len()]
    }

    pub fn option(&mut self) -> Option<&'a str> {
        self.skip("[").then(|| self.until("]"))
    }

    pub fn split(mut self, separator: &str) -> Vec<&'a str> {
        std::iter::from_fn(|| (!self.0.is_empty()).then(|| self.until(separator))).collect()
    }
}
