package hotcore;

import java.util.Set;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.compiler.nodes.Invoke;
import org.graalvm.compiler.nodes.InvokeNode;
import org.graalvm.compiler.nodes.StructuredGraph;
import org.graalvm.compiler.nodes.ValueNode;
import org.graalvm.compiler.nodes.java.LoadFieldNode;
import org.graalvm.compiler.nodes.java.MethodCallTargetNode;
import org.graalvm.compiler.nodes.util.GraphUtil;

/**
 * Removes boxes that are only unboxed again. Escape analysis cannot, since {@code valueOf} may give a cached box.
 * Graal's own nodes for boxes would change what {@code ==} says of them.
 */
final class Boxing {
    private static final Set<Class<?>> CACHED =
            Set.of(Byte.class, Short.class, Character.class, Integer.class, Long.class);

    private Boxing() {}

    static boolean isValueOf(ResolvedJavaMethod method) {
        return CACHED.contains(Graal.holder(method)) && method.getName().equals("valueOf")
                && method.getSignature().getParameterKind(0).isPrimitive();
    }

    /** The graph must have lost its frame states and pi nodes. */
    static void removeNeedless(StructuredGraph graph) {
        for (MethodCallTargetNode call : graph.getNodes(MethodCallTargetNode.TYPE).snapshot()) {
            if (!isValueOf(call.targetMethod())) {
                continue;
            }
            Invoke box = call.invoke();
            ValueNode number = call.arguments().first();
            for (LoadFieldNode unboxing : box.asNode().usages().filter(LoadFieldNode.class).snapshot()) {
                if (unboxing.field().getDeclaringClass().equals(call.targetMethod().getDeclaringClass())) {
                    graph.replaceFixedWithFloating(unboxing, number);
                }
            }
            if (box instanceof InvokeNode && box.asNode().hasNoUsages()) {
                GraphUtil.removeFixedWithUnusedInputs((InvokeNode) box);
            }
        }
    }
}
