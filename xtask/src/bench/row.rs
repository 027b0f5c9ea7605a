//! A line of the report.

/// One measurement. Lower is better.
pub struct Row {
    /// What was measured, with its unit.
    pub what: &'static str,
    pub figure: f64,
    /// The peer's name, and its figure from the same run.
    pub peer: Option<(&'static str, f64)>,
    /// The highest figure that meets the target.
    pub at_most: Option<f64>,
}
