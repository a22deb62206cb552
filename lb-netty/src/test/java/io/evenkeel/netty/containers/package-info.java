/** The proxy before real servers in containers. These tests are skipped without Docker. */
@NullMarked
package io.evenkeel.netty.containers;

import org.jspecify.annotations.NullMarked;
