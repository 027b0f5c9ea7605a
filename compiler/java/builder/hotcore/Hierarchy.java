package hotcore;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/** Linking classes and finding their methods. Nothing here initialises a class. */
final class Hierarchy {
    private static final Map<List<Object>, ResolvedJavaMethod> TARGETS = new HashMap<>();
    private static final Map<ResolvedJavaMethod, Boolean> FINALITY = new HashMap<>();
    private static final Map<String, Set<String>> METHOD_NAMES = new HashMap<>();

    private Hierarchy() {}

    /** Verifies and links a class, as JVMCI needs before it shows any code. */
    static ResolvedJavaType link(Class<?> type) {
        ResolvedJavaType resolved = Graal.type(type);
        if (!resolved.isLinked()) {
            try {
                type.getConstructors();
            } catch (LinkageError error) {
                // Reflection goes on to load the parameters' classes, which a JVM would not miss.
                if (!resolved.isLinked()) {
                    throw error;
                }
            }
        }
        return resolved;
    }

    /** Unlike reflection, this does not need the classes that the holder's other methods name. */
    static ResolvedJavaMethod staticMethod(Class<?> holder, String name, String descriptor) {
        link(holder);
        MethodHandle handle = HostInvoke.handle(holder, MethodHandleInfo.REF_invokeStatic, holder, name,
                HostInvoke.methodType(descriptor, holder));
        return Graal.methodOf(handle);
    }

    /** What a virtual call of {@code method} runs on an object of exactly this class. */
    static ResolvedJavaMethod target(Class<?> receiver, ResolvedJavaMethod method) {
        List<Object> key = List.of(receiver, method);
        ResolvedJavaMethod target = TARGETS.get(key);
        if (target == null) {
            ResolvedJavaMethod found = link(receiver.isArray() ? Object.class : receiver)
                    .resolveConcreteMethod(method, method.getDeclaringClass());
            target = found != null ? runnable(found) : Generated.failing(method, new Link.Failure(
                    "abstractMethod", Generated.nameOf(receiver) + " does not implement " + method.format("%H.%n")));
            TARGETS.put(key, target);
        }
        return target;
    }

    /** The method itself, its substitute, or one that throws because it lies outside the subset. */
    static ResolvedJavaMethod runnable(ResolvedJavaMethod method) {
        String objection = Subset.objection(method, false);
        return objection == null ? Bindings.resolve(method)
                : Generated.failing(method, Link.Failure.outside(objection));
    }

    /** Whether the method is of the class path, and no class there overrides it. */
    static boolean isEffectivelyFinal(ResolvedJavaMethod method) {
        Class<?> holder = Graal.holder(method);
        // HotSpot makes up a method that throws where a class lacks one, and a default method may override that.
        return holder.getClassLoader() instanceof ClassPath && method.isConcrete() && !method.isSynthetic()
                && !holder.isInterface() && FINALITY.computeIfAbsent(method,
                        key -> !isOverridden((ClassPath) holder.getClassLoader(), holder.getName(), method.getName()));
    }

    /** Whether the class is of the class path, and none there extends it. */
    static boolean isLeaf(Class<?> type) {
        return type.getClassLoader() instanceof ClassPath && !type.isInterface() && !type.isArray()
                && ((ClassPath) type.getClassLoader()).subclassesOf(type.getName()).isEmpty();
    }

    private static boolean isOverridden(ClassPath path, String holder, String name) {
        return path.subclassesOf(holder).stream().anyMatch(child -> isOverridden(path, child, name)
                || METHOD_NAMES.computeIfAbsent(child, key -> methodNames(path, child)).contains(name));
    }

    private static Set<String> methodNames(ClassPath path, String type) {
        return ClassFiles.parse(path.read(ClassPath.fileOf(type)), ClassReader.SKIP_CODE).methods.stream()
                .map(method -> method.name).collect(Collectors.toSet());
    }

    /** The name of the top-level class that is or encloses one of the JDK's. */
    static String outermost(Class<?> type) {
        return type.getName().split("\\$", 2)[0];
    }

    static String descriptor(Class<?> type) {
        return MethodType.methodType(type).toMethodDescriptorString().substring("()".length());
    }
}
