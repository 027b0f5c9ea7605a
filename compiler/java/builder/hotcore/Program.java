package hotcore;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** The user's own classes. No others can be loaded, so they are all that can extend one another. */
final class Program {
    private static final String SUFFIX = ".class";

    private final List<Class<?>> classes = new ArrayList<>();

    Program(Path directory) throws IOException, ClassNotFoundException {
        List<String> files;
        try (Stream<Path> walk = Files.walk(directory)) {
            files = walk.map(file -> directory.relativize(file).toString())
                    .filter(file -> file.endsWith(SUFFIX)).sorted().collect(Collectors.toList());
        }
        for (String file : files) {
            String name = file.substring(0, file.length() - SUFFIX.length()).replace(File.separatorChar, '.');
            if (name.startsWith("hotcore.")) {
                throw new Refusal(name + " is in the package hotcore, which is the build's own");
            } else if (!name.equals("module-info")) {
                classes.add(Class.forName(name, false, Program.class.getClassLoader()));
            }
        }
    }

    /** The public static methods, less natives and the two that javac adds to each enum. */
    List<ResolvedJavaMethod> entries() {
        return classes.stream()
                .flatMap(type -> Arrays.stream(Graal.META.lookupJavaType(type).getDeclaredMethods()))
                .filter(method -> method.isPublic() && method.isStatic() && !method.isNative())
                .filter(method -> !method.isSynthetic() && !isEnumHelper(method))
                .sorted(Comparator.comparing(method -> method.format("%H.%n(%P)")))
                .collect(Collectors.toList());
    }

    /** Whether the method is the program's own, and none of its classes overrides it. */
    boolean isEffectivelyFinal(ResolvedJavaMethod method) {
        Class<?> holder = Graal.mirror(method.getDeclaringClass());
        // HotSpot makes up a method that throws where a class lacks one, and a default method may override that.
        return method.isConcrete() && !method.isSynthetic() && !holder.isInterface() && classes.contains(holder)
                && classes.stream().filter(type -> type != holder && holder.isAssignableFrom(type))
                        .flatMap(type -> Arrays.stream(Graal.META.lookupJavaType(type).getDeclaredMethods()))
                        .noneMatch(other -> other.getName().equals(method.getName()));
    }

    private static boolean isEnumHelper(ResolvedJavaMethod method) {
        String signature = method.format("%n(%P)");
        return Graal.mirror(method.getDeclaringClass()).isEnum()
                && (signature.equals("values()") || signature.equals("valueOf(java.lang.String)"));
    }
}
