//! Making and revoking tokens.

use rokade_arena::Digest;
use rokade_runs::{Role, Token, check_name};

use super::HubState;
use crate::error::{Error, Result};
use crate::{LocalToken, auth, store};

/// The user of the tokens that the coordinator makes itself.
const OPERATOR: &str = "admin";

const LOCAL_WORKER: &str = "local-worker";

const LOCAL_TOKENS: [(LocalToken, &str, Role); 2] = [
    (LocalToken::Admin, "local-admin", Role::Admin),
    (LocalToken::Worker, LOCAL_WORKER, Role::Worker),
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

    /// After a restore, a fleet may hold the token that the folder's file has, or the one that the
    /// database knows. Both stay valid, unless the database has the file's as revoked.
    pub(super) fn keep_worker_tokens(&mut self) -> Result<()> {
        let all = store::tokens::list(&self.db)?;
        let in_file = self.shared.folder.token(LocalToken::Worker).filter(|it| is_secret(it));
        let hash_in_file = in_file.as_ref().map(|secret| Digest::of(secret.as_bytes()));
        if let Some((hash, _)) = store::tokens::valid(&self.db, LOCAL_WORKER)?
            && Some(hash) != hash_in_file
        {
            let name = free_name(&all, "restored-worker");
            store::tokens::rename(&self.db, hash, &name)?;
            tracing::warn!("the restored database's worker.token stays valid, as the token {name}");
        }
        self.adopt_worker_token()
    }

    /// Makes the secret in `worker.token` valid if the database has lost it, as a fleet may hold it.
    fn adopt_worker_token(&mut self) -> Result<()> {
        let in_file = self.shared.folder.token(LocalToken::Worker).filter(|it| is_secret(it));
        let Some(secret) = in_file else { return Ok(()) };
        let hash = Digest::of(secret.as_bytes());
        let is_known = store::tokens::list(&self.db)?.iter().any(|(known, _)| *known == hash);
        if !is_known && store::tokens::valid(&self.db, LOCAL_WORKER)?.is_none() {
            self.add_token(&secret, LOCAL_WORKER, OPERATOR, (Role::Worker, false))?;
        }
        Ok(())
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
        self.adopt_worker_token()?;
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
            self.add_token(&secret, name, OPERATOR, (role, false))?;
        }
        Ok(())
    }

    pub fn create_token(
        &mut self,
        name: &str,
        user: &str,
        (role, is_approver): (Role, bool),
        secret: &str,
    ) -> Result<Token> {
        check_name("a token's name", name)?;
        check_name("a user's name", user)?;
        if store::tokens::valid(&self.db, name)?.is_some() {
            return Err(Error::AlreadyExists(format!("there is a token named {name} already")));
        }
        if is_approver && role != Role::User {
            return Err(Error::invalid(
                "an approver's token has the role user; an admin approves anyway",
            ));
        }
        self.add_token(secret, name, user, (role, is_approver))
    }

    /// Gives its secret.
    fn create_worker_token(&mut self, name: &str) -> Result<String> {
        let secret = new_secret();
        self.create_token(name, OPERATOR, (Role::Worker, false), &secret).map(|_| secret)
    }

    /// A worker's token, unless one of that name was ever made.
    pub fn create_first_token(&mut self, name: &str) -> Result<Option<String>> {
        if store::tokens::list(&self.db)?.iter().any(|(_, token)| token.name == name) {
            return Ok(None);
        }
        self.create_worker_token(name).map(Some)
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
        let free = free_name(&valid, name);
        if free != name {
            tracing::warn!("made the token {free}; {name} stays valid until it is revoked");
        }
        self.create_worker_token(&free)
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

    fn add_token(
        &mut self,
        secret: &str,
        name: &str,
        user: &str,
        rights: (Role, bool),
    ) -> Result<Token> {
        let hash = Digest::of(secret.as_bytes());
        let token = store::tokens::insert(&self.db, hash, name, user, rights)?;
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
    auth::secret_of(auth::random())
}

/// Whether it has the form of those that [`new_secret`] makes.
fn is_secret(text: &str) -> bool {
    text.strip_prefix("rk_")
        .is_some_and(|digits| hex::decode_to_slice(digits, &mut [0; 32]).is_ok())
}

/// `name`, with a number if one of the `tokens` has it.
fn free_name(tokens: &[(Digest, Token)], name: &str) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|n| format!("{name}-{n}")));
    names.find(|name| tokens.iter().all(|(_, token)| token.name != *name)).unwrap_or_default()
}
