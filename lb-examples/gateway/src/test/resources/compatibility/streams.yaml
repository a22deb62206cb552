listeners:
  - {bind: "127.0.0.1:8080", pool: calls, streams-per-connection: 256}
pools:
  calls: {upstreams: ["127.0.0.1:9001"], protocol: h2, streams-per-connection: 50}
