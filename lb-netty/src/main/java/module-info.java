/** TCP and HTTP proxies that fit into an application's own Netty pipeline. */
module io.evenkeel.netty {
  requires transitive io.evenkeel.core;
  requires transitive io.netty.buffer;
  requires transitive io.netty.codec.http;
  requires transitive io.netty.common;
  requires transitive io.netty.handler;
  requires transitive io.netty.transport;
  requires transitive micrometer.core;
  requires transitive micrometer.observation;
  requires io.netty.codec;
  requires io.netty.codec.compression;
  requires io.netty.codec.dns;
  requires io.netty.codec.haproxy;
  requires io.netty.codec.http2;
  requires io.netty.resolver;
  requires static io.netty.tcnative.classes.openssl;
  requires io.netty.transport.classes.epoll;
  requires io.netty.transport.unix.common;
  requires jdk.management;
  requires micrometer.commons;
  requires org.slf4j;
  requires static com.aayushatharva.brotli4j;
  requires static com.google.re2j;
  requires static com.nimbusds.jose.jwt;
  // These hold only the native library. Unless a module requires them, Netty cannot find it.
  requires io.netty.transport.epoll.linux.aarch_64;
  requires io.netty.transport.epoll.linux.x86_64;

  exports io.evenkeel.netty.access;
  exports io.evenkeel.netty.connection;
  exports io.evenkeel.netty.dns;
  exports io.evenkeel.netty.health;
  exports io.evenkeel.netty.http;
  exports io.evenkeel.netty.http.exchange;
  exports io.evenkeel.netty.http.filter;
  exports io.evenkeel.netty.http.testing;
  exports io.evenkeel.netty.ingress;
  exports io.evenkeel.netty.memory;
  exports io.evenkeel.netty.metrics;
  exports io.evenkeel.netty.tcp;
  exports io.evenkeel.netty.tls;
  exports io.evenkeel.netty.transport;
}
