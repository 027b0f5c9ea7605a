//! UNSIGNED5, HotSpot's encoding of a number in one to five bytes.

/// Reads one number: Σ (byte − `excluded`) · 64ⁱ, up to a byte below 192 or the fifth.
#[inline(always)]
pub(crate) fn unsigned5<E>(
    excluded: u32,
    mut next: impl FnMut() -> Result<u8, E>,
) -> Result<u32, E> {
    let mut sum = 0u32;
    for shift in [0, 6, 12, 18, 24] {
        let byte = u32::from(next()?);
        sum = sum.wrapping_add(byte.wrapping_sub(excluded) << shift);
        if byte < 192 {
            break;
        }
    }
    Ok(sum)
}
