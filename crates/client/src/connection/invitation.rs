//! What it takes to reach a coordinator: as flags to paste, or as a join file of variables.

use std::path::Path;

use clap::Command;
use clap::builder::{BoolishValueParser, TypedValueParser};
use rokade_arena::Digest;
use rokade_coordinator::{Coordinator, DataFolder, LocalToken};
use rokade_proto::{Client, Target};
use rokade_runs::Server;
use tonic::Status;

use super::{Access, Connection, parse};
use crate::{Error, Result, files};

pub struct Invitation {
    pub server: Target,
    pub token: String,
    pin: Option<Digest>,
    plaintext: bool,
}

impl Invitation {
    pub fn to(about: &Server, token: &str) -> Result<Self> {
        let server: Target = about.url.parse().map_err(|e| Error::new(e).at(&about.url))?;

        let plaintext = !server.is_tls() && !server.is_loopback();
        Ok(Self { server, token: token.to_owned(), pin: about.pin, plaintext })
    }

    /// To a coordinator in this process.
    pub fn to_own(coordinator: &Coordinator, token: &str) -> Result<Self> {
        Self::to(&parse(coordinator.about().clone())?, token)
    }

    /// A worker's way to its coordinator, as a join file has it now. The file may yet be written or mended.
    pub async fn connect_by(
        path: &Path,
        access: &Access,
        folder: DataFolder,
    ) -> Result<Client, Status> {
        let connection = Self::read(path)
            .and_then(|it| Connection::new(&it.over(access), folder, LocalToken::Worker, drop));
        connection.map_err(|error| Status::unavailable(error.message))?.connect().await
    }

    /// The command that makes a machine a worker.
    pub fn join_line(&self) -> String {
        format!("rokade worker {} --token {}", self.server_flags(), self.token)
    }

    /// The same for people, who will add `--allow-external` to it.
    pub fn advised_join_line(&self) -> String {
        self.join_line().replacen(" worker ", " worker --sandbox ", 1)
    }

    pub fn server_flags(&self) -> String {
        let pin = self.pin.map(|pin| format!(" --pin {pin}")).unwrap_or_default();
        let plaintext = if self.plaintext { " --plaintext" } else { "" };
        format!("--server {}{pin}{plaintext}", self.quoted_server())
    }

    /// Brackets around an IPv6 address are a pattern to a shell.
    fn quoted_server(&self) -> String {
        let url = self.server.to_string();
        if url.contains('[') { format!("'{url}'") } else { url }
    }

    /// A join file. Shells, systemd and Compose read this form too.
    pub fn file_text(&self) -> String {
        let mut text = format!("ROKADE_SERVER={}\n", self.quoted_server());
        text.extend(self.pin.map(|pin| format!("ROKADE_PIN={pin}\n")));
        text.extend(self.plaintext.then_some("ROKADE_PLAINTEXT=true\n"));
        format!("{text}ROKADE_TOKEN={}\n", self.token)
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path)?).map_err(|error| error.in_file(path))
    }

    /// What a file holds that is to be replaced. It is an error if that is anything else.
    pub fn replaced_in(path: &Path) -> Result<Option<Self>> {
        let has_text = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        let old = has_text.then(|| Self::read(path)).transpose();
        old.map_err(|error| error.at("only a join file is replaced"))
    }

    /// No error repeats a line, which may hold the token.
    fn parse(text: &str) -> Result<Self> {
        let (mut server, mut token, mut pin, mut plaintext) = (None, None, None, false);
        for (number, line) in (1..).zip(text.lines()) {
            let wrong = |cause: String| Error::new(cause).at(format!("line {number}"));
            let Some(setting) = dotenvy::from_read_iter(line.trim().as_bytes()).next() else {
                continue;
            };
            let (name, value) = setting.map_err(|_| wrong("expected NAME=VALUE".to_owned()))?;
            match (name.as_str(), value.trim()) {
                ("ROKADE_SERVER" | "ROKADE_TOKEN" | "ROKADE_PIN" | "ROKADE_PLAINTEXT", "") => {}
                ("ROKADE_SERVER", url) => {
                    server = Some(url.parse::<Target>().map_err(|e| wrong(e.to_string()))?);
                }
                ("ROKADE_TOKEN", secret) => token = Some(secret.to_owned()),
                ("ROKADE_PIN", digest) => {
                    let parsed = digest.parse::<Digest>();
                    pin = Some(parsed.map_err(|_| wrong("a pin is 64 hex digits".to_owned()))?);
                }
                ("ROKADE_PLAINTEXT", truth) => {
                    let parsed = BoolishValueParser::new().parse_ref(
                        &Command::default(),
                        None,
                        truth.as_ref(),
                    );
                    plaintext = parsed.map_err(|_| wrong("expected true or false".to_owned()))?;
                }
                _ => {
                    let known = "ROKADE_SERVER, ROKADE_PIN, ROKADE_PLAINTEXT and ROKADE_TOKEN";
                    return Err(wrong(format!("a join file sets only {known}")));
                }
            }
        }
        let missing = |name| Error::new(format!("a join file needs {name}"));
        let server = server.ok_or_else(|| missing("ROKADE_SERVER"))?;
        Ok(Self { server, token: token.ok_or_else(|| missing("ROKADE_TOKEN"))?, pin, plaintext })
    }

    /// Whether it would replace a setting that was given.
    pub fn contradicts(&self, access: &Access) -> bool {
        access.server.as_ref().is_some_and(|given| !given.is_same_server(&self.server))
            || access.token.as_ref().is_some_and(|given| *given != self.token)
            || access.pin.zip(self.pin).is_some_and(|(given, own)| given != own)
    }

    /// The given settings, with its own in their place.
    pub fn over(self, access: &Access) -> Access {
        Access {
            pin: self.pin.or(access.pin.filter(|_| self.server.is_tls())),
            server: Some(self.server),
            token: Some(self.token),
            plaintext: self.plaintext || access.plaintext,
            ..access.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_gives_back_the_line_that_it_stands_for() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("join");
        for (url, pin, flags) in [
            (
                "https://hub:7433",
                Some([0xab; 32].into()),
                format!("https://hub:7433 --pin {}", "ab".repeat(32)),
            ),
            ("http://[fd00::1]:7433", None, "'http://[fd00::1]:7433' --plaintext".to_owned()),
        ] {
            let (build, features) = (rokade_runs::Build::current(), Default::default());
            let about = Server {
                url: url.to_owned(),
                pin,
                build,
                pages_url: None,
                features,
                persistent: true,
                caller: None,
            };
            std::fs::write(&path, Invitation::to(&about, "rk_1").unwrap().file_text()).unwrap();
            let line = Invitation::read(&path).unwrap().join_line();
            assert_eq!(line, format!("rokade worker --server {flags} --token rk_1"));
        }
    }

    #[test]
    fn a_file_may_be_written_for_a_shell() {
        let text = "# lab\n\nexport ROKADE_SERVER=\"https://hub:1\"\nROKADE_PIN=\nROKADE_TOKEN='rk_1' # ours";
        let line = Invitation::parse(text).unwrap().join_line();
        assert_eq!(line, "rokade worker --server https://hub:1 --token rk_1");
    }

    #[test]
    fn an_error_names_the_line_and_never_repeats_it() {
        for (rest, cause) in [
            ("rk_hush", "line 2: expected NAME=VALUE"),
            ("ROKADE_TOKEN='rk_hush", "line 2: expected NAME=VALUE"),
            ("ROKADE_PIN=rk_hush", "line 2: a pin"),
            ("ROKADE_CORES=rk_hush", "line 2: a join file sets only"),
            ("", "a join file needs ROKADE_TOKEN"),
        ] {
            let error = Invitation::parse(&format!("ROKADE_SERVER=https://hub:1\n{rest}")).err();
            let message = error.unwrap().message;
            assert!(message.starts_with(cause) && !message.contains("hush"), "{message}");
        }
    }
}
