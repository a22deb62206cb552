package io.evenkeel.netty.metrics;

import static io.evenkeel.netty.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.core.upstream.Upstream;
import io.evenkeel.netty.http.HttpProxy;
import io.evenkeel.netty.testing.Origin;
import io.evenkeel.netty.testing.Rig;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TracingTest {
  private static final String PARENT = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
  private static final String CHILD = "00-0af7651916cd43dd8448eb211c80319c-00f067aa0ba902b7-01";

  @RegisterExtension final Rig rig = new Rig();
  private final Origin origin = rig.origin().answering("hi");
  private final ObservationRegistry registry = ObservationRegistry.create();
  private final List<Observation.Context> stopped = new CopyOnWriteArrayList<>();

  private void ask(Upstream upstream) {
    HttpProxy proxy =
        rig.own(
            HttpProxy.builder().filter(Tracing.filter(registry)).pool(rig.pool(upstream)).build());
    rig.connect(rig.serve(proxy.initializer())).ask("GET /a?secret", "traceparent: " + PARENT);
  }

  @Test
  void withoutATracerTheClientsTraceparentPassesUnchanged() {
    ask(origin.upstream());
    assertThat(origin.requests.get(0).all("traceparent")).containsExactly(PARENT);
  }

  @Test
  void aTracerReadsTheClientsContextAndWritesItsOwn() {
    registry.observationConfig().observationHandler(new Tracer());
    ask(origin.upstream());
    assertThat(origin.requests.get(0).all("traceparent")).containsExactly(CHILD);
    eventually(() -> assertThat(stopped).hasSize(2));
    assertThat(stopped)
        .extracting(Observation.Context::getName)
        .containsExactly("evenkeel.http.client", "evenkeel.http.server");
    Observation.Context server = stopped.get(1);
    assertThat(stopped.get(0).getParentObservation().getContextView()).isSameAs(server);
    assertThat(server.<String>get("extracted")).isEqualTo(PARENT);
    assertThat(server.getLowCardinalityKeyValue("route").getValue()).isEqualTo("test");
    assertThat(server.getHighCardinalityKeyValue("url.path").getValue()).isEqualTo("/a");
    assertThat(server.getError()).isNull();
  }

  @Test
  void aFailureMarksBothObservations() {
    registry.observationConfig().observationHandler(new Tracer());
    ask(rig.refusing());
    eventually(() -> assertThat(stopped).hasSize(2));
    assertThat(stopped)
        .extracting(context -> context.getError().getMessage())
        .containsExactly("connect_refused", "connect_refused");
  }

  /** Uses the contexts as a tracer's propagating handlers do. */
  private final class Tracer implements ObservationHandler<Observation.Context> {
    @Override
    public boolean supportsContext(Observation.Context context) {
      return true;
    }

    @Override
    public void onStart(Observation.Context context) {
      if (context instanceof ReceiverContext<?> receiver) {
        extract(receiver);
      } else {
        inject((SenderContext<?>) context);
      }
    }

    private <C> void extract(ReceiverContext<C> context) {
      context.put("extracted", context.getGetter().get(context.getCarrier(), "traceparent"));
    }

    private <C> void inject(SenderContext<C> context) {
      context.getSetter().set(context.getCarrier(), "traceparent", CHILD);
    }

    @Override
    public void onStop(Observation.Context context) {
      stopped.add(context);
    }
  }
}
