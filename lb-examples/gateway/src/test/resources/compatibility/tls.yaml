listeners:
  - bind: 127.0.0.1:8443
    pool: app
    tls:
      certificate: api.test.pem
      key: api.test.key
      certificates: [{certificate: www.test.pem, key: www.test.key}]
      client-ca: ca.pem
      client-certificate: optional
  - bind: 127.0.0.1:9443
    pool: app
    tls: {certificate: api.test.pem, key: api.test.key, client-ca: ca.pem, client-certificate: required}
pools:
  app:
    upstreams: ["127.0.0.1:8001"]
    tls: {ca: ca.pem, server-name: api.test, certificate: www.test.pem, key: www.test.key, verify: true}
