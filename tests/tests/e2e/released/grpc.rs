//! The gRPC services and messages, as a running coordinator describes them.

use std::collections::BTreeSet;

use prost::Message;
use prost_types::{DescriptorProto, EnumDescriptorProto, FileDescriptorProto};
use tonic::{Code, Request, Status};
use tonic_prost::ProstCodec;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest as Question;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse as Answer;
use tonic_reflection::pb::v1::{ServerReflectionRequest, ServerReflectionResponse};

use super::Facts;
use crate::harness::*;

const REFLECTION: &str = "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo";
const OLD_REFLECTION: &str = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";

#[test]
fn every_call_field_and_number_is_still_there() {
    let (server, mut facts) = (Server::new(), Facts::default());
    let token = server.create_token("a", "viewer");
    // A call that is described need not be routed. A viewer's can change nothing.
    let is_routed = |path: &str| {
        let status = call::<(), ()>(&server, &token, path, (), false).err();
        status.is_none_or(|status| status.code() != Code::Unimplemented).then_some("routed")
    };
    assert_eq!(is_routed("/rokade.v1.RunService/Missing"), None);
    facts.add(OLD_REFLECTION, is_routed(OLD_REFLECTION));
    for file in files(&server, &token) {
        let package = file.package();
        for service in &file.service {
            for method in &service.method {
                let path = format!("/{package}.{}/{}", service.name(), method.name());
                let stream = |streams: bool| if streams { "stream:" } else { "" };
                let takes =
                    format!("takes={}{}", stream(method.client_streaming()), method.input_type());
                let gives =
                    format!("gives={}{}", stream(method.server_streaming()), method.output_type());
                facts.add(&path, [&*takes, &*gives].into_iter().chain(is_routed(&path)));
            }
        }
        if package.starts_with("rokade.") {
            add_types(&mut facts, package, &file.message_type, &file.enum_type);
        }
    }
    facts.assert_keep("grpc");
}

fn add_types(
    facts: &mut Facts,
    scope: &str,
    messages: &[DescriptorProto],
    enums: &[EnumDescriptorProto],
) {
    for one in enums {
        let values = one.value.iter().map(|value| format!("{}={}", value.number(), value.name()));
        facts.add(&format!("enum {scope}.{}", one.name()), values);
    }
    for message in messages {
        let name = format!("{scope}.{}", message.name());
        let fields = message.field.iter().map(|field| {
            let kind = field.type_name.clone().unwrap_or_else(|| format!("{:?}", field.r#type()));
            let presence = match field.oneof_index {
                _ if field.proto3_optional() => "?".to_owned(),
                Some(at) => format!("@{}", message.oneof_decl[at as usize].name()),
                None if field.label() == prost_types::field_descriptor_proto::Label::Repeated => {
                    "[]".to_owned()
                }
                None => String::new(),
            };
            format!("{}={}:{kind}{presence}", field.number(), field.name())
        });
        facts.add(&format!("message {name}"), fields);
        add_types(facts, &name, &message.nested_type, &message.enum_type);
    }
}

/// The files that define the services, and all that they import.
fn files(server: &Server, token: &str) -> Vec<FileDescriptorProto> {
    let (mut files, mut seen) = (Vec::new(), BTreeSet::new());
    let mut questions = vec![Question::ListServices(String::new())];
    while let Some(question) = questions.pop() {
        let request =
            ServerReflectionRequest { message_request: Some(question), ..Default::default() };
        let response: Option<ServerReflectionResponse> =
            call(server, token, REFLECTION, request, true).unwrap();
        match response.unwrap().message_response.unwrap() {
            Answer::ListServicesResponse(list) => {
                questions.extend(
                    list.service.into_iter().map(|it| Question::FileContainingSymbol(it.name)),
                );
            }
            Answer::FileDescriptorResponse(found) => {
                let file = FileDescriptorProto::decode(&*found.file_descriptor_proto[0]).unwrap();
                if seen.insert(file.name.clone()) {
                    questions.extend(file.dependency.iter().cloned().map(Question::FileByFilename));
                    files.push(file);
                }
            }
            other => panic!("{other:?}"),
        }
    }
    files
}

/// Makes a call of any shape with one message, and if asked waits for the first of the answer.
fn call<Q, A>(
    server: &Server,
    token: &str,
    path: &str,
    message: Q,
    read: bool,
) -> Result<Option<A>, Status>
where
    Q: Message + 'static,
    A: Message + Default + 'static,
{
    let mut request = Request::new(tokio_stream::once(message));
    request.metadata_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
    let mut client = tonic::client::Grpc::new(server.channel());
    block_on(async {
        client.ready().await.unwrap();
        let response = client.streaming(request, path.parse().unwrap(), ProstCodec::default());
        let mut answers = response.await?.into_inner();
        if read { answers.message().await } else { Ok(None) }
    })
}
