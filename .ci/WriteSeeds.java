import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes the {@code seeds()} of a fuzz test into a folder, one byte for each char. */
class WriteSeeds {
  public static void main(String[] classAndFolder) throws Exception {
    Method seeds = Class.forName(classAndFolder[0]).getDeclaredMethod("seeds");
    seeds.setAccessible(true);
    int count = 0;
    for (Object seed : (List<?>) seeds.invoke(null)) {
      Path file = Path.of(classAndFolder[1], "seed-" + count++);
      Files.writeString(file, seed.toString(), StandardCharsets.ISO_8859_1);
    }
  }
}
