//! Checks of the four-lane hash and the transpose, run natively for the portable backend and inside WebAssembly for the
//! SIMD one.

use std::array::from_fn;

use cutchoose_core::primitives::{Block, Domain, Oracle, Stream, transpose};

fn reference<const N: usize>(key: &[u8; 32], message: &[u8]) -> [u8; N] {
    let mut output = [0; N];
    blake3::Hasher::new_keyed(key).update(message).finalize_xof().fill(&mut output);
    output
}

fn blocks<const N: usize>(seed: u8) -> [Block; N] {
    from_fn(|index| Block::from_bytes(reference(&[seed; 32], &index.to_le_bytes())))
}

pub fn a_stream_is_the_librarys_output_stream() {
    let (domain, seed) = (Domain::root("test", &[]), from_fn(|byte| byte as u8));
    let expected: [u8; 3 * 256] = reference(&seed, domain.as_bytes());
    for index in [2, 0, 1] {
        assert_eq!(
            Stream::new(&domain, &seed).piece(index).map(Block::to_bytes).as_flattened(),
            &expected[256 * index..][..256]
        );
    }
}

pub fn the_oracle_is_the_librarys_keyed_hash() {
    let domain = Domain::root("test", &[]);
    let (oracle, key, inputs) = (Oracle::new(&domain), domain.hash(0, b"oracle key"), blocks::<9>(1));
    let tweak = |index: usize| u64::MAX - index as u64;
    let message = |index: usize, blocks: usize| {
        let all = [Block::from_u128(tweak(index).into())].into_iter().chain(inputs[index..][..blocks].iter().copied());
        all.flat_map(Block::to_bytes).collect::<Vec<_>>()
    };
    for count in 0..=7 {
        let hashes = oracle.hash_all::<2, 3>(count, |index| (tweak(index), [inputs[index], inputs[index + 1]]));
        let expected = (0..count).flat_map(|index| reference::<48>(&key, &message(index, 2)));
        assert!(hashes.into_iter().flatten().flat_map(Block::to_bytes).eq(expected));

        for length in [1, 15, 16, 17, 64, 65, 200] {
            let mut pads = vec![0; count * length];
            oracle.fill(&mut pads, length, |index| (tweak(index), [inputs[index]]));
            assert!(
                pads.into_iter()
                    .eq((0..count)
                        .flat_map(|index| reference::<200>(&key, &message(index, 1)).into_iter().take(length)))
            );
        }
    }
}

pub fn the_transpose_moves_every_bit() {
    let columns = blocks::<128>(2);
    let rows = transpose::square(&columns);
    let bit = |block: Block, index: usize| u128::from_le_bytes(block.to_bytes()) >> index & 1;
    assert!((0..128 * 128).all(|at| bit(rows[at / 128], at % 128) == bit(columns[at % 128], at / 128)));
}
