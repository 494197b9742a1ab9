//! The [`Channel`] for a host that moves the frames itself, between polls.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::task::Poll;

use serde::Serialize;

use super::{Channel, Event, Fate, Recovery, Stage};
use crate::Party;

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PhaseCounts {
    pub name: &'static str,
    pub bytes_sent: u64,
    pub bytes_received: u64,
    pub rounds: u32,
    pub work: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct CircuitState {
    pub builder: Party,
    pub stage: Stage,
    pub index: usize,
    pub fate: Fate,
}

#[derive(Default)]
pub struct Mailbox {
    pub inbox: VecDeque<Vec<u8>>,
    pub outbox: VecDeque<Vec<u8>>,
    /// How many more frames may be sent. The host adds to it as the peer reads.
    pub credit: usize,
    /// How many frames the protocol has read.
    pub frames_read: usize,
    /// The phases so far, the current one last.
    pub phases: Vec<PhaseCounts>,
    pub circuits: Vec<CircuitState>,
    pub recovery: Option<Recovery>,
    /// Whether anything has happened since the host last cleared this. If not, the protocol waits for its peer.
    pub active: bool,
}

impl Mailbox {
    fn count(&mut self, update: impl FnOnce(&mut PhaseCounts)) {
        self.active = true;
        self.phases.last_mut().map(update);
    }
}

impl Channel for RefCell<Mailbox> {
    fn poll_send(&self, frame: &[u8]) -> Poll<()> {
        let mut mailbox = self.borrow_mut();
        let Some(credit) = mailbox.credit.checked_sub(1) else { return Poll::Pending };
        mailbox.credit = credit;
        mailbox.outbox.push_back(frame.to_vec());
        mailbox.count(|phase| phase.bytes_sent += frame.len() as u64);
        Poll::Ready(())
    }

    fn poll_receive(&self) -> Poll<Vec<u8>> {
        let mut mailbox = self.borrow_mut();
        let Some(frame) = mailbox.inbox.pop_front() else { return Poll::Pending };
        mailbox.frames_read += 1;
        mailbox.count(|phase| phase.bytes_received += frame.len() as u64);
        Poll::Ready(frame)
    }

    fn record(&self, event: Event) {
        let mut mailbox = self.borrow_mut();
        mailbox.active = true;
        match event {
            Event::Phase(name) => mailbox.phases.push(PhaseCounts { name, ..PhaseCounts::default() }),
            Event::Worked(units) => mailbox.count(|phase| phase.work += units),
            Event::Round => mailbox.count(|phase| phase.rounds += 1),
            Event::Recovery(recovery) => mailbox.recovery = Some(recovery),
            Event::Circuit(state) => {
                let same = |known: &&mut CircuitState| CircuitState { fate: state.fate, ..**known } == state;
                match mailbox.circuits.iter_mut().find(same) {
                    Some(known) => *known = state,
                    None => mailbox.circuits.push(state),
                }
            }
        }
    }
}
