//! A `rokade serve`.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::ops::Deref;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rokade_proto::{Client, Trust};
use serde_json::Value;
use tonic::transport::Channel;

use super::{Process, Scripted, Site, block_on, count, hello, text};

/// It derefs to its site, whose commands find it through the data folder.
pub struct Server {
    pub process: Process,
    /// What it printed when it first started.
    pub banner: Value,
    pub url: String,
    flags: String,
    site: Site,
}

impl Server {
    /// With no audits, and leases that outlast any test.
    pub fn new() -> Self {
        Self::with("--audit-rate 0 --lease-timeout 3600")
    }

    pub fn with(flags: &str) -> Self {
        Self::on(Site::new(), flags)
    }

    pub fn on(site: Site, flags: &str) -> Self {
        Self::listening(site, &format!("{}:0", own_loopback()), flags)
    }

    /// The same as `new`, with pages on a port of its own address.
    pub fn with_pages(flags: &str) -> Self {
        let pages = free_address();
        let flags = format!("--audit-rate 0 --lease-timeout 3600 --http {pages} {flags}");
        Self::listening(Site::new(), &format!("{}:0", pages.ip()), &flags)
    }

    pub fn page_url(&self, path: &str) -> String {
        // With `--http-url`, the banner has the address of a proxy that is not there.
        let own = self.flags.split(' ').skip_while(|&word| word != "--http").nth(1);
        match own.filter(|_| self.flags.contains("--http-url")) {
            Some(address) => format!("http://{address}{path}"),
            None => format!("{}{path}", text(&self.banner["http_url"])),
        }
    }

    /// The status and the text of a page.
    #[track_caller]
    pub fn get(&self, path: &str, headers: &[(&str, &str)]) -> (u16, String) {
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let request = ureq::Agent::from(config.build()).get(self.page_url(path));
        let request = headers.iter().fold(request, |it, &(name, value)| it.header(name, value));
        let mut response = request.call().unwrap();
        (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
    }

    #[track_caller]
    pub fn page(&self, path: &str) -> String {
        let (status, text) = self.get(path, &[]);
        assert_eq!(status, 200, "{path}: {text}");
        text
    }

    pub fn listening(site: Site, address: &str, flags: &str) -> Self {
        let (process, banner) = start(&site, address, flags);
        let url = text(&banner["url"]).to_owned();
        Self { process, banner, url, flags: flags.to_owned(), site }
    }

    /// Kills it if it is alive, and starts it again at the same address.
    pub fn restart(&mut self) -> Value {
        self.process.kill();
        let banner;
        (self.process, banner) = start(&self.site, self.address(), &self.flags);
        banner
    }

    pub fn address(&self) -> &str {
        self.url.split_once("://").unwrap().1
    }

    /// The printed command that adds a worker, without the program's name.
    pub fn join_line(&self) -> &str {
        text(&self.banner["join"]).strip_prefix("rokade ").unwrap()
    }

    /// A worker of one core on the server's own machine.
    pub fn start_worker(&self, name: &str) -> Process {
        self.start(&format!("worker --server {} --cores 1 --name {name}", self.url))
    }

    /// Leaves a run to the workers.
    #[track_caller]
    pub fn submit(&self, line: &str) -> u64 {
        count(&self.json(&format!("{line} --detach"))["id"])
    }

    #[track_caller]
    pub fn wait(&self, run: u64) -> Value {
        self.json(&format!("wait {run}"))
    }

    pub fn create_token(&self, name: &str, role: &str) -> String {
        self.ok(&format!("token create {name} --role {role}")).trim().to_owned()
    }

    /// The flags with which a command acts as a new user.
    pub fn as_user(&self, name: &str, role: &str) -> String {
        format!("--server {} --token {}", self.url, self.create_token(name, role))
    }

    /// A new connection.
    pub fn client(&self, token: &str) -> Client {
        block_on(async { Client::new(&self.url.parse().unwrap(), &Trust::System, token).unwrap() })
    }

    /// A new connection that sends no token of its own.
    pub fn channel(&self) -> Channel {
        block_on(Channel::from_shared(self.url.clone()).unwrap().connect()).unwrap()
    }

    pub fn worker_client(&self) -> Client {
        self.client(&self.read("data/worker.token"))
    }

    #[track_caller]
    pub fn scripted(&self, name: &str, cores: u32) -> Scripted {
        Scripted::connect(self.worker_client(), hello(name, cores)).unwrap()
    }
}

impl Deref for Server {
    type Target = Site;

    fn deref(&self) -> &Site {
        &self.site
    }
}

fn start(site: &Site, address: &str, flags: &str) -> (Process, Value) {
    let mut process = site.start(&format!("serve --json --listen {address} {flags}"));
    let banner = process.wait_for("its address", |it| serde_json::from_str(&it.stdout()).ok());
    (process, banner)
}

pub fn free_address() -> SocketAddr {
    TcpListener::bind((own_loopback(), 0)).unwrap().local_addr().unwrap()
}

/// Where the system allows, each server has a loopback address to itself, so that nothing else
/// takes its port while it is down.
fn own_loopback() -> Ipv4Addr {
    static NEXT: AtomicU8 = AtomicU8::new(2);
    let [.., high, low] = std::process::id().to_be_bytes();
    match cfg!(target_os = "linux") {
        true => Ipv4Addr::new(127, high, low, NEXT.fetch_add(1, Relaxed)),
        false => Ipv4Addr::LOCALHOST,
    }
}
