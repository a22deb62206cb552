package io.evenkeel.netty;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Doclint checks what Javadoc says. This checks that both published modules have it. */
class PublicApiTest {
  private static final Pattern THREADS =
      Pattern.compile("(?i)thread|immutable|loop|lock|scheduler");

  private final List<String> undocumented = new ArrayList<>();
  private final List<String> silentOnThreads = new ArrayList<>();
  private int members;

  @ParameterizedTest
  @ValueSource(strings = {"lb-core", "lb-netty"})
  void everyPublicMemberIsDocumentedAndEveryTypeSaysWhichThreadMayUseIt(String module)
      throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8);
        Stream<Path> all = Files.walk(Path.of("..", module, "src/main/java/io"))) {
      List<Path> exported =
          all.filter(it -> it.toString().endsWith(".java") && !it.toString().contains("internal"))
              .toList();
      JavacTask task =
          (JavacTask)
              compiler.getTask(
                  null, files, null, null, null, files.getJavaFileObjectsFromPaths(exported));
      for (CompilationUnitTree unit : task.parse()) {
        for (Tree type : unit.getTypeDecls()) {
          if (type instanceof ClassTree top && isPublic(top.getModifiers())) {
            String text =
                read(
                    Trees.instance(task),
                    new TreePath(new TreePath(unit), top),
                    top.getSimpleName().toString());
            if (!THREADS.matcher(text).find()) {
              silentOnThreads.add(top.getSimpleName().toString());
            }
          }
        }
      }
    }
    assertThat(members).isGreaterThan(100);
    assertThat(undocumented).isEmpty();
    assertThat(silentOnThreads).isEmpty();
  }

  /** Returns the comments of a declaration and of the public ones within it. */
  private String read(Trees trees, TreePath path, String name) {
    members++;
    String comment = trees.getDocComment(path);
    if (comment == null) {
      undocumented.add(name);
    }
    StringBuilder text = new StringBuilder(String.valueOf(comment));
    if (path.getLeaf() instanceof ClassTree type) {
      for (Tree member : type.getMembers()) {
        ModifiersTree modifiers = modifiersOf(member);
        boolean visible =
            modifiers != null
                && (type.getKind() == Tree.Kind.INTERFACE
                    ? !modifiers.getFlags().contains(Modifier.PRIVATE)
                    : isPublic(modifiers));
        if (visible && !modifiers.getAnnotations().toString().contains("@Override")) {
          String inner =
              read(
                  trees,
                  new TreePath(path, member),
                  name + ": " + member.toString().strip().lines().findFirst().orElseThrow());
          text.append(member instanceof ClassTree ? "" : inner);
        }
      }
    }
    return text.toString();
  }

  private static ModifiersTree modifiersOf(Tree member) {
    if (member instanceof MethodTree method) {
      return method.getModifiers();
    }
    if (member instanceof VariableTree field) {
      return field.getModifiers();
    }
    return member instanceof ClassTree type ? type.getModifiers() : null;
  }

  private static boolean isPublic(ModifiersTree modifiers) {
    return modifiers.getFlags().contains(Modifier.PUBLIC);
  }
}
