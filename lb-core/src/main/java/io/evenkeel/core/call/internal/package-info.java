/**
 * The part of the retry policy that plain clients and the proxies share. This package is not API.
 */
@NullMarked
package io.evenkeel.core.call.internal;

import org.jspecify.annotations.NullMarked;
