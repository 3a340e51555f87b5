//! The site behind each TLS proxy that the manual configures, with the manual's own lines.

use super::browser::{SOURCE, join};
use super::echo_course;
use super::site::Site;
use super::webdriver::{CONTROL, ENTER};
use crate::course::Outcome;
use crate::service::{Service, eventually, own_loopback};
use serde_json::json;
use std::net::{TcpListener, TcpStream};
use std::process::Command;

/// The block of the manual that holds `text`, for this site.
fn from_the_manual(text: &str, site: &Site) -> String {
    let block = include_str!("../../../docs/contests.md").split("```").find(|block| block.contains(text)).unwrap();
    block.trim_start_matches("text").replace("127.0.0.1:8080", site.url.trim_start_matches("http://"))
}

/// `start` is given the address to listen on. `site.pem` and `site.key` are beside the course.
fn works_behind(start: impl Fn(&Site, &str) -> Service) {
    let mut site = Site::start(echo_course(""), &[]);
    let host = own_loopback();
    let address = TcpListener::bind((&*host, 0)).unwrap().local_addr().unwrap().to_string();
    let request = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=golf -keyout site.key -out site.pem \
        -addext subjectAltName=IP:{host} -addext basicConstraints=CA:FALSE"
    );
    Outcome::of(Command::new("openssl").args(request.split(' ')).current_dir(site.course.outside(""))).exits(0);
    let _proxy = start(&site, &address);
    eventually("the proxy", || TcpStream::connect(&address).ok());

    let url = format!("https://{address}");
    let player = join(&format!("{url}/join?next=/challenges/trial"), "ann");
    let cookie = &player.cookies()[0];
    assert_eq!([&cookie["secure"], &cookie["httpOnly"]], [true, true]);
    player.click("option[value=bash]");
    player.type_in(SOURCE, &format!("cat{CONTROL}{ENTER}"));
    player.await_text("#latest", "accepted");
    let bob = site.join("bob");
    // As large as a source may be.
    site.course.write("mine.sh", format!("cat #{}", "x".repeat((256 << 10) - 5)));
    let mut submit = site.course.command(&["submit", "trial", "mine.sh", "--server", &url, "--token", &bob.token]);
    Outcome::of(submit.env("SSL_CERT_FILE", site.course.outside("site.pem"))).exits(0);
    player.await_text("#leaders", "bob");
    assert_eq!(player.complaints(), json!([]));

    site.server.kill();
    player.await_text("#offline", "cannot be reached");
    site.restart();
    site.join("cy").scores("cat #", "accepted");
    player.await_text("#leaders", "cy");
    player.await_true("document.querySelector('#offline').hidden");
    player.go(&format!("{url}/account"));
    player.await_text("main", &format!("UNDERPAR_SERVER={url}\n"));
}

#[test]
#[ignore = "needs nginx, openssl, Chromium and chromedriver"]
fn behind_nginx() {
    works_behind(|site, address| {
        let folder = site.course.outside("");
        let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path nginx-{kind};"))
            .concat();
        let location = from_the_manual("proxy_pass", site);
        let server = format!(
            "server {{ listen {address} ssl; ssl_certificate site.pem; ssl_certificate_key site.key; {location} }}"
        );
        let config = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {scratch} {server} }}"
        );
        std::fs::write(folder.join("nginx.conf"), config).unwrap();
        Service::start(Command::new("nginx").arg("-p").arg(&folder).args(["-c", "nginx.conf", "-e", "stderr"]))
    });
}

#[test]
#[ignore = "needs Caddy, openssl, Chromium and chromedriver"]
fn behind_caddy() {
    works_behind(|site, address| {
        let folder = site.course.outside("");
        let host = address.split(':').next().unwrap();
        let own = format!("https://{address} {{\nbind {host}\ntls site.pem site.key");
        let block = from_the_manual("reverse_proxy", site).replace("golf.example.com {", &own);
        std::fs::write(
            folder.join("Caddyfile"),
            format!("{{\nadmin off\nauto_https off\ndefault_sni {host}\n}}\n{block}"),
        )
        .unwrap();
        let homes = ["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"].map(|name| (name, &folder));
        Service::start(Command::new("caddy").arg("run").current_dir(&folder).envs(homes))
    });
}
