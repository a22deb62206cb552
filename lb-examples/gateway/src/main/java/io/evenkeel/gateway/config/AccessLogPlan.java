package io.evenkeel.gateway.config;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.jspecify.annotations.Nullable;

/** Where the access log goes: a file, or standard output if there is none. */
public record AccessLogPlan(@Nullable Path file, Place place) {
  static AccessLogPlan of(Value value) {
    String target = value.textOtherThanFlag("a file or \"-\" (for no log, leave the key out)");
    return new AccessLogPlan(target.equals("-") ? null : value.path(), value.place());
  }

  /** Opens it for appending. Closing the result leaves standard output open. */
  public OutputStream open() throws IOException {
    return file == null
        ? CloseShieldOutputStream.wrap(new FileOutputStream(FileDescriptor.out))
        : new FileOutputStream(file.toFile(), true);
  }

  @Override
  public String toString() {
    return file == null ? "standard output" : file.toString();
  }
}
