listeners:
  - bind: ["127.0.0.1:8080", "127.0.0.1:8081"]
    pool: app
    errors: {content-type: application/json, body: '{"status": {status}, "error": "{error}"}'}
    filters:
      - compress: {types: [text/*, application/json], min-size: 2KiB}
      - cors:
          origins: ["https://app.test"]
          methods: [GET, PUT]
          headers: [authorization]
          expose-headers: [x-total]
          credentials: true
          max-age: 1h
      - fallback: spare
    routes:
      - match: {path: "/users/{id}/orders", method: [GET, HEAD], host: [api.test, www.test]}
        pool: app
        fallback: spare
        allow: [127.0.0.0/8]
        deny: [127.0.0.9]
        filters:
          - jwt: {jwks: "http://127.0.0.1:9000/keys", issuer: "https://login.test", audience: api, leeway: 30s}
          - rate-limit: {requests: 10, key: {template: "{jwt.sub}"}}
          - request-headers: {set: {x-user: "{jwt.sub}", x-customer: "{path.id}"}}
          - rewrite: "/orders/{path.id}"
          - mirror: {pool: spare, share: 0.1}
      - match: {path-regex: '\.(png|jpg)$', query: {size: small}, cookies: {beta: "1"}}
        pool: app
        filters:
          - forward-auth: {pool: spare, path: /verify, copy-headers: [x-user]}
          - rewrite: {path: "/a/{name}", to: "/b/{path.name}"}
          - rewrite: {path-regex: "^/c/(.*)", to: "/d/{path.1}"}
  - bind: 127.0.0.1:8443
    pool: app
    tls: {certificate: api.test.pem, key: api.test.key, versions: [TLSv1.2], ciphers: [ECDHE-ECDSA-AES128-GCM-SHA256]}
pools:
  app:
    upstreams: ["127.0.0.1:8001"]
    tls: {versions: [TLSv1.3], ciphers: [TLS_AES_256_GCM_SHA384]}
  spare:
    upstreams: ["127.0.0.1:8002"]
