package io.evenkeel.origin.site;

import java.net.URLConnection;
import java.util.Locale;

/** The media type of a file, by its name. */
final class ContentTypes {
  private ContentTypes() {}

  static String of(String name) {
    String extension = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    // The JDK's table lacks some of the web's types, and differs between releases.
    String type =
        switch (name.contains(".") ? extension : "") {
          case "html", "htm" -> "text/html";
          case "css" -> "text/css";
          case "js", "mjs" -> "text/javascript";
          case "txt" -> "text/plain";
          case "json", "wasm", "pdf" -> "application/" + extension;
          case "png", "gif", "webp", "avif" -> "image/" + extension;
          case "svg" -> "image/svg+xml";
          case "ico" -> "image/vnd.microsoft.icon";
          case "woff", "woff2" -> "font/" + extension;
          case "" -> null;
          default -> URLConnection.guessContentTypeFromName("file." + extension);
        };
    if (type == null) {
      return "application/octet-stream";
    }
    return type.startsWith("text/") ? type + "; charset=utf-8" : type;
  }
}
