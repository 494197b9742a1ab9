//! Work that a protocol hands to its host: pure jobs for other workers, and calls on the application's own data.

use std::collections::VecDeque;
use std::future::poll_fn;

use super::Link;
use crate::Result;
use crate::primitives::Secret;

pub type Bytes = Secret<Vec<u8>>;

/// The most inputs that [`Link::run_jobs`] asks for before it gives the result of the first.
pub const MAX_JOBS_AHEAD: usize = 30;

/// Bulk work: bytes in, bytes out, and nothing else touched. So any worker can do it, with no shared memory.
pub struct Job {
    pub name: &'static str,
    pub run: fn(&[u8]) -> Vec<u8>,
}

/// Reads a job's input, which this same program wrote.
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn bytes(&mut self, length: usize) -> &'a [u8] {
        let field;
        (field, self.0) = self.0.split_at(length);
        field
    }

    pub fn array<const N: usize>(&mut self) -> &'a [u8; N] {
        &self.bytes(N).as_chunks().0[0]
    }

    pub fn number(&mut self) -> usize {
        u32::from_le_bytes(*self.array()) as usize
    }
}

/// What [`Fields::number`] reads.
pub fn number(value: usize) -> [u8; 4] {
    (value as u32).to_le_bytes()
}

/// Claims the answer to an errand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(pub u32);

enum Slot {
    Here(Bytes),
    Away(Ticket),
    Done(Bytes),
}

impl Link {
    /// Asks the host for something that it knows by `name`, and goes on.
    pub fn ask(&self, name: &'static str, input: Vec<u8>) -> Ticket {
        self.channel.start_errand(name, input)
    }

    pub async fn answer(&self, ticket: Ticket) -> Bytes {
        Secret::new(poll_fn(|_| self.channel.poll_answer(ticket)).await)
    }

    /// Runs `job` on `count` inputs, and gives each result to `consume` in order. Only a few are under way at once:
    /// enough to keep the host's helpers busy, while this worker does its own share.
    pub async fn run_jobs(
        &self,
        job: &Job,
        count: usize,
        mut produce: impl AsyncFnMut(usize) -> Result<Vec<u8>>,
        mut consume: impl AsyncFnMut(usize, Bytes) -> Result<()>,
    ) -> Result<()> {
        let (mut slots, mut produced) = (VecDeque::new(), 0);
        for index in 0..count {
            let helpers = self.channel.helpers(count - index);
            while produced < count && slots.len() < MAX_JOBS_AHEAD.min(1 + 4 * helpers) {
                slots.push_back(Slot::Here(Secret::new(produce(produced).await?)));
                produced += 1;
            }
            consume(index, self.finish_first(job, &mut slots, helpers).await).await?;
        }
        Ok(())
    }

    async fn finish_first(&self, job: &Job, slots: &mut VecDeque<Slot>, helpers: usize) -> Bytes {
        loop {
            for slot in slots.iter_mut() {
                if let Slot::Away(ticket) = *slot
                    && let std::task::Poll::Ready(result) = self.channel.poll_answer(ticket)
                {
                    *slot = Slot::Done(Secret::new(result));
                }
            }
            // The first that is left stays here. Each helper has one in hand and one waiting, to hide the way there.
            let away = slots.iter().filter(|slot| matches!(slot, Slot::Away(_))).count();
            let waiting = slots.iter_mut().filter(|slot| matches!(slot, Slot::Here(_)));
            for slot in waiting.skip(1).take((2 * helpers).saturating_sub(away)) {
                if let Slot::Here(input) = slot {
                    *slot = Slot::Away(self.ask(job.name, std::mem::take(input)));
                }
            }
            if let Some(Slot::Done(result)) = slots.front_mut() {
                let result = std::mem::take(result);
                slots.pop_front();
                return result;
            }
            if let Some(slot) = slots.iter_mut().find(|slot| matches!(slot, Slot::Here(_))) {
                // The host gets its turn first, to send the helpers on their way.
                self.worked(0).await;
                if let Slot::Here(input) = slot {
                    *slot = Slot::Done(Secret::new((job.run)(input)));
                }
            } else if let Some(Slot::Away(ticket)) = slots.front() {
                slots[0] = Slot::Done(self.answer(*ticket).await);
            }
        }
    }
}
