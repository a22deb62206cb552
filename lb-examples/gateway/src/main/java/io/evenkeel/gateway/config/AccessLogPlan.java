package io.evenkeel.gateway.config;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.evenkeel.gateway.log.AccessFormat;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.jspecify.annotations.Nullable;

/** Where the access log goes: a file, or standard output if there is none. */
public record AccessLogPlan(@Nullable Path file, AccessFormat format, Place place) {
  static AccessLogPlan of(Value value) {
    if (!(value instanceof Value.Mapping)) {
      return of(value, AccessFormat.USUAL);
    }
    Section log = value.section("file", "format", "fields");
    if (log.optional("format")
        .map(word -> word.oneOf("format", List.of("json", "combined")).equals("combined"))
        .orElse(false)) {
      log.forbid("applies only to the json format", "fields");
      return of(log.required("file"), AccessFormat.COMBINED);
    }
    return of(
        log.required("file"),
        log.has("fields")
            ? AccessFormat.json(log.each("fields", AccessLogPlan::field))
            : AccessFormat.USUAL);
  }

  private static String field(Value name) {
    String text = name.text();
    if (!AccessFormat.FIELDS.contains(text) && !text.matches("header\\.[\\w.-]+")) {
      throw name.error(
          Place.quoted(text)
              + " is none of "
              + AccessFormat.FIELDS
              + " or header.NAME; each line has its time");
    }
    return text;
  }

  private static AccessLogPlan of(Value value, AccessFormat format) {
    String target = value.textOtherThanFlag("a file or \"-\" (for no log, leave the key out)");
    if (target.matches("(?i)std(out|err)|console")) {
      value.warn(
          "this writes to a file named "
              + Place.quoted(target)
              + "; for standard output write \"-\"");
    }
    return new AccessLogPlan(target.equals("-") ? null : value.path(), format, value.place());
  }

  /** Opens it for appending. Closing the result leaves standard output open. */
  public OutputStream open() throws IOException {
    if (file == null) {
      return CloseShieldOutputStream.wrap(new FileOutputStream(FileDescriptor.out));
    }
    try {
      return Channels.newOutputStream(
          Files.newByteChannel(file, Set.of(CREATE, APPEND), forOwnerOnly(file)));
    } catch (NoSuchFileException missing) {
      throw new IOException(file + ": No such file or directory", missing);
    } catch (AccessDeniedException denied) {
      throw new IOException(file + ": Permission denied", denied);
    }
  }

  /** The log holds queries, and so at times secrets. A file that exists keeps its permissions. */
  private static FileAttribute<?>[] forOwnerOnly(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
        }
        : new FileAttribute<?>[0];
  }

  @Override
  public String toString() {
    return (file == null ? "standard output" : file.toString())
        + (format.equals(AccessFormat.USUAL) ? "" : ", " + format);
  }
}
