//! Text as people save it, and bytes made safe to show.

pub const BOM: &[u8] = b"\xEF\xBB\xBF";

/// The wide encoding that these bytes are in, by their mark or by the zeroes between ASCII letters.
pub fn wide_encoding(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Some("UTF-32"),
        [0xFF, 0xFE, ..] | [1..=127, 0, 1..=127, 0, ..] => Some("UTF-16LE"),
        [0xFE, 0xFF, ..] | [0, 1..=127, 0, 1..=127, ..] => Some("UTF-16BE"),
        _ => None,
    }
}

/// Reads UTF-8 or UTF-16, dropping any byte order mark. The error says what the bytes are instead.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let text = match wide_encoding(bytes) {
        Some("UTF-32") => return Err("it is UTF-32; save it as UTF-8".into()),
        Some(name) => {
            let encoding = if name == "UTF-16LE" { encoding_rs::UTF_16LE } else { encoding_rs::UTF_16BE };
            let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
            text.ok_or("it is damaged UTF-16; save it as UTF-8")?.into_owned()
        }
        None => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let at = error.utf8_error().valid_up_to();
            format!("line {} is not UTF-8 (byte 0x{:02X}); save it as UTF-8", line_number(bytes, at), bytes[at])
        })?,
    };
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

/// The inverse of [`decode`]: `text` in the encoding of `model`, with a byte order mark if that has one.
pub fn encode_like(model: &[u8], text: &str) -> Vec<u8> {
    let is_marked = [BOM, b"\xFF\xFE", b"\xFE\xFF"].iter().any(|mark| model.starts_with(mark));
    let text = if is_marked { format!("\u{feff}{text}") } else { text.to_owned() };
    match wide_encoding(model) {
        Some("UTF-16LE") => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some(_) => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        None => text.into_bytes(),
    }
}

pub fn line_number(bytes: &[u8], offset: usize) -> usize {
    bytes[..offset].iter().filter(|&&byte| byte == b'\n').count() + 1
}

/// Each byte that is not part of valid UTF-8 counts as a character.
pub fn count_chars(bytes: &[u8]) -> usize {
    bytes.utf8_chunks().map(|chunk| chunk.valid().chars().count() + chunk.invalid().len()).sum()
}

pub fn without_crlf(bytes: &[u8]) -> Vec<u8> {
    let is_kept = |&(at, &byte): &(usize, &u8)| byte != b'\r' || bytes.get(at + 1) != Some(&b'\n');
    bytes.iter().enumerate().filter(is_kept).map(|(_, &byte)| byte).collect()
}

/// One line in which every control, invisible or invalid byte is drawn. Drawing twice changes nothing.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\n' | '\r' | '\t' => shown.extend(c.escape_default()),
                '\0'..='\x1f' | '\x7f' => shown += &format!("\\x{:02x}", c as u32),
                _ if is_invisible(c) => shown.extend(c.escape_unicode()),
                _ => shown.push(c),
            }
        }
        shown.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    shown
}

/// Controls, spaces that pass for a space, and marks that have no width or reorder text.
fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | '\u{fffe}' | '\u{ffff}' | '\u{e0000}'..='\u{e007f}')
}

/// Like [`visible`], but newlines and tabs stay what they are.
pub fn visible_lines(bytes: impl AsRef<[u8]>) -> String {
    let line = |line: &[u8]| line.split(|&byte| byte == b'\t').map(visible).collect::<Vec<_>>().join("\t");
    bytes.as_ref().split(|&byte| byte == b'\n').map(line).collect::<Vec<_>>().join("\n")
}

/// The nearest offset at or before `offset` that does not split a UTF-8 character.
pub fn char_boundary(bytes: &[u8], offset: usize) -> usize {
    let starts_char = |at: &usize| bytes.get(*at).is_none_or(|byte| byte & 0xC0 != 0x80);
    (offset.saturating_sub(3)..=offset).rev().find(starts_char).unwrap_or(offset).min(bytes.len())
}

/// At most `limit` bytes from the start, drawn, with a mark where more was left out.
pub fn excerpt(bytes: &[u8], limit: usize) -> String {
    let end = char_boundary(bytes, limit);
    let more = if end < bytes.len() { "…" } else { "" };
    visible_lines(&bytes[..end]) + more
}

/// A short piece on one line, in backticks.
pub fn quote(bytes: &[u8]) -> String {
    format!("`{}`", visible(excerpt(bytes, 48)))
}

/// A path as one word of a command that people will paste into a shell.
pub fn shell_word(text: &str) -> String {
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into() };
    if text.chars().all(|c| c.is_alphanumeric() || "/._-+".contains(c)) {
        text
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_reaches_a_terminal_raw() {
        assert_eq!(visible(b"a\x1b[2J\0\r\xff\xc2\x9b\xe2\x80\xae\xc3\xa9"), "a\\x1b[2J\\x00\\r\\xff\\u{9b}\\u{202e}é");
    }

    #[test]
    fn utf16_is_read_and_other_encodings_are_named() {
        assert_eq!(decode(b"\xff\xfea\0\xe9\0").unwrap(), "aé");
        assert_eq!(decode(b"\0a\0b").unwrap(), "ab");
        assert_eq!(decode(b"\xef\xbb\xbfab").unwrap(), "ab");
        assert!(decode(b"a\ncaf\xe9").unwrap_err().contains("line 2 is not UTF-8"));
    }
}
