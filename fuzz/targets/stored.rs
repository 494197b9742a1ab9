#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cutchoose_fuzz::in_node::run("stored", bytes));
