listeners:
  - {bind: "127.0.0.1:8080", pool: tuned}
pools:
  tuned:
    upstreams:
      - 127.0.0.1:8001
      - {address: "[::1]:8002", weight: 3, priority: 1, zone: east, warm-connections: 4}
    balancer: consistent-hash
    hash: {key: {header: x-user}, load-factor: 1.5}
    prefer-zone: {zone: east, min-healthy: 0.6}
    subset: {size: 20, client-index: 7}
    slow-start: 11s
    warm-connections: 2
    max-in-flight: 12
    queue: {size: 13, timeout: 14s}
    retry: {attempts: 4, statuses: [503], on-timeout: true, budget: 0.3, deadline: 15s}
    timeouts: {connect: 1.5s, response: 2m, idle: 250ms, drain: 16s}
    close-on-unhealthy: true
    max-connection-age: 1h
    protocol: http1
    ejection:
      consecutive-failures: 6
      window: 17s
      min-volume: 18
      excess-failure-rate: 0.4
      duration: 19s
      max-duration: 20s
      statuses: [429, 502-503]
    health-check:
      path: /health
      port: 9001
      method: POST
      host: probe.test
      statuses: [2xx]
      body-contains: UP
      interval: 21s
      timeout: 3s
      jitter: 0.2
      rise: 7
      fall: 8
      fail-open: true
  services:
    discovery:
      srv: _grpc._tcp.orders.test
      family: ipv4
      name-servers: ["127.0.0.1:5353"]
      search-domains: [prod.test]
      ndots: 2
      hosts-file: /etc/other-hosts
      min-ttl: 22s
      max-ttl: 23s
      timeout: 4s
    balancer: peak-ewma
    protocol: h2
    ejection: off
    health-check: {grpc: {service: shop.Orders}}
  named:
    discovery: {dns: "web.test:8080", family: both}
    balancer: round-robin
    proxy-protocol: v1
  six:
    discovery: {dns: "web.test:8080", family: ipv6}
    balancer: two-choices
    proxy-protocol: v2
  local:
    upstreams: [{address: "unix:/run/app.sock", zone: west}]
    balancer: random
    prefer-zone: west
  usual:
    upstreams: ["app.test:80"]
    balancer: least-connections
log-format: text
access-log: "-"
metrics: {enabled: false}
