//! Making and revoking tokens.

use rokade_arena::Digest;
use rokade_runs::{Role, Token, check_name};

use super::HubState;
use crate::error::{Error, Result};
use crate::{LocalToken, auth, store};

/// The user of the tokens that the coordinator makes itself.
const OPERATOR: &str = "admin";

const LOCAL_TOKENS: [(LocalToken, &str, Role); 2] = [
    (LocalToken::Admin, "local-admin", Role::Admin),
    (LocalToken::Worker, "local-worker", Role::Worker),
];

impl HubState {
    pub(super) fn load_tokens(&mut self) -> Result<()> {
        for (hash, token) in store::tokens::list(&self.db)? {
            if token.revoked_at.is_none() {
                self.shared.tokens.admit(hash, token);
            }
        }
        self.renew_local_tokens()
    }

    /// Replaces a token file that was deleted, or written by a batch that failed.
    pub(super) fn mend_local_tokens(&mut self) -> Result<()> {
        let shared = &self.shared;
        let good =
            |which| shared.folder.token(which).is_some_and(|secret| shared.tokens.knows(&secret));
        if LOCAL_TOKENS.iter().all(|&(which, ..)| good(which)) {
            return Ok(());
        }
        match self.renew_local_tokens() {
            Err(error) if error.is_refusal() => Ok(()),
            outcome => outcome,
        }
    }

    /// Sees to it that the folder's token files hold valid tokens.
    fn renew_local_tokens(&mut self) -> Result<()> {
        for (which, name, role) in LOCAL_TOKENS {
            let in_file =
                self.shared.folder.token(which).map(|secret| Digest::of(secret.as_bytes()));
            let valid = store::tokens::valid(&self.db, name)?.map(|(hash, _)| hash);
            if valid.is_some() && valid == in_file {
                continue;
            }
            let secret = new_secret();
            let written = self.shared.folder.write_token(which, &secret);
            written.map_err(|error| Error::Internal(error.to_string()))?;
            valid.map(|hash| self.end_token(hash)).transpose()?;
            self.add_token(&secret, name, OPERATOR, role)?;
        }
        Ok(())
    }

    /// Gives the token with its secret.
    pub fn create_token(&mut self, name: &str, user: &str, role: Role) -> Result<(Token, String)> {
        check_name("a token's name", name)?;
        check_name("a user's name", user)?;
        if store::tokens::valid(&self.db, name)?.is_some() {
            return Err(Error::AlreadyExists(format!("there is a token named {name} already")));
        }
        let secret = new_secret();
        let token = self.add_token(&secret, name, user, role)?;
        Ok((token, secret))
    }

    /// A worker's token, unless one of that name was ever made.
    pub fn create_first_token(&mut self, name: &str) -> Result<Option<String>> {
        if store::tokens::list(&self.db)?.iter().any(|(_, token)| token.name == name) {
            return Ok(None);
        }
        Ok(Some(self.create_token(name, OPERATOR, Role::Worker)?.1))
    }

    /// An earlier token stays valid, since a fleet may hold it although its file was lost.
    pub fn keep_token(&mut self, name: &str, known: Option<String>) -> Result<String> {
        let mut valid = store::tokens::list(&self.db)?;
        valid.retain(|(_, token)| token.revoked_at.is_none());
        let works = |secret: &String| {
            let wanted = Digest::of(secret.as_bytes());
            valid.iter().any(|(hash, token)| *hash == wanted && token.role == Role::Worker)
        };
        if let Some(secret) = known.filter(works) {
            return Ok(secret);
        }
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|n| format!("{name}-{n}")));
        let free = names.find(|name| valid.iter().all(|(_, token)| token.name != *name));
        let free = free.unwrap_or_default();
        if free != name {
            tracing::warn!("made the token {free}; {name} stays valid until it is revoked");
        }
        Ok(self.create_token(&free, OPERATOR, Role::Worker)?.1)
    }

    /// A revoked local token is replaced at once, so that the operator is never locked out.
    pub fn revoke_token(&mut self, name: &str) -> Result<Token> {
        check_name("a token's name", name)?;
        let (hash, token) = store::tokens::valid(&self.db, name)?
            .ok_or_else(|| Error::not_found(format!("there is no valid token named {name}")))?;
        let revoked_at = Some(self.end_token(hash)?);
        self.renew_local_tokens()?;
        Ok(Token { revoked_at, ..token })
    }

    fn add_token(&mut self, secret: &str, name: &str, user: &str, role: Role) -> Result<Token> {
        let hash = Digest::of(secret.as_bytes());
        let token = store::tokens::insert(&self.db, hash, name, user, role)?;
        let admitted = token.clone();
        self.after_commit(move |shared| shared.tokens.admit(hash, admitted));
        Ok(token)
    }

    fn end_token(&mut self, hash: Digest) -> Result<i64> {
        self.after_commit(move |shared| shared.tokens.revoke(hash));
        store::tokens::revoke(&self.db, hash)
    }
}

fn new_secret() -> String {
    format!("rk_{}", hex::encode(auth::random::<32>()))
}
