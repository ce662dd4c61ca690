#!/usr/bin/env bash
# Gives the manifests to a real API server and its controllers. There is no node, so no pod runs.
source deploy/checks/common.sh

ip=127.74.33.1
openssl genrsa -out "$work/accounts.key" 2048
token=$(openssl rand -hex 16)
echo "$token,admin,admin,system:masters" >"$work/tokens.csv"
etcd --data-dir "$work/etcd" --listen-client-urls "http://$ip:2379" --advertise-client-urls "http://$ip:2379" \
    --listen-peer-urls "http://$ip:2380" >"$work/etcd.log" 2>&1 &
kube-apiserver --etcd-servers "http://$ip:2379" --bind-address "$ip" --advertise-address "$ip" \
    --endpoint-reconciler-type none --cert-dir "$work/certificates" --token-auth-file "$work/tokens.csv" \
    --service-account-issuer "https://$ip" --service-account-key-file "$work/accounts.key" \
    --service-account-signing-key-file "$work/accounts.key" --service-cluster-ip-range 10.0.0.0/24 \
    --shutdown-watch-termination-grace-period 1s >"$work/apiserver.log" 2>&1 &
api=$!
tear_down() { kill -KILL "$api" && wait "$api"; } 2>/dev/null

export KUBECONFIG=$work/kubeconfig
{
    kubectl config set-cluster check --server "https://$ip:6443" --insecure-skip-tls-verify
    kubectl config set-credentials admin --token "$token"
    kubectl config set-context check --cluster check --user admin --namespace rokade
    kubectl config use-context check
} >/dev/null
eventually "the API server is ready" kubectl get --raw /readyz

apply() { kubectl apply --validate=strict --warnings-as-errors --filename -; }
# The namespace admits only pods that meet the restricted security standard.
for overlay in base autoscaling; do
    kustomize build "deploy/kubernetes/$overlay" | apply
done
spoilt=$(kustomize build deploy/kubernetes/base | sed 's/Escalation: false/Escalation: true/' |
    kubectl apply --dry-run=server --warnings-as-errors --filename - 2>&1 || true)
expect "manifests that allowed more privileges would be caught" 2 "$(grep -c 'violate PodSecurity' <<<"$spoilt")"

kube-controller-manager --kubeconfig "$KUBECONFIG" --secure-port 0 --leader-elect=false \
    --controllers deployment,replicaset,statefulset,serviceaccount >"$work/controllers.log" 2>&1 &
has_pods() { (($(kubectl get pods --selector "$1" --output name | wc -l) == $2)); }
kubectl scale deployment workers --replicas 3
eventually "three workers' pods are admitted" has_pods app.kubernetes.io/component=worker 3
selector=$(kubectl get service coordinator --output json | jq -r '.spec.selector | to_entries | map("\(.key)=\(.value)") | join(",")')
eventually "the service selects the coordinator's pod alone" has_pods "$selector" 1
eventually "its volume is claimed" kubectl get pvc data-coordinator-0

# Both pods' commands and variables, as processes on this machine.
# variables POD
variables() {
    kubectl get "$1" --output json | jq -r '.spec.containers[0] | (.env[] | "\(.name)=\(.value)"), "rokade", .args[]' |
        sed -E "s/0\.0\.0\.0|127\.0\.0\.1/$ip/; s|=coordinator|=$ip|; s|=/|=$work/|"
}
mkdir "$work/data" "$work/join"
mapfile -t coordinator < <(variables pod/coordinator-0)
env ROKADE_LISTEN="$ip:7433" ROKADE_TLS=true "${coordinator[@]}" >"$work/coordinator.log" 2>&1 &
mapfile -t worker < <(variables "$(kubectl get pods --selector app.kubernetes.io/component=worker --output name | sed -n 1p)")
env ROKADE_DATA="$work/worker" "${worker[@]}" >"$work/worker.log" 2>&1 &

eventually "the coordinator writes its join file" test -s "$work/data/join"
kubectl create secret generic join --from-file workers=/dev/stdin <"$work/data/join"
kubectl get secret join --output json | jq -j '.data.workers | @base64d' >"$work/join/workers"
eventually "a worker joins with the secret" answers 'length == 1' workers

port=$(kubectl get pod coordinator-0 --output jsonpath='{.spec.containers[0].readinessProbe.grpc.port}')
# An empty message, and one whose first field is SERVING.
answer=$(printf '\0\0\0\0\0' | curl --silent --noproxy '*' --http2-prior-knowledge --header 'content-type: application/grpc' \
    --data-binary @- "http://$ip:$port/grpc.health.v1.Health/Check" | od -An -tx1 | tr -d ' ')
expect "the probes' port answers without TLS" 00000000020801 "$answer"

metric=$(kubectl get hpa workers --output jsonpath='{.spec.metrics[0].external.metric.name}')
rokade match --dev textbook --movetime 60000 --pairs 500 --detach >/dev/null
queued() { curl --silent --insecure --noproxy '*' "https://$ip:7480/metrics" | grep -x "$metric 500"; }
eventually "the autoscaler's metric counts the work" queued
