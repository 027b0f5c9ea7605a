package hotcore;

import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.nodes.NodeView;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.calc.AbsNode;
import org.graalvm.compiler.nodes.calc.ReinterpretNode;
import org.graalvm.compiler.nodes.calc.SqrtNode;
import org.graalvm.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import org.graalvm.compiler.nodes.java.LoadFieldNode;
import org.graalvm.compiler.nodes.java.StoreFieldNode;

/** Reads the table of {@link Substitutions}, and says what a call of a method really runs. */
final class Bindings {
    private static final Map<ResolvedJavaMethod, ResolvedJavaMethod> ENTRIES = new HashMap<>();
    private static final Map<ResolvedJavaMethod, ResolvedJavaMethod> ALIASES = new HashMap<>();

    static {
        for (Method entry : Substitutions.class.getDeclaredMethods()) {
            Substitute annotation = entry.getAnnotation(Substitute.class);
            for (String holder : annotation == null ? new String[0] : annotation.value()) {
                ENTRIES.put(original(holder, entry), Graal.META.lookupJavaMethod(entry));
            }
        }
        for (Method entry : Intrinsics.class.getDeclaredMethods()) {
            Alias alias = entry.getAnnotation(Alias.class);
            if (alias != null) {
                ALIASES.put(Graal.META.lookupJavaMethod(entry), original(alias.value(), entry));
            }
        }
    }

    private Bindings() {}

    /** The method's substitute if that has a body, what it is an alias of, or else itself. */
    static ResolvedJavaMethod resolve(ResolvedJavaMethod method) {
        ResolvedJavaMethod entry = ENTRIES.get(method);
        return entry == null || entry.isNative() ? ALIASES.getOrDefault(method, method) : entry;
    }

    /** Whether the machine has this method as a native of its own. */
    static boolean isSupplied(ResolvedJavaMethod method) {
        ResolvedJavaMethod entry = ENTRIES.get(method);
        return entry != null && entry.isNative();
    }

    /** Puts a node in place of a call of one of {@link Intrinsics}. Returns whether it was one. */
    static boolean expand(GraphBuilderContext parser, ResolvedJavaMethod target, ValueNode[] arguments) {
        if (Graal.mirror(target.getDeclaringClass()) != Intrinsics.class) {
            return false;
        }
        JavaKind result = target.getSignature().getReturnKind();
        switch (target.getName()) {
            case "sqrt":
                parser.addPush(result, SqrtNode.create(arguments[0], NodeView.DEFAULT));
                break;
            case "abs":
                parser.addPush(result, new AbsNode(arguments[0]));
                break;
            case "setValue":
                parser.add(new StoreFieldNode(arguments[0], field(AtomicLong.class, "value"), arguments[1]));
                break;
            case "autoFlush":
                parser.addPush(result, LoadFieldNode.create(null, arguments[0], field(PrintWriter.class, "autoFlush")));
                break;
            default:
                parser.addPush(result, ReinterpretNode.create(result, arguments[0], NodeView.DEFAULT));
        }
        return true;
    }

    private static ResolvedJavaField field(Class<?> holder, String name) {
        return Graal.META.lookupJavaField(HeapScanner.field(holder, name));
    }

    /** The receiver may be of a subtype, so that one entry can serve several classes. */
    private static boolean accepts(Method entry, List<Class<?>> parameters, Method method) {
        List<Class<?>> taken = new ArrayList<>(List.of(entry.getParameterTypes()));
        if (!Modifier.isStatic(method.getModifiers()) && !taken.isEmpty()
                && taken.get(0).isAssignableFrom(parameters.get(0))) {
            taken.set(0, parameters.get(0));
        }
        return taken.equals(parameters);
    }

    private static ResolvedJavaMethod original(String holder, Method entry) {
        try {
            for (Method method : Class.forName(holder, false, Bindings.class.getClassLoader()).getDeclaredMethods()) {
                List<Class<?>> parameters = new ArrayList<>(List.of(method.getParameterTypes()));
                if (!Modifier.isStatic(method.getModifiers())) {
                    parameters.add(0, method.getDeclaringClass());
                }
                parameters.replaceAll(type -> Modifier.isPublic(type.getModifiers()) ? type : Object.class);
                if (method.getName().equals(entry.getName()) && accepts(entry, parameters, method)) {
                    return Graal.META.lookupJavaMethod(method);
                }
            }
        } catch (ClassNotFoundException missing) {
            throw new IllegalStateException(missing);
        }
        throw new IllegalStateException(holder + " has no method for " + entry);
    }
}
