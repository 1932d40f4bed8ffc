//! SHA-256, of files and of names for things in the cache.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

/// A short name that changes when any of `parts` does.
pub fn fingerprint(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let digest = parts.into_iter().map(Sha256::digest).fold(Sha256::new(), Sha256::chain_update).finalize();
    hex::encode(&digest[..6])
}

pub fn sha256(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 20]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            count => hasher.update(&buffer[..count]),
        }
    }
}

pub fn sha256_of(content: &[u8]) -> String {
    hex::encode(Sha256::digest(content))
}
