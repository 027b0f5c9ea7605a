//! `hotcore-fetcher CHANNEL NAME VERSION PREFIX`

use anyhow::{Context, Result, bail};
use rattler_conda_types::{Channel, ChannelConfig, Subdir};
use std::process::ExitCode;
use std::time::Duration;
use std::{env, thread};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Error};

const RETRIES: u64 = 2;

fn main() -> ExitCode {
    run().map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("{error:#}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<()> {
    let args: Vec<_> = env::args_os().skip(1).collect();
    let [channel, name, version, prefix] = &args[..] else {
        bail!("the arguments are CHANNEL NAME VERSION PREFIX");
    };
    let [channel, name, version] = [channel, name, version].map(|it| it.to_string_lossy());
    let mut config = ChannelConfig::default_with_root_dir("/".into());
    // This is how conda's own clients are told of a mirror.
    if let Some(mirror) = env::var("CONDA_CHANNEL_ALIAS").ok().filter(|it| !it.is_empty()) {
        config.channel_alias = mirror.parse().context("CONDA_CHANNEL_ALIAS is no URL")?;
    }
    let (channel, agent) = (Channel::from_name(&channel, &config), agent());
    let download = |path: &str| {
        let url = format!("{}/{path}", channel.base_url.as_str().trim_end_matches('/'));
        // A mirror's URL may hold a password, which its name does not.
        get(&agent, &url)
            .with_context(|| format!("cannot download {path} from {}", channel.canonical_name()))
    };
    let native = Subdir::current().context("conda has no packages for this system")?;
    let folders = [native.as_str(), Subdir::NoArch.as_str()];
    hotcore_fetcher::install(download, &folders, (&name, &version.parse()?), prefix.as_ref())
}

/// It heeds the usual variables for a proxy, and trusts the system's certificates.
#[expect(deprecated, reason = "ring compiles far sooner than aws-lc, and the packages are public")]
fn agent() -> Agent {
    _ = rustls::crypto::ring::default_provider().install_default();
    let minutes = |count| Some(Duration::from_mins(count));
    Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_connect(minutes(1))
        .timeout_recv_response(minutes(5))
        .timeout_recv_body(minutes(60))
        .build()
        .into()
}

fn get(agent: &Agent, url: &str) -> Result<Vec<u8>, Error> {
    let attempt = || agent.get(url).call()?.body_mut().with_config().read_to_vec();
    for pause in 1..=RETRIES {
        match attempt() {
            Err(Error::Io(_) | Error::Timeout(_) | Error::StatusCode(429 | 500..)) => {
                thread::sleep(Duration::from_secs(pause));
            }
            outcome => return outcome,
        }
    }
    attempt()
}
