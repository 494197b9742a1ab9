//! Runs a protocol for a host, one step at a time. The core has no async runtime: the host polls.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::transfer::Transfer;
use super::{Plan, Prepared, Role};
use crate::circuit::{Circuit, require_bits};
use crate::link::{Channel, Link, Mailbox};
use crate::primitives::Secret;
use crate::{Audience, Error, PerParty, Result};

/// More would only add to the cost, since the group and the labels give no more than this.
pub const MAX_STATISTICAL_SECURITY: u32 = 128;
/// Half of what WebAssembly can address.
const MAX_MEMORY_BYTES: u64 = 2 << 30;

fn require_security(bits: u32) -> Result<()> {
    if (1..=MAX_STATISTICAL_SECURITY).contains(&bits) {
        return Ok(());
    }
    Err(Error::InvalidInput(format!("statisticalSecurity is a number of bits from 1 to {MAX_STATISTICAL_SECURITY}.")))
}

/// A circuit under a protocol, ready for either party's input.
pub struct Computation {
    prepared: Rc<dyn Prepared>,
    input_bits: PerParty<usize>,
}

impl Computation {
    pub fn new(protocol: &str, circuit: Circuit, statistical_security: u32, reveal: Audience) -> Result<Self> {
        require_security(statistical_security)?;
        let input_bits = circuit.input_bits();
        let prepared = (super::find(protocol)?.prepare)(circuit.revealed_to(reveal)?, statistical_security)?;
        Ok(Self { prepared: prepared.into(), input_bits })
    }

    /// Oblivious transfers in place of a circuit. They take no input bits, but what the host gives as they go.
    pub fn transfer(transfer: Transfer) -> Result<Self> {
        require_security(transfer.statistical_security)?;
        Ok(Self { prepared: super::transfer::prepare(transfer)?.into(), input_bits: PerParty::default() })
    }

    pub fn plan(&self) -> Plan {
        self.prepared.plan()
    }

    /// Fails if a run would not fit in memory.
    pub fn require_room(&self) -> Result<()> {
        let needed = self.plan().memory_bytes;
        if needed <= MAX_MEMORY_BYTES {
            return Ok(());
        }
        Err(Error::LimitExceeded(format!(
            "This run would need about {} MiB of memory, and the limit is {} MiB. Use fewer inputs and outputs, or another protocol.",
            needed >> 20,
            MAX_MEMORY_BYTES >> 20
        )))
    }

    /// Starts the party for which `link` makes a [`Link`] over the run's channel.
    pub fn start(&self, input: Vec<bool>, link: impl FnOnce(Rc<dyn Channel>) -> Link) -> Result<Run> {
        let input = Secret::new(input);
        let mailbox = Rc::new(RefCell::new(Mailbox::default()));
        let link = link(mailbox.clone());
        require_bits(link.me().name(), input.len(), self.input_bits[link.me()])?;
        self.require_room()?;
        let prepared = self.prepared.clone();
        Ok(Run { mailbox, role: Some(Box::pin(async move { prepared.run(&link, &input).await })) })
    }
}

pub enum Status {
    /// There is more to do at once.
    Working,
    /// Nothing more can happen until a frame, credit or the answer to an errand arrives.
    Waiting,
    /// The bits of this party's outputs.
    Finished(Vec<bool>),
}

/// One party in one run. Its secrets are erased when it finishes, fails or is dropped.
pub struct Run {
    mailbox: Rc<RefCell<Mailbox>>,
    role: Option<Role<'static>>,
}

impl Run {
    pub fn mailbox(&self) -> RefMut<'_, Mailbox> {
        self.mailbox.borrow_mut()
    }

    /// Works for some milliseconds. A step never spans two phases, so a host can time phases by timing steps.
    pub fn step(&mut self) -> Result<Status> {
        self.mailbox().active = false;
        let role = self.role.as_mut().ok_or_else(|| Error::InvalidInput("This run has ended.".into()))?;
        match role.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending if self.mailbox().active => Ok(Status::Working),
            Poll::Pending => Ok(Status::Waiting),
            Poll::Ready(result) => {
                self.role = None;
                result.map(Status::Finished)
            }
        }
    }
}
