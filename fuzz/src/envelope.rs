//! A fuzzer cannot guess a checksum, so the targets put a right one around what it makes.

/// Magic, version and checksum.
const HEADER: usize = 16;

pub fn body(sealed: &[u8]) -> &[u8] {
    &sealed[HEADER..]
}

pub fn seal(magic: &[u8; 8], body: &[u8]) -> Vec<u8> {
    [&magic[..], &1u32.to_le_bytes(), &crc32fast::hash(body).to_le_bytes(), body].concat()
}
