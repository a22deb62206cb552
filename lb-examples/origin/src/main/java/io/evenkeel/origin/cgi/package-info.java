/** Runs a CGI/1.1 script (RFC 3875) within limits. */
@NullMarked
package io.evenkeel.origin.cgi;

import org.jspecify.annotations.NullMarked;
