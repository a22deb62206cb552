listeners:
  - {bind: "127.0.0.1:8443", protocol: tcp, pool: passed}
pools:
  passed:
    upstreams: [{address: "127.0.0.1:9443", probe-port: 9444}]
    health-check: {path: /health, tls: {server-name: api.test}, headers: {x-probe: "$${1}"}, interval: 1m30s}
  redis:
    upstreams: ["127.0.0.1:6379"]
    health-check: {send: "PING\r\n", expect: +PONG}
