//! The read-only root of isolation `full`.

use crate::sandbox::helper::{channel::Channel, step, streams::StreamFolder, workspace::receive_program};
use crate::sandbox::{View, protocol::Setup, sys};
use rustix::fs::{Mode, OFlags};
use rustix::mount::{self, MountFlags, MountPropagationFlags, OpenTreeFlags};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub const PROGRAM_DIR: &str = "/program";
pub const SCRATCH: &str = "/scratch";
const STREAMS: &str = "/streams";
pub const NOBODY: u32 = 65534;
pub const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

/// Where the new root is put together: any folder that every system has.
const STAGE: &str = "/dev";

const LINKS: [(&str, &str); 6] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
    ("/dev/shm", SCRATCH),
    ("/tmp", SCRATCH),
];

pub fn enter(setup: &Setup, channel: &mut Channel) -> io::Result<StreamFolder> {
    let private = MountPropagationFlags::REC | MountPropagationFlags::PRIVATE;
    step("make mounts private", mount::mount_change("/", private))?;
    let sources = open_sources(&setup.view)?;
    step("mount the root", mount_empty(Path::new(STAGE)))?;
    step("write the program", receive_program(setup, channel, &staged(PROGRAM_DIR)))?;
    for (path, source) in &sources {
        step(&format!("mount {}", path.display()), mount_layer(path, source.as_ref()))?;
    }
    step("make links", make_links(&setup.view))?;
    step("write the user's name", name_user())?;
    step("mount /proc", mount_proc())?;
    fs::create_dir(staged(SCRATCH))?;
    let streams = step("mount the streams", make_stream_folder())?;
    step("enter the root", pivot())?;
    step("make the root read-only", sys::seal_mounts(c"/"))?;
    Ok(streams)
}

/// The supervisor writes through a second mount, which is attached nowhere and so is not sealed.
fn make_stream_folder() -> io::Result<StreamFolder> {
    fs::create_dir(staged(STREAMS))?;
    let flags = OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC;
    Ok(StreamFolder::new(Path::new(STREAMS), mount::open_tree(rustix::fs::CWD, staged(STREAMS), flags)?))
}

fn staged(path: impl AsRef<Path>) -> PathBuf {
    Path::new(STAGE).join(path.as_ref().strip_prefix("/").unwrap_or(path.as_ref()))
}

/// Opens what is shown before the stage covers any of it. What is hidden has no source.
fn open_sources(view: &View) -> io::Result<Vec<(&Path, Option<OwnedFd>)>> {
    let layers = view.layers.iter().map(|(path, is_shown)| (path.as_path(), *is_shown));
    let open = |path: &Path| {
        step(&format!("open {}", path.display()), rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()))
    };
    layers
        .chain(DEVICES.map(|device| (Path::new(device), true)))
        .map(|(path, is_shown)| Ok((path, is_shown.then(|| open(path)).transpose()?)))
        .collect()
}

fn mount_empty(target: &Path) -> io::Result<()> {
    Ok(mount::mount("tmpfs", target, "tmpfs", MountFlags::NOSUID, c"mode=755")?)
}

fn make_file(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::File::options().write(true).create_new(true).mode(0o000).open(path).map(drop)
}

fn mount_layer(path: &Path, source: Option<&OwnedFd>) -> io::Result<()> {
    let target = staged(path);
    let Some(source) = source else {
        if target.is_dir() {
            return mount_empty(&target);
        }
        let blank = staged("/etc/hidden");
        if !blank.exists() {
            make_file(&blank)?;
        }
        return Ok(mount::mount_bind(blank, target)?);
    };
    let source = format!("/proc/self/fd/{}", source.as_raw_fd());
    if Path::new(&source).is_dir() {
        fs::create_dir_all(&target)?
    } else {
        make_file(&target)?
    }
    Ok(mount::mount_bind_recursive(source, target)?)
}

fn make_links(view: &View) -> io::Result<()> {
    let host_links = view.links.iter().filter(|link| !view.shows(link));
    let host_links = host_links.filter_map(|link| Some((link.clone(), fs::read_link(link).ok()?)));
    for (link, target) in host_links.chain(LINKS.map(|(link, target)| (link.into(), target.into()))) {
        let link = staged(link);
        fs::create_dir_all(link.parent().unwrap_or(&link))?;
        // /tmp is a real folder already when a toolchain lives there.
        if !link.exists() {
            symlink(target, link)?;
        }
    }
    Ok(())
}

/// Several runtimes look their user up when they start.
fn name_user() -> io::Result<()> {
    fs::create_dir_all(staged("/etc"))?;
    for (path, line) in [
        ("/etc/passwd", format!("nobody:x:{NOBODY}:{NOBODY}::{SCRATCH}:/bin/sh\n")),
        ("/etc/group", format!("nobody:x:{NOBODY}:\n")),
    ] {
        // If a language asked for the host's own file, that is mounted here and must not be written.
        if !staged(path).exists() {
            fs::write(staged(path), line)?;
        }
    }
    Ok(())
}

fn mount_proc() -> io::Result<()> {
    fs::create_dir(staged("/proc"))?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    Ok(mount::mount("proc", staged("/proc"), "proc", flags, c"hidepid=ptraceable")?)
}

/// The way without a spare folder, from the notes of pivot_root(2).
fn pivot() -> io::Result<()> {
    std::env::set_current_dir(STAGE)?;
    rustix::process::pivot_root(".", ".")?;
    sys::detach(c".")?;
    std::env::set_current_dir("/")
}
