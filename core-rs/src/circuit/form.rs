//! How a wire of a mixed circuit holds its bit.
//!
//! A label's colour is a Boolean share of its bit, so a label serves wherever a Boolean share does.

use crate::Party;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// It follows from the circuit alone. It is a label, and also Alice's own.
    Known,
    /// A Boolean share that is the bit itself for this party, and 0 for the other.
    Own(Party),
    Boolean,
    Label,
    /// The wire holds an arithmetic share of a whole number, and stands for one `bit` of it.
    Digit {
        bit: u8,
        /// Whether the wire before it is known to hold the same number.
        continues: bool,
    },
}

impl Form {
    pub fn is_digit(self) -> bool {
        matches!(self, Self::Digit { .. })
    }

    /// The best form that two bits both have, which is also that of their XOR.
    pub fn common(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Known, shared @ (Self::Label | Self::Own(Party::Alice)))
            | (shared @ (Self::Label | Self::Own(Party::Alice)), Self::Known) => shared,
            _ => Self::Boolean,
        }
    }

    /// Whether it can be taken for `other` as it is.
    pub fn serves_as(self, other: Self) -> bool {
        self == other || !self.is_digit() && self.common(other) == other
    }

    /// As it is seen without the wire before it.
    pub fn at_start(self) -> Self {
        if let Self::Digit { bit, .. } = self { Self::Digit { bit, continues: false } } else { self }
    }

    /// These forms, but with labels for all digits that are not in order from the lowest bit of their number.
    pub fn whole_numbers(forms: &[Self]) -> Vec<Self> {
        let mut next = 0;
        let settle = |&form: &Self| {
            let Self::Digit { bit, continues } = form else {
                next = 0;
                return form;
            };
            let is_in_order = bit == 0 || continues && bit == next;
            next = if is_in_order { bit + 1 } else { 0 };
            if is_in_order { Self::Digit { bit, continues: bit > 0 } } else { Self::Label }
        };
        forms.iter().map(settle).collect()
    }
}
