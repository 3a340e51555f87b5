import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles SOURCE and any OTHERS into OUT whatever their classes are called, and writes the class to run to OUT/main-class. */
final class Build {
    private Build() {}

    public static void main(String[] args) throws IOException {
        Path source = Path.of(args[0]);
        Path out = Path.of(args[1]);
        List<String> options =
                List.of("-d", out.toString(), "-sourcepath", source.getParent().toString(), "-nowarn", "-proc:none");
        List<JavaFileObject> units = new ArrayList<>(List.of(anyName(source)));
        for (String other : Arrays.copyOfRange(args, 2, args.length)) {
            units.add(anyName(Path.of(other)));
        }
        if (!ToolProvider.getSystemJavaCompiler().getTask(null, null, null, options, null, units).call()) {
            System.exit(1);
        }
        Optional<String> main = findMain(out);
        if (main.isEmpty()) {
            System.err.println("error: no class has a main method");
            System.exit(1);
        }
        Files.writeString(out.resolve("main-class"), main.get());
    }

    private static JavaFileObject anyName(Path file) throws IOException {
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replaceFirst("^\uFEFF", "");
        return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }

            @Override
            public boolean isNameCompatible(String simpleName, JavaFileObject.Kind kind) {
                return !simpleName.endsWith("-info");
            }
        };
    }

    /** Among several classes with a main method: a top-level one, a public one, then Main. */
    private static Optional<String> findMain(Path out) throws IOException {
        try (Stream<Path> files = Files.walk(out);
                URLClassLoader loader = new URLClassLoader(new URL[] {out.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
            return files.map(file -> out.relativize(file).toString())
                    .filter(name -> name.endsWith(".class"))
                    .map(name -> name.substring(0, name.length() - ".class".length()).replace('/', '.'))
                    .flatMap(name -> withMain(name, loader).stream())
                    .min(Comparator.comparing((Class<?> found) -> found.getName().contains("$"))
                            .thenComparing(found -> !Modifier.isPublic(found.getModifiers()))
                            .thenComparing(found -> !found.getSimpleName().equals("Main"))
                            .thenComparing(Class::getName))
                    .map(Class::getName);
        }
    }

    private static Optional<Class<?>> withMain(String name, ClassLoader loader) {
        try {
            Class<?> found = Class.forName(name, false, loader);
            return Arrays.stream(found.getDeclaredMethods()).anyMatch(Build::isMain) ? Optional.of(found) : Optional.empty();
        } catch (ClassNotFoundException | LinkageError | SecurityException unloadable) {
            return Optional.empty();
        }
    }

    /** From Java 25 a main method needs neither `static` nor arguments. */
    private static boolean isMain(Method method) {
        boolean takesArguments = Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class});
        boolean isClassic = takesArguments && Modifier.isStatic(method.getModifiers());
        boolean isModern = Runtime.version().feature() >= 25 && (takesArguments || method.getParameterCount() == 0);
        return method.getName().equals("main") && (isClassic || isModern);
    }
}
