//! Markdown's blocks, from parts that are Markdown already.

pub fn paragraph(text: &str) -> String {
    format!("\n\n{}\n\n", text.trim())
}

pub fn heading(text: &str) -> String {
    paragraph(&format!("## {}", text.trim()))
}

pub fn list(items: &[String], is_numbered: bool) -> String {
    let item = |(at, text): (usize, &String)| {
        let mark = if is_numbered { format!("{}. ", at + 1) } else { "- ".into() };
        let indent = " ".repeat(mark.len());
        let lines: Vec<String> =
            text.trim().lines().map(|line| format!("{indent}{line}").trim_end_matches(' ').into()).collect();
        mark + lines.join("\n").trim_start()
    };
    paragraph(&items.iter().enumerate().map(item).collect::<Vec<_>>().join("\n"))
}

pub fn quotation(text: &str) -> String {
    paragraph(&text.trim().lines().map(|line| format!("> {line}\n")).collect::<String>())
}

pub fn code(text: &str) -> String {
    format!("\n\n````\n{}\n````\n\n", text.trim_start_matches('\n').trim_end())
}

/// The first row is its head.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        (0..width).map(|at| format!("| {} ", row.get(at).map_or(String::new(), |text| cell(text)))).collect::<String>()
            + "|\n"
    };
    let mut lines: Vec<String> = rows.iter().map(line).collect();
    lines.splice(lines.len().min(1)..lines.len().min(1), ["|---".repeat(width) + "|\n"]);
    paragraph(&lines.concat())
}

/// A bar would end it, in a formula too.
fn cell(text: &str) -> String {
    let one_line = text.replace("\\\n", " ").split_whitespace().collect::<Vec<_>>().join(" ");
    let part = |(at, part): (usize, &str)| {
        let safe = part.replace('|', if at % 2 == 1 { "\\vert " } else { "\\|" });
        if at % 2 == 1 && safe.ends_with(' ') { safe + "{}" } else { safe }
    };
    one_line.split('$').enumerate().map(part).collect::<Vec<_>>().join("$")
}
