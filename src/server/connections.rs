//! Accepts connections, no more than leave the judge its own descriptors, and drops those that stall.

use super::permits::Permits;
use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::{io, sync::Arc, time::Duration};
use tokio::{net::TcpListener, sync::Semaphore};

const MOST_DESCRIPTORS: u64 = 16_384;
/// A browser opens up to six.
const PER_ADDRESS: usize = 3000;
/// For a request's headers, and for an idle connection's next request.
const HEADER_TIME: Duration = Duration::from_secs(30);
const MAX_HEADERS: usize = 64 << 10;

/// Only returns if the listener cannot be used at all.
pub async fn accept(listener: std::net::TcpListener, router: Router) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    // A whole room connects at the start, and the standard library's backlog is 128.
    rustix::net::listen(&listener, 4096)?;
    let listener = TcpListener::from_std(listener)?;
    let most = descriptors() as usize * 3 / 4;
    let room = Arc::new(Semaphore::new(most));
    let by_address = Permits::new(PER_ADDRESS.min(most / 2));
    loop {
        let permit = room.clone().acquire_owned().await;
        let Ok((stream, peer)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        // A proxy on this machine speaks for everybody.
        let own_permit = by_address.take(peer.ip());
        if own_permit.is_none() && !peer.ip().to_canonical().is_loopback() {
            continue;
        }
        let _ = stream.set_nodelay(true);
        let router = router.clone();
        tokio::spawn(async move {
            let router = TowerToHyperService::new(router);
            let service = hyper::service::service_fn(|mut request: hyper::Request<_>| {
                request.extensions_mut().insert(peer.ip());
                hyper::service::Service::call(&router, request)
            });
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME).max_buf_size(MAX_HEADERS);
            // A client that hangs up is no news.
            let _ = http.serve_connection(TokioIo::new(stream), service).await;
            drop((permit, own_permit));
        });
    }
}

/// Raises the usual soft limit of 1024 as far as is allowed and useful.
fn descriptors() -> u64 {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.unwrap_or(u64::MAX).min(MOST_DESCRIPTORS);
    match current {
        Some(current)
            if current < wanted && setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum }).is_err() =>
        {
            current
        }
        _ => wanted,
    }
}
