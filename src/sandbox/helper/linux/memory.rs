//! Samples the resident memory of a process tree, with shared pages counted once.

use crate::sandbox::view;
use std::time::Instant;
use std::{fs, path::Path};

/// Splitting shared pages walks page tables, so below the limit it gets one part in this of the time.
const WALK_SHARE: u32 = 10;

pub struct MemoryMeter {
    limit: u64,
    scratch: String,
    next_walk: Instant,
    pub peak: u64,
}

impl MemoryMeter {
    pub fn new(limit: u64, scratch: &str) -> Self {
        Self { limit, scratch: scratch.into(), next_walk: Instant::now(), peak: 0 }
    }

    pub fn measure(&mut self, processes: &[i32], scratch_bytes: u64) {
        let live: Vec<(i32, u64)> = processes.iter().filter_map(|&pid| resident(pid)).collect();
        let at_most = live.iter().map(|(_, bytes)| bytes).sum::<u64>() + scratch_bytes;
        let is_exact = live.is_empty() || (live.len() == 1 && scratch_bytes == 0);
        let started = Instant::now();
        if is_exact || at_most <= self.peak {
            self.peak = self.peak.max(at_most);
        } else if at_most > self.limit || started >= self.next_walk {
            // A process that exits during a walk hands its share to those read after it, which
            // counts it twice. Two walks in a row are not both fooled.
            let walk = || self.counted_once(&live) + scratch_bytes;
            let first = walk();
            self.peak = self.peak.max(if first > self.peak { first.min(walk()) } else { first });
            self.next_walk = started + started.elapsed() * WALK_SHARE;
        }
    }

    /// Each process's share of private and shared memory, and the most file pages that one holds:
    /// a share of those would depend on who else on the machine has the same libraries open.
    fn counted_once(&self, live: &[(i32, u64)]) -> u64 {
        let mut shares = 0;
        let mut files = 0;
        for &(task, resident) in live {
            match fs::read(format!("/proc/{task}/smaps")) {
                Ok(maps) => {
                    let (share, file) = split_mappings(&String::from_utf8_lossy(&maps), &self.scratch);
                    (shares, files) = (shares + share, files.max(file));
                }
                Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => shares += resident,
                Err(_) => {}
            }
        }
        shares + files
    }
}

/// A task of this process that still has its memory, and how much is resident.
fn resident(process: i32) -> Option<(i32, u64)> {
    let read = |task: i32| {
        let figures = fs::read_to_string(format!("/proc/{task}/statm")).ok()?;
        let pages: u64 = figures.split(' ').nth(1)?.parse().ok()?;
        (pages > 0).then(|| (task, pages * rustix::param::page_size() as u64))
    };
    // A first thread that has exited shows nothing, while the others go on.
    read(process).or_else(|| {
        view::entries(Path::new(&format!("/proc/{process}/task")))
            .find_map(|task| read(task.file_name()?.to_str()?.parse().ok()?))
    })
}

/// From /proc/PID/smaps: the bytes that are this process's share, and those of clean file pages.
fn split_mappings(maps: &str, scratch: &str) -> (u64, u64) {
    let mut share = 0;
    let mut files = 0;
    let mut path = "";
    let mut rss = 0;
    let mut pss = 0;
    for line in maps.lines() {
        let mut words = line.split_ascii_whitespace();
        let key = words.next().unwrap_or("");
        if !key.ends_with(':') {
            path = words.nth(4).unwrap_or("");
            continue;
        }
        let bytes = words.next().and_then(|kib| kib.parse::<u64>().ok()).unwrap_or(0) * 1024;
        match key {
            "Rss:" => rss = bytes,
            "Pss:" => pss = bytes,
            "Anonymous:" if !path.starts_with('/') || path == "/dev/zero" => share += pss,
            "Anonymous:" => {
                // Pages written in a private mapping of a file.
                share += bytes.min(pss);
                // Scratch files are counted by their size.
                files += if path.starts_with(scratch) { 0 } else { rss.saturating_sub(bytes) };
            }
            _ => {}
        }
    }
    (share, files)
}

#[cfg(test)]
mod tests {
    #[test]
    fn shared_pages_count_by_share_and_scratch_files_not_at_all() {
        let mapping = |path, rss, pss, anonymous| {
            format!("1-2 rw-p 0 00:00 0 {path}\nRss: {rss} kB\nPss: {pss} kB\nAnonymous: {anonymous} kB\n")
        };
        let maps = [
            mapping("[heap]", 400, 100, 400),
            mapping("/dev/zero (deleted)", 80, 40, 0),
            mapping("/usr/lib/libc.so.6", 1000, 12, 8),
            mapping("/scratch/big", 5000, 5000, 0),
        ];
        assert_eq!(super::split_mappings(&maps.concat(), "/scratch"), (148 << 10, 992 << 10));
    }
}
