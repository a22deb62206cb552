listeners:
  - bind: 127.0.0.1:8080
    protocol: http
    pool: stable
    timeouts: {request-head: 11s, idle: 12s, tunnel: 13s}
    trusted-proxies: [127.0.1.0/24]
    answer-half-closed: true
    proxy-protocol-from: [127.0.0.2]
    allow: [127.0.0.0/8]
    deny: [127.0.0.9]
    max-connections: 14
    filters:
      - request-id
      - max-body-size: 10MiB
      - rate-limit: {requests: 15, per: 16s, burst: 17, key: client-address}
      - concurrency-limit: {requests: 18, key: {query: user}}
      - strip-prefix: /shop
      - rewrite-prefix: {from: /api, to: /v2}
      - rewrite-host: api.internal
      - request-headers: {remove: [cookie], set: {x-tier: edge}, add: {via: 1.1 edge}}
      - response-headers: {remove: [server]}
      - sticky: {secret: sixteen-characters, cookie: seat, path: /shop, max-age: 8h}
    routes:
      - name: api-v1
        match: {host: "*.api.test", path-prefix: /v1, method: GET, headers: {x-canary: "1"}}
        pool: canary
        timeouts: {response: 19s, idle: 20s}
        retry: {attempts: 2, statuses: [502], on-timeout: true, deadline: 21s}
      - match: {path-prefix: /old}
        filters: [redirect: {status: 308, location: "https://{host}{target}"}]
      - match: {path-prefix: /ping}
        filters: [respond: {status: 202, content-type: text/html, body: pong}]
  - bind: 127.0.0.1:9443
    protocol: tcp
    timeouts: {tunnel: 22s}
    routes:
      - {match: {server-name: "*.db.test"}, pool: canary}
  - bind: unix:/run/evenkeel/app.sock
    filters:
      - split: {pools: {stable: 95, canary: 5}, key: {cookie: user}}
pools:
  stable: {upstreams: ["127.0.0.1:8001"]}
  canary: {upstreams: ["127.0.0.1:8002"]}
admin: {bind: "0.0.0.0:9901", token: sixteen-characters}
metrics: {enabled: true, per-upstream: false}
access-log: access.jsonl
log-format: json
shutdown-delay: 5s
shutdown-grace: 20s
