package io.evenkeel.gateway.admin;

import io.evenkeel.core.pool.MemberSnapshot;
import io.evenkeel.core.pool.PoolLoad;
import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.MemberState;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** The body of {@code /status}. */
public final class StatusJson {
  private static final JsonFactory JSON = new JsonFactory();

  private StatusJson() {}

  public static byte[] of(List<UpstreamPool> pools, Map<String, Object> more) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), bytes)) {
      json.writeStartObject().writeObjectPropertyStart("pools");
      for (UpstreamPool pool : pools) {
        json.writeObjectPropertyStart(pool.name()).writeArrayPropertyStart("upstreams");
        pool.explain().forEach(member -> write(member, json));
        json.writeEndArray();
        write(pool.explainLoad(), json);
        json.writeEndObject();
      }
      json.writeEndObject();
      more.forEach((name, part) -> JsonTree.write(part, json.writeName(name)));
      json.writeEndObject().writeRaw('\n');
    }
    return bytes.toByteArray();
  }

  private static void write(PoolLoad load, JsonGenerator json) {
    load.limit().ifPresent(limit -> json.writeNumberProperty("limit", limit));
    json.writeNumberProperty("unanswered", load.unanswered())
        .writeNumberProperty("queued", load.queued())
        .writeNumberProperty("shed", load.shed())
        .writeNumberProperty("hedgesSent", load.hedgesSent())
        .writeNumberProperty("hedgesWon", load.hedgesWon());
    load.hedgeDelay()
        .ifPresent(delay -> json.writeNumberProperty("hedgeDelayMs", delay.toNanos() / 1e6));
  }

  private static void write(MemberSnapshot member, JsonGenerator json) {
    MemberState state = member.state();
    json.writeStartObject()
        .writeStringProperty("address", member.upstream().authority())
        .writeBooleanProperty("available", state == MemberState.AVAILABLE)
        .writeNumberProperty("inFlight", member.inFlight())
        .writeNumberProperty("weight", member.upstream().weight())
        .writeNumberProperty("effectiveWeight", member.effectiveWeight())
        .writeNumberProperty("requests", member.completed())
        .writeNumberProperty("errors", member.faults())
        .writeBooleanProperty("usable", member.isUsable())
        .writeStringProperty("state", state.toString())
        .writeStringProperty(
            "reason",
            member.explanation()
                + member
                    .nextTrial()
                    .filter(wait -> !wait.isZero())
                    .map(wait -> ", and next tried in " + (wait.toSeconds() + 1) + " s")
                    .orElse(""));
    member
        .responseTime()
        .ifPresent(latency -> json.writeNumberProperty("latencyMs", latency.toNanos() / 1e6));
    if (!member.concerns().isEmpty()) {
      json.writeArrayPropertyStart("concerns");
      member.concerns().forEach(json::writeString);
      json.writeEndArray();
    }
    json.writeEndObject();
  }
}
