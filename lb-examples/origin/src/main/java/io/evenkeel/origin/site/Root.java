package io.evenkeel.origin.site;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;

import io.evenkeel.origin.http.Refusal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Set;

/** The served folder. Every name is looked up here, and none leads outside. */
final class Root {
  /** Something inside the root, by a path without links, and the segments that were left over. */
  record Entry(Path path, BasicFileAttributes attributes, List<String> rest) {}

  private final Entry top;

  Root(Path folder) throws IOException {
    Path real = folder.toRealPath();
    top = new Entry(real, attributesOf(real), List.of());
  }

  Path path() {
    return top.path();
  }

  /** Follows the segments as far as they name folders. */
  Entry find(List<String> segments) throws IOException, Refusal {
    Entry entry = top;
    int used = 0;
    while (used < segments.size() && entry.attributes().isDirectory()) {
      entry = child(entry, segments.get(used++));
    }
    return new Entry(entry.path(), entry.attributes(), segments.subList(used, segments.size()));
  }

  /** Each link is judged as it is met, so an answer never tells what exists beyond one. */
  Entry child(Entry folder, String name) throws IOException, Refusal {
    Path path;
    BasicFileAttributes attributes;
    try {
      path = folder.path().resolve(name);
      attributes = attributesOf(path);
    } catch (AccessDeniedException denied) {
      throw denied;
    } catch (InvalidPathException | FileSystemException noSuchName) {
      // Also a name that is too long, or that the locale cannot spell.
      throw new NoSuchFileException(name);
    }
    if (attributes.isSymbolicLink()) {
      try {
        path = path.toRealPath();
      } catch (IOException brokenOrLooping) {
        throw leavesRoot();
      }
      attributes = attributesOf(path);
    }
    if (!path.startsWith(top.path())) {
      throw leavesRoot();
    }
    return new Entry(path, attributes, List.of());
  }

  /** Follows no link, so one that was swapped in since the look-up fails the call. */
  FileChannel open(Entry file) throws IOException {
    if (!top.path().equals(file.path().getParent())) {
      try (DirectoryStream<Path> folder = Files.newDirectoryStream(top.path())) {
        if (folder instanceof SecureDirectoryStream<Path> secure) {
          return open(secure, top.path().relativize(file.path()));
        }
      }
    }
    return FileChannel.open(file.path(), READ, NOFOLLOW_LINKS);
  }

  private static FileChannel open(SecureDirectoryStream<Path> folder, Path rest)
      throws IOException {
    if (rest.getNameCount() == 1) {
      return (FileChannel) folder.newByteChannel(rest, Set.of(READ, NOFOLLOW_LINKS));
    }
    try (SecureDirectoryStream<Path> next =
        folder.newDirectoryStream(rest.getName(0), NOFOLLOW_LINKS)) {
      return open(next, rest.subpath(1, rest.getNameCount()));
    }
  }

  private static BasicFileAttributes attributesOf(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
  }

  private static Refusal leavesRoot() {
    return new Refusal(403, "A link leads to nothing inside the root.");
  }
}
