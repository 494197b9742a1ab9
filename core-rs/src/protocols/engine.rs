//! How a row of the table of protocols becomes something to run, and in which module.

use serde::{Deserialize, Serialize};

use super::Prepared;
use super::staged::Staged;
use crate::circuit::{Circuit, Sharing};
use crate::{Error, ON_DEMAND, Result};

/// What the parties agree on besides the circuit and the protocol.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub statistical_security: u32,
    /// Those that `aby` may choose from. With none it also chooses among such sets.
    pub sharings: Vec<Sharing>,
}

#[derive(Clone, Copy)]
pub(super) enum Prepare {
    /// Takes the circuit and the statistical security in bits.
    Whole(fn(Circuit, u32) -> Result<Box<dyn Prepared>>),
    InStages(fn(Circuit, &Settings) -> Result<Box<dyn Staged>>),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Engine {
    /// Whether its set-up can run ahead of the inputs.
    pub preprocesses: bool,
    pub on_demand: bool,
    /// Nothing in a build without it, which then has none of its code.
    #[serde(skip)]
    prepare: Option<Prepare>,
}

impl Engine {
    pub(super) const fn main(prepare: Prepare) -> Self {
        Self::new(prepare, false, cfg!(feature = "main-protocols"))
    }

    pub(super) const fn on_demand(prepare: Prepare) -> Self {
        Self::new(prepare, true, ON_DEMAND)
    }

    const fn new(prepare: Prepare, on_demand: bool, is_built: bool) -> Self {
        let preprocesses = matches!(prepare, Prepare::InStages(_));
        Self { preprocesses, on_demand, prepare: if is_built { Some(prepare) } else { None } }
    }

    pub(super) fn prepare(&self) -> Result<Prepare> {
        self.prepare.ok_or_else(in_other_module)
    }
}

pub(super) fn in_other_module() -> Error {
    Error::InvalidInput("That protocol is in the other WebAssembly module.".into())
}
