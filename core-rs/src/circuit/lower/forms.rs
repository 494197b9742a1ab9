//! Follows the forms of a mixed circuit's wires from block to block. For any other circuit it does nothing.

use super::Lowering;
use crate::circuit::Word;
use crate::circuit::form::Form;
use crate::circuit::kind::Sharing;
use crate::circuit::word::Span;

/// How many wires one block converts.
const PIECE_BITS: usize = 1 << 12;

impl Lowering<'_> {
    /// Says that the value of `span` has these forms, repeated as often as they fit.
    pub fn set_forms(&mut self, span: Span, forms: Vec<Form>) {
        if self.target.is_mixed() {
            self.forms.insert(span.value, forms);
        }
    }

    fn each_form(&self, word: &Word) -> impl Iterator<Item = Form> {
        word.spans.iter().flat_map(|span| {
            let pattern = self.forms.get(&span.value).map_or(&[Form::Known][..], |forms| forms);
            let forms = pattern[span.start % pattern.len().max(1)..].iter().chain(pattern.iter().cycle());
            forms.take(span.len).enumerate().map(|(index, &form)| if index == 0 { form.at_start() } else { form })
        })
    }

    pub fn forms_of(&self, word: &Word) -> Vec<Form> {
        if self.target.is_mixed() { self.each_form(word).collect() } else { Vec::new() }
    }

    /// The same bits on wires that serve as `forms`.
    pub fn convert(&mut self, word: Word, forms: &[Form]) -> Word {
        if !self.target.is_mixed() || self.each_form(&word).zip(forms).all(|(form, &wanted)| form.serves_as(wanted)) {
            return word;
        }
        self.specialise(&word, &mut |gates, wires| {
            gates.builder.mixer().map_or_else(|| wires.to_vec(), |mixer| mixer.convert(wires, forms))
        })
    }

    /// Labels for a word that is read many times, if labels are all that will be read.
    pub fn convert_ahead(&mut self, word: Word) -> Word {
        let is_all_garbled = self.pin.map_or(self.target.sharings == [Sharing::Yao], |pin| pin == Sharing::Yao);
        if self.target.is_mixed() && is_all_garbled { self.convert_each(&word, |_| Form::Label) } else { word }
    }

    /// `wanted` must not ask for digits.
    pub fn convert_each(&mut self, word: &Word, wanted: fn(Form) -> Form) -> Word {
        let pieces = word.chunks(PIECE_BITS).into_iter().map(|piece| {
            let forms: Vec<_> = self.each_form(&piece).map(wanted).collect();
            self.convert(piece, &forms)
        });
        Word::join(&pieces.collect::<Vec<_>>())
    }

    /// An array whose elements of so many `bits` all serve as the same forms, and those.
    pub fn even_out(&mut self, array: Word, bits: usize) -> (Word, Vec<Form>) {
        if !self.target.is_mixed() {
            return (array, Vec::new());
        }
        let mut common: Vec<_> = self.each_form(&array).take(bits).collect();
        let is_even = self.each_form(&array).zip((0..bits).cycle()).all(|(form, bit)| {
            let form = if bit == 0 { form.at_start() } else { form };
            let fits = form == common[bit] || !form.is_digit() && !common[bit].is_digit();
            common[bit] = form.common(common[bit]);
            fits
        });
        if is_even {
            return (array, common);
        }
        let array = self.convert_each(&array, |form| if form.is_digit() { Form::Label } else { form });
        self.even_out(array, bits)
    }

    /// Forms to which any other state of a loop can be converted, and which this one has or nearly so.
    pub fn state_forms(&self, state: &Word) -> Vec<Form> {
        let bits = if self.target.bit_sharing(self.pin) == Sharing::Yao { Form::Label } else { Form::Boolean };
        let settle = |form| if matches!(form, Form::Known | Form::Own(_)) { bits } else { form };
        Form::whole_numbers(&self.forms_of(state)).into_iter().map(settle).collect()
    }

    /// An output as it can be opened, and for each wire which digit of a number it is, if any.
    pub fn settle_output(&mut self, output: Word) -> (Word, Vec<Option<u8>>) {
        let forms = Form::whole_numbers(&self.forms_of(&output));
        let digits = forms.iter().map(|form| if let Form::Digit { bit, .. } = form { Some(*bit) } else { None });
        (self.convert(output, &forms), digits.collect())
    }
}
