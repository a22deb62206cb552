package io.evenkeel.gateway.log;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import org.slf4j.LoggerFactory;

/** Writes the process log by its pattern, or as JSON lines. */
public final class ProcessLogEncoder extends PatternLayoutEncoder {
  /** A property of the context, which is where the logging of a process keeps its state. */
  private static final String JSON = "evenkeel.json";

  public static void useJson(boolean json) {
    ((LoggerContext) LoggerFactory.getILoggerFactory()).putProperty(JSON, Boolean.toString(json));
  }

  @Override
  public byte[] encode(ILoggingEvent event) {
    if (!Boolean.parseBoolean(event.getLoggerContextVO().getPropertyMap().get(JSON))) {
      return super.encode(event);
    }
    return JsonLine.of(
        event.getTimeStamp(),
        json -> {
          json.writeStringProperty("level", event.getLevel().toString())
              .writeStringProperty("logger", event.getLoggerName())
              .writeStringProperty("message", event.getFormattedMessage());
          if (event.getThrowableProxy() != null) {
            json.writeStringProperty(
                "exception", ThrowableProxyUtil.asString(event.getThrowableProxy()));
          }
        });
  }
}
