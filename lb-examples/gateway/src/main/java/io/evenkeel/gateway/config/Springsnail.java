package io.evenkeel.gateway.config;

import io.evenkeel.core.upstream.Upstream;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.lang3.StringUtils;

/** Reads a springsnail file into the values that its YAML equivalent would have. */
final class Springsnail {
  private static final String POOL = "springsnail";
  private static final String STRAY_END_TAG = "this end tag closes nothing";
  private static final List<String> TOP_TAGS = List.of("listen_ip", "listen_port", "logical_host");
  private static final List<String> HOST_TAGS = List.of("name", "port", "conns");
  private static final Pattern LISTEN = Pattern.compile("(?i)listen[\\s\\h]+(\\S+)");

  /** A host that is listed again counts again, as it got another process in springsnail. */
  private record Host(Place place, int weight, int conns) {}

  private final Source file;
  private final XMLStreamReader xml;
  private final List<Value> binds = new ArrayList<>();
  private final Map<String, Value> listenTags = new HashMap<>();
  private final Map<Upstream, Host> hosts = new LinkedHashMap<>();

  private Springsnail(Source file, XMLStreamReader xml) {
    this.file = file;
    this.xml = xml;
  }

  static Value parse(String name, String text) {
    Source file = new Source(name);
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory.IS_COALESCING, true);
    try {
      XMLStreamReader xml =
          factory.createXMLStreamReader(new StringReader(SpringsnailText.toXml(file, text)));
      xml.nextTag();
      Springsnail reader = new Springsnail(file, xml);
      reader.readTop(true);
      reader.requireEnd();
      return reader.configuration();
    } catch (XMLStreamException malformed) {
      int line = malformed.getLocation() == null ? 1 : malformed.getLocation().getLineNumber();
      String cause = String.valueOf(malformed.getMessage()).replaceFirst("(?s)^.*Message: ", "");
      throw file.at(line).error(cause.contains(SpringsnailText.ROOT) ? STRAY_END_TAG : cause);
    }
  }

  /** Reads up to the end of the current element. One outer element of any name may hold it all. */
  private void readTop(boolean outermost) throws XMLStreamException {
    while (xml.next() != XMLStreamConstants.END_ELEMENT) {
      if (xml.isCharacters()) {
        readListenLines();
      } else if (tag().equals("logical_host")) {
        readHost();
      } else if (TOP_TAGS.contains(tag())) {
        readValueInto(listenTags);
      } else if (outermost && hosts.isEmpty() && binds.isEmpty() && listenTags.isEmpty()) {
        readTop(false);
      } else {
        throw here().error(Suggestions.unknown("tag", tag(), TOP_TAGS));
      }
    }
  }

  /** The file itself may have closed the root that was put around it, and would lose its rest. */
  private void requireEnd() {
    Place end = here();
    try {
      xml.next();
    } catch (XMLStreamException moreFollows) {
      throw end.error(STRAY_END_TAG);
    }
  }

  private void readListenLines() {
    String text = xml.getText();
    int line = here().line() - StringUtils.countMatches(text, '\n');
    for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); line++) {
      String content = trim(lines.next());
      Matcher listen = LISTEN.matcher(content);
      Place place = file.at(line);
      if (listen.matches()) {
        binds.add(new Value.Scalar(place, listen.group(1)));
      } else if (!content.isEmpty()) {
        throw place.error("expected 'Listen ADDRESS:PORT' or a tag, not " + Place.quoted(content));
      }
    }
  }

  private void readHost() throws XMLStreamException {
    Place place = here();
    Map<String, Value> tags = new HashMap<>();
    while (xml.next() != XMLStreamConstants.END_ELEMENT) {
      if (xml.isCharacters()) {
        if (!trim(xml.getText()).isEmpty()) {
          throw place.error(
              "this <logical_host> has stray text: " + Place.quoted(trim(xml.getText())));
        }
      } else if (HOST_TAGS.contains(tag())) {
        readValueInto(tags);
      } else if (tag().equals("logical_host")) {
        throw place.error("this <logical_host> is never closed");
      } else {
        throw here().error(Suggestions.unknown("tag", tag(), HOST_TAGS));
      }
    }
    Value name = required(tags, "name", place);
    Value port = required(tags, "port", place);
    Value conns = tags.getOrDefault("conns", new Value.Scalar(place, "0"));
    port.blame(() -> Upstream.of("localhost", port.integer()));

    hosts.merge(
        name.blame(() -> Upstream.of(name.text(), port.integer())),
        new Host(place, 1, UpstreamList.warmCount(conns)),
        (first, again) -> new Host(first.place, first.weight + 1, first.conns + again.conns));
  }

  private void readValueInto(Map<String, Value> tags) throws XMLStreamException {
    Place place = here();
    String tag = tag();
    StringBuilder text = new StringBuilder();
    while (xml.next() != XMLStreamConstants.END_ELEMENT) {
      if (xml.isStartElement()) {
        throw place.error("this <" + tag + "> is never closed");
      }
      text.append(xml.getText());
    }
    Value earlier = tags.put(tag, new Value.Scalar(place, trim(text.toString())));
    if (earlier != null) {
      throw place.error("<" + tag + "> is already set on line " + earlier.place().line());
    }
  }

  private Value configuration() {
    Place top = file.at(1);
    if (!listenTags.isEmpty()) {
      Place place = listenTags.values().iterator().next().place();
      String ip = required(listenTags, "listen_ip", place).text();
      Value port = required(listenTags, "listen_port", place);
      String host = ip.contains(":") && !ip.startsWith("[") ? "[" + ip + "]" : ip;
      binds.add(new Value.Scalar(port.place(), host + ":" + port.integer()));
    }
    if (binds.isEmpty()) {
      throw top.error("there is no 'Listen ADDRESS:PORT' line, nor <listen_ip> and <listen_port>");
    }
    if (hosts.isEmpty()) {
      throw top.error("there is no <logical_host>");
    }
    List<Value> listeners = new ArrayList<>();
    for (Value bind : binds) {
      listeners.add(mapping(bind.place(), "bind", bind, "protocol", "tcp", "pool", POOL));
    }
    List<Value> upstreams = new ArrayList<>();
    hosts.forEach(
        (address, host) ->
            upstreams.add(
                mapping(
                    host.place,
                    "address",
                    address,
                    "weight",
                    host.weight,
                    "warm-connections",
                    host.conns)));
    Value pool = mapping(top, "upstreams", new Value.Sequence(top, upstreams));
    return mapping(
        top, "listeners", new Value.Sequence(top, listeners), "pools", mapping(top, POOL, pool));
  }

  private static Value mapping(Place place, Object... keysAndValues) {
    Map<String, Value.Field> fields = new LinkedHashMap<>();
    for (int at = 0; at < keysAndValues.length; at += 2) {
      String key = keysAndValues[at].toString();
      Object given = keysAndValues[at + 1];
      Value value = given instanceof Value it ? it : new Value.Scalar(place, given.toString());
      fields.put(key, new Value.Field(place, key, value));
    }
    return new Value.Mapping(place, fields);
  }

  private static Value required(Map<String, Value> tags, String tag, Place place) {
    Value value = tags.get(tag);
    if (value == null) {
      throw place.error("<" + tag + "> is missing");
    }
    return value;
  }

  /** Text pasted from a web page is often indented with no-break spaces. */
  private static String trim(String text) {
    return text.replace('\u00A0', ' ').strip();
  }

  private String tag() {
    return xml.getLocalName().toLowerCase(Locale.ROOT);
  }

  private Place here() {
    return file.at(xml.getLocation().getLineNumber());
  }
}
