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

impl Row {
    /// A figure with no peer and no target.
    pub const fn alone(what: &'static str, figure: f64) -> Self {
        Self { what, figure, peer: None, at_most: None }
    }

    /// The same with a target.
    pub const fn at_most(self, limit: f64) -> Self {
        Self { at_most: Some(limit), ..self }
    }
}
