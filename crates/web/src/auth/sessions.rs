//! Who is signed in. A cookie holds a random key and never the token, since a browser sends it to
//! every port of the host. The tokens stay in memory, so a restart signs everybody out.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, HeaderValue, header};
use cookie::{Cookie, SameSite};
use parking_lot::Mutex;
use rokade_arena::Digest;
use rokade_client::ErrorKind;
use rokade_runs::Token;

use super::random_key;
use crate::error_page::ErrorPage;
use crate::site::Site;

const LIFETIME: Duration = Duration::from_secs(30 * 86_400);
/// A further one ends the oldest.
const SESSIONS_OF_A_TOKEN: usize = 20;

/// Somebody who is signed in.
#[derive(Clone)]
pub(crate) struct Person {
    pub token: Token,
    /// Each form on their pages has it, and no other site can know it.
    pub form_key: String,
    pub(super) secret: String,
    since: Instant,
}

pub(crate) struct Sessions {
    /// It has the port, so that two coordinators on one host keep their cookies apart.
    cookie_name: String,
    /// By the digests of their cookies' keys.
    people: Mutex<HashMap<Digest, Person>>,
}

impl Sessions {
    pub(crate) fn new(port: u16) -> Self {
        Self { cookie_name: format!("rokade-{port}"), people: Mutex::default() }
    }

    /// The person whose cookie a request has, while the coordinator still takes their token.
    pub(crate) async fn find(
        &self,
        headers: &HeaderMap,
        site: &Site,
    ) -> Result<Option<Person>, ErrorPage> {
        let known = |key| Some((key, self.people.lock().get(&key)?.clone()));
        let Some((key, person)) = self.keys(headers).find_map(known) else { return Ok(None) };
        match site.guest.for_visitor(Some(&person.secret)).await?.server().await {
            Ok(_) if person.since.elapsed() < LIFETIME => return Ok(Some(person)),
            Err(error) if error.kind != ErrorKind::Denied => return Err(error.into()),
            _ => self.people.lock().remove(&key),
        };
        Ok(None)
    }

    /// Signs somebody in, and gives the key for their cookie.
    pub(super) fn open(&self, token: Token, secret: String) -> Result<String, ErrorPage> {
        let (key, form_key, mut people) = (random_key()?, random_key()?, self.people.lock());
        people.retain(|_, person| person.since.elapsed() < LIFETIME);
        let own = || people.iter().filter(|(_, person)| person.secret == secret);
        let oldest = own().min_by_key(|(_, person)| person.since).map(|(&key, _)| key);
        if let Some(oldest) = oldest.filter(|_| own().count() >= SESSIONS_OF_A_TOKEN) {
            people.remove(&oldest);
        }
        people.insert(
            Digest::of(key.as_bytes()),
            Person { token, form_key, secret, since: Instant::now() },
        );
        Ok(key)
    }

    pub(super) fn close(&self, headers: &HeaderMap) {
        self.keys(headers).for_each(|key| drop(self.people.lock().remove(&key)));
    }

    /// The value of `Set-Cookie` that gives a browser this key, or else takes its cookie away.
    pub(super) fn cookie(
        &self,
        key: Option<&str>,
        headers: &HeaderMap,
        site: &Site,
    ) -> HeaderValue {
        let seconds = if key.is_some() { LIFETIME.as_secs() as i64 } else { 0 };
        // Lax, so that a link from a chat opens signed in.
        let mut cookie = Cookie::build((&*self.cookie_name, key.unwrap_or_default()))
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(site.is_under_tls(headers))
            .max_age(cookie::time::Duration::seconds(seconds));
        // Without a path it holds for the folder of the form that set it, wherever a proxy puts that.
        if let Some(prefix) = site.prefix() {
            cookie = cookie.path(prefix);
        }
        HeaderValue::try_from(cookie.to_string()).expect("its name, key and path are ASCII")
    }

    fn keys<'a>(&'a self, headers: &'a HeaderMap) -> impl Iterator<Item = Digest> + 'a {
        let lines = headers
            .get_all(header::COOKIE)
            .into_iter()
            .map(|line| String::from_utf8_lossy(line.as_bytes()));
        let own = lines
            .flat_map(Cookie::split_parse)
            .flatten()
            .filter(|it| it.name() == self.cookie_name);
        own.map(|cookie| Digest::of(cookie.value().as_bytes()))
    }
}
