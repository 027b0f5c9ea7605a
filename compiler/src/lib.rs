//! Turns Java programs into images.
