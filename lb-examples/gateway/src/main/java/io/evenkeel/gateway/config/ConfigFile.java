package io.evenkeel.gateway.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** Reads a configuration, opening no socket. */
public final class ConfigFile {
  /** Small enough that a file at this limit, or at {@link Yaml}'s, is read in a heap of 64 MiB. */
  static final int LARGEST = 4 * 1024 * 1024;

  private ConfigFile() {}

  public static GatewayPlan read(Path file) {
    return parse(file.toString(), text(file));
  }

  /** The name decides the format, and is what relative paths and messages refer to. */
  public static GatewayPlan parse(String name, String text) {
    return name.toLowerCase(Locale.ROOT).endsWith(".xml")
        ? GatewayPlan.of(Springsnail.parse(name, text))
        : parseYaml(name, text);
  }

  public static GatewayPlan parseYaml(String name, String text) {
    return GatewayPlan.of(Yaml.parse(name, text));
  }

  public static String text(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST + 1);
      if (bytes.length > LARGEST) {
        throw new ConfigException(file + ": the file is larger than 4 MiB");
      }
      // This reader honours a byte-order mark or an XML declaration, and otherwise reads UTF-8.
      return IOUtils.toString(XmlStreamReader.builder().setByteArray(bytes).get());
    } catch (NoSuchFileException missing) {
      throw new ConfigException(file + ": there is no such file");
    } catch (AccessDeniedException denied) {
      throw new ConfigException(file + ": permission to read it is denied");
    } catch (IOException failure) {
      throw new ConfigException(file + ": cannot read it: " + failure.getMessage());
    }
  }
}
