//! Which services answer, and behind which gate.

use std::sync::Arc;

use rokade_proto::v1::admin_service_server::AdminServiceServer;
use rokade_proto::v1::blob_service_server::BlobServiceServer;
use rokade_proto::v1::engine_service_server::EngineServiceServer;
use rokade_proto::v1::file_service_server::FileServiceServer;
use rokade_proto::v1::monitor_service_server::MonitorServiceServer;
use rokade_proto::v1::parameter_service_server::ParameterServiceServer;
use rokade_proto::v1::review_service_server::ReviewServiceServer;
use rokade_proto::v1::run_service_server::RunServiceServer;
use rokade_proto::v1::worker_service_server::WorkerServiceServer;
use rokade_proto::{DESCRIPTORS, MAX_MESSAGE_BYTES};
use tonic::service::Routes;
use tonic::service::interceptor::InterceptedService;

use super::Services;
use super::authorize::authenticate;

/// The one open service, as a probe has no token to send. It answers SERVING.
pub(crate) fn health() -> Routes {
    Routes::new(tonic_health::server::health_reporter().1)
}

pub(crate) fn all(services: &Services) -> Routes {
    let shared = Arc::clone(&services.shared);
    let gate = move |request| authenticate(&shared.tokens, request);
    let mut routes = health();
    macro_rules! add {
        ($($server:ident),*) => {$(
            let server = $server::new(services.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES);
            routes = routes.add_service(InterceptedService::new(server, gate.clone()));
        )*};
    }
    add!(
        RunServiceServer,
        ReviewServiceServer,
        MonitorServiceServer,
        ParameterServiceServer,
        BlobServiceServer,
        FileServiceServer,
        EngineServiceServer,
        WorkerServiceServer,
        AdminServiceServer
    );
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let valid = "the descriptors are generated and tested";
    routes
        .add_service(InterceptedService::new(reflection().build_v1().expect(valid), gate.clone()))
        .add_service(InterceptedService::new(reflection().build_v1alpha().expect(valid), gate))
}
