//! `FileService`.

use rokade_arena::Digest;
use rokade_proto::v1::{self, file_service_server::FileService};
use tonic::Request;

use super::authorize::authorize;
use super::once::authorize_change;
use super::{Answer, Services, answer, messages};
use crate::auth::Right;
use crate::error::Error;
use crate::store;

#[tonic::async_trait]
impl FileService for Services {
    async fn list_files(
        &self,
        request: Request<v1::ListFilesRequest>,
    ) -> Answer<v1::ListFilesResponse> {
        authorize(request, Right::Read)?;
        let files = self.shared.read(|db, _| store::files::list(db, None)).await?;
        answer(v1::ListFilesResponse { files: messages(files) })
    }

    async fn add_file(&self, request: Request<v1::AddFileRequest>) -> Answer<v1::StoredFile> {
        let (caller, call, v1::AddFileRequest { name, digest, replace }) =
            authorize_change(request, Right::Submit)?;
        let digest = Digest::try_from(&digest[..]).map_err(Error::invalid)?;
        let add = self.once(call, move |hub| {
            hub.add_file(&caller, &name, digest, replace).map(v1::StoredFile::from)
        });
        answer(add.await?)
    }

    async fn remove_file(&self, request: Request<v1::RemoveFileRequest>) -> Answer<v1::StoredFile> {
        let (caller, call, request) = authorize_change(request, Right::Submit)?;
        let remove = self.once(call, move |hub| {
            hub.remove_file(&caller, &request.name).map(v1::StoredFile::from)
        });
        answer(remove.await?)
    }
}
