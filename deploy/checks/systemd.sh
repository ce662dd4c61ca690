#!/usr/bin/env bash
# Installs both units as the manual says, under a real systemd in a container with no network.
source deploy/checks/common.sh
source deploy/checks/images.sh

debian_image rokade-check-systemd systemd
# The units' sandboxes need mounts of their own, and systemd a group of its own to write to.
container=$(docker run --detach --network none --cgroupns private --cap-add SYS_ADMIN \
    --security-opt apparmor=unconfined --security-opt seccomp=unconfined \
    --security-opt systempaths=unconfined --tmpfs /run --env container=docker \
    --volume "$PWD/deploy/systemd:/units:ro" --volume "$PWD/target/release:/release:ro" rokade-check-systemd \
    sh -c 'umount -R /sys/fs/cgroup && exec /lib/systemd/systemd --unit basic.target')
tear_down() { docker rm --force "$container" >/dev/null; }
inside() { docker exec "$container" "$@"; }
rokade() { inside runuser -u rokade -- rokade --data /var/lib/rokade "$@"; }
eventually "systemd is up" inside systemctl is-active basic.target

inside sh -ec 'install /release/rokade /release/rokade-engine /usr/local/bin
    install -D -m 644 /units/rokade.sysusers /etc/sysusers.d/rokade.conf
    systemd-sysusers
    install -m 644 /units/*.service /etc/systemd/system'
units=(rokade-coordinator.service rokade-worker.service)
expect "systemd-analyze verify has nothing to say" "" "$(inside systemd-analyze verify "${units[@]}" 2>&1 || echo failed)"
inside systemd-analyze security --threshold 20 rokade-coordinator | tail -n 1
# The worker may make the namespaces of its sandbox.
inside systemd-analyze security --threshold 30 rokade-worker | tail -n 1

inside sh -ec 'mkdir /etc/rokade
    echo ROKADE_PUBLIC_HOST=127.0.0.1 >/etc/rokade/coordinator.env
    echo ROKADE_ALLOW_EXTERNAL=true >/etc/rokade/worker.env
    systemctl enable --now rokade-coordinator'
eventually "the coordinator writes its join file" inside install -m 600 /var/lib/rokade/join /etc/rokade/join
inside sh -ec 'mkdir /etc/systemd/system/rokade-worker.service.d
    printf "[Service]\nCPUAffinity=0\n" >/etc/systemd/system/rokade-worker.service.d/cpus.conf'
inside systemctl enable --now rokade-worker
eventually "the worker joins, with its unit's CPUs" answers 'map([.cores, .sandboxed]) == [[1, true]]' workers
expect "its sandbox is in force" 2 \
    "$(inside sh -c "grep -cE '^(Seccomp:.2|NoNewPrivs:.1)' /proc/\$(systemctl show -P MainPID rokade-worker)/status")"

rokade sprt --dev uci:rokade-engine --base textbook --nodes 300 --bounds 0,5 --detach >/dev/null
eventually "it runs an engine" answers '.pairs > 10' show 1
inside systemctl kill --signal KILL rokade-coordinator
eventually "the coordinator is restarted" bash -c "docker exec $container systemctl show -P NRestarts rokade-coordinator | grep -x 1"
eventually "the test reaches its verdict" answers '.verdict == "accepted"' show 1
inside systemctl stop "${units[@]}"
expect "both stop cleanly" "success success" "$(inside systemctl show -P Result "${units[@]}" | xargs)"
