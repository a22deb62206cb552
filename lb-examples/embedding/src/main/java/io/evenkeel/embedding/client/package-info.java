/** Client-side balancing of the JDK's HTTP client, with lb-core alone. */
@NullMarked
package io.evenkeel.embedding.client;

import org.jspecify.annotations.NullMarked;
