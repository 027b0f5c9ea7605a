//! Printing numbers as Java does.

use core::fmt::{self, Write};

/// Displays an `f32` or `f64` as Java's `toString` specifies.
///
/// ```
/// use hotcore::oops::JavaFloat;
///
/// assert_eq!(JavaFloat(-2.25e100).to_string(), "-2.25E100");
/// assert_eq!(JavaFloat(100.0_f32).to_string(), "100.0");
/// assert_eq!(JavaFloat(f64::from_bits(1)).to_string(), "4.9E-324");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct JavaFloat<T>(pub T);

impl<T: Copy + Into<f64> + fmt::Display + fmt::LowerExp> fmt::Display for JavaFloat<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wide: f64 = self.0.into();
        if wide.is_nan() {
            return f.write_str("NaN");
        } else if wide.is_infinite() {
            return f.write_str(if wide < 0.0 { "-Infinity" } else { "Infinity" });
        }
        let mut text = heapless::String::<32>::new();
        if wide == 0.0 || (1e-3..1e7).contains(&wide.abs()) {
            write!(text, "{}", self.0)?;
            return write!(f, "{text}{}", if text.contains('.') { "" } else { ".0" });
        }
        write!(text, "{:e}", self.0)?;
        if !text.contains('.') {
            // Java shows two digits at least, and picks the closest pair.
            text.clear();
            write!(text, "{:.1e}", self.0)?;
        }
        text.make_ascii_uppercase();
        f.write_str(&text)
    }
}
