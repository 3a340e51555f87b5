//! The object store, for what is too large for a message or is shared by many. Names are digests.

use super::Result;
use super::protocol::{BUCKET, Payload};
use async_nats::jetstream::{Context, object_store::ObjectMetadata};
use std::{io::Write, time::Duration};
use tokio::io::{AsyncRead, AsyncReadExt};

const CHUNK: usize = 128 << 10;
/// An object whose chunks are gone never says so.
const STALL: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Objects(pub Context);

pub fn name_of(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}

impl Objects {
    /// How much goes in one message, with room for what is around it.
    pub fn room(&self) -> usize {
        CHUNK.min(self.0.client().server_info().max_payload / 2).max(1)
    }

    pub async fn has(&self, name: &str) -> Result<bool> {
        Ok(self.0.get_object_store(BUCKET).await?.info(name).await.is_ok_and(|info| !info.deleted))
    }

    pub async fn upload(&self, name: &str, mut content: impl AsyncRead + Unpin) -> Result<()> {
        let metadata = ObjectMetadata { name: name.into(), chunk_size: Some(self.room()), ..Default::default() };
        self.0.get_object_store(BUCKET).await?.put(metadata, &mut content).await?;
        Ok(())
    }

    pub async fn remove(&self, name: &str) -> Result<()> {
        Ok(self.0.get_object_store(BUCKET).await?.delete(name).await?)
    }

    pub async fn download(&self, name: &str, into: &mut impl Write) -> Result<()> {
        let mut object = self.0.get_object_store(BUCKET).await?.get(name).await?;
        let mut chunk = vec![0; CHUNK];
        loop {
            match tokio::time::timeout(STALL, object.read(&mut chunk)).await?? {
                0 => return Ok(()),
                count => into.write_all(&chunk[..count])?,
            }
        }
    }

    pub async fn fetch(&self, name: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.download(name, &mut bytes).await?;
        if name_of(&bytes) == name {
            Ok(bytes)
        } else {
            Err(format!("the object {name} does not match its digest").into())
        }
    }

    pub async fn wrap(&self, bytes: &[u8]) -> Result<Payload> {
        if bytes.len() <= self.room() {
            return Ok(Payload::Inline(bytes.into()));
        }
        let name = name_of(bytes);
        self.upload(&name, bytes).await.map(|()| Payload::Stored(name))
    }

    pub async fn unwrap(&self, payload: Payload) -> Result<Vec<u8>> {
        match payload {
            Payload::Inline(bytes) => Ok(bytes),
            Payload::Stored(name) => self.fetch(&name).await,
        }
    }
}
