package io.evenkeel.netty.internal.message;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A template or a regular expression for paths. Immutable. */
public interface PathMatcher {
  /**
   * Returns null unless the path matches.
   *
   * @param segments as from {@link PathSegments#of}
   */
  @Nullable PathVariables match(List<String> segments, boolean endsWithSlash);

  /** The names of the variables. */
  Set<String> names();
}
