//! Reading a method descriptor that Rust code has written, at compile time if need be.

/// Splits one field type off the start. Returns its letter, `L` for any reference, and the rest.
pub const fn field_type(text: &[u8]) -> Option<(u8, &[u8])> {
    let mut rest = text;
    while let [b'[', element @ ..] = rest {
        rest = element;
    }
    let is_array = rest.len() < text.len();
    match rest {
        [letter @ (b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D'), rest @ ..] => {
            Some((if is_array { b'L' } else { *letter }, rest))
        }
        [b'L', name @ ..] if !matches!(name, [b';', ..]) => {
            rest = name;
            loop {
                match rest {
                    [b';', rest @ ..] => return Some((b'L', rest)),
                    [] | [b'.' | b'[', ..] => return None,
                    [_, more @ ..] => rest = more,
                }
            }
        }
        _ => None,
    }
}

/// How many parameters a descriptor has, and its result's letter. `None` if it is malformed.
pub const fn outline(descriptor: &str) -> Option<(usize, u8)> {
    let [b'(', parameters @ ..] = descriptor.as_bytes() else { return None };
    let (mut rest, mut count) = (parameters, 0);
    while let Some((_, more)) = field_type(rest) {
        (rest, count) = (more, count + 1);
    }
    match rest {
        b")V" => Some((count, b'V')),
        [b')', result @ ..] => match field_type(result) {
            Some((letter, [])) => Some((count, letter)),
            _ => None,
        },
        _ => None,
    }
}

/// Whether a descriptor has the types with these letters. A receiver may come first.
pub const fn has_types(descriptor: &str, parameters: &[u8], result: u8) -> bool {
    let Some((count, declared_result)) = outline(descriptor) else { return false };
    let mut letters = match parameters {
        [b'L', others @ ..] if others.len() == count => others,
        all if all.len() == count => all,
        _ => return false,
    };
    let mut rest = descriptor.as_bytes().split_at(1).1;
    while let ([letter, others @ ..], Some((declared, more))) = (letters, field_type(rest)) {
        if *letter != declared {
            return false;
        }
        (letters, rest) = (others, more);
    }
    declared_result == result
}
