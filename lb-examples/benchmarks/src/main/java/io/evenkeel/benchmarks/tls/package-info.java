/** One certificate, TLS version and cipher for all proxies. */
@NullMarked
package io.evenkeel.benchmarks.tls;

import org.jspecify.annotations.NullMarked;
