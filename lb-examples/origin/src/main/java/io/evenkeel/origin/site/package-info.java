/** Maps a request to a file or a script under the root. */
@NullMarked
package io.evenkeel.origin.site;

import org.jspecify.annotations.NullMarked;
