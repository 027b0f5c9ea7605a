package hotcore;

import java.util.Map;
import java.util.Set;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** Says which methods lie outside the subset of Java that an image can hold. */
final class Subset {
    /** The feature that a class, or each class of a package, belongs to. */
    private static final Map<String, String> FEATURES = Map.of(
            "java.lang.Thread", "threads",
            "java.lang.ThreadGroup", "threads",
            "java.lang.ThreadLocal", "threads",
            "java.util.concurrent.Executors", "threads",
            "java.lang.ClassLoader", "class loading",
            "java.lang.Class", "reflection",
            "java.lang.reflect", "reflection",
            "java.util.regex", "regular expressions",
            "java.lang.invoke", "method handles");
    /** Methods of those classes that need nothing more than the machine has. */
    private static final Set<String> PLAIN =
            Set.of("java.lang.Class.cast", "java.lang.Class.cannotCastMsg", "java.lang.reflect.Array.newInstance");
    /** The feature that a single method belongs to. */
    private static final Map<String, String> METHODS = Map.of(
            "java.lang.Class.forName", "class loading",
            "java.lang.Class.getClassLoader", "class loading",
            "java.lang.System.getSecurityManager", "system properties, environment, files or security manager",
            "java.lang.System.exit", "process to end: return or throw instead",
            "java.lang.Math.random", "source of seeds: use a Random with a seed",
            "java.lang.StrictMath.random", "source of seeds: use a Random with a seed");

    private Subset() {}

    /** Why a call of this method is refused, or null if it is not. */
    static String objection(ResolvedJavaMethod method) {
        String name = method.format("%H.%n");
        if (!Graal.isJdk(method) || Bindings.isSupplied(method) || PLAIN.contains(name)) {
            return null;
        }
        Class<?> holder = Graal.mirror(method.getDeclaringClass());
        String feature = METHODS.getOrDefault(name,
                FEATURES.getOrDefault(holder.getName(), FEATURES.get(holder.getPackageName())));
        if (feature != null) {
            return name + " is outside the subset, which has no " + feature;
        }
        return method.isNative() ? name + " is a native method of the JDK with no binding" : null;
    }
}
