//! Who may see the pages, and who may change something through them.

mod credentials;
mod forgery;
mod sessions;
pub(crate) mod sign_in;

use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::{StatusCode, request::Parts};
use rokade_client::Connection;

pub(crate) use self::credentials::is_local;
pub(crate) use self::forgery::{FORM_KEY, refuse_other_origins};
pub(crate) use self::sessions::{Person, Sessions};
use crate::error_page::ErrorPage;
use crate::fields::Fields;
use crate::frame::Frame;
use crate::site::{Audience, Site};

/// A connection to the coordinator with a visitor's rights. The coordinator judges their token.
pub(crate) struct Visitor(pub Connection, pub Frame);

/// A form that a person who is signed in has sent from one of our pages. Every change needs one.
pub(crate) struct Posted(pub Connection, pub Frame, pub Fields);

impl FromRequestParts<Arc<Site>> for Visitor {
    type Rejection = ErrorPage;

    async fn from_request_parts(request: &mut Parts, site: &Arc<Site>) -> Result<Self, ErrorPage> {
        let frame = Frame::of(&request.extensions);
        let token = match (&frame.person, site.audience) {
            (Some(person), _) => Some(person.secret.clone()),
            (None, Audience::Everybody) => None,
            (None, Audience::Local) if is_local(&request.headers) => None,
            (None, _) => {
                let unknown =
                    || ErrorPage::new(StatusCode::UNAUTHORIZED, "this page needs a token");
                Some(credentials::token(&request.headers).ok_or_else(unknown)?)
            }
        };
        Ok(Self(site.guest.for_visitor(token.as_deref()).await?, frame))
    }
}

/// A token in a header does not count here, since a browser sends a password by itself.
impl FromRequest<Arc<Site>> for Posted {
    type Rejection = ErrorPage;

    async fn from_request(request: Request, site: &Arc<Site>) -> Result<Self, ErrorPage> {
        let frame = Frame::of(request.extensions());
        let person = frame.signed_in()?;
        let fields = Fields::from_request(request, site).await?;
        forgery::check_form_key(person, &fields)?;
        Ok(Self(site.guest.for_visitor(Some(&person.secret)).await?, frame, fields))
    }
}

/// 128 random bits, as text.
pub(crate) fn random_key() -> Result<String, ErrorPage> {
    let mut key = [0; 16];
    getrandom::fill(&mut key)
        .map_err(|it| ErrorPage::new(StatusCode::INTERNAL_SERVER_ERROR, it))?;
    Ok(hex::encode(key))
}
