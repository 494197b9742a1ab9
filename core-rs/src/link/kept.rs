//! Secrets that one run leaves for the later runs of its connection. They are never stored, and never shared with
//! another connection.

use std::collections::BTreeMap;

use zeroize::Zeroize;

use super::{Bytes, Link};

#[derive(Default)]
pub struct Kept {
    inherited: BTreeMap<String, Vec<u8>>,
    bequeathed: BTreeMap<String, Vec<u8>>,
    /// Whether this run neither gets nor leaves any.
    is_closed: bool,
}

impl Kept {
    /// Reads what [`Self::encode`] wrote, or starts a connection if there are no bytes.
    pub fn decode(bytes: &[u8]) -> Self {
        Self {
            inherited: postcard::from_bytes(bytes).unwrap_or_default(),
            bequeathed: BTreeMap::new(),
            is_closed: false,
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        let all: BTreeMap<_, _> = self.inherited.iter().chain(&self.bequeathed).collect();
        postcard::to_allocvec(&all).expect("a map has a known length")
    }

    pub(super) fn take(&mut self, name: &str) -> Option<Vec<u8>> {
        if self.is_closed { None } else { self.inherited.remove(name) }
    }

    pub(super) fn put(&mut self, name: &str, secret: &[u8]) {
        if !self.is_closed {
            self.bequeathed.insert(name.into(), secret.to_vec());
        }
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        self.inherited.values_mut().chain(self.bequeathed.values_mut()).for_each(Zeroize::zeroize);
    }
}

impl Link {
    /// What an earlier run kept under `name`. A run gets it only once, so it cannot use it twice in the same way.
    pub fn inherit(&self, name: &str) -> Option<Bytes> {
        self.channel.kept().take(name).map(Bytes::new)
    }

    /// From now on this run shares no secret with any other of its connection.
    pub fn isolate(&self) {
        self.channel.kept().is_closed = true;
    }

    pub fn keep(&self, name: &str, secret: &[u8]) {
        self.channel.kept().put(name, secret);
    }
}
