//! The checksum in an image's header.
//!
//! Since format 2 it is hotcore's own. CRC-32 and the common hashes read bytes or little-endian
//! words, and so take SPARC eight instructions for each byte. This takes less than one, or
//! under four if the bytes are not aligned.

/// Where the bytes that it covers start.
const CHECKED: usize = 16;
/// 2⁶⁴ over the golden ratio. It is odd, so a product loses nothing.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The checksum of a file in this format version.
pub fn checksum(version: u32, file: &[u8]) -> u32 {
    let bytes = file.get(CHECKED..).unwrap_or_default();
    if version == 1 {
        return crc32fast::hash(bytes);
    }
    let (whole, rest) = bytes.as_chunks();
    // SPARC loads a word at once only where its type is aligned.
    let (state, sum) = match bytemuck::try_cast_slice(whole) {
        Ok(aligned) => mix_all(aligned, u64::from_be),
        Err(_) => mix_all(whole, u64::from_be_bytes),
    };
    let last = rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    [last, sum, bytes.len() as u64].into_iter().fold(state, mix) as u32
}

/// The last state, and the sum of all states, which still shows damage that a later word undoes.
#[inline(never)]
fn mix_all<T: Copy>(words: &[T], read: impl Fn(T) -> u64) -> (u64, u64) {
    let step = |(state, sum), &word| {
        let state = mix(state, read(word));
        (state, state.wrapping_add(sum))
    };
    // Eight at a time, since the loop itself would be a third of the cost.
    let (rows, rest) = words.as_chunks::<8>();
    let so_far = rows.iter().fold((MULTIPLIER, 0), |so_far, row| row.iter().fold(so_far, step));
    rest.iter().fold(so_far, step)
}

const fn mix(state: u64, word: u64) -> u64 {
    let product = (state ^ word).wrapping_mul(MULTIPLIER);
    product ^ product >> 32
}

#[cfg(test)]
mod tests {
    use hotcore_fixtures::Seeded;

    use super::*;

    /// A row of eight words, three more, and five bytes.
    const LENGTH: usize = CHECKED + 93;

    #[test]
    fn alignment_does_not_matter() {
        let (mut random, mut room) = (Seeded(1), [0; LENGTH + 8]);
        let file: [u8; LENGTH] = core::array::from_fn(|_| random.bits() as u8);
        for shift in 0..8 {
            room[shift..][..LENGTH].copy_from_slice(&file);
            assert_eq!(checksum(2, &room[shift..][..LENGTH]), checksum(2, &file), "{shift}");
        }
    }

    #[test]
    fn any_one_or_two_flipped_bits_are_noticed() {
        let mut random = Seeded(2);
        for file in [[0; LENGTH], core::array::from_fn(|_| random.bits() as u8)] {
            let sound = checksum(2, &file);
            for first in 8 * CHECKED..8 * LENGTH {
                for second in first..8 * LENGTH {
                    let mut damaged = file;
                    damaged[first / 8] ^= 1 << (first % 8);
                    damaged[second / 8] ^= u8::from(first != second) << (second % 8);
                    assert_ne!(checksum(2, &damaged), sound, "bits {first} and {second}");
                }
            }
        }
    }
}
