/** Balances the calls of OkHttp, and so of Retrofit. */
@NullMarked
package io.evenkeel.okhttp;

import org.jspecify.annotations.NullMarked;
