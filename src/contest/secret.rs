//! Random secrets, and the digests by which they are stored.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};

pub fn secret<const BYTES: usize>() -> String {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the system has randomness");
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

/// Its equality takes constant time.
pub fn digest(secret: &str) -> blake3::Hash {
    blake3::hash(secret.as_bytes())
}
