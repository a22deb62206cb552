package io.evenkeel.gateway.admin;

import io.evenkeel.core.pool.UpstreamPool;
import io.evenkeel.core.upstream.Member;
import io.evenkeel.core.upstream.MemberState;
import java.io.ByteArrayOutputStream;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** The body of {@code /status}. */
final class StatusJson {
  private static final JsonFactory JSON = new JsonFactory();

  private StatusJson() {}

  static byte[] of(List<UpstreamPool> pools) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), bytes)) {
      json.writeStartObject().writeObjectPropertyStart("pools");
      for (UpstreamPool pool : pools) {
        json.writeObjectPropertyStart(pool.name()).writeArrayPropertyStart("upstreams");
        pool.members().forEach(member -> write(member, json));
        json.writeEndArray().writeEndObject();
      }
      json.writeEndObject().writeEndObject().writeRaw('\n');
    }
    return bytes.toByteArray();
  }

  private static void write(Member member, JsonGenerator json) {
    MemberState state = member.state();
    json.writeStartObject()
        .writeStringProperty("address", member.upstream().authority())
        .writeBooleanProperty("available", state == MemberState.AVAILABLE)
        .writeNumberProperty("inFlight", member.inFlight())
        .writeNumberProperty("weight", member.upstream().weight())
        .writeStringProperty("state", state.toString())
        .writeStringProperty("reason", member.reason())
        .writeEndObject();
  }
}
