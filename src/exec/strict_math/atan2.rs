//! The angle of a point.

use core::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

/// What `PI` lacks of π.
const PI_TAIL: f64 = 1.2246467991473532e-16;

pub fn atan2(y: f64, x: f64) -> f64 {
    let is_left = x.is_sign_negative();
    let angle = if x.is_nan() || y.is_nan() {
        f64::NAN
    } else if y == 0.0 {
        if is_left { PI } else { 0.0 }
    } else if x.is_infinite() && y.is_infinite() {
        if is_left { 3.0 * FRAC_PI_4 } else { FRAC_PI_4 }
    } else if x == 0.0 || y.is_infinite() {
        FRAC_PI_2
    } else {
        // A quotient that overflows or underflows still gives the right angle.
        let acute = libm::atan((y / x).abs());
        if is_left { PI - (acute - PI_TAIL) } else { acute }
    };
    angle.copysign(y)
}
