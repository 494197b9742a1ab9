//! The protocols, one folder each, and the one table that lists them.
//!
//! The JavaScript catalogue is generated from [`PROTOCOLS`], so a new row reaches the API, the page, the command line
//! and the benchmark by itself.

mod authenticated;
pub mod cut_and_choose;
mod hke;
mod jobs;
mod l_2013;
mod l_hke;
mod lp_2010;
mod plan;
mod run;
mod tinyot;
pub mod transfer;
mod wrk_2017;
mod yao;

use std::pin::Pin;

use serde::Serialize;

pub use jobs::run_job;
pub use plan::{Parameters, PhasePlan, Plan};
pub use run::{Computation, MAX_STATISTICAL_SECURITY, Run, Status};

use crate::circuit::Circuit;
use crate::link::Link;
use crate::{Error, Result};
use cut_and_choose::one_sided;

/// Not a constant, which would be compiled again, with every generic protocol, in each crate that names it.
pub static PROTOCOLS: &[Protocol] = &[
    Protocol {
        id: "yao",
        name: "Yao’s garbled circuits",
        security: Security::SemiHonest,
        proven: true,
        paper: "Yao 1986; Lindell and Pinkas 2009",
        prepare: yao::prepare,
    },
    Protocol {
        id: "lp-2010",
        name: "Cut-and-choose by majority",
        security: Security::Malicious,
        proven: true,
        paper: "Lindell and Pinkas 2010",
        prepare: one_sided::prepare::<lp_2010::Lp2010>,
    },
    Protocol {
        id: "l-2013",
        name: "Cut-and-choose with cheating recovery",
        security: Security::Malicious,
        proven: true,
        paper: "Lindell 2013",
        prepare: one_sided::prepare::<l_2013::L2013>,
    },
    Protocol {
        id: "hke",
        name: "Symmetric cut-and-choose",
        security: Security::Malicious,
        proven: true,
        paper: "Huang, Katz and Evans 2013",
        prepare: hke::prepare,
    },
    Protocol {
        id: "l-hke",
        name: "Cut-and-choose with symmetric recovery",
        security: Security::Malicious,
        proven: false,
        paper: "Tutte 2015",
        prepare: one_sided::prepare::<l_hke::LHke>,
    },
    Protocol {
        id: "wrk-2017",
        name: "Authenticated garbling",
        security: Security::Malicious,
        proven: true,
        paper: "Wang, Ranellucci and Katz 2017",
        prepare: wrk_2017::prepare,
    },
    Protocol {
        id: "tinyot",
        name: "Authenticated secret sharing",
        security: Security::Malicious,
        proven: true,
        paper: "Nielsen, Nordholt, Orlandi and Burra 2012",
        prepare: tinyot::prepare,
    },
];

/// What `auto` means: the fastest protocol with a published proof against a malicious peer. Changing it needs a new
/// wire version.
pub const AUTO: &str = "wrk-2017";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Security {
    /// Private only if the peer follows the protocol.
    SemiHonest,
    /// Private and correct whatever the peer does, though the peer can stop the run.
    Malicious,
}

#[derive(Serialize)]
pub struct Protocol {
    pub id: &'static str,
    pub name: &'static str,
    pub security: Security,
    /// Whether the protocol has a published proof of that security.
    pub proven: bool,
    pub paper: &'static str,
    /// Takes the circuit and the statistical security in bits.
    #[serde(skip)]
    prepare: fn(Circuit, u32) -> Result<Box<dyn Prepared>>,
}

pub fn find(id: &str) -> Result<&'static Protocol> {
    PROTOCOLS
        .iter()
        .find(|protocol| protocol.id == id)
        .ok_or_else(|| Error::InvalidInput(format!("No protocol is called “{id}”.")))
}

/// A party at work. It ends with the bits of the outputs that it learns, in order.
type Role<'a> = Pin<Box<dyn Future<Output = Result<Vec<bool>>> + 'a>>;

/// A protocol that knows its circuit and parameters, and no secret yet.
trait Prepared {
    fn plan(&self) -> Plan;
    fn run<'a>(&'a self, link: &'a Link, input: &'a [bool]) -> Role<'a>;
}
