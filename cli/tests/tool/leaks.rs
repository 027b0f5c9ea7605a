//! `path`, `retained`, the live histogram and `hprof`.

mod damaged;
mod dumps;
mod holders;
mod oracle;
mod programs;
mod stuck;
mod tomcat;
