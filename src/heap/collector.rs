//! Which collector a VM runs.

use core::fmt;

use super::HeapConfig;

/// One of HotSpot's garbage collectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the collector of that name")]
pub enum Collector {
    Serial,
    Parallel,
    Cms,
    G1,
    Shenandoah,
    Epsilon,
    Z,
    /// No flag that hotcore knows is set.
    Unknown,
}

impl Collector {
    pub(super) fn of(config: &HeapConfig) -> Self {
        let flags = [
            (config.use_serial(), Self::Serial),
            (config.use_parallel(), Self::Parallel),
            (config.use_cms(), Self::Cms),
            (config.use_g1(), Self::G1),
            (config.use_shenandoah(), Self::Shenandoah),
            (config.use_epsilon(), Self::Epsilon),
            (config.use_z(), Self::Z),
            // Without CMS, ParNew only copies the young generation on several threads.
            (config.use_par_new(), Self::Serial),
        ];
        let chosen = flags.into_iter().find(|(flag, _)| *flag == Ok(1));
        chosen.map_or(Self::Unknown, |(_, collector)| collector)
    }
}

impl fmt::Display for Collector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cms => f.write_str("CMS"),
            Self::Z => f.write_str("ZGC"),
            other => write!(f, "{other:?}"),
        }
    }
}
