package io.evenkeel.netty.http;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.netty.internal.message.PathSegments;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RouteIndexTest {
  private static final List<String> HOSTS =
      List.of("a.test", "b.a.test", "c.b.a.test", "test", "other");

  @Test
  void findsWhatReadingTheRoutesInOrderWould() {
    Random random = new Random(7);
    for (int round = 0; round < 300; round++) {
      List<Route> routes = Stream.generate(() -> route(random)).limit(random.nextInt(30)).toList();
      RouteIndex index = new RouteIndex(routes);
      for (String host : Stream.concat(HOSTS.stream(), Stream.of("", ".test")).toList()) {
        List<String> path = random.nextInt(5) == 0 ? null : PathSegments.of(path(random));
        List<Integer> found = new ArrayList<>();
        for (int at = -1; (at = index.first(at + 1, host, path)) != RouteIndex.NONE; ) {
          found.add(at);
        }
        assertThat(found)
            .isEqualTo(
                IntStream.range(0, routes.size())
                    .filter(at -> matches(routes.get(at), host, path))
                    .boxed()
                    .toList());
      }
    }
  }

  private static boolean matches(Route route, String host, List<String> path) {
    return (route.hosts.isEmpty() || route.hosts.stream().anyMatch(it -> it.matches(host)))
        && (path == null
            || route.paths.isEmpty()
            || route.paths.indexed.stream().anyMatch(it -> it.match(path, false) != null));
  }

  private static Route route(Random random) {
    Route.Builder route = Route.builder();
    for (int left = random.nextInt(3); left > 0; left--) {
      route.host((random.nextBoolean() ? "*." : "") + HOSTS.get(random.nextInt(HOSTS.size())));
    }
    for (int left = random.nextInt(3); left > 0; left--) {
      AtomicInteger count = new AtomicInteger();
      String template =
          Pattern.compile("s0")
              .matcher(path(random))
              .replaceAll(
                  any -> random.nextBoolean() ? "s0" : "{v" + count.incrementAndGet() + "}");
      if (random.nextBoolean()) {
        route.pathPrefix(template);
      } else {
        route.path(template);
      }
    }
    return route.build();
  }

  private static String path(Random random) {
    return random
        .ints(random.nextInt(4), 0, 2)
        .mapToObj(n -> "s" + n)
        .collect(joining("/", "/", ""));
  }
}
