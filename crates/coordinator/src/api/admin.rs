//! `AdminService`.

use std::fs;
use std::sync::Arc;

use rokade_proto::CHUNK_BYTES;
use rokade_proto::v1::{self, admin_service_server::AdminService};
use rokade_runs::{Role, Server};
use tokio::io::AsyncReadExt;
use tonic::{Request, Status};

use super::authorize::authorize;
use super::once::authorize_change;
use super::{Answer, CHUNK_TIMEOUT, Services, Stream, StreamSender, answer};
use crate::auth::{self, Right};
use crate::error::Error;
use crate::store;

#[tonic::async_trait]
impl AdminService for Services {
    type BackupStream = Stream<v1::Chunk>;

    async fn get_server(&self, request: Request<v1::GetServerRequest>) -> Answer<v1::Server> {
        let (caller, _) = authorize(request, Right::Enter)?;
        let (caller, pages_url) = (Some(caller.token.clone()), self.pages_url.get().cloned());
        answer(Server { caller, pages_url, ..(*self.about).clone() })
    }

    async fn create_token(
        &self,
        request: Request<v1::CreateTokenRequest>,
    ) -> Answer<v1::CreateTokenResponse> {
        let (_, call, request) = authorize_change(request, Right::Administer)?;
        let role = Option::<Role>::from(request.role());
        let role = role.ok_or_else(|| Status::invalid_argument("a token needs a role"))?;
        let secret = move |salt: &str| auth::secret_of(call.secret(salt.as_bytes()));
        // The answer is stored with a salt in place of the secret.
        let create = self.once(call, move |hub| {
            let user = if request.user.is_empty() { &request.name } else { &request.user };
            let salt = hex::encode(auth::random::<32>());
            let token =
                hub.create_token(&request.name, user, (role, request.approver), &secret(&salt))?;
            Ok(v1::CreateTokenResponse { token: Some(token.into()), secret: salt })
        });
        let stored = create.await?;
        answer(v1::CreateTokenResponse { secret: secret(&stored.secret), ..stored })
    }

    async fn list_tokens(
        &self,
        request: Request<v1::ListTokensRequest>,
    ) -> Answer<v1::ListTokensResponse> {
        authorize(request, Right::Administer)?;
        let tokens = self.shared.read(|db, _| store::tokens::list(db)).await?;
        let tokens = tokens.into_iter().map(|(_, token)| token.into()).collect();
        answer(v1::ListTokensResponse { tokens })
    }

    async fn revoke_token(&self, request: Request<v1::RevokeTokenRequest>) -> Answer<v1::Token> {
        let (_, call, request) = authorize_change(request, Right::Administer)?;
        let revoke =
            self.once(call, move |hub| hub.revoke_token(&request.name).map(v1::Token::from));
        answer(revoke.await?)
    }

    async fn backup(&self, request: Request<v1::BackupRequest>) -> Answer<Stream<v1::Chunk>> {
        let (caller, _) = authorize(request, Right::Administer)?;
        self.stream(&caller, |services, stream| async move { services.send_backup(stream).await })
    }
}

impl Services {
    async fn send_backup(&self, stream: StreamSender<v1::Chunk>) -> Result<(), Status> {
        let (turn, shared) = (self.transfers.take().await, Arc::clone(&self.shared));
        let copy = turn.blocking(move || {
            let scratch = shared.folder.scratch();
            let copy = fs::create_dir_all(&scratch)
                .and_then(|()| tempfile::NamedTempFile::new_in(scratch));
            let copy = copy.map_err(backup_failed)?;
            match shared.readers.copy_to(copy.path()) {
                Ok(()) => Ok(copy),
                Err(Error::Damaged(cause)) => Err(Error::Damaged(format!(
                    "no backup was made, as {cause}. To keep all as it is, copy the data \
                     folder while no coordinator runs"
                ))),
                Err(error) => Err(backup_failed(error)),
            }
        });
        let (_turn, copy) = copy.await?;
        let mut file = tokio::fs::File::open(copy.path()).await.map_err(backup_failed)?;
        loop {
            let mut data = vec![0; CHUNK_BYTES];
            match file.read(&mut data).await.map_err(backup_failed)? {
                0 => return Ok(()),
                length => data.truncate(length),
            }
            let sent = tokio::time::timeout(CHUNK_TIMEOUT, stream.send(v1::Chunk { data })).await;
            sent.map_err(|_| Status::deadline_exceeded("the backup stalled"))??;
        }
    }
}

fn backup_failed(cause: impl std::error::Error) -> Error {
    Error::Internal(format!("the backup failed: {cause}"))
}
