//! What this machine is called, how wide it is, and what kind it is.

pub fn name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Its processor's model and its number of cores, so that unlike machines differ without being told to.
pub fn class() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find(|line| line.starts_with("model name") || line.starts_with("CPU part"));
    let model = model.and_then(|line| line.split_once(':')).map_or(std::env::consts::ARCH, |(_, model)| model);
    let words: Vec<&str> = model.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!("{}-x{}", words.join("-").to_lowercase(), cores())
}
