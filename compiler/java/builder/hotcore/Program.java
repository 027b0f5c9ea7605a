package hotcore;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.tree.MethodNode;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** What the user asks to build: which classes are the program's own, and which methods are its entries. */
final class Program {
    private static final int PUBLIC_STATIC = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;

    /** The entries that must lie within the subset. */
    final List<ResolvedJavaMethod> required;
    /** Public static methods beside a {@code main}, which nobody has asked for by name. */
    final List<ResolvedJavaMethod> optional;

    private final ClassPath path;

    /** The first of {@code elements} is the program, unless {@code names} or its manifest say otherwise. */
    Program(List<Path> elements, boolean hasSources, List<String> names) {
        path = new ClassPath(elements);
        ResourceBundleSubstitutions.Host.bundles = () -> Bundles.of(path);
        List<ResolvedJavaMethod> entries = new ArrayList<>();
        String mainClass = path.mainClassOf(elements.get(0));
        if (names.isEmpty() && mainClass != null) {
            entries.addAll(named(mainClass.trim()));
        } else if (hasSources || names.isEmpty()) {
            for (String name : path.classesOf(elements.get(0))) {
                path.own(name);
                entries.addAll(names.isEmpty() ? entriesOf(name, null) : List.of());
            }
        }
        names.forEach(name -> entries.addAll(named(name)));
        if (entries.isEmpty()) {
            throw new Refusal(path.classesOf(elements.get(0)).isEmpty() && !hasSources
                    ? elements.get(0) + " holds no class" : "the program has no public static method to run");
        }
        List<ResolvedJavaMethod> sorted = entries.stream().distinct()
                .sorted(Comparator.comparing(method -> method.format("%H.%n(%P)"))).collect(Collectors.toList());
        boolean followsMain = names.isEmpty() && sorted.stream().anyMatch(Program::isMain);
        required = sorted.stream().filter(method -> !followsMain || isMain(method)).collect(Collectors.toList());
        optional = sorted.stream().filter(method -> followsMain && !isMain(method)).collect(Collectors.toList());
    }

    private static boolean isMain(ResolvedJavaMethod method) {
        return method.format("%n(%P)").equals("main(java.lang.String[])");
    }

    /** The entries that {@code CLASS} or {@code CLASS.METHOD} stands for. */
    private List<ResolvedJavaMethod> named(String entry) {
        int dot = entry.lastIndexOf('.');
        String whole = binaryName(entry);
        String type = whole != null || dot < 0 ? whole : binaryName(entry.substring(0, dot));
        if (type == null) {
            throw new Refusal("the entry " + entry + " names no class of the program or its class path");
        }
        ownNeighboursOf(type);
        List<ResolvedJavaMethod> found = entriesOf(type, whole == null ? entry.substring(dot + 1) : null);
        if (found.isEmpty()) {
            throw new Refusal("the entry " + entry + " names no public static method" + entriesOf(type, null).stream()
                    .map(method -> method.format("\n    there is %H.%n(%p)")).sorted().collect(Collectors.joining()));
        }
        return found;
    }

    /** A nested class may be written with dots. Null if there is no such class. */
    private String binaryName(String written) {
        int dot = written.lastIndexOf('.');
        return path.originOf(written) != null ? written
                : dot < 0 ? null : binaryName(written.substring(0, dot) + '$' + written.substring(dot + 1));
    }

    /** A jar may hold libraries too, so only the entry's package and those below it count there. */
    private void ownNeighboursOf(String type) {
        Path origin = path.originOf(type);
        String prefix = type.substring(0, type.lastIndexOf('.') + 1);
        boolean isFolder = Files.isDirectory(origin);
        path.classesOf(origin).stream()
                .filter(name -> isFolder || (prefix.isEmpty() ? !name.contains(".") : name.startsWith(prefix)))
                .forEach(path::own);
    }

    /** The public static methods, less natives and the two that javac adds to each enum. */
    private List<ResolvedJavaMethod> entriesOf(String className, String methodName) {
        try {
            Class<?> type = Class.forName(className, false, path);
            List<ResolvedJavaMethod> found = new ArrayList<>();
            for (MethodNode method : ClassFiles.of(type).methods) {
                if ((method.access & (PUBLIC_STATIC | Opcodes.ACC_NATIVE | Opcodes.ACC_SYNTHETIC)) == PUBLIC_STATIC
                        && (methodName == null ? !isEnumHelper(type, method) : method.name.equals(methodName))) {
                    found.add(Hierarchy.staticMethod(type, method.name, method.desc));
                }
            }
            return found;
        } catch (ClassNotFoundException | LinkageError | SecurityException error) {
            throw new Refusal("cannot load " + className + ": " + Link.Failure.describe(error));
        }
    }

    private static boolean isEnumHelper(Class<?> type, MethodNode method) {
        String signature = method.name + method.desc;
        return type.isEnum()
                && (signature.startsWith("values()") || signature.startsWith("valueOf(Ljava/lang/String;)"));
    }
}
