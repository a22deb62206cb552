package io.evenkeel.benchmarks.soak.origin;

/** What a client wants of an origin. It travels as the request's path. */
public record Order(long id, int upload, int download, Framing framing, Ending ending) {
  /** How the response shows where it ends. */
  public enum Framing {
    LENGTH,
    CHUNKED,
    CLOSE
  }

  /** Whether the origin sends the whole response, or breaks off half-way. */
  public enum Ending {
    WHOLE,
    RESET,
    CLOSE
  }

  static Order parse(String path) {
    String[] parts = path.split("/", -1);
    return new Order(
        Long.parseLong(parts[1]),
        Integer.parseInt(parts[2]),
        Integer.parseInt(parts[3]),
        Framing.valueOf(parts[4]),
        Ending.valueOf(parts[5]));
  }

  public String path() {
    return "/" + id + "/" + upload + "/" + download + "/" + framing + "/" + ending;
  }

  public Body uploadBody() {
    return new Body(~id, upload);
  }

  BodyCheck uploadCheck() {
    return new BodyCheck(~id, upload);
  }

  public Body downloadBody() {
    return new Body(id, download);
  }

  public BodyCheck downloadCheck() {
    return new BodyCheck(id, download);
  }
}
