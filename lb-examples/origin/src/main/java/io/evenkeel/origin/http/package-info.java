/**
 * HTTP/1 messages and their syntax (RFC 9112). Nothing here touches a socket or starts a thread.
 */
@NullMarked
package io.evenkeel.origin.http;

import org.jspecify.annotations.NullMarked;
