package io.evenkeel.origin.cgi;

import java.nio.file.Path;
import java.util.List;

/** A script that a request named, with the segments that followed its name and the site's root. */
public record Script(Path file, List<String> extraPath, Path root) {}
