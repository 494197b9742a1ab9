//! Passes libFuzzer's inputs to a target in JavaScript. libFuzzer cannot see that code's branches, so the target answers
//! with how the input fared, and each kind of answer is made to look like a branch of its own.

use std::hint::black_box;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, OnceLock};

fn branch<const HIGH: u8, const LOW: u8>() {
    black_box([HIGH, LOW]);
}

macro_rules! for_each_digit {
    ($function:ident $(, $high:ident)?) => {
        for_each_digit!(@ $function, ($($high)?), 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    (@ $function:ident, (), $($digit:literal)*) => { [$($function::<$digit>()),*] };
    (@ $function:ident, ($high:ident), $($digit:literal)*) => { [$($function::<$high, $digit> as fn()),*] };
}

fn row<const HIGH: u8>() -> [fn(); 16] {
    for_each_digit!(branch, HIGH)
}

/// Panics if the target throws, which ends its process.
pub fn run(target: &str, bytes: &[u8]) {
    static NODE: OnceLock<Mutex<Child>> = OnceLock::new();
    let start = || {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/targets/serve.cjs");
        Mutex::new(
            Command::new("node").args([script, target]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap(),
        )
    };
    let mut node = NODE.get_or_init(start).lock().unwrap();
    let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    node.stdin.as_mut().unwrap().write_all(format!("{hex}\n").as_bytes()).unwrap();
    let mut answer = [0];
    node.stdout.as_mut().unwrap().read_exact(&mut answer).expect("the target has failed, as it says above");
    black_box(for_each_digit!(row))[usize::from(answer[0] >> 4)][usize::from(answer[0] & 15)]();
}
