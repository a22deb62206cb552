listeners:
  - bind: 127.0.0.1:5433
    protocol: tcp
    pool: db
    tls: {certificate: api.test.pem, key: api.test.key, alpn: [postgresql]}
pools:
  db:
    upstreams: ["127.0.0.1:5432"]
