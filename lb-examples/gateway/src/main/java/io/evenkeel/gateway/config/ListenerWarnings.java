package io.evenkeel.gateway.config;

import io.evenkeel.core.upstream.Upstream;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Looks over a valid listener for what its parts do together, and is probably not meant. */
final class ListenerWarnings {
  private static final Pattern LIKE_A_PATTERN = Pattern.compile("\\*|\\\\|\\.\\+|\\||\\[|\\$$");
  private static final List<String> LOOPBACK = List.of("127.0.0.1", "localhost", "::1", "0.0.0.0");

  private ListenerWarnings() {}

  static void check(Value listener, Map<String, PoolPlan> pools) {
    Optional<Value> outerLimit = bodyLimit(listener);
    EarlierRoutes earlier = new EarlierRoutes();
    for (Value route : listener.all("routes")) {
      route.get("match").ifPresent(ListenerWarnings::checkPaths);
      bodyLimit(route).ifPresent(limit -> outerLimit.ifPresent(outer -> checkLimit(limit, outer)));
      earlier
          .hiding(route)
          .ifPresent(
              first ->
                  route.warn(
                      "this route is never used, since the one on line "
                          + first.line()
                          + " matches first; put this one before it"));
      earlier.add(route);
    }
    List<Bind> binds = Bind.allOf(listener.get("bind").orElseThrow());
    Stream.concat(Stream.of(listener), listener.all("routes").stream())
        .flatMap(owner -> owner.all("pool").stream())
        .map(name -> PoolPlan.named(name, pools))
        .distinct()
        .forEach(pool -> binds.forEach(bind -> checkLoop(bind, pool)));
  }

  private static void checkPaths(Value match) {
    for (String key : List.of("path-prefix", "path")) {
      for (Value path : match.all(key)) {
        if (LIKE_A_PATTERN.matcher(path.text()).find()) {
          path.warn(
              "'"
                  + key
                  + "' takes this literally; a 'path-prefix' needs no *, and an expression goes under 'path-regex'");
        }
      }
    }
  }

  private static Optional<Value> bodyLimit(Value owner) {
    return owner.all("filters").stream()
        .flatMap(filter -> filter.get("max-body-size").stream())
        .min(Comparator.comparingLong(Value::size));
  }

  private static void checkLimit(Value route, Value listener) {
    if (route.size() > listener.size()) {
      route.warn(
          "the listener's lower limit on line "
              + listener.place().line()
              + " holds here too; move that one to the other routes");
    }
  }

  private static void checkLoop(Bind bind, PoolPlan pool) {
    if (bind.takesAnyPort()) {
      return;
    }
    List<Upstream> itself = new ArrayList<>(List.of(Upstream.of(bind.text())));
    if (bind.address() instanceof InetSocketAddress inet) {
      List<String> names =
          switch (inet.getHostString()) {
            case "0.0.0.0", "::" -> LOOPBACK;
            case "127.0.0.1", "localhost" -> LOOPBACK.subList(0, 2);
            default -> List.of();
          };
      names.forEach(name -> itself.add(Upstream.of(name, inet.getPort())));
    }
    for (Upstream address : itself) {
      pool.upstreams
          .find(address)
          .ifPresent(
              listed ->
                  listed.warn(
                      "this is the listener on line "
                          + bind.place().line()
                          + ", which would call itself; name the application's port"));
    }
  }
}
